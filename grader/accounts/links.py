"""One-time links, which stand in for a mail server."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import Connection, delete, exists, insert, select

from grader import clock
from grader.accounts import accounts
from grader.accounts.accounts import Account, Rank, checked_login
from grader.accounts.tokens import new_token, token_hash
from grader.course import courses
from grader.course.courses import Actor, Course, Role
from grader.course.people import enrolments
from grader.errors import NotFoundError, RefusedError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import Record, identities, links

LIFETIME = timedelta(days=14)
SPENT = "This link has been used or has expired. Sign in, or ask for a new link."


class Purpose(StrEnum):
    SET_UP = "set-up"  # creates the first instructor, who administers the server
    INVITE = "invite"  # makes its holder an instructor
    ACTIVATE = "activate"  # gives its holder a place on a roster
    RESET = "reset"  # sets an account's password


@dataclass(frozen=True)
class Link:
    token: str
    purpose: Purpose
    course: Course | None = None
    enrolment: Record | None = None
    account: Account | None = None


def _make(db: Connection, purpose: Purpose, **ids: int | None) -> str:
    token = new_token()
    row = {"token_hash": token_hash(token), "purpose": purpose, **ids}
    with writing(db):
        db.execute(insert(links), {**row, "expires_at": clock.now() + LIFETIME})
    return token


def set_up(db: Connection) -> str | None:
    """A link that creates the first instructor, unless there is one."""
    return None if accounts.has_admin(db) else _make(db, Purpose.SET_UP)


def invite(db: Connection, admin: Account) -> str:
    return _make(db, Purpose.INVITE, maker_id=admin.id)


def for_operator(db: Connection, login: str) -> str:
    """A link that resets any account's password, or activates a place that has no account."""
    login, place = checked_login(login), schema.enrolments.c
    listed = select(place.id, place.account_id).filter_by(login=login, dropped=False)
    try:
        return _make(db, Purpose.RESET, account_id=accounts.find(db, login).id)
    except NotFoundError as error:
        places = db.execute(listed.order_by(place.id.desc())).all()
        if holders := {accounts.get(db, id).login for _, id in places if id}:
            signs_in = " or ".join(sorted(holders))
            raise NotFoundError(f"{error} A roster lists it for the account {signs_in}.") from error
        if not places:
            raise
        return _make(db, Purpose.ACTIVATE, enrolment_id=places[0].id)


def personal(db: Connection, actor: Actor, enrolment: Record) -> str:
    """A link that activates this person's place or, once it is active, resets their password."""
    with writing(db):
        if enrolment.account_id and not _may_reset(db, actor.account_id, enrolment.account_id):
            login = accounts.get(
                db, enrolment.account_id
            ).login  # the roster's may be someone else's
            raise RefusedError(
                f"{enrolment.name} also uses this account elsewhere, so only the server's "
                f"operator can reset its password. Give them its login, which is “{login}”."
            )
        db.execute(delete(links).where(links.c.enrolment_id == enrolment.id))
        purpose = Purpose.RESET if enrolment.account_id else Purpose.ACTIVATE
        actor.record(db, f"made a link to {purpose}", enrolment_id=enrolment.id)
        return _make(
            db,
            purpose,
            enrolment_id=enrolment.id,
            account_id=enrolment.account_id,
            maker_id=actor.account_id,
        )


def activations(db: Connection, actor: Actor, site: str) -> list[list[str]]:
    """A table of links for the students who are not active yet. Earlier links go on working."""
    waiting = enrolments.students(actor.course).where(schema.enrolments.c.account_id.is_(None))
    table = [["name", "login", "email", "link"]]
    with writing(db):
        for enrolment in db.execute(waiting).all():
            token = _make(
                db, Purpose.ACTIVATE, enrolment_id=enrolment.id, maker_id=actor.account_id
            )
            table.append([enrolment.name, enrolment.login, enrolment.email, address(site, token)])
        actor.record(db, "made activation links", f"for {len(table) - 1} students")
    return table


def address(site: str, token: str) -> str:
    return f"{site.rstrip('/')}/link/{token}"


def _may_reset(db: Connection, maker_id: int | None, account_id: int) -> bool:
    """Whether the account opens nothing that the maker does not control already."""
    if maker_id is None:
        return True
    place = schema.enrolments.c
    outside = place.course_id.not_in(_courses_taught(db, maker_id)) | (place.role == "instructor")
    return accounts.get(db, account_id).rank == Rank.USER and not db.scalar(
        select(
            exists().where(place.account_id == account_id, outside)
            | exists().where(identities.c.account_id == account_id)
        )
    )


def _courses_taught(db: Connection, account_id: int) -> list[int]:
    places = courses.of_account(db, accounts.get(db, account_id))
    return [course.id for course in places if course.role == Role.INSTRUCTOR]


def read(db: Connection, token: str) -> Link:
    """The link, if it is good now: what allowed it to be made must still hold."""
    query = (
        select(links, schema.enrolments.c.course_id)
        .outerjoin(schema.enrolments, links.c.enrolment_id == schema.enrolments.c.id)
        .where(links.c.token_hash == token_hash(token), links.c.expires_at > clock.now())
    )
    row = db.execute(query).first()
    if row is None or not _still_allowed(db, row):
        raise NotFoundError(SPENT)
    course = courses.get(db, row.course_id) if row.course_id else None
    enrolment = enrolments.get(db, course, row.enrolment_id) if course else None
    if enrolment and (enrolment.dropped or enrolment.account_id != row.account_id):
        raise NotFoundError(SPENT)
    account = accounts.get(db, row.account_id) if row.account_id else None
    return Link(token, Purpose(row.purpose), course, enrolment, account)


def _still_allowed(db: Connection, row: Record) -> bool:
    match row.purpose:
        case Purpose.SET_UP:
            return not accounts.has_admin(db)
        case Purpose.RESET:
            return _may_reset(db, row.maker_id, row.account_id)
        case Purpose.ACTIVATE if row.maker_id:
            return row.course_id in _courses_taught(db, row.maker_id)
    return True


def _spend(db: Connection, link: Link) -> None:
    if not db.execute(delete(links).where(links.c.token_hash == token_hash(link.token))).rowcount:
        raise NotFoundError(SPENT)


def accept(db: Connection, link: Link, account: Account) -> None:
    """Give an account what a set-up, invitation or activation link grants."""
    with writing(db):
        _spend(db, link)
        if link.course and link.enrolment:
            enrolments.claim(db, link.course, link.enrolment.id, account)
        else:
            first = link.purpose == Purpose.SET_UP
            accounts.promote(db, account, Rank.ADMIN if first else Rank.INSTRUCTOR)


def set_password(db: Connection, link: Link, account: Account, password_hash: str) -> None:
    with writing(db):
        _spend(db, link)
        accounts.set_password(db, account.id, password_hash)
