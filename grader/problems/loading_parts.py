"""Compile one part of a spec: its question, key, options and mistakes."""

import ast
from dataclasses import replace
from typing import Any

from grader.marking import KINDS, Syntax
from grader.problems import slips
from grader.problems.compiling import Compiler
from grader.problems.document import Path
from grader.problems.errors import Fault, SpecError
from grader.problems.exercise import Mistake, PartSpec
from grader.problems.expressions import Expression, Prose
from grader.problems.families import FAMILIES, wrong_helpers
from grader.problems.kind_fields import KindFields
from grader.problems.language.budget import Exhausted
from grader.problems.language.scopes import Names
from grader.problems.mistakes import default_say, mistake_id
from grader.problems.passages import Passage
from grader.problems.schema import MistakeFields, written_part
from grader.problems.tolerances import read_tolerance
from grader.quoting import did_you_mean
from reference.truth import as_truth

_OPTION_FIELDS = ("options", "outcomes", "names")


def load_part(compiler: Compiler, id: str, params: list[str]) -> PartSpec:
    name = compiler.fields.parts[id].kind
    if name not in KINDS:
        advice = did_you_mean(name, KINDS) or f"; the kinds are {', '.join(KINDS)}"
        raise compiler.document.place(("parts", id, "kind")).error(f"unknown kind{advice}")
    return _PartLoader(compiler, id, params).part()


