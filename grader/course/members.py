"""The people in a course."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select, update

from grader.course import accounts, throttle
from grader.course.accounts import Account
from grader.course.courses import Course, Role, Seat, seat_account, take_turn
from grader.course.database import upsert, writing
from grader.course.errors import NotFoundError, RefusedError
from grader.course.schema import Record, members
from grader.course.throttle import Rate

PAGE = 100
DROPPED = "You were dropped from this course. Ask your instructor."
JOINING = Rate("people joining at once", burst=5000, seconds=10)
BY_NAME = (func.lower(members.c.last_name + members.c.name), members.c.id)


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
    return (members.c.course_id == course.id) & (members.c.role == "student") & ~members.c.dropped


def everyone(course: Course) -> Select[*tuple[Any, ...]]:
    return select(members).where(members.c.course_id == course.id).order_by(*BY_NAME)


def students(course: Course) -> Select[*tuple[Any, ...]]:
    return everyone(course).where(is_student(course))


def page_of(db: Connection, people: Select[*tuple[Any, ...]], search: Search) -> Page:
    if search.section:
        people = people.where(members.c.section == search.section)
    if search.text:
        columns = (members.c[name] for name in ("name", "login", "email", "student_id"))
        people = people.where(or_(*(c.icontains(search.text, autoescape=True) for c in columns)))
    total = db.execute(select(func.count()).select_from(people.order_by(None).subquery()))
    rows = db.execute(people.limit(PAGE).offset((search.page - 1) * PAGE)).all()
    return Page(rows, search.page, total.scalar_one())


def sections(db: Connection, course: Course) -> Sequence[str]:
    named = select(members.c.section).where(is_student(course), members.c.section != "")
    return db.scalars(named.distinct().order_by(members.c.section)).all()


def get(db: Connection, course: Course, member_id: int) -> Record:
    return _one(db, everyone(course).where(members.c.id == member_id))


def find(db: Connection, course: Course, login: str) -> Record:
    return _one(db, everyone(course).where(members.c.login == accounts.normal_login(login)))


def _one(db: Connection, query: Select[*tuple[Any, ...]]) -> Record:
    if (row := db.execute(query).first()) is None:
        raise NotFoundError("There is no such person in this course.")
    return row


def of_account(db: Connection, course: Course, account: Account) -> Record | None:
    return db.execute(everyone(course).where(members.c.account_id == account.id)).first()


def seat_of(course: Course, member: Record) -> Seat:
    return Seat(course, member.account_id, member.id, member.role)


def join(db: Connection, course: Course, account: Account) -> None:
    """Enrol someone who holds the course's join link."""
    with writing(db):
        take_turn(db, course)
        if member := of_account(db, course, account):
            if member.dropped:
                raise RefusedError(DROPPED)
            return
        # Anyone can type a classmate's login, so that alone must not take the classmate's place.
        listed = (members.c.login == account.login) | (func.lower(members.c.email) == account.login)
        if db.execute(everyone(course).where(listed)).first():
            raise RefusedError(
                f"{account.login} is on this course's roster already. "
                "Open your personal link instead; your instructor can give it to you."
            )
        throttle.charge(db, {f"join {course.id}": JOINING})
        seat = seat_account(db, course, account, Role.STUDENT)
        seat.record(db, "joined", member_id=seat.member_id)


def claim(db: Connection, course: Course, member_id: int, account: Account) -> None:
    """Attach an account to a place that has none yet."""
    free = update(members).where(members.c.id == member_id, members.c.account_id.is_(None))
    with writing(db):
        if of_account(db, course, account):
            raise RefusedError(f"{account.login} has a place in this course already.")
        if not db.execute(free.values(account_id=account.id)).rowcount:
            raise RefusedError("This place in the course has been taken up already.")
        Seat(course, account.id).record(db, "activated their place", member_id=member_id)


def add(db: Connection, seat: Seat, login: str, **details: str) -> int:
    """Make a place for someone. They take it up through their personal link."""
    login = accounts.checked_login(login)
    new = upsert(db, members).values(course_id=seat.course.id, login=login, **details)
    with writing(db):
        member_id: int | None = db.scalar(new.on_conflict_do_nothing().returning(members.c.id))
        if member_id is None:
            raise RefusedError(f"{login} is in this course already.")
        seat.record(db, "added", f"as {details['role']}", member_id)
    return member_id


def edit(db: Connection, seat: Seat, member_id: int, **details: str | bool) -> None:
    """Change someone's details or role, or drop them. Their work stays."""
    with writing(db):
        member = get(db, seat.course, member_id)
        changes = {name: new for name, new in details.items() if getattr(member, name) != new}
        if not changes:
            return
        if member_id == seat.member_id and changes.keys() & {"role", "dropped"}:
            raise RefusedError("Only another instructor can change your role or drop you.")
        detail = ", ".join(f"{name}: {new}" for name, new in changes.items())
        if "name" in changes:
            changes |= {"first_name": "", "last_name": ""}
        db.execute(update(members).where(members.c.id == member_id).values(changes))
        seat.record(db, "edited", detail, member_id)
