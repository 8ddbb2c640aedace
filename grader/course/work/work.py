"""One student's work on one exercise of an assignment, and what they may do with it now.

A `Work` holds marks that may still be withheld, so pages get it through `views`.
"""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Integer, and_, bindparam, exists, func, select

from grader import clock
from grader.course.assignments import extensions
from grader.course.assignments.terms import (
    RULES,
    Rules,
    Terms,
    When,
)
from grader.course.courses import Actor, Role
from grader.course.exercises.versions import Version, exercise_of
from grader.course.people import enrolments
from grader.errors import NotFoundError
from grader.problems import Exercise, Problem, restore
from grader.scoring.standing import Standing
from grader.scoring.stored import COLUMNS, from_columns
from grader.storage import schema
from grader.storage.prepared import Prepared, Row
from grader.storage.schema import (
    assignments,
    items,
    kept_scores,
    overrides,
    problems,
    standings,
    versions,
)

SheetPart = dict[str, Any]


class Setting(NamedTuple):
    """The exercise, and where it is set."""

    item_id: int
    assignment_id: int
    assignment_title: str
    points: float
    given: list[str]
    pool: int | None
    drawn: int  # the sets of numbers that this student has had
    is_adjusted: bool  # whether they have ever had an override or a kept score here


class Issued(NamedTuple):
    id: int
    number: int  # of the set of numbers
    stored: dict[str, Any]
    sheet: dict[str, Any]
    revision: int = 0
    limited_until: float = 0.0
    solution_shown_at: datetime | None = None
    by_student: bool = False
    has_requests: bool = False  # for a regrade


_STUDENT = bindparam("student", type_=Integer)


def _theirs(table: Any) -> Any:
    return and_(table.c.enrolment_id == _STUDENT, table.c.item_id == items.c.id)


_all = problems.alias()
_DRAWN = select(func.max(_all.c.number)).where(_theirs(_all)).correlate(items).scalar_subquery()
_SETTING = [
    *items.c["id", "assignment_id"],
    assignments.c.title,
    *items.c["points", "given", "pool"],
    func.coalesce(_DRAWN, 0),
    exists().where(_theirs(overrides)) | exists().where(_theirs(kept_scores)),
]
_HAS_REQUESTS = exists().where(schema.regrade_requests.c.problem_id == problems.c.id)
_GROUPS: list[list[Any]] = [
    RULES,
    _SETTING,
    [*versions.c[Version._fields]],
    [*problems.c[Issued._fields[:4]], *standings.c[Issued._fields[4:-1]], _HAS_REQUESTS],
    [*standings.c[COLUMNS]],
]
_WANTED = problems.c.number == func.coalesce(bindparam("number", type_=Integer), _DRAWN)
_PROBLEM = (
    select(*(column for group in _GROUPS for column in group))
    .select_from(items.join(assignments))
    .outerjoin(problems, _theirs(problems) & _WANTED)
    .outerjoin(standings, standings.c.problem_id == problems.c.id)
    .join(versions, versions.c.id == func.coalesce(standings.c.key_version_id, items.c.version_id))
    .where(items.c.id == bindparam("item"), assignments.c.course_id == bindparam("course"))
)
# One statement, so that the terms and the standing are of the same instant.
_WORK = Prepared(extensions.with_own_terms(_PROBLEM, _STUDENT))


@dataclass(frozen=True, slots=True)
class Assigned:
    """An exercise as it is set for one student, who may have no problem of it yet."""

    actor: Actor  # whose it is
    at: datetime
    terms: Terms
    setting: Setting
    version: Version  # that marks their problem, or from which it would be drawn


