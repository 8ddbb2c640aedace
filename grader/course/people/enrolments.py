"""The people in a course."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select, update

from grader.accounts import accounts, rate_limits
from grader.accounts.accounts import Account
from grader.accounts.rate_limits import Rate
from grader.course.courses import Actor, Course, Role, enrol, lock
from grader.errors import NotFoundError, RefusedError
from grader.storage.database import upsert, writing
from grader.storage.schema import Record, enrolments

PAGE = 100
DROPPED = "You were dropped from this course. Ask your instructor."
JOINING = Rate("people joining at once", burst=5000, seconds=10)
BY_NAME = (func.lower(enrolments.c.last_name + enrolments.c.name), enrolments.c.id)


@dataclass(frozen=True)
class Search:
    """Which page of which people to list."""

    text: str = ""
    section: str = ""
    page: int = 1


@dataclass(frozen=True)
class Page:
    rows: Sequence[Record]
    number: int
    total: int

    @property
    def count(self) -> int:
        return max(1, -(-self.total // PAGE))


def is_student(course: Course) -> ColumnElement[bool]:
    """Who counts in grades and statistics."""
    return (
        (enrolments.c.course_id == course.id)
        & (enrolments.c.role == "student")
        & ~enrolments.c.dropped
    )


def everyone(course: Course) -> Select[*tuple[Any, ...]]:
    return select(enrolments).where(enrolments.c.course_id == course.id).order_by(*BY_NAME)


def students(course: Course) -> Select[*tuple[Any, ...]]:
    return everyone(course).where(is_student(course))


def page_of(db: Connection, people: Select[*tuple[Any, ...]], search: Search) -> Page:
    if search.section:
        people = people.where(enrolments.c.section == search.section)
    if search.text:
        columns = (enrolments.c[name] for name in ("name", "login", "email", "student_id"))
        people = people.where(or_(*(c.icontains(search.text, autoescape=True) for c in columns)))
    total = db.execute(select(func.count()).select_from(people.order_by(None).subquery()))
    rows = db.execute(people.limit(PAGE).offset((search.page - 1) * PAGE)).all()
    return Page(rows, search.page, total.scalar_one())


def sections(db: Connection, course: Course) -> Sequence[str]:
    named = select(enrolments.c.section).where(is_student(course), enrolments.c.section != "")
    return db.scalars(named.distinct().order_by(enrolments.c.section)).all()


def get(db: Connection, course: Course, enrolment_id: int) -> Record:
    return _one(db, everyone(course).where(enrolments.c.id == enrolment_id))


def find(db: Connection, course: Course, login: str) -> Record:
    return _one(db, everyone(course).where(enrolments.c.login == accounts.normal_login(login)))


def _one(db: Connection, query: Select[*tuple[Any, ...]]) -> Record:
    if (row := db.execute(query).first()) is None:
        raise NotFoundError("There is no such person in this course.")
    return row


def of_account(db: Connection, course: Course, account: Account) -> Record | None:
    return db.execute(everyone(course).where(enrolments.c.account_id == account.id)).first()


def actor_of(course: Course, enrolment: Record) -> Actor:
    return Actor(course, enrolment.account_id, enrolment.id, enrolment.role)


def join(db: Connection, course: Course, account: Account) -> None:
    """Enrol someone who holds the course's join link."""
    with writing(db):
        lock(db, course)
        if enrolment := of_account(db, course, account):
            if enrolment.dropped:
                raise RefusedError(DROPPED)
            return
        # Anyone can type a classmate's login, so that alone must not take the classmate's place.
        listed = (enrolments.c.login == account.login) | (
            func.lower(enrolments.c.email) == account.login
        )
        if db.execute(everyone(course).where(listed)).first():
            raise RefusedError(
                f"{account.login} is on this course's roster already. "
                "Open your personal link instead; your instructor can give it to you."
            )
        rate_limits.charge(db, {f"join {course.id}": JOINING})
        actor = enrol(db, course, account, Role.STUDENT)
        actor.record(db, "joined", enrolment_id=actor.enrolment_id)


def claim(db: Connection, course: Course, enrolment_id: int, account: Account) -> None:
    """Attach an account to a place that has none yet."""
    free = update(enrolments).where(
        enrolments.c.id == enrolment_id, enrolments.c.account_id.is_(None)
    )
    with writing(db):
        if of_account(db, course, account):
            raise RefusedError(f"{account.login} has a place in this course already.")
        if not db.execute(free.values(account_id=account.id)).rowcount:
            raise RefusedError("This place in the course has been taken up already.")
        Actor(course, account.id).record(db, "activated their place", enrolment_id=enrolment_id)


def add(db: Connection, actor: Actor, login: str, **details: str) -> int:
    """Make a place for someone. They take it up through their personal link."""
    login = accounts.checked_login(login)
    new = upsert(db, enrolments).values(course_id=actor.course.id, login=login, **details)
    with writing(db):
        enrolment_id: int | None = db.scalar(
            new.on_conflict_do_nothing().returning(enrolments.c.id)
        )
        if enrolment_id is None:
            raise RefusedError(f"{login} is in this course already.")
        actor.record(db, "added", f"as {details['role']}", enrolment_id)
    return enrolment_id


def edit(db: Connection, actor: Actor, enrolment_id: int, **details: str | bool) -> None:
    """Change someone's details or role, or drop them. Their work stays."""
    with writing(db):
        enrolment = get(db, actor.course, enrolment_id)
        changes = {name: new for name, new in details.items() if getattr(enrolment, name) != new}
        if not changes:
            return
        if enrolment_id == actor.enrolment_id and changes.keys() & {"role", "dropped"}:
            raise RefusedError("Only another instructor can change your role or drop you.")
        detail = ", ".join(f"{name}: {new}" for name, new in changes.items())
        if "name" in changes:
            changes |= {"first_name": "", "last_name": ""}
        db.execute(update(enrolments).where(enrolments.c.id == enrolment_id).values(changes))
        actor.record(db, "edited", detail, enrolment_id)
