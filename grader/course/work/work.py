"""One student's work on one exercise of an assignment, and what they may do with it now."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Integer, and_, bindparam, func, select

from grader.course.assignments.terms import TERMS, Terms, When
from grader.course.courses import Actor
from grader.course.exercises.versions import exercise_of
from grader.course.grades.gradebook import OVERRIDE_POINTS
from grader.course.work.standing import Standing, is_settled
from grader.errors import NotFoundError
from grader.problems import Problem, restore
from grader.storage.schema import (
    Record,
    assignments,
    extensions,
    items,
    overrides,
    problems,
    standings,
    versions,
)

SheetPart = dict[str, Any]

_ENROLMENT = bindparam("enrolment", type_=Integer)
_all, _all_standings = problems.alias(), standings.alias()
_MINE = and_(_all.c.enrolment_id == _ENROLMENT, _all.c.item_id == items.c.id)
_DRAWN = select(func.max(_all.c.number)).where(_MINE).correlate(items).scalar_subquery()
_BEST = (
    select(func.max(_all_standings.c.credit))
    .where(_MINE, _all_standings.c.problem_id == _all.c.id)
    .scalar_subquery()
)
_OVERRIDE = (
    select(OVERRIDE_POINTS)
    .where(overrides.c.enrolment_id == _ENROLMENT, overrides.c.item_id == items.c.id)
    .order_by(overrides.c.id.desc())
    .limit(1)
    .scalar_subquery()
)
_EXTENSION = and_(
    extensions.c.assignment_id == assignments.c.id, extensions.c.enrolment_id == _ENROLMENT
)
_PROBLEM = and_(
    problems.c.enrolment_id == _ENROLMENT,
    problems.c.item_id == items.c.id,
    problems.c.number == func.coalesce(bindparam("number", type_=Integer), _DRAWN),
)
# One statement, so that the terms and the standing are of the same instant.
_WORK = (
    select(
        *TERMS,
        assignments.c.title.label("assignment_title"),
        items.c.id.label("item_id"),
        *items.c["assignment_id", "points"],
        *problems.c["number", "stored", "sheet"],
        standings,
        versions.c.id.label("version_id"),
        *versions.c["name", "source"],
        _DRAWN.label("drawn"),
        _BEST.label("best"),
        _OVERRIDE.label("override"),
    )
    .select_from(items.join(assignments))
    .outerjoin(extensions, _EXTENSION)
    .outerjoin(problems, _PROBLEM)
    .outerjoin(standings, standings.c.problem_id == problems.c.id)
    .join(versions, versions.c.id == func.coalesce(standings.c.key_version_id, items.c.version_id))
    .where(items.c.id == bindparam("item"), assignments.c.course_id == bindparam("course"))
)


@dataclass(frozen=True, slots=True)
class Work:
    actor: Actor
    terms: Terms
    row: Record
    at: datetime

    @property
    def is_issued(self) -> bool:
        return self.row.problem_id is not None

    @property
    def standing(self) -> Standing:
        standing: Standing = self.row.parts
        return standing

    @property
    def parts(self) -> list[SheetPart]:
        parts: list[SheetPart] = self.row.sheet["parts"]
        return parts

    @property
    def is_blind(self) -> bool:
        return self.terms.is_blind(self.at)

    @property
    def earned(self) -> float:
        """Points for the exercise: the override if there is one, else the best whole problem."""
        override: float | None = self.row.override
        return (self.row.best or 0.0) * self.row.points if override is None else override

    def problem(self) -> Problem:
        return restore(exercise_of(self.row), self.row.stored)

    def why_shut(self) -> str | None:
        """Why this problem takes no answers now, if it does not."""
        if self.terms.is_closed(self.at):
            return "This assignment has closed."
        if self.row.solution_shown_at:
            return "You have seen this problem's solution, so it earns nothing more."
        return None

    def attempts_left(self, part: SheetPart) -> int | None:
        limit = self.terms.attempts(guessable=part["guessable"])
        used = self.standing[part["id"]]["attempts"] if part["id"] in self.standing else 0
        return limit and max(0, limit - used)

    def is_settled(self, part: SheetPart) -> bool:
        return is_settled(self.standing.get(part["id"]), blind=self.is_blind)

    def can_change(self, part: SheetPart) -> bool:
        return not self.is_settled(part) and self.attempts_left(part) != 0

    def is_finished(self) -> bool:
        return not any(map(self.can_change, self.parts))

    def draws_left(self) -> int | None:
        """How often the student may still ask for new numbers; None is without limit."""
        if self.terms.is_closed(self.at):
            return 0
        limit = self.terms.rules.draws
        return limit and max(limit - self.row.drawn, self._is_owed_numbers())

    def _is_owed_numbers(self) -> bool:
        """More time would be worthless to someone who read the solution before it was given."""
        shown, extended = self.row.solution_shown_at, self.terms.extended_at
        if not shown or self.row.number != self.row.drawn:
            return False
        reopened = self.terms.rules.solutions == When.CLOSED  # or it could not have been shown
        return reopened or bool(extended and shown < extended)

    def hints_are_open(self, part: SheetPart) -> bool:
        match self.terms.rules.hints:
            case When.ATTEMPTED:
                return part["id"] in self.standing or self.terms.is_closed(self.at)
            case When.CLOSED:
                return self.terms.is_closed(self.at)
        return self.terms.rules.hints == When.ALWAYS

    def solution_is_open(self) -> bool:
        match self.terms.rules.solutions:
            case When.FINISHED:
                return self.is_finished() or self.row.score == 1 or self.terms.is_closed(self.at)
            case When.CLOSED:
                return self.terms.is_closed(self.at)
        return self.terms.rules.solutions == When.ALWAYS


def load(
    db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None = None
) -> Work:
    """The actor's work on an item: the problem of that number, or the latest, if there is one."""
    keys = {
        "course": actor.course.id,
        "enrolment": actor.enrolment_id,
        "item": item_id,
        "number": number,
    }
    row = db.execute(_WORK, keys).first()
    if row is None or (number is not None and row.problem_id is None):
        raise NotFoundError("There is no such problem in this course.")
    return Work(actor, Terms.of(row), row, at)
