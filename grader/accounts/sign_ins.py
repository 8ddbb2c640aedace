"""Sign-ins are rows, so that ending one ends it on every node."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, and_, bindparam, delete, insert, select

from grader import clock
from grader.accounts import rate_limits
from grader.accounts.accounts import ACCOUNT, Account
from grader.accounts.tokens import new_token, token_hash
from grader.course.courses import COURSE, Actor, Course
from grader.storage.database import writing
from grader.storage.schema import accounts, courses, enrolments, sign_ins

LIFETIME = timedelta(days=14)

_ENROLLED = and_(
    enrolments.c.account_id == accounts.c.id,
    enrolments.c.course_id == courses.c.id,
    ~enrolments.c.dropped,
)
_VISITOR = (
    select(*ACCOUNT, *COURSE, enrolments.c.id, enrolments.c.role)
    .select_from(sign_ins.join(accounts))
    .outerjoin(courses, courses.c.short_name == bindparam("course"))
    .outerjoin(enrolments, _ENROLLED)
    .where(sign_ins.c.token_hash == bindparam("hash"), sign_ins.c.expires_at > bindparam("at"))
)


def start(db: Connection, account: Account) -> str:
    """Sign an account in, and return the token for its cookie."""
    token, now = new_token(), clock.now()
    row = {"token_hash": token_hash(token), "account_id": account.id, "expires_at": now + LIFETIME}
    with writing(db):
        db.execute(delete(sign_ins).where(sign_ins.c.expires_at < now))
        db.execute(insert(sign_ins), row)
    rate_limits.forget_idle(db)
    return token


def end(db: Connection, token: str) -> None:
    with writing(db):
        db.execute(delete(sign_ins).where(sign_ins.c.token_hash == token_hash(token)))


def visitor(
    db: Connection, token: str, course: str, at: datetime
) -> tuple[Account | None, Actor | None]:
    """Whose token this is, and their actor in the course of that short name, in one query."""
    row = db.execute(_VISITOR, {"hash": token_hash(token), "course": course, "at": at}).first()
    if row is None:
        return None, None
    account, (*details, enrolment_id, role) = Account(*row[: len(ACCOUNT)]), row[len(ACCOUNT) :]
    return account, enrolment_id and Actor(Course(*details), account.id, enrolment_id, role)
