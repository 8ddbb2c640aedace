"""One-time links for the people in a course, and what opening any one-time link does."""

from dataclasses import dataclass

from sqlalchemy import Connection, exists, select

from grader.accounts import accounts, links
from grader.accounts.accounts import Account, Rank, checked_login
from grader.accounts.links import SPENT, Grant, Purpose
from grader.course import courses
from grader.course.courses import Actor, Course, Role
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.errors import NotFoundError, RefusedError
from grader.storage import schema
from grader.storage.database import writing

_ENROLMENT = schema.enrolments.c


@dataclass(frozen=True)
class Link:
    token: str
    purpose: Purpose
    course: Course | None = None
    enrolment: Enrolment | None = None
    account: Account | None = None


def for_operator(db: Connection, login: str) -> str:
    """A link that resets any account's password, or activates an enrolment that has no account."""
    login = checked_login(login)
    query = select(_ENROLMENT.id, _ENROLMENT.account_id).filter_by(login=login, dropped=False)
    try:
        return links.make(db, Grant(Purpose.RESET, account_id=accounts.find(db, login).id))
    except NotFoundError as error:
        listed = db.execute(query.order_by(_ENROLMENT.id.desc())).all()
        if holders := {accounts.get(db, id).login for _, id in listed if id}:
            signs_in = " or ".join(sorted(holders))
            raise NotFoundError(f"{error} A roster lists it for the account {signs_in}.") from error
        if not listed:
            raise
        return links.make(db, Grant(Purpose.ACTIVATE, listed[0].id))


def personal(db: Connection, actor: Actor, enrolment: Enrolment) -> str:
    """A link that activates an enrolment or, once it is active, resets its account's password."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        if enrolment.dropped:
            raise RefusedError(f"{enrolment.name} is dropped. Enrol them again first.")
        if enrolment.account_id and not _may_reset(db, actor.account_id, enrolment.account_id):
            account = accounts.get(db, enrolment.account_id)
            raise RefusedError(
                f"{enrolment.name} also uses this account elsewhere, so only the server's "
                f"operator can reset its password. Give them its login, which is “{account.login}”."
            )
        links.void(db, [enrolment.id])
        purpose = Purpose.RESET if enrolment.account_id else Purpose.ACTIVATE
        actor.record(db, f"made a link to {purpose}", enrolment_id=enrolment.id)
        return links.make(db, Grant(purpose, enrolment.id, enrolment.account_id, actor.account_id))


def activations(db: Connection, actor: Actor, site: str) -> list[list[str]]:
    """A table of links for the students who are not active yet. Earlier links go on working."""
    actor.require(Role.INSTRUCTOR)
    query = enrolments.students(actor.course).where(_ENROLMENT.account_id.is_(None))
    with writing(db):
        waiting = enrolments.read(db, query)
        grants = [Grant(Purpose.ACTIVATE, each.id, maker_id=actor.account_id) for each in waiting]
        tokens = links.make_many(db, grants)
        actor.record(db, "made activation links", f"for {len(waiting)} students")
    rows = (
        [each.name, each.login, each.email, links.address(site, token)]
        for each, token in zip(waiting, tokens, strict=True)
    )
    return [["name", "login", "email", "link"], *rows]


def _may_reset(db: Connection, maker_id: int | None, account_id: int) -> bool:
    """Whether the account opens nothing that the link's maker does not control already."""
    if maker_id is None:
        return True
    elsewhere = _ENROLMENT.course_id.not_in(_courses_taught(db, maker_id))
    outside = elsewhere | (_ENROLMENT.role == Role.INSTRUCTOR)
    return accounts.get(db, account_id).rank == Rank.USER and not db.scalar(
        select(
            exists().where(_ENROLMENT.account_id == account_id, outside)
            | exists().where(schema.identities.c.account_id == account_id)
        )
    )


def _courses_taught(db: Connection, account_id: int) -> list[int]:
    theirs = courses.of_account(db, accounts.get(db, account_id))
    return [course.id for course in theirs if course.role == Role.INSTRUCTOR]


def read(db: Connection, token: str) -> Link:
    """The link, if it is good now: whatever allowed it to be made must still hold."""
    grant = links.grant_of(db, token)
    course_id = db.scalar(select(_ENROLMENT.course_id).filter_by(id=grant.enrolment_id))
    course = courses.get(db, course_id) if course_id else None
    enrolment = enrolments.get(db, course, grant.enrolment_id or 0) if course else None
    if not _still_allowed(db, grant, enrolment):
        raise NotFoundError(SPENT)
    account = accounts.get(db, grant.account_id) if grant.account_id else None
    return Link(token, grant.purpose, course, enrolment, account)


def _still_allowed(db: Connection, grant: Grant, enrolment: Enrolment | None) -> bool:
    if enrolment and (enrolment.dropped or enrolment.account_id != grant.account_id):
        return False
    if grant.account_id:
        return _may_reset(db, grant.maker_id, grant.account_id)
    if enrolment and grant.maker_id:
        return enrolment.course_id in _courses_taught(db, grant.maker_id)
    return True


def accept(db: Connection, link: Link, account: Account) -> None:
    """Give an account what a set-up, invitation or activation link grants."""
    with writing(db):
        links.spend(db, link.token)
        if link.course and link.enrolment:
            enrolments.claim(db, link.course, link.enrolment.id, account)
        else:
            first = link.purpose == Purpose.SET_UP
            accounts.promote(db, account, Rank.ADMIN if first else Rank.INSTRUCTOR)


def set_password(db: Connection, link: Link, account: Account, password_hash: str) -> None:
    with writing(db):
        links.spend(db, link.token)
        accounts.set_password(db, account.id, password_hash)
