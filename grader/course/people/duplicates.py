"""Enrolments that may be one person's."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from grader.course.courses import Actor, Course, Role
from grader.course.people import enrolments
from grader.course.people.details import Details
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import Index, Match
from grader.storage import schema
from grader.storage.database import upsert, writing
from grader.storage.schema.people import distinct_people


def find(db: Connection, course: Course) -> list[tuple[Enrolment, Match]]:
    """Each pair that resemble each other, unless an instructor has told them apart."""
    people = enrolments.everyone(course).where(~schema.enrolments.c.dropped)
    ids = people.with_only_columns(schema.enrolments.c.id).order_by(None)
    known = select(distinct_people).where(distinct_people.c.enrolment_id.in_(ids))
    distinct = {tuple(row) for row in db.execute(known)}
    pairs = Index(enrolments.read(db, people)).pairs()
    return [(one, match) for one, match in pairs if (one.id, match.enrolment.id) not in distinct]


def resembling(db: Connection, course: Course, person: Details) -> list[Match]:
    """Who someone that is about to be added may be already."""
    return Index(enrolments.read(db, enrolments.everyone(course))).resembling(person)


def tell_apart(db: Connection, actor: Actor, enrolment_id: int, others: Iterable[int]) -> None:
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        for other_id in others:
            low, high = sorted(
                enrolments.get(db, actor.course, id).id for id in (enrolment_id, other_id)
            )
            pair = upsert(db, distinct_people).values(enrolment_id=low, other_id=high)
            db.execute(pair.on_conflict_do_nothing())
