"""The audit trail: who changed what in a course, and the faults found in its specs."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, insert, select

from grader.course import clock
from grader.course.database import writing
from grader.course.schema import Record, accounts, events, members

FAULT = "found a fault in a spec"
PAGE = 100


def record(
    db: Connection,
    course_id: int,
    actor_id: int | None,
    action: str,
    detail: str = "",
    member_id: int | None = None,
) -> None:
    """Name the student concerned by `member_id`, not in `detail`, so that erasing them works."""
    new = insert(events).values(
        course_id=course_id, actor_id=actor_id, action=action, detail=detail, member_id=member_id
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
    db: Connection, course_id: int, *, member_id: int | None = None, page: int = 1
) -> Sequence[Record]:
    """A page of events, newest first."""
    query = (
        select(events, accounts.c.name.label("actor"), members.c.name.label("member"))
        .outerjoin(accounts, events.c.actor_id == accounts.c.id)
        .outerjoin(members, events.c.member_id == members.c.id)
        .where(events.c.course_id == course_id)
        .order_by(events.c.id.desc())
    )
    if member_id:
        query = query.where(events.c.member_id == member_id)
    return db.execute(query.limit(PAGE).offset((page - 1) * PAGE)).all()
