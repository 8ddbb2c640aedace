"""Sending the outbox. Every worker of every node runs a sender; leases keep them apart."""

import logging
import time
from contextlib import ExitStack
from datetime import timedelta
from threading import Event, Thread
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection, Engine, select

from grader import clock
from grader.campus import connections, handshakes, scores
from grader.campus.errors import CallError
from grader.campus.platforms import Platform
from grader.course import outbox
from grader.errors import InputError
from grader.storage.schema import Record, enrolments, lms_columns, lms_users

if TYPE_CHECKING:
    from grader.campus.services import Services

log = logging.getLogger("grader.lms")

POLL_SECONDS = 2.0
TIDY_SECONDS = 600
STOP_SECONDS = 15  # a call that takes longer is left to its lease


def backoff(tries: int) -> timedelta:
    """
    >>> [backoff(tries).seconds for tries in (0, 1, 2, 500)]
    [15, 30, 60, 3600]
    """
    return timedelta(seconds=min(15 << min(tries, 10), 3600))


class Sender(ExitStack):
    """Sends in a thread of its own for the length of a `with` block."""

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.engine, self.stopping = engine, Event()
        self.services: dict[str, Services] = {}

    def __enter__(self) -> Self:
        thread = Thread(target=self._run, name="sender", daemon=True)
        thread.start()
        self.callback(thread.join, STOP_SECONDS)
        self.callback(self.stopping.set)
        return self

    def _run(self) -> None:
        tidied, pause = time.monotonic(), POLL_SECONDS
        while not self.stopping.wait(pause):
            try:
                with self.engine.connect() as db:
                    self.send_due(db)
                    if time.monotonic() - tidied > TIDY_SECONDS:
                        handshakes.forget_expired(db)
                        tidied = time.monotonic()
                pause = POLL_SECONDS
            except Exception:  # such as a database that is down; the lease brings the score back
                log.exception("The sender of scores failed, and will go on")
                pause = min(2 * pause, 60)

    def send_due(self, db: Connection) -> None:
        while not self.stopping.is_set() and (cell := outbox.lease(db)):
            try:
                self._send(db, cell)
            except InputError as error:
                log.warning("A score for column %d was not sent: %s", cell.column_id, error)
                again = isinstance(error, CallError) and error.may_pass
                due_at = clock.now() + backoff(cell.tries) if again else None
                outbox.release(db, cell, due_at=due_at, error=str(error))

    def _send(self, db: Connection, cell: Record) -> None:
        query = (
            select(enrolments, lms_users.c.subject)
            .add_columns(*lms_columns.c["lms_course_id", "assignment_id", "url"])
            .select_from(enrolments.join(lms_users))
            .join(lms_columns, lms_columns.c.lms_course_id == lms_users.c.lms_course_id)
            .where(enrolments.c.id == cell.enrolment_id, lms_columns.c.id == cell.column_id)
        )
        if (target := db.execute(query).first()) is None:  # they have left that LMS course
            outbox.release(db, cell)
            return
        lms = connections.get(db, target.lms_course_id)
        score = scores.current(db, lms, target.assignment_id, target)
        if str(score) == (cell.sent or scores.NO_SCORE):
            outbox.release(db, cell, due_at=score.hidden_until)
            return
        outbox.begin_sending(db, cell)
        self._services(lms.platform).send_score(db, target.url, score.message(target.subject))
        outbox.release(db, cell, due_at=score.hidden_until, sent=str(score))

    def _services(self, platform: Platform) -> "Services":
        from grader.campus.services import Services

        key = repr(platform)  # a changed registration takes effect at once
        if key not in self.services:
            self.services[key] = Services(platform)
        return self.services[key]
