"""Everything about one person: handing it over, and erasing it.

Both follow the tables' `owner` columns, so a new table that names its owner is covered.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Table,
    delete,
    or_,
    select,
    union,
    update,
)

from grader.accounts.accounts import ACCOUNT, Account, Rank, normal_login
from grader.course import audit
from grader.course.courses import Course, Role
from grader.errors import InputError, NotFoundError, RefusedError
from grader.storage import archiving, schema, upgrading
from grader.storage.database import snapshot, writing
from grader.storage.schema import (
    Record,
    accounts,
    assignments,
    courses,
    enrolments,
    events,
    items,
    overrides,
    problems,
    versions,
)

# What would sign someone in, or give away the key of a problem.
WITHHELD = ("password_hash", "token_hash", "seed", "stored", "result")
SHORTEST_MENTION = 4

_ITEMS = (
    select(*items.c["id", "assignment_id", "points"], assignments.c.course_id)
    .add_columns(assignments.c.title.label("assignment"), versions.c.title.label("exercise"))
    .select_from(items.join(assignments).join(versions, items.c.version_id == versions.c.id))
    .order_by(items.c.id)
)


@dataclass(frozen=True)
class Person:
    """An account, enrolments, or both. Each enrolment has its course's `short_name` too."""

    account: Account | None
    enrolments: Sequence[Record]

    @property
    def name(self) -> str:
        who = self.account or self.enrolments[0]
        return f"{who.name} ({who.login})"


def find(db: Connection, login: str, course: Course | None = None) -> Person:
    """By the login of their account or an enrolment. With a course, only what is theirs in it."""
    login = normal_login(login)
    if not login.isprintable():
        raise NotFoundError("A login has only visible characters.")
    holders = select(accounts.c.id).filter_by(login=login)
    named = or_(enrolments.c.login == login, enrolments.c.account_id.in_(holders))
    listed = _enrolments(db, named & (enrolments.c.course_id == course.id) if course else named)
    ids = {enrolment.account_id for enrolment in listed} | set(
        () if course else db.scalars(holders)
    )
    found = [
        Account(*row) for row in db.execute(select(*ACCOUNT).where(accounts.c.id.in_(ids - {None})))
    ]
    if not listed and not found:
        where = f" in {course.short_name}" if course else ""
        raise NotFoundError(f"Nobody{where} has the login {login}.")
    if len(found) > 1:
        logins = " and ".join(sorted(account.login for account in found))
        raise InputError(
            f"{login} names two accounts, {logins}. Give the other login, or add --course."
        )
    if not found:
        return Person(None, listed)
    held = _enrolments_of(db, found[0], login)
    if course and (found[0].rank != Rank.USER or any(p not in listed for p in held)):
        return Person(None, listed)  # the account is still needed elsewhere
    return Person(found[0], held)


def _enrolments(db: Connection, which: ColumnElement[bool]) -> Sequence[Record]:
    query = select(enrolments, courses.c.short_name).join(courses).where(which)
    return db.execute(query.order_by(enrolments.c.id)).all()


def _enrolments_of(db: Connection, account: Account, login: str) -> Sequence[Record]:
    """Those it holds, and those that wait for it on a roster."""
    held = enrolments.c.account_id == account.id
    handles = {
        login,
        account.login,
        *(enrolment.email.lower() for enrolment in _enrolments(db, held)),
    } - {""}
    waiting = enrolments.c.account_id.is_(None) & enrolments.c.login.in_(handles)
    return _enrolments(db, held | waiting)


def _owned(person: Person) -> dict[Table, ColumnElement[bool]]:
    """Each table that holds something of theirs, with the condition that finds it."""
    theirs: dict[Table, ColumnElement[bool]] = {
        accounts: accounts.c.id.in_([person.account.id] if person.account else []),
        enrolments: enrolments.c.id.in_([enrolment.id for enrolment in person.enrolments]),
    }
    for table in schema.metadata.sorted_tables:
        owners = [
            key.parent.in_(select(key.column).where(theirs[key.column.table]))
            for key in table.foreign_keys
            if key.ondelete == "CASCADE" and key.column.table in theirs
        ]
        if owners:
            theirs[table] = or_(*owners)
    return theirs


