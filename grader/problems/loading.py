"""Compile the text of a spec. All that can be known without drawing a problem is checked here."""

import ast
import keyword
import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any

from grader.explorers import PAGES
from grader.marking import KINDS, Kind, Syntax
from grader.problems.document import Document, Path
from grader.problems.errors import Fault
from grader.problems.exercise import Exercise, Inputs, Mistake, PartSpec
from grader.problems.expressions import Expression, Prose, split_holes
from grader.problems.helpers import HELPERS, RANDOM
from grader.problems.language.budget import Job
from grader.problems.language.compiler import CONSTANTS, Unknown, compile_expression
from grader.problems.language.values import admit
from grader.problems.schema import (
    MAX_LISTED,
    TOPICS,
    MistakeFields,
    PartFields,
    read_fields,
    written_part,
)
from grader.problems.tolerances import read_tolerance
from grader.quoting import did_you_mean

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")
_GROUP_FIELDS = ("weight", "cases", "seconds", "inputs", "edge_cases")
_OPTION_FIELDS = ("options", "outcomes", "names")


@lru_cache(maxsize=256)
def parse_exercise(source: str, id: str, file: str | None = None) -> Exercise:
    """`file` is what errors call the spec. Raises `SpecError`."""
    document = Document(source, file or f"{id}.yaml")
    with Job(document.place(()), None):
        return _Loader(document).exercise(source, id)


