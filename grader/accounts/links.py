"""One-time links, which stand in for a mail server.

The links that concern an enrolment are made and checked in `course/people/personal_links.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import Connection, delete, insert, select

from grader import clock
from grader.accounts import accounts
from grader.accounts.accounts import Account
from grader.accounts.tokens import new_token, token_hash
from grader.errors import NotFoundError
from grader.storage.database import writing
from grader.storage.schema import links

LIFETIME = timedelta(days=14)
SPENT = "This link has been used or has expired. Sign in, or ask for a new link."


class Purpose(StrEnum):
    SET_UP = "set-up"  # creates the first instructor, who administers the server
    INVITE = "invite"  # makes its holder an instructor
    ACTIVATE = "activate"  # attaches its holder's account to an enrolment
    RESET = "reset"  # sets an account's password


@dataclass(frozen=True)
class Grant:
    """What a link allows, for whom, and who made it."""

    purpose: Purpose
    enrolment_id: int | None = None
    account_id: int | None = None
    maker_id: int | None = None


def make(db: Connection, grant: Grant) -> str:
    return make_many(db, [grant])[0]


def make_many(db: Connection, grants: Sequence[Grant]) -> list[str]:
    """A token for each grant. Only its hash is stored."""
    tokens = [new_token() for _ in grants]
    rows = [vars(g) | {"token_hash": token_hash(t)} for g, t in zip(grants, tokens, strict=True)]
    if rows:
        with writing(db):
            db.execute(insert(links).values(expires_at=clock.now() + LIFETIME), rows)
    return tokens


def set_up(db: Connection) -> str | None:
    """A link that creates the first instructor, unless there is one."""
    return None if accounts.has_admin(db) else make(db, Grant(Purpose.SET_UP))


def invite(db: Connection, admin: Account) -> str:
    return make(db, Grant(Purpose.INVITE, maker_id=admin.id))


def address(site: str, token: str) -> str:
    return f"{site.rstrip('/')}/link/{token}"


def grant_of(db: Connection, token: str) -> Grant:
    """What a link allows, unless it has been used or has expired."""
    query = select(*links.c["purpose", "enrolment_id", "account_id", "maker_id"]).where(
        links.c.token_hash == token_hash(token), links.c.expires_at > clock.now()
    )
    row = db.execute(query).first()
    if row is None or (row.purpose == Purpose.SET_UP and accounts.has_admin(db)):
        raise NotFoundError(SPENT)
    return Grant(Purpose(row.purpose), *row[1:])


def spend(db: Connection, token: str) -> None:
    if not db.execute(delete(links).where(links.c.token_hash == token_hash(token))).rowcount:
        raise NotFoundError(SPENT)


def void(db: Connection, enrolment_ids: Sequence[int]) -> None:
    """End, for good, every link that was made for these enrolments."""
    db.execute(delete(links).where(links.c.enrolment_id.in_(enrolment_ids)))
