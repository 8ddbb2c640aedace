"""A spec once it is compiled: everything that its problems have in common."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.lazy import lazy
from grader.marking import Kind, Syntax, Tolerance
from grader.problems.errors import Place
from grader.problems.expressions import Expression, Prose
from grader.problems.files import Picture


@dataclass(frozen=True)
class Mistake:
    answer: Expression
    when: Expression | None
    say: Prose
    is_from_family: bool = False  # so the author did not choose the numbers with it in mind

    @property
    def names(self) -> frozenset[str]:
        return self.answer.names | self.when.names if self.when else self.answer.names


class Inputs(dict[str, Expression]):
    """Expressions that are drawn afresh for each case, in order."""


@dataclass(frozen=True)
class PartSpec:
    id: str
    place: Place
    ask: Prose
    kind: type[Kind[Any]]
    answer: Expression
    accept: Expression | None
    options: Expression | Mapping[str, Prose] | None
    shuffle: bool
    tolerance: Tolerance | None
    weight: int
    hints: tuple[Prose, ...]
    mistakes: Mapping[str, Mistake]
    diagnosed: Expression | None  # the right answer, as `diagnose` has it
    uses: frozenset[str]  # the earlier parts that its key and mistakes read
    fields: Mapping[str, Any]  # the kind's own: expressions and prose, or lists and dicts of them
    field_places: Mapping[str, Place]

    @property
    def wording(self) -> str:
        """The question, without what differs between problems."""
        return "…".join(self.ask.pieces)

    @lazy
    def fixed_kind(self) -> Kind[Any] | None:
        """The kind as it is in every problem, unless it is built from a problem's values."""
        if self.kind.has_options or self.fields or not set(self.kind.needs) <= {"ask"}:
            return None
        return self.kind((), self.tolerance, **dict.fromkeys(self.kind.needs, self.wording))

    @lazy
    def standalone(self) -> frozenset[str]:
        """The mistakes that read no earlier part."""
        return frozenset(id for id, it in self.mistakes.items() if self.uses.isdisjoint(it.names))

    @lazy
    def has_inputs(self) -> bool:
        """Whether the key is a function of inputs that are drawn for each case."""
        return any(self.kind.fields[name].syntax is Syntax.INPUTS for name in self.fields)

    @property
    def visible(self) -> list[Expression]:
        """The expressions whose values a student sees before answering."""
        shown = [field for name, field in self.fields.items() if self.kind.fields[name].shown]
        return list(_expressions([self.ask, self.options, shown]))

    @property
    def beside_key(self) -> list[Expression]:
        """What else decides which answers are right."""
        return list(_expressions([self.options, self.accept, dict(self.fields)]))


@dataclass(frozen=True, slots=True)
class ExplorerLink:
    place: Place
    page: str
    fields: Mapping[str, Expression]


def _expressions(compiled: Any) -> Iterator[Expression]:
    match compiled:
        case Expression():
            yield compiled
        case Prose():
            yield from compiled.holes
        case dict():
            yield from _expressions(list(compiled.values()))
        case list():
            for item in compiled:
                yield from _expressions(item)


@dataclass(frozen=True, eq=False)
class Outline:
    """What a list needs of an exercise. It is known without compiling the spec."""

    id: str
    title: str
    topic: str
    difficulty: str
    order: int
    runs_code: bool
    template: str = field(repr=False)  # the statement and the questions, with their holes


@dataclass(frozen=True, eq=False)
class Exercise(Outline):
    source: str = field(repr=False)
    files: Mapping[str, bytes] = field(repr=False)  # those that the source names
    pictures: tuple[Picture, ...] = field(repr=False)
    version: str = field(repr=False)  # a digest of the source and the files
    place: Place = field(repr=False)
    stories: tuple[dict[str, Any], ...] = field(repr=False)
    params: Mapping[str, Expression] = field(repr=False)
    require: tuple[Expression, ...] = field(repr=False)
    statement: Prose = field(repr=False)
    parts: Mapping[str, PartSpec] = field(repr=False)
    solution: Prose | None = field(repr=False)
    explore: ExplorerLink | None = field(repr=False)

    @property
    def part_ids(self) -> tuple[str, ...]:
        return tuple(self.parts)

    @lazy
    def drawn(self) -> list[str]:
        """The names whose values are drawn at random: the story, and the random params."""
        random = [name for name, param in self.params.items() if param.is_random]
        return ["story", *random] if self.stories else random

    @lazy
    def deciding(self) -> list[str]:
        """The drawn names that a requirement, a key or a mistake may depend on."""
        used = list(self.require)
        for part in self.parts.values():
            methods = [[mistake.answer, mistake.when] for mistake in part.mistakes.values()]
            used += [part.answer, *part.beside_key, *_expressions(methods)]
        behind = self.behind(used)
        return [name for name in self.drawn if name in behind]

    @lazy
    def visible(self) -> list[Expression]:
        parts = self.parts.values()
        return [*self.statement.holes, *(hole for part in parts for hole in part.visible)]

    @property
    def texts(self) -> list[Prose]:
        """All the Markdown, but for what is in a kind's own fields."""
        texts = [self.statement]
        for part in self.parts.values():
            texts += [part.ask, *part.hints, *(mistake.say for mistake in part.mistakes.values())]
            texts += part.options.values() if isinstance(part.options, dict) else ()
        return [*texts, self.solution] if self.solution else texts

    def behind(self, expressions: Iterable[Expression]) -> set[str]:
        """The names that these expressions read, directly or through params."""
        names = {name for expression in expressions for name in expression.names}
        for name, param in reversed(list(self.params.items())):
            if name in names:
                names |= param.names
        return names