@dataclass(frozen=True, slots=True)
class Work(Assigned):
    issued: Issued
    standing: Standing
    others_close_at: datetime | None = None  # of a fixed problem: when the last extension ends

    @property
    def parts(self) -> list[SheetPart]:
        parts: list[SheetPart] = self.issued.sheet["parts"]
        return parts

    @property
    def is_fixed(self) -> bool:
        """Whether everyone has the same problem."""
        return bool(self.issued.sheet.get("fixed"))

    @property
    def withholds_marks(self) -> bool:
        return self.terms.withholds_marks(self.at)

    def problem(self) -> Problem:
        return _restored(exercise_of(self.version), json.dumps(self.issued.stored))

    def why_shut(self) -> str | None:
        """Why this problem takes no answers now, if it does not."""
        if reason := self.terms.why_closed(self.at):
            return reason
        if self.issued.solution_shown_at:
            return "You have seen this problem's solution, so it earns nothing more."
        return None

    def attempts_left(self, part: SheetPart) -> int | None:
        limit = self.terms.attempts(guessable=part["guessable"])
        return limit and max(0, limit - self.standing.attempts_used(part["id"]))

    def is_settled(self, part: SheetPart) -> bool:
        """Whether it is right already, or a regrade has dropped it or given it to everyone."""
        id, standing = part["id"], self.standing
        is_asked = id in standing.weights and id not in standing.given
        return not is_asked or standing.is_settled(id, withheld=self.withholds_marks)

    def can_change(self, part: SheetPart) -> bool:
        return not self.is_settled(part) and self.attempts_left(part) != 0

    def is_finished(self) -> bool:
        return not any(map(self.can_change, self.parts))

    def draws_left(self) -> int | None:
        """How often the student may still ask for new numbers; None is without limit."""
        if self.is_fixed or self.terms.is_closed(self.at):
            return 0
        limit = self.terms.rules.draws
        return limit and max(limit - self.setting.drawn, self._is_owed_numbers())

    def _is_owed_numbers(self) -> bool:
        """More time would be worthless to someone who read the solution before it was given."""
        shown, extension = self.issued.solution_shown_at, self.terms.extension
        if not shown or self.issued.number != self.setting.drawn:
            return False
        reopened = self.terms.rules.solutions == When.CLOSED  # or it could not have been shown
        return reopened or bool(extension and extension.created_at and shown < extension.created_at)

    def hints_are_open(self, part: SheetPart) -> bool:
        match self.terms.rules.hints:
            case When.ATTEMPTED:
                return part["id"] in self.standing.parts or self.terms.is_over(self.at)
            case When.CLOSED:
                return self.terms.is_over(self.at)
        return self.terms.rules.hints == When.ALWAYS

    def solution_is_open(self) -> bool:
        is_over = self.terms.is_over(self.at)
        match self.terms.rules.solutions:
            case When.FINISHED:
                return is_over or self.is_finished() or self.standing.score == 1
            case When.CLOSED:
                others = self.others_close_at
                return is_over and (others is None or clock.has_passed(others, self.at))
        return self.terms.rules.solutions == When.ALWAYS


@lru_cache(maxsize=512)
def _restored(exercise: Exercise, stored: str) -> Problem:
    """A problem remembers its keys and mistakes, and most get several submissions in a row."""
    return restore(exercise, json.loads(stored))


def load(
    db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None = None
) -> Assigned:
    """The actor's own `Work` on the problem of that number, or on the latest, if there is one."""
    keys = {"course": actor.course.id, "student": actor.enrolment_id, "item": item_id}
    row = _WORK.first(db, keys | {"number": number})
    if row is None:
        raise NotFoundError("There is no such problem in this course.")
    rules, setting, version, issued, cached, own = _grouped(row)
    terms = extensions.own_terms(Rules(*rules), own)
    assigned = (actor, at, terms, Setting(*setting), Version.load(db, version))
    if issued[0] is None:
        if number is not None:
            raise NotFoundError("There is no such set of numbers.")
        return Assigned(*assigned)
    work = Work(*assigned, Issued(*issued), from_columns(*cached))
    if work.is_fixed and terms.is_closed(at) and not terms.rules.needs_release:
        return replace(
            work, others_close_at=extensions.last_closing(db, work.setting.assignment_id)
        )
    return work


def of_student(
    db: Connection, actor: Actor, enrolment_id: int, item_id: int, number: int | None = None
) -> Assigned:
    """Someone else's, for staff. Looking issues nothing."""
    actor.require(Role.ASSISTANT)
    student = enrolments.actor_of(actor.course, enrolments.get(db, actor.course, enrolment_id))
    return load(db, student, item_id, clock.now(), number)


def _grouped(row: Row) -> list[Row]:
    """The columns of each group, and then the rest."""
    groups, start = [], 0
    for group in _GROUPS:
        groups.append(row[start : (start := start + len(group))])
    return [*groups, row[start:]]
