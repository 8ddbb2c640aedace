"""The people in a course."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, insert, select, update

from grader.accounts import accounts, links, rate_limits
from grader.accounts.accounts import Account
from grader.accounts.rate_limits import Rate
from grader.course.courses import Actor, Course, Role, enrol, lock
from grader.course.people.details import IDENTIFIERS, LABELS, Details, marks
from grader.errors import InputError, NotFoundError, RefusedError
from grader.folding import fold
from grader.quoting import one_line
from grader.storage.database import writing
from grader.storage.schema import enrolments, problems, standings

PAGE = 100
MAX_WORDS = 10  # of a search
DROPPED = "You were dropped from this course. Ask your instructor."
JOINING = Rate("people joining at once", burst=5000, seconds=10)
BY_NAME = (func.lower(enrolments.c.last_name + enrolments.c.name), enrolments.c.id)


Query = Select[*tuple[Any, ...]]


@dataclass(frozen=True, slots=True)
class Enrolment(Details):
    """One person in one course. A roster makes it without an account; a personal link, a launch
    from the LMS or single sign-on attaches one."""

    id: int = 0
    course_id: int = 0
    account_id: int | None = None
    dropped: bool = False


_AUDITED = ("name", *IDENTIFIERS, "section", "role")
_DETAILS = [field.name for field in fields(Details)]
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
    return _name_order(f"{enrolment.last_name} {enrolment.name}"), enrolment.id


def _name_order(names: str) -> str:
    return fold(names.lstrip())


def page_of(db: Connection, people: Query, search: Search) -> Page:
    """Those whose name, login, address or student id has each word that is searched for."""
    if search.section:
        people = people.where(enrolments.c.section == search.section)
    words = fold(search.text).replace(",", " ").split()[:MAX_WORDS]
    searched = enrolments.c["login", "email", "student_id"] if words else ()
    names = (enrolments.c.last_name + " " + enrolments.c.name).label("names")
    brief = people.with_only_columns(enrolments.c.id, names, *searched)
    rows = db.execute(brief.order_by(None)).all()
    for word in words:
        rows = [row for row in rows if word in fold(" ".join(row[1:]))]
    found = sorted([(_name_order(row[1]), row[0]) for row in rows])
    ids = [id for _, id in found[(search.page - 1) * PAGE : search.page * PAGE]]
    return Page(read(db, people.where(enrolments.c.id.in_(ids))), search.page, len(found))


def sections(db: Connection, course: Course) -> Sequence[str]:
    named = select(enrolments.c.section).where(is_student(course), enrolments.c.section != "")
    return sorted(db.scalars(named.distinct()), key=fold)


def get(db: Connection, course: Course, enrolment_id: int) -> Enrolment:
    return _one(db, everyone(course).where(enrolments.c.id == enrolment_id))


def lock_work(db: Connection, course: Course, enrolment_id: int) -> Enrolment:
    """Like `get`, but their submissions and new problems wait for this transaction."""
    enrolment = _one(db, everyone(course).where(enrolments.c.id == enrolment_id).with_for_update())
    theirs = select(problems.c.id).filter_by(enrolment_id=enrolment_id)
    db.execute(
        select(standings.c.problem_id).where(standings.c.problem_id.in_(theirs)).with_for_update()
    )
    return enrolment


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
        lock(db, course)
        if of_account(db, course, account):
            raise RefusedError(
                f"{account.login} is in this course already. If this link is yours too, ask your "
                "instructor to merge the two."
            )
        if not db.execute(free.values(account_id=account.id)).rowcount:
            raise RefusedError("This enrolment has been activated already.")
        Actor(course, account.id).record(db, "activated their enrolment", enrolment_id=enrolment_id)


def add(db: Connection, actor: Actor, login: str, **details: str) -> int:
    """Enrol someone. They attach their account through their personal link."""
    actor.require(Role.INSTRUCTOR)
    person = Details(accounts.checked_login(login), **{d: one_line(v) for d, v in details.items()})
    with writing(db):
        lock(db, actor.course)
        refuse_taken(db, actor.course, person.login)
        [enrolment_id] = insert_all(db, actor.course, [person])
        actor.record(db, "added", f"as {person.role}", enrolment_id)
    return enrolment_id


def refuse_taken(db: Connection, course: Course, login: str) -> None:
    if holder := db.execute(everyone(course).where(enrolments.c.login == login)).first():
        raise RefusedError(f"{login} is in this course already, as {holder.name}.")


def insert_all(db: Connection, course: Course, people: Sequence[Details]) -> list[int]:
    """In bulk, since submissions wait for the transaction. Returns their ids in order."""
    if not people:
        return []
    rows = [{detail: getattr(person, detail) for detail in _DETAILS} for person in people]
    new = insert(enrolments).values(course_id=course.id).returning(*enrolments.c["login", "id"])
    ids = {row.login: row.id for row in db.execute(new, rows)}
    return [ids[person.login] for person in people]


def edit(db: Connection, actor: Actor, enrolment_id: int, **details: Any) -> None:
    """Change someone's details or role, or drop them. Their work stays."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        before = get(db, actor.course, enrolment_id)
        after = _edited(before, details)
        if after == before:
            return
        if before.id == actor.enrolment_id and (after.role != before.role or after.dropped):
            raise RefusedError("Only another instructor can change your role or drop you.")
        if after.login != before.login:
            refuse_taken(db, actor.course, after.login)
        save(db, [(before, after)])
        record_edit(db, actor, before, after)


