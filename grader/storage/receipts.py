"""Receipts of posted forms, by which every worker and node knows a second click from the first."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, delete, select, update

from grader import clock
from grader.storage.database import upsert, writing
from grader.storage.schema import receipts

LEASE = timedelta(seconds=90)  # longer than any request, so a claim this old has crashed


@dataclass(frozen=True)
class Receipt:
    reply: str | None  # None while the post is still being worked on


def claim(db: Connection, key: str, record: str | None) -> bool:
    """False if this post has a receipt already, or another is still changing the same record."""
    now = clock.now()
    new = upsert(db, receipts).values(key=key, record=record, expires_at=now + LEASE)
    with writing(db):
        db.execute(delete(receipts).where(receipts.c.expires_at < now))
        return db.scalar(new.on_conflict_do_nothing().returning(receipts.c.key)) is not None


def settle(db: Connection, key: str, reply: str | None, lifetime: timedelta) -> None:
    """Keep the reply. Without one the post did nothing, and may be tried again."""
    done = update(receipts).values(reply=reply, record=None, expires_at=clock.now() + lifetime)
    with writing(db):
        db.execute((done if reply else delete(receipts)).where(receipts.c.key == key))


def find(db: Connection, key: str) -> Receipt | None:
    fresh = receipts.c.expires_at >= clock.now()
    row = db.execute(select(receipts.c.reply).where(receipts.c.key == key, fresh)).first()
    return Receipt(row.reply) if row else None
