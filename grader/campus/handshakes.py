"""Sign-ins that are under way. Each step has a token that works once, on any node, and only in
the browser that holds the secret given out at the start."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from grader import clock
from grader.accounts.tokens import new_token, token_hash
from grader.campus.errors import RejectedError
from grader.storage.database import writing
from grader.storage.schema import handshakes

LIFETIME = timedelta(minutes=20)
SPENT = "This sign-in has been used or has expired. Go back and open the link again."


@dataclass(frozen=True)
class Handshake:
    token: str
    browser_hash: str
    notes: dict[str, Any]

    def is_held_by(self, secret: str) -> bool:
        return token_hash(secret) == self.browser_hash


def begin(db: Connection, browser_hash: str, step: str, **notes: Any) -> Handshake:
    token = new_token()
    row = {"token_hash": token_hash(token), "browser_hash": browser_hash, "step": step}
    with writing(db):
        db.execute(insert(handshakes), row | {"notes": notes, "expires_at": clock.now() + LIFETIME})
    return Handshake(token, browser_hash, notes)


def _live(token: str) -> ColumnElement[bool]:
    return (handshakes.c.token_hash == token_hash(token)) & (handshakes.c.expires_at > clock.now())


def read(db: Connection, token: str, step: str) -> Handshake:
    row = db.execute(select(handshakes).where(_live(token), handshakes.c.step == step)).first()
    if row is None:
        raise RejectedError(SPENT)
    return Handshake(token, row.browser_hash, row.notes)


def spend(db: Connection, handshake: Handshake) -> None:
    with writing(db):
        if not db.execute(delete(handshakes).where(_live(handshake.token))).rowcount:
            raise RejectedError(SPENT)


def advance(db: Connection, handshake: Handshake, step: str, **notes: Any) -> Handshake:
    """The next step has a new token, since whoever began may have passed the old one around."""
    with writing(db):
        spend(db, handshake)
        return begin(db, handshake.browser_hash, step, **notes)


def forget_expired(db: Connection) -> None:
    with writing(db):
        db.execute(delete(handshakes).where(handshakes.c.expires_at <= clock.now()))
