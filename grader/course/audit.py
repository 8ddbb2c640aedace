"""Adding to the audit trail: who changed what in a course, and the faults found in its specs."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, insert, select

from grader import clock
from grader.storage.database import writing
from grader.storage.schema import events

FAULT = "found a fault"
_INSERT = insert(events)


def record(
    db: Connection,
    course_id: int,
    actor_id: int | None,
    action: str,
    detail: str = "",
    enrolment_id: int | None = None,
) -> None:
    """Name the student concerned by `enrolment_id`, not in `detail`, so that erasing them works."""
    row = {"course_id": course_id, "actor_id": actor_id, "enrolment_id": enrolment_id}
    with writing(db):
        db.execute(_INSERT, row | {"action": action, "detail": detail})


def record_fault(db: Connection, course_id: int, fault: Exception | str) -> None:
    if str(fault) not in recent_faults(db, course_id):
        record(db, course_id, None, FAULT, str(fault))


def record_our_fault(db: Connection, course_id: int, title: str) -> None:
    """The instructor must know of unmarked answers, but has nothing to mend."""
    record_fault(
        db,
        course_id,
        f"A fault in bayes-grader itself, not in the exercise, left answers to “{title}” unmarked. "
        "The server's log has the details.",
    )


def recent_faults(db: Connection, course_id: int) -> Sequence[str]:
    recent = events.c.created_at > clock.now() - timedelta(days=7)
    faults = select(events.c.detail).where(events.c.course_id == course_id, recent)
    return db.scalars(
        faults.where(events.c.action == FAULT).order_by(events.c.id.desc()).limit(5)
    ).all()
