"""Rate limits that all workers and nodes share."""

import hashlib
import time
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, update

from grader.errors import TooFastError
from grader.storage.database import writing
from grader.storage.prepared import Prepared
from grader.storage.schema import throttles

LONGEST_QUEUE = 30  # seconds by which `now` may lag, in a request that waited for its turn

# Updating nothing still locks the row, so parallel tries are counted one by one.
_LOCK = Prepared.upsert(
    throttles,
    lambda new: new.on_conflict_do_update(
        index_elements=["key"], set_={"key": new.excluded.key}
    ).returning(throttles.c.limited_until),
)
_UPDATE = Prepared(update(throttles).filter_by(key=bindparam("locked")))


@dataclass(frozen=True)
class Rate:
    """`burst` at once, then one every so many `seconds` (the generic cell rate algorithm)."""

    what: str
    burst: int
    seconds: float

    def after_use(self, limited_until: float, now: float) -> float:
        """Count one more use, and return the new `limited_until`."""
        if limited_until > now + self.burst * self.seconds + LONGEST_QUEUE:
            limited_until = now  # no use could have put it there, so the clock was set back
        limited_until = max(limited_until, now) + self.seconds
        wait = limited_until - now - self.burst * self.seconds
        if wait > 1e-3:
            raise TooFastError(self.what, wait)
        return limited_until


def charge(db: Connection, rates: dict[str, Rate]) -> None:
    """Count one use under every key, or under none if any is over its rate."""
    now = time.time()
    with writing(db):
        for name, rate in sorted(rates.items()):
            key = _key(name)
            [[until]] = _LOCK.run(db, {"key": key, "limited_until": now})
            _UPDATE.run(db, {"locked": key, "limited_until": rate.after_use(until, now)})


def forgive(db: Connection, rates: dict[str, Rate]) -> None:
    with writing(db):
        for name in sorted(rates):
            db.execute(delete(throttles).where(throttles.c.key == _key(name)))


def forget_idle(db: Connection) -> None:
    with writing(db):
        db.execute(delete(throttles).where(throttles.c.limited_until < time.time()))


def _key(name: str) -> str:
    """Hashed, since people type their password into the login box."""
    return hashlib.sha256(name.encode()).hexdigest()
