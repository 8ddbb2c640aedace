"""The scores that an LMS has yet to be told.

A row says only that a student's score may have changed. The score is read when it is sent, so a
newer one always replaces an older one.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Insert,
    and_,
    bindparam,
    case,
    func,
    literal,
    or_,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from grader import clock
from grader.storage.database import writing
from grader.storage.schema import (
    Moment,
    Record,
    assignments,
    enrolments,
    lms_columns,
    lms_users,
    outbox,
)

LEASE = timedelta(minutes=3)  # longer than the calls for one score can take
# Moodle refuses a second score within the same second. The pause also lets a change that began
# before a column or a student was linked commit before their first score is read.
PAUSE = timedelta(seconds=2)
UNKNOWN = "?"

_NOW = bindparam("now", type_=Moment)
_IS_FREE = (outbox.c.due_at <= _NOW) & or_(
    outbox.c.leased_until.is_(None), outbox.c.leased_until <= _NOW
)
_NEXT = select(*outbox.primary_key).where(_IS_FREE).order_by(outbox.c.due_at).limit(1)


def _queueing(*which: ColumnElement[bool]) -> dict[str, Insert]:
    """For each database, a statement that makes these cells due."""
    cells = (
        select(lms_columns.c.id, lms_users.c.enrolment_id, bindparam("due", type_=Moment))
        .join(lms_users, lms_users.c.lms_course_id == lms_columns.c.lms_course_id)
        .where(*which)
        .order_by(lms_columns.c.id, lms_users.c.enrolment_id)  # one order of locking
    )

    def queueing(new: sqlite.Insert | postgresql.Insert) -> Insert:
        again = {"revision": outbox.c.revision + 1, "due_at": new.excluded.due_at}
        rows = new.from_select(["column_id", "enrolment_id", "due_at"], cells)
        return rows.on_conflict_do_update(index_elements=outbox.primary_key, set_=again)

    return {
        "sqlite": queueing(sqlite.insert(outbox)),
        "postgresql": queueing(postgresql.insert(outbox)),
    }


_OF_ASSIGNMENT = lms_columns.c.assignment_id == bindparam("assignment")
_OF_ENROLMENT = lms_users.c.enrolment_id == bindparam("enrolment")
_QUEUE = {
    (True, True): _queueing(_OF_ASSIGNMENT, _OF_ENROLMENT),
    (True, False): _queueing(_OF_ASSIGNMENT),
    (False, True): _queueing(_OF_ENROLMENT),
}


def queue(db: Connection, assignment_id: int | None, enrolment_id: int | None = None) -> None:
    """Call it in the transaction that changes scores. None stands for all, in either place."""
    statement = _QUEUE[assignment_id is not None, enrolment_id is not None][db.engine.name]
    values = {"assignment": assignment_id, "enrolment": enrolment_id, "due": clock.now() + PAUSE}
    db.execute(statement, {name: value for name, value in values.items() if value is not None})


def lease(db: Connection) -> Record | None:
    """Take the cell that has waited longest. If its taker dies, it is free again after `LEASE`."""
    while key := db.execute(_NEXT, {"now": (now := clock.now())}).first():
        take = update(outbox).where(_cell(key), _IS_FREE).values(leased_until=now + LEASE)
        with writing(db):
            if cell := db.execute(take.returning(outbox), {"now": now}).first():
                return cell
    return None


def _cell(key: Record) -> ColumnElement[bool]:
    return and_(outbox.c.column_id == key.column_id, outbox.c.enrolment_id == key.enrolment_id)


def _update_leased(db: Connection, cell: Record, **values: Any) -> None:
    still_ours = outbox.c.leased_until == cell.leased_until
    with writing(db):
        db.execute(update(outbox).where(_cell(cell), still_ours).values(values))


def begin_sending(db: Connection, cell: Record) -> None:
    """From here on, a crash or a timeout leaves open which score the LMS has."""
    _update_leased(db, cell, sent=UNKNOWN)


def release(
    db: Connection,
    cell: Record,
    *,
    due_at: datetime | None = None,
    error: str | None = None,
    sent: str | None = None,
) -> None:
    """Give a leased cell back. One whose score has changed in the meantime stays due."""
    unchanged = outbox.c.revision == cell.revision
    _update_leased(
        db,
        cell,
        due_at=case((unchanged, literal(due_at, Moment)), else_=outbox.c.due_at),
        leased_until=clock.now() + PAUSE,
        tries=cell.tries + 1 if error else 0,
        error=error,
        sent=sent or outbox.c.sent,
    )


def send_again(db: Connection, lms_course_id: int, *, everything: bool) -> int:
    """Make the failed cells due now, or all of them, whatever the LMS is thought to have."""
    columns = select(lms_columns.c.id).filter_by(lms_course_id=lms_course_id)
    which = outbox.c.error.is_not(None)
    cells = update(outbox).where(
        outbox.c.column_id.in_(columns), which | outbox.c.sent.is_not(None) if everything else which
    )
    fresh = {"due_at": clock.now(), "tries": 0, "error": None, "sent": UNKNOWN}
    with writing(db):
        return db.execute(cells.values(revision=outbox.c.revision + 1, **fresh)).rowcount


def progress(db: Connection, lms_course_id: int) -> Sequence[Record]:
    """Each column with its assignment's title, and how many scores are sent, waiting, failed."""
    fine, done = outbox.c.error.is_(None), outbox.c.due_at.is_(None)
    counts = {
        "sent": fine & done & outbox.c.sent.is_not(None),
        "waiting": fine & ~done,
        "failed": ~fine,
    }
    query = (
        select(lms_columns.c.id, assignments.c.title)
        .add_columns(*(func.count().filter(it).label(name) for name, it in counts.items()))
        .select_from(lms_columns.join(assignments).outerjoin(outbox))
        .where(lms_columns.c.lms_course_id == lms_course_id)
    )
    columns = lms_columns.c.id, assignments.c.title
    return db.execute(query.group_by(*columns).order_by(*columns)).all()


def failures(db: Connection, lms_course_id: int, limit: int = 100) -> Sequence[Record]:
    query = (
        select(outbox, enrolments.c.name, assignments.c.title)
        .select_from(outbox.join(enrolments).join(lms_columns))
        .join(assignments, lms_columns.c.assignment_id == assignments.c.id)
        .where(lms_columns.c.lms_course_id == lms_course_id, outbox.c.error.is_not(None))
    )
    return db.execute(query.order_by(outbox.c.column_id, enrolments.c.name).limit(limit)).all()
