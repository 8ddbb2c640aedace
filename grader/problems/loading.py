"""Compile the text of a spec. All that can be known without drawing a problem is checked here."""

import copyreg
import keyword
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any

from grader.marking import KINDS, Marker
from grader.problems import slips, yaml_errors
from grader.problems.compiling import Compiler
from grader.problems.document import Document, Path
from grader.problems.errors import Fault, SpecError
from grader.problems.exercise import Exercise, Outline
from grader.problems.explorer_links import load_link
from grader.problems.files import Files, files_named_in
from grader.problems.language.budget import Job
from grader.problems.language.values import admit
from grader.problems.loading_parts import load_part
from grader.problems.schema import NAME, TOPICS, SpecFields, read_fields


def parse_exercise(
    source: str,
    id: str,
    file: str | None = None,
    *,
    files: Mapping[str, bytes] | None = None,
    topic: str = "other",
    published: bool = False,
) -> Exercise:
    """The exercise that a spec describes. Raises `SpecError`.

    `file` is what errors call the spec, `files` are those beside it by name, and `topic` is for a
    spec that names none. Say `published` for a stored version that problems were issued from: it
    is not refused for a slip that today's rules would catch.
    """
    named = tuple(files_named_in(source, files).items()) if files else ()
    return _parse(source, id, file or f"{id}.yaml", named, topic, published)


def parse_outline(source: str, id: str, topic: str) -> Outline:
    """For a spec that is known to be sound. It takes a fifth of the time of compiling it."""
    return _outline(read_fields(Document(source, f"{id}.yaml")), id, topic)


def _outline(fields: SpecFields, id: str, topic: str) -> Outline:
    topic, parts = " ".join((fields.topic or topic).split()), fields.parts.values()
    kinds = [KINDS[part.kind] for part in parts if part.kind in KINDS]
    return Outline(
        id=id,
        title=" ".join(fields.title.split()),
        topic=topic.lower() if topic.lower() in TOPICS else topic,
        difficulty=fields.difficulty,
        order=fields.order,
        runs_code=any(kind.marked_by is Marker.JOB for kind in kinds),
        template="\n".join([fields.statement, *(part.ask for part in parts)]),
    )


@lru_cache(maxsize=256)
def _parse(
    source: str,
    id: str,
    file: str,
    files: tuple[tuple[str, bytes], ...],
    topic: str,
    published: bool,
) -> Exercise:
    def load(text: str) -> Exercise:
        document = Document(text, file)
        with document.place(()).blamed():
            loader = _Loader(document, text, dict(files), published)
            loader.read_files()  # which has limits of its own
        with Job(document.place(()), None):
            return loader.exercise(id, topic)

    try:
        return load(source)
    except SpecError as error:
        # No-break spaces cause all sorts of errors. They caused this one if it goes with them.
        if (line := yaml_errors.line_with_odd_spaces(source)) is None:
            raise
        try:
            load(yaml_errors.with_ordinary_spaces(source))
        except SpecError as other:
            if str(other) == str(error):
                raise
        raise SpecError(file, line, "", yaml_errors.ODD_SPACES) from error


def _as_its_text(exercise: Exercise) -> tuple[Any, ...]:
    """An exercise holds closures, so another process compiles it again."""
    files = tuple(exercise.files.items())
    return _parse, (exercise.source, exercise.id, exercise.place.file, files, exercise.topic, True)


copyreg.pickle(Exercise, _as_its_text)


class _Loader:
    def __init__(
        self, document: Document, source: str, files: dict[str, bytes], published: bool
    ) -> None:
        self.document, self.source, self.files = document, source, files
        self.fields = read_fields(document)
        self.compiler = Compiler(document, self.fields, Files(), published)
        self.story = ["story"] if self.fields.stories else []
        self.params = [*self.story, *self.fields.params]

    def exercise(self, id: str, topic: str) -> Exercise:
        fields, compiler = self.fields, self.compiler
        for typed in self.document.double_quoted.values():
            compiler.refuse_slip(typed, slips.check_escapes, typed)
        self.check_names()
        compiler.check_items(("require",), fields.require)
        self.check_title()
        everything = [*self.params, *fields.parts]
        return Exercise(
            **vars(_outline(fields, id, topic)),
            source=self.source,
            files=self.files,
            pictures=tuple(compiler.files.pictures.values()),
            version=self.version(),
            place=self.document.place(()),
            stories=self.stories(),
            params={
                name: compiler.expression(
                    ("params", name), value, self.params[: self.params.index(name)]
                )
                for name, value in fields.params.items()
            },
            require=tuple(
                compiler.expression(("require", n), value, everything)
                for n, value in enumerate(fields.require)
            ),
            statement=compiler.prose(("statement",), self.params),
            parts={id: load_part(compiler, id, self.params) for id in fields.parts},
            solution=compiler.prose(("solution",), everything) if fields.solution else None,
            explore=load_link(compiler, everything),
        )

    def version(self) -> str:
        digest = sha256(self.source.encode())
        for name, data in self.files.items():
            digest.update(sha256(name.encode()).digest() + sha256(data).digest())
        return digest.hexdigest()[:16]

    def read_files(self) -> None:
        """A fault in a file is reported at the first line that names it."""
        for name, data in self.files.items():
            line = len(yaml_errors.split_lines(self.source[: max(self.source.find(name), 0)]))
            try:
                self.compiler.files.add(name, data)
            except Fault as fault:
                raise SpecError(self.document.file, line, "", str(fault)) from fault

    def check_names(self) -> None:
        taken = {"csrf_token": "is needed by web forms"}
        taken |= dict.fromkeys(self.story, "stands for the story that was drawn")
        for group, names in (("params", self.fields.params), ("parts", self.fields.parts)):
            for name in names:
                place = self.document.place((group, name))
                if not NAME.fullmatch(name):
                    raise place.error("a name is a letter and then up to 39 letters, digits or _")
                if keyword.iskeyword(name) or name in taken:
                    why = taken.get(name, "has a meaning in expressions")
                    raise place.error(f"choose another name: {name!r} {why}")
                taken[name] = "is already a param"

    def check_title(self) -> None:
        self.compiler.check_text(("title",))
        if "{{" in self.fields.title:
            raise self.document.place(("title",)).error("a title is plain text, with no {{ }}")

    def stories(self) -> tuple[dict[str, Any], ...]:
        stories = self.fields.stories
        for n, story in enumerate(stories):
            self.check_story(("stories", n), story)
            with self.document.place(("stories", n)).blamed():
                admit(story)
                for name in sorted(story.keys() ^ stories[0].keys()):
                    has = "has" if name in story else "lacks"
                    raise Fault(f"this story {has} the field {name!r}, unlike the first")
        return tuple(stories)

    def check_story(self, path: Path, value: Any) -> None:
        if isinstance(value, str):
            passage = self.document.passages[path]
            if "{{" in value:
                place = passage.at(value.index("{{"))
                raise place.error("a story is plain text; put {{ }} in the statement")
            self.compiler.check_text(path)
            self.compiler.check_links(passage, [value])
            return
        self.compiler.check_items(path, value)
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            self.check_story((*path, step), item)
