"""What the server's administrator sees and does, across all courses."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, or_, select

from grader import clock
from grader.accounts import accounts
from grader.accounts.accounts import ACCOUNT, Account, Rank
from grader.accounts.links import LIFETIME, Purpose
from grader.course import courses
from grader.course.courses import Actor, Course, Role
from grader.course.people import enrolments, personal_links
from grader.errors import ForbiddenError, NotFoundError
from grader.storage import archiving, schema
from grader.storage.database import writing
from grader.storage.schema import links

_ENROLMENT = schema.enrolments.c
_TEACHES = (_ENROLMENT.role == Role.INSTRUCTOR) & ~_ENROLMENT.dropped


@dataclass(frozen=True)
class Invitation:
    id: str  # the hash of its token, which opens nothing
    maker: str | None
    expires_at: datetime

    @property
    def made_at(self) -> datetime:
        return self.expires_at - LIFETIME


@dataclass(frozen=True)
class Server:
    instructors: list[Account]  # those who may create courses, and those who teach one
    courses: list[Course]
    teaching: dict[int, list[Account]]  # by course
    students: dict[int, int]  # how many, by course
    invitations: list[Invitation]

    def taught_by(self, account: Account) -> list[Course]:
        return [course for course in self.courses if account in self.teaching[course.id]]


def _require_admin(account: Account) -> None:
    if account.rank != Rank.ADMIN:
        raise ForbiddenError("Only the server's administrator can do this.")


def overview(db: Connection, admin: Account) -> Server:
    _require_admin(admin)
    teaching = defaultdict(list)
    teachers = select(_ENROLMENT.course_id, *ACCOUNT).join(schema.accounts).where(_TEACHES)
    for course_id, *account in db.execute(teachers.order_by(_ENROLMENT.id)):
        teaching[course_id].append(Account(*account))
    teaches = schema.accounts.c.id.in_(select(_ENROLMENT.account_id).where(_TEACHES))
    listed = select(*ACCOUNT).where(or_(schema.accounts.c.rank != Rank.USER, teaches))
    instructors = [Account(*row) for row in db.execute(listed.order_by(schema.accounts.c.login))]
    sizes = select(_ENROLMENT.course_id, func.count()).filter_by(role=Role.STUDENT, dropped=False)
    students = {id: count for id, count in db.execute(sizes.group_by(_ENROLMENT.course_id))}  # noqa: C416
    return Server(instructors, courses.every(db)[::-1], teaching, students, _invitations(db))


def _invitations(db: Connection) -> list[Invitation]:
    query = (
        select(links.c.token_hash, schema.accounts.c.name, links.c.expires_at)
        .outerjoin(schema.accounts, links.c.maker_id == schema.accounts.c.id)
        .where(links.c.purpose == Purpose.INVITE, links.c.expires_at > clock.now())
    )
    return [Invitation(*row) for row in db.execute(query.order_by(links.c.expires_at.desc()))]


def revoke(db: Connection, admin: Account, invitation_id: str) -> bool:
    """False if the invitation was no longer open."""
    _require_admin(admin)
    this = delete(links).filter_by(token_hash=invitation_id, purpose=Purpose.INVITE)
    with writing(db):
        return bool(db.execute(this).rowcount)


def reset_link(db: Connection, admin: Account, login: str) -> str:
    """The token of a link that sets anyone's password. Earlier links for them stop working."""
    _require_admin(admin)
    theirs = select(schema.accounts.c.id).filter_by(login=accounts.checked_login(login))
    with writing(db):
        db.execute(delete(links).where(links.c.account_id.in_(theirs)))
        return personal_links.for_operator(db, login)


def restore_access(db: Connection, admin: Account, short_name: str, login: str) -> Account:
    """Make an account an instructor of a course, also of an archived one."""
    _require_admin(admin)
    course, account = courses.find(db, short_name), accounts.find(db, accounts.checked_login(login))
    actor = Actor(course, admin.id)
    with writing(db), archiving.lifted(db):
        courses.lock(db, course)
        id = _enrolment_for(db, course, account)
        enrolments.edit(db, actor, id, role=Role.INSTRUCTOR, dropped=False)
        actor.record(db, "restored access", "as an instructor, from the Server page", id)
    return account


def _enrolment_for(db: Connection, course: Course, account: Account) -> int:
    """The one that the account holds, or that waits under its login, or else a new one."""
    if held := enrolments.of_account(db, course, account):
        return held.id
    try:
        listed = enrolments.find(db, course, account.login)
    except NotFoundError:
        return courses.enrol(db, course, account, Role.INSTRUCTOR).enrolment_id
    if listed.account_id:  # someone else's account has it
        enrolments.refuse_taken(db, course, account.login)
    enrolments.claim(db, course, listed.id, account)
    return listed.id