class _Loader:
    def __init__(self, document: Document) -> None:
        self.document, self.fields = document, read_fields(document)
        self.story = ["story"] if self.fields.stories else []
        self.params = [*self.story, *self.fields.params]
        self.random_in: list[Path] = [("params",)]  # where expressions may be random

    def exercise(self, source: str, id: str) -> Exercise:
        fields = self.fields
        self.check_names()
        topic = " ".join(fields.topic.split())
        everything = [*self.params, *fields.parts]
        return Exercise(
            id=id,
            title=self.title(),
            topic=topic.lower() if topic.lower() in TOPICS else topic,
            difficulty=fields.difficulty,
            order=fields.order,
            source=source,
            version=sha256(source.encode()).hexdigest()[:16],
            place=self.document.place(()),
            stories=self.stories(),
            params={
                name: self.expression(("params", name), value, self.before(name, self.params))
                for name, value in fields.params.items()
            },
            require=tuple(
                self.expression(("require", n), value, everything)
                for n, value in enumerate(fields.require)
            ),
            statement=self.prose(("statement",), fields.statement, self.params),
            parts={id: self.part(id, part) for id, part in fields.parts.items()},
            solution=self.prose(("solution",), fields.solution, everything)
            if fields.solution
            else None,
            explorer=self.explorer(),
            explore={
                name: self.expression(("explore", name), value, everything)
                for name, value in fields.explore.items()
                if name != "page"
            },
        )

    @staticmethod
    def before(name: str, names: list[str]) -> list[str]:
        return names[: names.index(name)]

    def check_names(self) -> None:
        taken = {"csrf_token": "is needed by web forms"}
        taken |= dict.fromkeys(self.story, "stands for the story that was drawn")
        for group, names in (("params", self.fields.params), ("parts", self.fields.parts)):
            for name in names:
                place = self.document.place((group, name))
                if not _NAME.fullmatch(name):
                    raise place.error("a name is a letter and then up to 39 letters, digits or _")
                if keyword.iskeyword(name) or name in taken:
                    why = taken.get(name, "has a meaning in expressions")
                    raise place.error(f"choose another name: {name!r} {why}")
                taken[name] = "is already a param"

    def title(self) -> str:
        self.check_whole(("title",), self.fields.title)
        if "{{" in self.fields.title:
            raise self.document.place(("title",)).error("a title is plain text, with no {{ }}")
        return " ".join(self.fields.title.split())

    def stories(self) -> tuple[dict[str, Any], ...]:
        stories = self.fields.stories
        for n, story in enumerate(stories):
            with self.document.place(("stories", n)).blamed():
                for name in sorted(story.keys() ^ stories[0].keys()):
                    has = "has" if name in story else "lacks"
                    raise Fault(f"this story {has} the field {name!r}, unlike the first")
                if "{{" in repr(admit(story)):
                    raise Fault("a story is plain text; put {{ }} in the statement")
        return tuple(stories)

    def explorer(self) -> str | None:
        page = self.fields.explore.get("page")
        if self.fields.explore and page not in PAGES:
            advice = did_you_mean(page, PAGES) or f": {', '.join(PAGES)}"
            raise self.document.place(("explore", "page")).error(f"name an explorer{advice}")
        return page

    def part(self, id: str, fields: PartFields) -> PartSpec:
        path = ("parts", id)
        if fields.kind not in KINDS:
            advice = did_you_mean(fields.kind, KINDS) or f"; the kinds are {', '.join(KINDS)}"
            raise self.document.place((*path, "kind")).error(f"unknown kind{advice}")
        kind, earlier = KINDS[fields.kind], self.before(id, list(self.fields.parts))
        own = self.kind_fields(path, kind)
        inputs = [name for f in own if kind.fields[f].syntax is Syntax.INPUTS for name in own[f]]
        known = [*self.params, *earlier]
        options = self.options(path, fields)
        ids = list(options) if isinstance(options, dict) else []
        answer = self.answer((*path, "answer"), fields.answer, [*known, *inputs], ids, kind)
        accept = self.optional((*path, "accept"), fields.accept, [*known, *inputs, "answer"], ids)
        mistakes = {
            name: self.mistake((*path, "mistakes", name), mistake, known, inputs, ids, kind)
            for name, mistake in fields.mistakes.items()
        }
        formulas = [answer, accept, *(f for m in mistakes.values() for f in (m.answer, m.when))]
        with self.document.place((*path, "tolerance")).blamed():
            written, usual = fields.tolerance, kind.usual_tolerance
            tolerance = None if written is None else read_tolerance(written, usual)
            if tolerance and not kind.has_tolerance:
                raise Fault(f"a part of kind {kind.name} is exact, and takes no tolerance")
        return PartSpec(
            id=id,
            place=self.document.place(path),
            ask=self.prose((*path, "ask"), fields.ask, self.params),
            kind=kind,
            answer=answer,
            accept=accept,
            options=options,
            shuffle=fields.shuffle and kind.shuffles,
            tolerance=tolerance,
            weight=fields.weight,
            hints=tuple(
                self.prose((*path, "hints", n), hint, self.params)
                for n, hint in enumerate(fields.hints)
            ),
            mistakes=mistakes,
            uses=frozenset(name for f in formulas if f for name in f.names if name in earlier),
            fields=own,
        )

    def kind_fields(self, path: Path, kind: type[Kind[Any]]) -> dict[str, Any]:
        written, compiled = written_part(self.document, str(path[-1])), {}
        for name, field in kind.fields.items():
            if written.get(name, "") == "":
                if field.required:
                    raise self.document.place((*path, name)).error("this field is required")
            elif field.syntax is Syntax.CASES:
                compiled[name] = self.cases((*path, name), written[name], compiled["inputs"])
            elif field.syntax is Syntax.GROUPS:
                compiled[name] = self.groups((*path, name), written[name], compiled["inputs"])
            else:
                compiled[name] = self.kind_field((*path, name), written[name], field.syntax)
        return compiled

    def kind_field(self, path: Path, value: Any, syntax: Syntax) -> Any:
        if syntax is Syntax.VERBATIM:
            return value
        if syntax is Syntax.EXPRESSION:
            return self.expression(path, value, self.params)
        if syntax is Syntax.INPUTS:
            return self.inputs(path, value)
        if isinstance(value, dict):
            return {key: self.kind_field((*path, key), value[key], syntax) for key in value}
        if isinstance(value, list):
            return [self.kind_field((*path, n), item, syntax) for n, item in enumerate(value)]
        prose = self.prose(path, value, self.params)
        return prose if syntax is Syntax.MARKDOWN else _filled(prose, str)

    def inputs(self, path: Path, written: Any, usual: Inputs | None = None) -> Inputs:
        """Like params, each may be random and may use those above it. They may replace `usual`."""
        if not isinstance(written, dict):
            raise self.document.place(path).error("expected lines of the form `name: expression`")
        for name in written:
            if not _NAME.fullmatch(name) or keyword.iskeyword(name) or name in self.fields.parts:
                raise self.document.place((*path, name)).error("choose another name")
            if usual and name not in usual:
                advice = did_you_mean(name, usual)
                raise self.document.place((*path, name)).error(f"this is not an input{advice}")
        self.random_in.append(path)
        inputs, names = Inputs(usual or {}), list(usual or written)
        for name, value in written.items():
            known = [*self.params, *self.before(name, names)]
            inputs[name] = self.expression((*path, name), value, known)
        return inputs

    def cases(self, path: Path, written: Any, usual: Inputs) -> list[Inputs]:
        if not isinstance(written, list) or len(written) > MAX_LISTED:
            expected = f"expected up to {MAX_LISTED} cases, each on its own line after `- `"
            raise self.document.place(path).error(expected)
        return [self.inputs((*path, n), case, usual) for n, case in enumerate(written)]

    def groups(self, path: Path, written: Any, usual: Inputs) -> dict[str, dict[str, Any]]:
        if not isinstance(written, dict) or not all(isinstance(g, dict) for g in written.values()):
            raise self.document.place(path).error("expected names, each with its fields under it")
        return {name: self.group((*path, name), group, usual) for name, group in written.items()}

    def group(self, path: Path, written: dict[str, Any], usual: Inputs) -> dict[str, Any]:
        inputs = self.inputs((*path, "inputs"), written.get("inputs", {}), usual)
        group: dict[str, Any] = {"inputs": inputs}
        for name, value in written.items():
            if name not in _GROUP_FIELDS:
                advice = did_you_mean(name, _GROUP_FIELDS) or f"; use {', '.join(_GROUP_FIELDS)}"
                raise self.document.place((*path, name)).error(f"unknown field{advice}")
            if name == "edge_cases":
                group[name] = self.cases((*path, name), value, inputs)
            elif name != "inputs":
                group[name] = self.expression((*path, name), value, self.params)
        return group

    def answer(
        self, path: Path, value: Any, known: list[str], ids: list[str], kind: type[Kind[Any]]
    ) -> Expression:
        """The key or a mistake, in the syntax that the kind asks for."""
        if kind.answer_syntax is Syntax.EXPRESSION:
            return self.expression(path, value, known, ids)
        text = self.document.bracketed.get(path, value)
        if not isinstance(text, str):
            raise self.document.place(path).error("expected text, as a student would type it")
        return _filled(self.prose(path, text, known), kind.fill_hole)

    def mistake(
        self,
        path: Path,
        fields: MistakeFields,
        known: list[str],
        inputs: list[str],
        ids: list[str],
        kind: type[Kind[Any]],
    ) -> Mistake:
        say = fields.say or f"This looks like a common mistake: {path[-1]}.".replace("_", " ")
        return Mistake(
            answer=self.answer((*path, "answer"), fields.answer, [*known, *inputs], ids, kind),
            when=self.optional((*path, "when"), fields.when, [*known, *inputs], ids),
            say=self.prose((*path, "say"), say, known),
        )

    def options(self, path: Path, fields: PartFields) -> Expression | dict[str, Prose] | None:
        given = [name for name in _OPTION_FIELDS if getattr(fields, name) is not None]
        wanted = KINDS[fields.kind].has_options
        if len(given) > wanted:
            place = self.document.place((*path, given[-1]))
            raise place.error(f"a part of kind {fields.kind} takes no {given[-1]} here")
        if not given:
            if wanted and (name := KINDS[fields.kind].options_field):
                raise self.document.place((*path, name)).error("this field is required")
            return None
        path, written = (*path, given[0]), getattr(fields, given[0])
        if isinstance(written, str) or _is_comprehension(self.document.bracketed.get(path, "")):
            return self.expression(path, written, self.params)
        options = {}
        for step, text in written.items() if isinstance(written, dict) else enumerate(written):
            id = step if isinstance(step, str) else text
            if not isinstance(text, str) or not text.strip() or id in options:
                raise self.document.place((*path, step)).error("each must be a different text")
            options[id] = self.prose((*path, step), text, self.params)
        return options

    def prose(self, path: Path, text: str, known: list[str]) -> Prose:
        self.check_whole(path, text)
        with self.document.place(path).blamed():
            pieces = list(split_holes(text))
            holes = [self.compile(path, hole, known, lines_in=n) for hole, n in pieces[1::2]]
            return Prose(self.document.place(path), [piece for piece, _ in pieces[::2]], holes)

    def check_whole(self, path: Path, text: str) -> None:
        """Of "Is ball #1 red?", YAML keeps two words, and takes the rest for a comment."""
        if path in self.document.commented and not text.endswith((".", "?", "!")):
            raise self.document.place(path).error(
                "YAML takes everything after ' #' for a comment; put this text in single quotes"
            )

    def optional(
        self, path: Path, value: Any, known: list[str], ids: list[str]
    ) -> Expression | None:
        return None if value is None else self.expression(path, value, known, ids)

    def expression(
        self, path: Path, value: Any, known: list[str], ids: Collection[str] = ()
    ) -> Expression:
        """The ids of a part's options stand for themselves, without quotes."""
        constants: dict[str, Any] = CONSTANTS | {id: id for id in ids}
        if isinstance(value, str) and value in ids and value not in known:
            return self.compile(path, "option", [], {"option": value})
        if isinstance(value, str) or path in self.document.bracketed:
            return self.compile(path, self.document.bracketed.get(path, value), known, constants)
        steps = value if isinstance(value, dict) else range(len(value))
        items = {step: self.expression((*path, step), value[step], known, ids) for step in steps}
        return _collection(self.document, path, items, isinstance(value, dict))

    def compile(
        self,
        path: Path,
        source: str,
        known: list[str],
        constants: Mapping[str, Any] = CONSTANTS,
        lines_in: int | None = None,
    ) -> Expression:
        place = self.document.place(path, lines_in)
        with place.blamed():
            try:
                compiled = compile_expression(source, known, HELPERS, constants)
            except Unknown as unknown:
                raise Fault(self.why_unknown(unknown, path)) from unknown
            random = sorted(compiled.calls & RANDOM)
            if random and not any(path[: len(start)] == start for start in self.random_in):
                raise Fault(f"{random[0]} is random, so it belongs in params")
        return Expression(place, compiled.run, compiled.names, bool(random), compiled.size)

    def why_unknown(self, unknown: Unknown, path: Path) -> str:
        name = unknown.name
        if name in self.fields.params:
            return f"{name!r} must be defined above the param that uses it"
        if name not in self.fields.parts:
            quoted = f"; if it is text, write '\"{name}\"'"
            return str(unknown) + quoted * ("did you mean" not in str(unknown))
        if path[0] == "params":
            return f"{name!r} is a part, and params are worked out before parts"
        if path[-1] in ("answer", "accept", "when"):
            return f"{name!r} is not an earlier part"
        return f"{name!r} is a part, and its key would be given away here"


def _filled(prose: Prose, fill_hole: Callable[[str], str]) -> Expression:
    """Text with holes, as an expression whose value is a string."""

    def run(names: Mapping[str, Any]) -> str:
        return prose.as_written([fill_hole(str(value)) for value in prose.values(names)])

    names = frozenset(name for hole in prose.holes for name in hole.names)
    return Expression(prose.place, run, names, False, 1)


def _collection(
    document: Document, path: Path, items: dict[Any, Expression], is_dict: bool
) -> Expression:
    """A YAML list or mapping, written an item to a line, whose items are expressions."""

    def run(names: Mapping[str, Any]) -> Any:
        values = {step: item(names) for step, item in items.items()}
        return admit(values if is_dict else list(values.values()))

    names = frozenset(name for item in items.values() for name in item.names)
    is_random = any(item.is_random for item in items.values())
    return Expression(document.place(path), run, names, is_random, 1)


def _is_comprehension(source: str) -> bool:
    try:
        tree = ast.parse(source, mode="eval").body if " for " in source else None
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return isinstance(tree, ast.ListComp | ast.DictComp)
