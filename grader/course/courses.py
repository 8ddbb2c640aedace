"""Courses, the roles in them, and who is acting."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from sqlalchemy import Connection, insert, select, update

from grader.accounts.accounts import Account
from grader.accounts.tokens import new_token
from grader.course import audit
from grader.errors import ForbiddenError, InputError, NotFoundError, RefusedError
from grader.quoting import harmless, one_line
from grader.storage.database import upsert, writing
from grader.storage.schema import courses, enrolments


class Role(StrEnum):
    """In rising order: each role may do all that those before it may."""

    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


ROLES: list[str] = list(Role)


@dataclass(frozen=True, slots=True)
class Course:
    id: int
    short_name: str
    title: str
    time_zone: str
    is_archived: bool

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


@dataclass(frozen=True, slots=True)
class CourseWithRole(Course):
    role: str


@dataclass(frozen=True, slots=True)
class Actor:
    """Someone acting in a course. The command line acts as an instructor with no account."""

    course: Course
    account_id: int | None = None
    enrolment_id: int = 0
    role: str = Role.INSTRUCTOR

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR

    def require(self, role: Role) -> None:
        """Refuse anyone whose role is below `role`."""
        if ROLES.index(self.role) < ROLES.index(role):
            who = "an instructor" if role == Role.INSTRUCTOR else "the course's staff"
            raise ForbiddenError(f"Only {who} can do this.")

    def record(
        self, db: Connection, action: str, detail: str = "", enrolment_id: int | None = None
    ) -> None:
        """Add what this person did to the course's audit trail."""
        audit.record(db, self.course.id, self.account_id, action, detail, enrolment_id)


COURSE: tuple[Any, ...] = tuple(courses.c[Course.__match_args__])


@cache
def time_zones() -> list[str]:
    cities = (zone for zone in available_timezones() if "/" in zone and zone[:4] != "Etc/")
    return ["UTC", *sorted(cities)]


def create(db: Connection, account: Account, short_name: str, title: str, time_zone: str) -> Actor:
    """Start a course with `account` as its instructor."""
    short_name = short_name.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", short_name):
        raise InputError("A short name is up to 40 letters, digits and hyphens, like stats-101.")
    new = upsert(db, courses).values(
        short_name=short_name, title=title, time_zone=_zone(time_zone), join_code=new_token()
    )
    with writing(db):
        row = db.execute(new.on_conflict_do_nothing().returning(*COURSE)).first()
        if row is None:
            raise RefusedError(f"Another course has the short name {short_name}.")
        actor = enrol(db, Course(*row), account, Role.INSTRUCTOR)
        actor.record(db, "created the course")
    return actor


def _zone(time_zone: str) -> str:
    if time_zone not in time_zones():
        raise InputError(f"{time_zone} is not a time zone. One looks like America/New_York.")
    return time_zone


def enrol(db: Connection, course: Course, account: Account, role: Role) -> Actor:
    """Enrol an account under its own name and login, which nobody has checked."""
    new = insert(enrolments).values(
        course_id=course.id,
        account_id=account.id,
        role=role,
        login=account.login,
        name=one_line(account.name) or account.login,
        email=account.login if "@" in account.login else "",
        unverified="email login",
    )
    with writing(db):
        return Actor(
            course, account.id, db.execute(new.returning(enrolments.c.id)).scalar_one(), role
        )


def edit(db: Connection, actor: Actor, title: str, time_zone: str) -> None:
    actor.require(Role.INSTRUCTOR)
    this = update(courses).where(courses.c.id == actor.course.id)
    with writing(db):
        db.execute(this.values(title=title, time_zone=_zone(time_zone)))
        actor.record(db, "edited the course", f"{title}, {time_zone}")


def get(db: Connection, course_id: int) -> Course:
    return Course(*db.execute(select(*COURSE).where(courses.c.id == course_id)).one())


def every(db: Connection) -> list[Course]:
    return [Course(*row) for row in db.execute(select(*COURSE).order_by(courses.c.id))]


def find(db: Connection, short_name: str) -> Course:
    short_name = harmless(short_name)
    row = db.execute(select(*COURSE).where(courses.c.short_name == short_name.lower())).first()
    if row is None:
        names = ", ".join(db.scalars(select(courses.c.short_name).limit(20))) or "none yet"
        raise NotFoundError(f"There is no course {short_name}. The courses are: {names}.")
    return Course(*row)


def of_account(db: Connection, account: Account) -> list[CourseWithRole]:
    mine = select(*COURSE, enrolments.c.role).join(enrolments).order_by(courses.c.id.desc())
    rows = db.execute(mine.where(enrolments.c.account_id == account.id, ~enrolments.c.dropped))
    return [CourseWithRole(**row._asdict()) for row in rows]


def dropped_from(db: Connection, account: Account) -> list[str]:
    """The titles of the courses that this account has been dropped from."""
    titles = select(courses.c.title).join(enrolments).order_by(courses.c.id.desc())
    theirs = enrolments.c.account_id == account.id
    return list(db.scalars(titles.where(theirs, enrolments.c.dropped)))


def lock(db: Connection, course: Course) -> None:
    """Make other changes to the course wait for this transaction, or a double click on PostgreSQL
    would add the same thing twice. Submissions go on."""
    db.execute(select(courses.c.id).filter_by(id=course.id).with_for_update(key_share=True))


def join_code(db: Connection, course: Course) -> str | None:
    code: str | None = db.scalar(select(courses.c.join_code).where(courses.c.id == course.id))
    return code


def set_joining(db: Connection, actor: Actor, *, allowed: bool) -> None:
    """Switch the join link off, or replace it with a new one."""
    actor.require(Role.INSTRUCTOR)
    this = update(courses).where(courses.c.id == actor.course.id)
    with writing(db):
        db.execute(this.values(join_code=new_token() if allowed else None))
        actor.record(db, "made a new join link" if allowed else "switched the join link off")


def by_join_code(db: Connection, code: str) -> Course:
    row = db.execute(select(*COURSE).where(courses.c.join_code == code)).first()
    if row is None:
        raise NotFoundError("This join link is not in use. Ask your instructor for the new one.")
    if row.is_archived:
        raise RefusedError(f"{row.title} is archived. Ask your instructor for this term's link.")
    return Course(*row)