def _edited(before: Enrolment, details: dict[str, Any]) -> Enrolment:
    typed = {d: one_line(v) if isinstance(v, str) else v for d, v in details.items()}
    if "login" in typed:
        typed["login"] = accounts.checked_login(typed["login"])
    changes: dict[str, Any] = {d: new for d, new in typed.items() if getattr(before, d) != new}
    if "name" in changes:
        if not changes["name"]:
            raise InputError("Give a name.")
        changes |= {"first_name": "", "last_name": ""}
    # What an instructor types is verified.
    unverified = marks(set(before.unverified.split()) - changes.keys())
    # An old address must not live on as the login, where single sign-on would still find it.
    if changes.get("email") and before.login == accounts.normal_login(before.email):
        changes.setdefault("login", accounts.checked_login(changes["email"]))
    return replace(before, **changes, unverified=unverified)


def save(db: Connection, changed: Sequence[tuple[Enrolment, Enrolment]]) -> None:
    """Store enrolments, each given as it was and as it is to be."""
    this = update(enrolments).where(enrolments.c.id == bindparam("which"))
    # One may take the login that another gives up. No real login starts with a space.
    if renamed := [{"which": a.id, "login": f" {a.id}"} for b, a in changed if a.login != b.login]:
        db.execute(this, renamed)
    stored = (*_DETAILS, "dropped")
    if rows := [{"which": a.id} | {d: getattr(a, d) for d in stored} for _, a in changed]:
        db.execute(this, rows)
    links.void(db, [after.id for before, after in changed if _voids_links(before, after)])


def _voids_links(before: Enrolment, after: Enrolment) -> bool:
    """Whether a link that was sent may be in the wrong hands, or grant more than it did."""
    if before.email:
        is_readdressed = before.email.lower() != after.email.lower()
    else:
        is_readdressed = before.login not in (after.login, after.email.lower())
    return is_readdressed or before.role != after.role or before.dropped != after.dropped


def record_edit(db: Connection, actor: Actor, before: Enrolment, after: Enrolment) -> None:
    pairs = {LABELS[d]: (getattr(before, d), getattr(after, d)) for d in _AUDITED}
    said = [
        f"{label} from {old or 'nothing'} to {new or 'nothing'}"
        for label, (old, new) in pairs.items()
        if old != new
    ]
    if said:
        actor.record(db, "edited", "; ".join(said), before.id)
    if before.dropped != after.dropped:
        actor.record(db, "dropped" if after.dropped else "enrolled again", enrolment_id=before.id)
