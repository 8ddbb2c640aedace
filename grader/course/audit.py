"""The audit trail: who changed what in a course, and the faults found in its specs."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, insert, select

from grader import clock
from grader.storage.database import writing
from grader.storage.schema import Record, accounts, enrolments, events

FAULT = "found a fault in a spec"
PAGE = 100


def record(
    db: Connection,
    course_id: int,
    actor_id: int | None,
    action: str,
    detail: str = "",
    enrolment_id: int | None = None,
) -> None:
    """Name the student concerned by `enrolment_id`, not in `detail`, so that erasing them works."""
    new = insert(events).values(
        course_id=course_id,
        actor_id=actor_id,
        action=action,
        detail=detail,
        enrolment_id=enrolment_id,
    )
    with writing(db):
        db.execute(new)


def record_fault(db: Connection, course_id: int, fault: Exception) -> None:
    if str(fault) not in recent_faults(db, course_id):
        record(db, course_id, None, FAULT, str(fault))


def recent_faults(db: Connection, course_id: int) -> Sequence[str]:
    recent = events.c.created_at > clock.now() - timedelta(days=7)
    faults = select(events.c.detail).where(events.c.course_id == course_id, recent)
    return db.scalars(
        faults.where(events.c.action == FAULT).order_by(events.c.id.desc()).limit(5)
    ).all()


def trail(
    db: Connection, course_id: int, *, enrolment_id: int | None = None, page: int = 1
) -> Sequence[Record]:
    """A page of events, newest first."""
    query = (
        select(events, accounts.c.name.label("actor"), enrolments.c.name.label("enrolment"))
        .outerjoin(accounts, events.c.actor_id == accounts.c.id)
        .outerjoin(enrolments, events.c.enrolment_id == enrolments.c.id)
        .where(events.c.course_id == course_id)
        .order_by(events.c.id.desc())
    )
    if enrolment_id:
        query = query.where(events.c.enrolment_id == enrolment_id)
    return db.execute(query.limit(PAGE).offset((page - 1) * PAGE)).all()
