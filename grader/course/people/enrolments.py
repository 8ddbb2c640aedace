"""The people in a course."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select, update

from grader.accounts import accounts, rate_limits
from grader.accounts.accounts import Account
from grader.accounts.rate_limits import Rate
from grader.course.courses import Actor, Course, Role, enrol, lock
from grader.errors import NotFoundError, RefusedError
from grader.folding import fold
from grader.storage.database import upsert, writing
from grader.storage.schema import enrolments

PAGE = 100
MAX_WORDS = 10  # of a search
DROPPED = "You were dropped from this course. Ask your instructor."
JOINING = Rate("people joining at once", burst=5000, seconds=10)
BY_NAME = (func.lower(enrolments.c.last_name + enrolments.c.name), enrolments.c.id)


Query = Select[*tuple[Any, ...]]


@dataclass(frozen=True, slots=True)
class Enrolment:
    """One person in one course. A roster makes it without an account; a personal link, a launch
    from the LMS or single sign-on attaches one."""

    id: int
    course_id: int
    account_id: int | None
    role: str
    login: str
    name: str
    first_name: str
    last_name: str
    email: str
    student_id: str
    lms_id: str
    section: str
    dropped: bool


ENROLMENT = [enrolments.c[field.name] for field in fields(Enrolment)]


@dataclass(frozen=True)
class Search:
    """Which page of which people to list."""

    text: str = ""
    section: str = ""
    page: int = 1


@dataclass(frozen=True)
class Page:
    rows: Sequence[Enrolment]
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


def everyone(course: Course) -> Query:
    """A query for `read` or `page_of`."""
    return select(*ENROLMENT).where(enrolments.c.course_id == course.id).order_by(*BY_NAME)


def students(course: Course) -> Query:
    return everyone(course).where(is_student(course))


def read(db: Connection, people: Query) -> list[Enrolment]:
    """Sorted by name. Python sorts, since the databases treat case and accents differently."""
    return sorted((Enrolment(*row) for row in db.execute(people.order_by(None))), key=by_name)


def by_name(enrolment: Enrolment) -> tuple[str, int]:
    return _name_order(enrolment.last_name, enrolment.name), enrolment.id


def _name_order(last_name: str, name: str) -> str:
    return fold(f"{last_name} {name}".lstrip())


def page_of(db: Connection, people: Query, search: Search) -> Page:
    """Those whose name, login, address or student id has each word that is searched for."""
    if search.section:
        people = people.where(enrolments.c.section == search.section)
    words = fold(search.text).replace(",", " ").split()[:MAX_WORDS]
    searched = enrolments.c["login", "email", "student_id"] if words else ()
    brief = people.with_only_columns(*enrolments.c["id", "last_name", "name"], *searched)
    rows = db.execute(brief.order_by(None)).all()
    for word in words:
        rows = [row for row in rows if word in fold(" ".join(row[1:]))]
    found = sorted((_name_order(row[1], row[2]), row[0]) for row in rows)
    ids = [id for _, id in found[(search.page - 1) * PAGE : search.page * PAGE]]
    return Page(read(db, people.where(enrolments.c.id.in_(ids))), search.page, len(found))


def sections(db: Connection, course: Course) -> Sequence[str]:
    named = select(enrolments.c.section).where(is_student(course), enrolments.c.section != "")
    return sorted(db.scalars(named.distinct()), key=fold)


def get(db: Connection, course: Course, enrolment_id: int) -> Enrolment:
    return _one(db, everyone(course).where(enrolments.c.id == enrolment_id))


def find(db: Connection, course: Course, login: str) -> Enrolment:
    return _one(db, everyone(course).where(enrolments.c.login == accounts.normal_login(login)))


def _one(db: Connection, query: Query) -> Enrolment:
    if (row := db.execute(query).first()) is None:
        raise NotFoundError("There is no such person in this course.")
    return Enrolment(*row)


def of_account(db: Connection, course: Course, account: Account) -> Enrolment | None:
    row = db.execute(everyone(course).where(enrolments.c.account_id == account.id)).first()
    return Enrolment(*row) if row else None


def actor_of(course: Course, enrolment: Enrolment) -> Actor:
    return Actor(course, enrolment.account_id, enrolment.id, enrolment.role)


def join(db: Connection, course: Course, account: Account) -> None:
    """Enrol someone who holds the course's join link."""
    with writing(db):
        lock(db, course)
        if enrolment := of_account(db, course, account):
            if enrolment.dropped:
                raise RefusedError(DROPPED)
            return
        # Anyone can type a classmate's login, so that alone must not take their enrolment.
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
    """Attach an account to an enrolment that has none yet."""
    free = update(enrolments).where(
        enrolments.c.id == enrolment_id, enrolments.c.account_id.is_(None)
    )
    with writing(db):
        if of_account(db, course, account):
            raise RefusedError(f"{account.login} is in this course already.")
        if not db.execute(free.values(account_id=account.id)).rowcount:
            raise RefusedError("This enrolment has been activated already.")
        Actor(course, account.id).record(db, "activated their enrolment", enrolment_id=enrolment_id)


def add(db: Connection, actor: Actor, login: str, **details: str) -> int:
    """Enrol someone. They attach their account through their personal link."""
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
