"""Giving someone who comes by single sign-on the enrolments that wait for them."""

from sqlalchemy import Connection, func, or_, select

from grader.accounts.accounts import Account, normal_login
from grader.course import courses
from grader.course.courses import Course
from grader.course.people import enrolments
from grader.course.people.details import Details
from grader.course.people.matching import near
from grader.storage import schema
from grader.storage.database import writing


def claim(db: Connection, account: Account, person: Details) -> list[Course]:
    """Attach the account to each enrolment that waits for someone whom a provider vouches for.

    Returns the courses whose roster has their identifier, but leaves a doubt that it is them.
    """
    column = schema.enrolments.c
    handles = {normal_login(person.login), normal_login(person.email)} - {""}
    waiting = select(column.course_id).where(
        or_(column.login.in_(handles), func.lower(column.email).in_(handles)),
        column.account_id.is_(None),
        ~column.dropped,
    )
    in_doubt = []
    with writing(db):
        for course_id in sorted(set(db.scalars(waiting))):
            course = courses.get(db, course_id)
            courses.lock(db, course)
            if not (course.is_archived or enrolments.of_account(db, course, account)):
                in_doubt += [] if _claim(db, course, account, person) else [course]
    return in_doubt


def _claim(db: Connection, course: Course, account: Account, person: Details) -> bool:
    match = near(person, enrolments.read(db, enrolments.everyone(course))).match(person).certain
    # A likeness is not enough: anyone can get sample@ from some provider.
    if not (match and match.verified) or match.enrolment.account_id or match.enrolment.dropped:
        return False
    enrolments.claim(db, course, match.enrolment.id, account)
    return True