class _PartLoader:
    def __init__(self, compiler: Compiler, id: str, params: list[str]) -> None:
        self.compiler, self.document, self.params = compiler, compiler.document, params
        self.id, self.path, self.fields = id, ("parts", id), compiler.fields.parts[id]
        self.kind = kind = KINDS[self.fields.kind]
        self.own_fields = own = KindFields(compiler, params).of_part(id, kind)
        self.options = self.load_options()
        self.ids = list(self.options) if isinstance(self.options, dict) else []
        parts = list(compiler.fields.parts)
        self.earlier = parts[: parts.index(id)]
        inputs = [name for f in own if kind.fields[f].syntax is Syntax.INPUTS for name in own[f]]
        self.known = [*params, *self.earlier, *inputs]

    def part(self) -> PartSpec:
        path, fields = self.path, self.fields
        answer = self.answer((*path, "answer"), fields.answer)
        accept = self.condition((*path, "accept"), fields.accept, "answer")
        diagnosed, family = self.family()
        mistakes = self.mistakes(family)
        formulas = [answer, accept, *(f for m in mistakes.values() for f in (m.answer, m.when))]
        with self.document.place((*path, "tolerance")).blamed():
            written, usual = fields.tolerance, self.kind.usual_tolerance
            tolerance = None if written is None else read_tolerance(written, usual)
            if tolerance and not self.kind.has_tolerance:
                raise Fault(f"a part of kind {self.kind.name} is exact, and takes no tolerance")
        listed = written_part(self.document, self.id).get("hints")
        self.compiler.check_items((*path, "hints"), listed, slips.check_sentences)
        hints = [(*path, "hints", n) for n in range(len(fields.hints))]
        return PartSpec(
            id=self.id,
            place=self.document.place(path),
            ask=self.compiler.prose((*path, "ask"), self.params),
            kind=self.kind,
            answer=answer,
            accept=accept,
            options=self.options,
            shuffle=fields.shuffle and self.kind.shuffles,
            tolerance=tolerance,
            weight=fields.weight,
            hints=tuple(self.compiler.prose(hint, self.params) for hint in hints),
            mistakes=mistakes,
            diagnosed=diagnosed,
            uses=frozenset(name for f in formulas if f for name in f.names if name in self.earlier),
            fields=self.own_fields,
            field_places={name: self.document.place((*path, name)) for name in self.own_fields},
        )

    def answer(self, path: Path, value: Any) -> Expression:
        """The key or a mistake, in the syntax that the kind asks for."""
        if self.kind.answer_syntax is Syntax.EXPRESSION:
            return self.compiler.expression(path, value, self.known, self.ids)
        if path not in self.document.passages:
            raise self.document.place(path).error("expected text, as a student would type it")
        return self.compiler.filled(path, self.known, self.kind.fill_hole)

    def condition(self, path: Path, value: Any, *more: str) -> Expression | None:
        if value is None:
            return None
        return self.compiler.expression(path, value, [*self.known, *more], self.ids)

    def load_options(self) -> Expression | dict[str, Prose] | None:
        given = [name for name in _OPTION_FIELDS if getattr(self.fields, name) is not None]
        if len(given) > self.kind.has_options:
            place = self.document.place((*self.path, given[-1]))
            raise place.error(f"a part of kind {self.kind.name} takes no {given[-1]} here")
        if not given:
            if self.kind.has_options and (name := self.kind.options_field):
                raise self.document.place((*self.path, name)).error("this field is required")
            return None
        path, written = (*self.path, given[0]), getattr(self.fields, given[0])
        if isinstance(written, str) or _is_comprehension(self.document.passages.get(path)):
            return self.compiler.expression(path, written, self.params)
        self.compiler.check_items(path, written)
        options = {}
        for step, text in written.items() if isinstance(written, dict) else enumerate(written):
            id = step if isinstance(step, str) else text
            if not isinstance(text, str) or not text.strip() or id in options:
                raise self.document.place((*path, step)).error("each must be a different text")
            options[id] = self.compiler.prose((*path, step), self.params)
        return options

    def mistakes(self, family: dict[str, Mistake]) -> dict[str, Mistake]:
        """The spec's own mistakes replace, reword or remove those of the family with their ids."""
        own = {}
        for id, fields in self.fields.mistakes.items():
            path, usual = (*self.path, "mistakes", id), family.pop(mistake_id(id), None)
            if not (usual and fields.answer == "None"):
                own[id] = self.mistake(path, fields, usual)
        return own | family

    def mistake(self, path: Path, fields: MistakeFields, usual: Mistake | None) -> Mistake:
        when = self.condition((*path, "when"), fields.when)
        say = self.say((*path, "say"), str(path[-1]), is_written=bool(fields.say))
        if fields.answer is not None:
            return Mistake(self.answer((*path, "answer"), fields.answer), when, say)
        if usual is None:
            raise self.document.place((*path, "answer")).error("this field is required")
        return replace(usual, when=when, say=say)

    def say(self, path: Path, id: str, is_written: bool = False) -> Prose:
        default = None if is_written else Passage(default_say(id), self.document.place(path))
        return self.compiler.prose(path, [*self.params, *self.earlier], default)

    def family(self) -> tuple[Expression | None, dict[str, Mistake]]:
        """The right answer that `diagnose` gives, and what it becomes under each wrong method."""
        path, written = (*self.path, "diagnose"), self.fields.diagnose
        place = self.document.place(path)
        if written is None or as_truth(written) is False:
            return None, {}
        if self.kind.answer_syntax is not Syntax.EXPRESSION:
            raise place.error(f"a part of kind {self.kind.name} lists its own mistakes")
        if is_answer := as_truth(written):
            path, written = (*self.path, "answer"), self.fields.answer
        passage = self.document.passages.get(path)
        calls = self.compiler.compiled(path, passage, self.known, self.ids).calls if passage else ()
        helper = next((name for name in calls if name in FAMILIES), None)
        if helper is None:
            raise place.error(f"write the right answer here with one of: {', '.join(FAMILIES)}")
        family = {}
        for id, wrong in wrong_helpers(helper).items():
            answer = self.compiler.expression(path, written, self.known, self.ids, {helper: wrong})
            say = self.say((*self.path, "diagnose"), id)
            family[id] = Mistake(_where_possible(answer), None, say, is_from_family=True)
        return None if is_answer else self.answer(path, written), family


def _where_possible(answer: Expression) -> Expression:
    """A wrong method that cannot be carried out on some problem does not apply to it."""

    def run(names: Names) -> Any:
        try:
            return answer(names)
        except SpecError as error:
            if error.is_caused_by(Exhausted):
                raise
            return None

    return replace(answer, code=run, size=0)


def _is_comprehension(passage: Passage | None) -> bool:
    if passage is None or " for " not in passage.text:
        return False
    try:
        return isinstance(ast.parse(passage.text, mode="eval").body, ast.ListComp | ast.DictComp)
    except (SyntaxError, RecursionError, MemoryError):
        return False
