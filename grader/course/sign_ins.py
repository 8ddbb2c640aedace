"""Sign-ins are rows, so that ending one ends it on every node."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, and_, bindparam, delete, insert, select

from grader.course import clock, throttle
from grader.course.accounts import ACCOUNT, Account
from grader.course.courses import COURSE, Course, Seat
from grader.course.database import writing
from grader.course.schema import accounts, courses, members, sign_ins
from grader.course.tokens import new_token, token_hash

LIFETIME = timedelta(days=14)

_ENROLLED = and_(
    members.c.account_id == accounts.c.id, members.c.course_id == courses.c.id, ~members.c.dropped
)
_VISITOR = (
    select(*ACCOUNT, *COURSE, members.c.id, members.c.role)
    .select_from(sign_ins.join(accounts))
    .outerjoin(courses, courses.c.short_name == bindparam("course"))
    .outerjoin(members, _ENROLLED)
    .where(sign_ins.c.token_hash == bindparam("hash"), sign_ins.c.expires_at > bindparam("at"))
)


def start(db: Connection, account: Account) -> str:
    """Sign an account in, and return the token for its cookie."""
    token, now = new_token(), clock.now()
    row = {"token_hash": token_hash(token), "account_id": account.id, "expires_at": now + LIFETIME}
    with writing(db):
        db.execute(delete(sign_ins).where(sign_ins.c.expires_at < now))
        db.execute(insert(sign_ins), row)
    throttle.forget_idle(db)
    return token


def end(db: Connection, token: str) -> None:
    with writing(db):
        db.execute(delete(sign_ins).where(sign_ins.c.token_hash == token_hash(token)))


def visitor(
    db: Connection, token: str, course: str, at: datetime
) -> tuple[Account | None, Seat | None]:
    """Whose token this is, and their seat in the course of that short name, in one query."""
    row = db.execute(_VISITOR, {"hash": token_hash(token), "course": course, "at": at}).first()
    if row is None:
        return None, None
    account, (*details, member_id, role) = Account(*row[: len(ACCOUNT)]), row[len(ACCOUNT) :]
    return account, member_id and Seat(Course(*details), account.id, member_id, role)
