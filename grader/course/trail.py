"""Reading a course's audit trail."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from grader.course.courses import Actor, Role
from grader.storage.schema import accounts, enrolments, events

PAGE = 100


@dataclass(frozen=True)
class Event:
    created_at: datetime
    actor: str | None  # their name
    action: str
    about: str | None  # the name of the person concerned
    detail: str


def read(db: Connection, actor: Actor, *, about: int | None = None, page: int = 1) -> list[Event]:
    """A page of events, newest first: all, or those about one enrolment."""
    actor.require(Role.INSTRUCTOR)
    query = (
        select(events.c.created_at, accounts.c.name, events.c.action, enrolments.c.name)
        .add_columns(events.c.detail)
        .outerjoin(accounts, events.c.actor_id == accounts.c.id)
        .outerjoin(enrolments, events.c.enrolment_id == enrolments.c.id)
        .where(events.c.course_id == actor.course.id)
        .order_by(events.c.id.desc())
    )
    if about:
        query = query.where(events.c.enrolment_id == about)
    return [Event(*row) for row in db.execute(query.limit(PAGE).offset((page - 1) * PAGE))]