def export(db: Connection, person: Person) -> dict[str, list[dict[str, Any]]]:
    """Their rows by table, and the courses and exercises that those refer to."""
    owned, queries = _owned(person), {}
    for table, theirs in owned.items():
        shown = (column for column in table.columns if column.name not in WITHHELD)
        queries[table.name] = select(*shown).where(theirs).order_by(*table.primary_key)
    enrolled = courses.c.id.in_([enrolment.course_id for enrolment in person.enrolments])
    queries["courses"] = select(*courses.c["id", "short_name", "title"]).where(enrolled)
    set_for_them = [select(t.c.item_id).where(owned[t]) for t in (problems, overrides)]
    queries["items"] = _ITEMS.where(items.c.id.in_(union(*set_for_them)))
    with snapshot(db):
        return {name: [row._asdict() for row in db.execute(q)] for name, q in queries.items()}


def refuse_orphans(db: Connection, person: Person) -> None:
    """Locks the rows it counts, so that two instructors cannot both be erased at once."""
    if person.account and person.account.rank == Rank.ADMIN:
        admins = select(accounts.c.id).filter_by(rank=Rank.ADMIN).with_for_update()
        if len(db.scalars(admins).all()) == 1:
            raise RefusedError(f"{person.name} is the server's only administrator, and must stay.")
    active = select(enrolments.c.id).where(
        ~enrolments.c.dropped, enrolments.c.account_id.is_not(None)
    )
    for enrolment in person.enrolments:
        instructors = active.filter_by(course_id=enrolment.course_id, role=Role.INSTRUCTOR)
        if db.scalars(instructors.with_for_update()).all() == [enrolment.id]:
            raise RefusedError(
                f"{person.name} is the only instructor of {enrolment.short_name}. "
                "Add another first."
            )


def erase(db: Connection, person: Person) -> None:
    """What they did as staff stays, without their name. Archived courses are no exception."""
    with writing(db), archiving.lifted(db):
        refuse_orphans(db, person)
        db.execute(
            delete(enrolments).where(
                enrolments.c.id.in_([enrolment.id for enrolment in person.enrolments])
            )
        )
        if person.account:
            db.execute(delete(accounts).filter_by(id=person.account.id))
        for table in (schema.throttles, schema.handshakes):  # short-lived, and with no owner
            db.execute(delete(table))
        for enrolment in person.enrolments:
            _blank_mentions(db, person, enrolment)
            audit.record(db, enrolment.course_id, None, "erased a person")
    upgrading.scrub(db)


def _blank_mentions(db: Connection, person: Person, enrolment: Record) -> None:
    """Staff may have named them in the reason for someone else's override."""
    handles = {enrolment.name, enrolment.login, enrolment.email, enrolment.student_id}
    handles |= {person.account.name, person.account.login} if person.account else set()
    words = sorted((h for h in handles if len(h) >= SHORTEST_MENTION), key=len, reverse=True)
    if not words:
        return
    mention = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, words))})(?!\w)", re.IGNORECASE)
    classmates = select(enrolments.c.id).filter_by(course_id=enrolment.course_id)
    _blank(db, events.c.detail, events.c.course_id == enrolment.course_id, mention)
    _blank(db, overrides.c.reason, overrides.c.enrolment_id.in_(classmates), mention)


def _blank(
    db: Connection, column: Column[str], which: ColumnElement[bool], mention: re.Pattern[str]
) -> None:
    table = column.table
    for id, text in db.execute(select(table.c.id, column).where(which)).all():
        if mention.search(text):
            blanked = {column: mention.sub("[erased]", text)}
            db.execute(update(table).filter_by(id=id).values(blanked))
