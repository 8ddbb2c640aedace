"""A student's total for the course, and how it arises. Every page and export prints this one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from msgspec import Struct
from quicktions import Fraction

from grader import points
from grader.clock import has_passed
from grader.course.grades.schemes import Category, Scheme
from grader.course.grades.scores import Result


class Use(StrEnum):
    """What the total makes of an assignment."""

    COUNTED = "counted"
    DROPPED = "dropped"
    EXCUSED = "excused"
    UNCOUNTED = "does not count"
    WITHHELD = "marks withheld"
    NOT_DUE = "not due yet"


class Line(Struct, gc=False):
    result: Result
    use: Use


@dataclass
class Subtotal:
    """The assignments of one category or, in a course without categories, all that count."""

    category: Category | None
    lines: Sequence[Line]

    def __post_init__(self) -> None:
        earned, worth, excused = [], 0.0, 0.0
        self.is_waiting = False
        for line in self.lines:
            if line.use is Use.COUNTED:
                earned.append(line.result.points)
                worth += line.result.assignment.points
                self.is_waiting |= line.result.is_waiting
            elif line.use is Use.EXCUSED:
                excused += line.result.assignment.points
        self.points, self.out_of = points.total(earned), points.rounded(worth)
        self.with_excused = points.rounded(worth + excused)  # what it would be out of

    @property
    def percent(self) -> float | None:
        """None while nothing in it counts, or a mark is awaited."""
        has_one = self.out_of and not self.is_waiting
        return 100 * (self.points or 0) / self.out_of if has_one else None


@dataclass(frozen=True)
class Total:
    """With categories, `points` is a percentage. It is None if nothing counts, or while waiting."""

    points: float | None
    out_of: float
    is_waiting: bool
    subtotals: Sequence[Subtotal]
    lines: Sequence[Line]  # one for each result, in their order

    @property
    def is_weighted(self) -> bool:
        return self.subtotals[0].category is not None

    @property
    def weights(self) -> float:
        """The sum of the weights of the categories in which something counts."""
        return sum(it.category.weight for it in self.subtotals if it.category and it.out_of)

    def line(self, assignment_id: int) -> Line:
        return next(line for line in self.lines if line.result.assignment.id == assignment_id)


def total(scheme: Scheme, student: int, results: Sequence[Result], at: datetime) -> Total:
    """For the student's own eyes, give it their results `as_shown`."""
    lines = {it.assignment.id: Line(it, _use(scheme, student, it, at)) for it in results}
    subtotals = []
    for category, members in scheme.members(lines):
        if category and category.drops:
            for id in _lowest(members, category.drops):
                lines[id].use = Use.DROPPED
        subtotals.append(Subtotal(category, members))
    value, out_of = _weighted(subtotals) if scheme.categories else _summed(subtotals[0])
    is_waiting = any(it.is_waiting for it in subtotals if not it.category or it.category.weight)
    value = None if value is None or is_waiting else points.rounded(value)
    return Total(value, out_of, is_waiting, subtotals, list(lines.values()))


def _use(scheme: Scheme, student: int, result: Result, at: datetime) -> Use:
    id, terms = result.assignment.id, result.terms
    if (student, id) in scheme.excused:
        return Use.EXCUSED
    if not scheme.counts(id):
        return Use.UNCOUNTED
    if result.is_withheld:
        return Use.WITHHELD
    if not scheme.categories or result.points is not None or result.is_waiting:
        return Use.COUNTED
    is_due = has_passed(terms.due_at, at) if terms.due_at else terms.has_opened(at)
    return Use.COUNTED if is_due else Use.NOT_DUE


def _summed(all: Subtotal) -> tuple[float | None, float]:
    """Points are scaled up for what is excused, so that everyone's are out of the same number."""
    out_of = all.with_excused
    is_scaled = all.points is not None and all.out_of not in (0, out_of)
    return (all.points or 0) * out_of / all.out_of if is_scaled else all.points, out_of


def _weighted(subtotals: Sequence[Subtotal]) -> tuple[float | None, float]:
    """A category in which nothing counts yet leaves its weight to the others."""
    terms = [(it.category.weight, it.percent or 0) for it in subtotals if it.category and it.out_of]
    weights = sum(weight for weight, _ in terms)
    return sum(weight * percent for weight, percent in terms) / weights if weights else None, 100


def _lowest(lines: Sequence[Line], drops: int) -> list[int]:
    """The ids of the assignments whose dropping leaves the best percentage. One always stays.

    Where assignments differ in points, these need not be the lowest percentages. So we drop those
    that fall furthest short of the present percentage, in points, until that no longer raises it.
    Nothing is dropped while a mark is awaited, since it could change the choice.
    """
    counted = [line.result for line in lines if line.use is Use.COUNTED]
    if any(result.is_waiting for result in counted):
        return []
    scores = {it.assignment.id: (_cents(it.points), _cents(it.assignment.points)) for it in counted}
    droppable = [id for id, (_, out_of) in scores.items() if out_of]
    dropped: list[int] = []
    share = Fraction(-1)
    while len(droppable) > 1:
        ranked = sorted(droppable, key=lambda id: scores[id][0] - share * scores[id][1])
        dropped = ranked[: min(drops, len(droppable) - 1)]
        kept = [score for id, score in scores.items() if id not in dropped]
        before, share = share, Fraction(*map(sum, zip(*kept, strict=True)))
        if share == before:
            break
    return dropped


def _cents(value: float | None) -> int:
    return round(100 * (value or 0))
