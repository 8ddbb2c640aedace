"""Who sent a request: the account that is signed in, and its enrolment in the course."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, and_, bindparam

from grader.accounts import sign_ins
from grader.accounts.accounts import ACCOUNT, Account
from grader.course.courses import COURSE, Actor, Course
from grader.storage.prepared import Prepared
from grader.storage.schema import accounts, courses, enrolments

_ENROLLED = and_(enrolments.c.account_id == accounts.c.id, enrolments.c.course_id == courses.c.id)
_VISITOR = Prepared(
    sign_ins.ACCOUNT_OF_TOKEN.add_columns(*COURSE, *enrolments.c["id", "role", "dropped"])
    .outerjoin(courses, courses.c.short_name == bindparam("course"))
    .outerjoin(enrolments, _ENROLLED)
)


@dataclass(frozen=True, slots=True)
class Visitor:
    account: Account | None = None
    actor: Actor | None = None  # None outside a course, and for someone dropped from it
    was_dropped: bool = False


def find(db: Connection, token: str, course: str, at: datetime) -> Visitor:
    """By the token of a sign-in and the course's short name, in one query."""
    row = _VISITOR.first(db, sign_ins.parameters(token, at) | {"course": course})
    if row is None:
        return Visitor()
    account = Account(*row[: len(ACCOUNT)])
    *details, enrolment_id, role, dropped = row[len(ACCOUNT) :]
    if enrolment_id is None or dropped:
        return Visitor(account, was_dropped=bool(dropped))
    return Visitor(account, Actor(Course(*details), account.id, enrolment_id, role))
