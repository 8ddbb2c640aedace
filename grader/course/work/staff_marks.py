"""Storing the marks that staff give."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, insert, select

from grader.course import outbox
from grader.course.work import history
from grader.course.work.rubrics import Line
from grader.errors import InputError, RefusedError
from grader.storage.schema import accounts, items, problems, staff_marks, standings, submissions

MAX_COMMENT = 4000  # characters

_STANDINGS = (
    select(*history.CACHED)
    .add_columns(problems.c.enrolment_id, items.c.assignment_id)
    .select_from(problems.join(standings).join(items, items.c.id == problems.c.item_id))
    .order_by(problems.c.enrolment_id, problems.c.number)  # as a regrade locks them
    .with_for_update(of=standings)
)


class OvertakenError(RefusedError):
    """The answer or its mark is no longer what the marker was shown."""


@dataclass(frozen=True)
class Given:
    """A row of `staff_marks`."""

    submission_id: int
    part: str
    score: float | None  # None takes the mark before it back
    comment: str = ""
    lines: Sequence[Line] = ()
    adjustment: float = 0
    is_ceiling: bool = False
    actor_id: int | None = None

    @property
    def line_ids(self) -> list[int]:
        return [line.id for line in self.lines]


@dataclass(frozen=True)
class Signed:
    given: Given
    problem_id: int
    by: str | None  # the marker's name
    at: datetime


def in_force(db: Connection, part: str, which: ColumnElement[bool]) -> dict[int, Signed]:
    """Staff's marks for a part of some problems, by submission."""
    query = (
        select(staff_marks, submissions.c.problem_id, accounts.c.name)
        .select_from(staff_marks.join(submissions).join(problems))
        .outerjoin(accounts, accounts.c.id == staff_marks.c.actor_id)
        .where(staff_marks.c.part == part, which)
    )
    latest = {row.submission_id: row for row in db.execute(query.order_by(staff_marks.c.id))}
    found = {}
    for id, row in latest.items():
        if row.score is not None:
            lines = [Line(*line) for line in row.lines]
            more = row.adjustment, row.is_ceiling, row.actor_id
            given = Given(id, part, row.score, row.comment, lines, *more)
            found[id] = Signed(given, row.problem_id, row.name, row.created_at)
    return found


def lock(db: Connection, problem_ids: Collection[int]) -> None:
    """Submissions to these problems wait until the transaction ends."""
    db.execute(_STANDINGS.with_only_columns(problems.c.id).where(problems.c.id.in_(problem_ids)))


def store(db: Connection, marks: Mapping[int, Sequence[Given]]) -> None:
    """Put marks in force, by problem, in a transaction. Each counts from its answer's arrival."""
    if not marks:
        return
    rows = db.execute(_STANDINGS.where(problems.c.id.in_(marks))).all()
    db.execute(insert(staff_marks), [vars(each) for given in marks.values() for each in given])
    sent = history.of_problems(db, marks.keys())
    for row in rows:
        history.refresh(db, row, sent[row.problem_id])
        outbox.queue(db, row.assignment_id, row.enrolment_id)


def checked_comment(comment: str) -> str:
    comment = comment.replace("\r\n", "\n").strip()
    if len(comment) > MAX_COMMENT:
        raise InputError(f"That is longer than {MAX_COMMENT:,} characters. Please shorten it.")
    return comment


def digest(*shown: object) -> str:
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]
