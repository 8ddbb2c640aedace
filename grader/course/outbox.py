"""The scores that an LMS has yet to be told: a job for each cell of its gradebook.

A job says only that a student's score may have changed. The score is read when it is sent, so a
newer one always replaces an older one. `grader.campus.sender` has the task.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    bindparam,
    cast,
    func,
    literal,
    literal_column,
    select,
    update,
)

from grader import clock
from grader.storage.database import Insert, writing
from grader.storage.jobs import ANEW
from grader.storage.prepared import Prepared, Statement
from grader.storage.schema import (
    Moment,
    assignments,
    enrolments,
    jobs,
    lms_columns,
    lms_courses,
    lms_scores,
    lms_users,
)

TASK = "send a score"
# Lets a change that began before a column or a student was linked commit before their first score
# is read, and turns a quick run of submissions into one call.
PAUSE = timedelta(seconds=2)
UNKNOWN = "?"

_CELLS = lms_columns.join(lms_users, lms_users.c.lms_course_id == lms_columns.c.lms_course_id)
_KEY = cast(lms_columns.c.id, Text) + ":" + cast(lms_users.c.enrolment_id, Text)
_ITS_JOB = (jobs.c.task == TASK) & (jobs.c.key == _KEY)
_ITS_SCORE = (lms_scores.c.column_id == lms_columns.c.id) & (
    lms_scores.c.enrolment_id == lms_users.c.enrolment_id
)
_STATES = _CELLS.outerjoin(jobs, _ITS_JOB).outerjoin(lms_scores, _ITS_SCORE)


def cell_of(key: str) -> dict[str, int]:
    """
    >>> cell_of("3:41")
    {'column_id': 3, 'enrolment_id': 41}
    """
    return dict(zip(("column_id", "enrolment_id"), map(int, key.split(":")), strict=True))


def _queueing(*which: ColumnElement[bool]) -> Prepared:
    """One statement that makes the jobs of these cells due."""
    values = {
        "task": literal(TASK),
        "key": _KEY,
        "course_id": lms_courses.c.course_id,
        "enrolment_id": lms_users.c.enrolment_id,
        "arguments": literal_column("'{}'"),
        "changed_at": bindparam("now", type_=Moment),
        "due_at": bindparam("due", type_=Moment),
    }
    cells = (
        select(*values.values())
        .select_from(_CELLS.join(lms_courses, lms_courses.c.id == lms_columns.c.lms_course_id))
        .where(*which)
        .order_by(lms_columns.c.id, lms_users.c.enrolment_id)  # one order of locking
    )

    def queueing(new: Insert) -> Statement:
        again = ANEW | {"due_at": new.excluded.due_at, "changed_at": new.excluded.changed_at}
        rows = new.from_select(list(values), cells)
        queued = rows.on_conflict_do_update(index_elements=["task", "key"], set_=again)
        return queued.returning(jobs.c.id)

    return Prepared.upsert(jobs, queueing)


_OF_ASSIGNMENT = lms_columns.c.assignment_id == bindparam("assignment")
_OF_ENROLMENT = lms_users.c.enrolment_id == bindparam("enrolment")
_QUEUE = {
    (True, True): _queueing(_OF_ASSIGNMENT, _OF_ENROLMENT),
    (True, False): _queueing(_OF_ASSIGNMENT),
    (False, True): _queueing(_OF_ENROLMENT),
}


def queue(db: Connection, assignment_id: int | None, enrolment_id: int | None = None) -> None:
    """Call it in the transaction that changes scores. None stands for all, in either place."""
    statement = _QUEUE[assignment_id is not None, enrolment_id is not None]
    ids, now = {"assignment": assignment_id, "enrolment": enrolment_id}, clock.now()
    given = {name: id for name, id in ids.items() if id is not None}
    statement.run(db, given | {"now": now, "due": now + PAUSE})


def _queue_now(db: Connection, lms_course_id: int, which: ColumnElement[bool]) -> int:
    statement = _queueing(lms_columns.c.lms_course_id == lms_course_id, which)
    return len(statement.run(db, {"now": clock.now(), "due": clock.now()}))


def _update_scores(db: Connection, lms_course_id: int, **values: object) -> None:
    columns = select(lms_columns.c.id).filter_by(lms_course_id=lms_course_id)
    db.execute(update(lms_scores).where(lms_scores.c.column_id.in_(columns)).values(values))


_HAS_FAILED = select(jobs.c.id).where(_ITS_JOB, jobs.c.error.is_not(None)).exists()
_WAS_TRIED = select(lms_scores.c.sent).where(_ITS_SCORE).exists()


def send_again(db: Connection, lms_course_id: int, *, everything: bool) -> int:
    """Make the failed cells due now, or all of them, whatever the LMS is thought to have."""
    with writing(db):
        if everything:
            _update_scores(db, lms_course_id, sent=UNKNOWN, difference=None)
        return _queue_now(
            db, lms_course_id, _HAS_FAILED | _WAS_TRIED if everything else _HAS_FAILED
        )


def compare_again(db: Connection, lms_course_id: int) -> None:
    """Read every score back, since staff can change one in the LMS at any time."""
    with writing(db):
        _update_scores(db, lms_course_id, is_compared=False)
        _queue_now(db, lms_course_id, _WAS_TRIED)


@dataclass(frozen=True)
class Progress:
    """How many scores of one column are in each state."""

    id: int
    title: str
    sent: int
    waiting: int
    failed: int
    different: int


def progress(db: Connection, lms_course_id: int) -> list[Progress]:
    fine, done = jobs.c.error.is_(None), jobs.c.due_at.is_(None)
    same, was_sent = lms_scores.c.difference.is_(None), lms_scores.c.sent.is_not(None)
    states = (fine & done & same & was_sent, fine & ~done, ~fine, fine & done & ~same)
    here = lms_columns.c.lms_course_id == lms_course_id
    counting = select(lms_columns.c.id, *(func.count().filter(state) for state in states))
    counted = db.execute(counting.select_from(_STATES).where(here).group_by(lms_columns.c.id))
    counts = {id: numbers for id, *numbers in counted}
    titles = select(lms_columns.c.id, assignments.c.title).join(assignments).where(here)
    columns = db.execute(titles.order_by(lms_columns.c.id))
    return [Progress(id, title, *counts.get(id, [0] * len(states))) for id, title in columns]


@dataclass(frozen=True)
class Trouble:
    """A score that failed with an `error`, or that the LMS shows with a `difference`."""

    enrolment_id: int
    name: str
    title: str
    error: str | None
    due_at: datetime | None
    sent: str | None
    difference: str | None


def troubles(db: Connection, lms_course_id: int, limit: int = 100) -> list[Trouble]:
    """The first of each sort."""
    query = (
        select(enrolments.c.id, enrolments.c.name, assignments.c.title)
        .add_columns(*jobs.c["error", "due_at"], *lms_scores.c["sent", "difference"])
        .select_from(_STATES)
        .join(enrolments, enrolments.c.id == lms_users.c.enrolment_id)
        .join(assignments, assignments.c.id == lms_columns.c.assignment_id)
        .where(lms_columns.c.lms_course_id == lms_course_id)
        .order_by(lms_columns.c.id, enrolments.c.name)
        .limit(limit)
    )
    failed = jobs.c.error.is_not(None)
    different = ~failed & jobs.c.due_at.is_(None) & lms_scores.c.difference.is_not(None)
    return [Trouble(*row) for sort in (failed, different) for row in db.execute(query.where(sort))]
