"""Enrolments that may be one person's."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from grader.course.courses import Actor, Course, Role
from grader.course.people import enrolments
from grader.course.people.details import Details
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import Index, Match, near
from grader.storage import schema
from grader.storage.database import upsert, writing
from grader.storage.schema.people import distinct_people

Pair = tuple[Enrolment, Match]


def find(db: Connection, course: Course) -> list[Pair]:
    """Each pair that resemble each other, unless an instructor has told them apart."""
    return _undecided(db, course, Index(enrolments.read(db, enrolments.everyone(course))).pairs())


def of(db: Connection, course: Course, enrolment: Enrolment) -> list[Pair]:
    matches = (m for m in resembling(db, course, enrolment) if m.enrolment.id != enrolment.id)
    return _undecided(db, course, [(enrolment, match) for match in matches])


def told_apart(db: Connection, course: Course) -> set[frozenset[int]]:
    """The pairs of enrolments that an instructor has said are two people."""
    ids = select(schema.enrolments.c.id).filter_by(course_id=course.id)
    known = select(distinct_people).where(distinct_people.c.enrolment_id.in_(ids))
    return {frozenset(row) for row in db.execute(known)}


def _undecided(db: Connection, course: Course, pairs: Iterable[Pair]) -> list[Pair]:
    distinct = told_apart(db, course)
    return [
        (one, match)
        for one, match in pairs
        if not (one.dropped or match.enrolment.dropped)
        and frozenset((one.id, match.enrolment.id)) not in distinct
    ]


def affect_exports(db: Connection, course: Course) -> bool:
    """Whether someone who came in by themselves may be a listed student who never has. The scores
    would then be exported without that student's id."""
    students = select(schema.enrolments.c.id).where(enrolments.is_student(course)).limit(1)
    waiting = schema.enrolments.c.account_id.is_(None)
    self_made = ~waiting & schema.enrolments.c.unverified.contains("email")
    if not (db.scalar(students.where(waiting)) and db.scalar(students.where(self_made))):
        return False  # as in most courses, and without comparing everyone
    return any(bool(one.account_id) != bool(m.enrolment.account_id) for one, m in find(db, course))


def resembling(db: Connection, course: Course, person: Details) -> list[Match]:
    """Who someone that is about to be added may be already."""
    return near(person, enrolments.read(db, enrolments.everyone(course))).resembling(person)


def tell_apart(db: Connection, actor: Actor, enrolment_id: int, others: Iterable[int]) -> None:
    actor.require(Role.INSTRUCTOR)
    for other_id in set(others) - {enrolment_id}:
        with writing(db):
            one, other = (enrolments.get(db, actor.course, id) for id in (enrolment_id, other_id))
            pair = upsert(db, distinct_people).values(enrolment_id=one.id, other_id=other.id)
            db.execute(pair.on_conflict_do_nothing())
