"""Long work is a job: a row that a worker leases, runs, and finishes with a result or an error.

    @jobs.task("regrade", Lane.LONG)
    def regrade(run: Run, item_id: int) -> dict[str, int]: ...

    job_id = regrade.add(db, {"item_id": 7}, key="7:preview-3", course_id=1)

A job whose worker dies is run again, so a task must be safe to repeat. This module is what the
rest of the program calls; `leases` and `workers` run the jobs.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum
from threading import Event
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    case,
    delete,
    select,
    update,
)

from grader import clock
from grader.errors import InputError
from grader.storage.database import Insert, writing
from grader.storage.prepared import Prepared, Row, Statement
from grader.storage.schema import Record, jobs

LEASE = timedelta(seconds=20)
REPORT_SECONDS = 0.5  # progress is written no more often than this


class Lane(Enum):
    """Each lane has a process of its own, so that one sort of work never waits for another."""

    CODE = "code"  # students' code
    CHECKS = "checks"  # checks of specs
    LONG = "long"  # work on a whole class, such as a regrade
    LMS = "lms"  # calls to other servers


class TryAgainError(InputError):
    """A task raises it for a failure that may pass. Any other `InputError` fails the job."""


class Interrupted(BaseException):
    """The worker is stopping, or the job is no longer its own. Tasks must let this through."""


@dataclass(frozen=True)
class Job:
    """A job as it stood when it was read."""

    id: int
    task: str
    course_id: int | None
    enrolment_id: int | None
    arguments: dict[str, Any]
    done: int
    total: int
    note: str
    result: Any
    error: str | None  # of the last try
    is_running: bool
    is_finished: bool

    @property
    def has_failed(self) -> bool:
        return self.is_finished and self.error is not None


@dataclass
class Run:
    """One try at a job, as its task sees it."""

    db: Connection
    row: Record
    stopping: Event = field(default_factory=Event)
    repeat_at: datetime | None = None  # a task sets it to be run once more at that time
    _reported: float = -REPORT_SECONDS

    @property
    def id(self) -> int:
        return int(self.row.id)

    @property
    def saved(self) -> Any:
        """What an earlier try passed to `save`, or None."""
        return self.row.result

    def report(self, done: int, total: int, note: str = "") -> None:
        """Show progress and renew the lease. Cheap enough to call at every step."""
        if self.stopping.is_set():
            raise Interrupted
        if time.monotonic() - self._reported >= REPORT_SECONDS:
            self._renew(done=done, total=total, note=note)
            self._reported = time.monotonic()

    def save(self, state: Any) -> None:
        """Store how far the work has come, for a later try to go on from."""
        self._renew(result=state)

    def release_connection(self) -> None:
        """Before long work without the database, which is connected to again when next used."""
        self.db.invalidate()
        self.db.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that begins only if no other worker has taken the job over."""
        with writing(self.db):
            self._renew()
            yield

    def _renew(self, **values: Any) -> None:
        now = clock.now()
        ours = update(jobs).filter_by(id=self.id, lease=self.row.lease)
        renewal = ours.values(leased_until=now + LEASE, changed_at=now, **values)
        with writing(self.db):
            if not self.db.execute(renewal).rowcount:
                raise Interrupted


@dataclass(frozen=True)
class Task:
    name: str  # stored with each job, so it outlives releases
    lane: Lane
    function: Callable[..., Any]
    tries: int
    pause: int  # seconds before the second try; it doubles each time, up to an hour
    on_failure: Callable[..., None] | None

    def add(
        self,
        db: Connection,
        arguments: Mapping[str, Any] | None = None,
        *,
        key: str | None = None,
        course_id: int | None = None,
        enrolment_id: int | None = None,
        problem_id: int | None = None,
        at: datetime | None = None,
        again: bool = False,
    ) -> int:
        """Add a job in the caller's transaction, and return its id.

        If this task has a job with that `key`, none is added. That job starts anew if it has
        failed or if `again` is set: after its present run, should it be running.

        A job is erased with its course, enrolment or problem. Within a lane, the jobs of one
        enrolment run one at a time, as do those of a course that name no enrolment.
        """
        now = clock.now()
        fresh = {"arguments": dict(arguments or {}), "due_at": at or now, "changed_at": now}
        owners = {"course_id": course_id, "enrolment_id": enrolment_id, "problem_id": problem_id}
        which = {"task": self.name, "key": key}
        with writing(db):
            added = (_ADD_AGAIN if again else _ADD).run(db, which | owners | fresh)
            return int((added or _BY_KEY.run(db, which))[0][0])

    def find(self, db: Connection, key: str) -> Job | None:
        return _job(_BY_KEY.first(db, {"task": self.name, "key": key}))

    def cancel(self, db: Connection, key: str) -> None:
        """A job that is running is interrupted when it next reports or writes."""
        with writing(db):
            db.execute(delete(jobs).filter_by(task=self.name, key=key))

    def backoff(self, tries: int) -> timedelta:
        """How long to wait after so many failed tries."""
        return timedelta(seconds=min(self.pause << min(tries - 1, 12), 3600))


# The values that make an existing job start anew.
ANEW: dict[str, Any] = {
    "revision": jobs.c.revision + 1,
    "tries": 0,
    "done": case((jobs.c.lease.is_(None), 0), else_=jobs.c.done),
    "result": None,
    "error": None,
}
TASKS: dict[str, Task] = {}


def _adding(where: ColumnElement[bool] | None) -> Prepared:
    """`where` says when a job with the same key starts anew."""

    def build(new: Insert) -> Statement:
        fresh = {name: new.excluded[name] for name in ("arguments", "due_at", "changed_at")}
        added = new.on_conflict_do_update(
            index_elements=["task", "key"], set_=ANEW | fresh, where=where
        )
        return added.returning(jobs.c.id)

    return Prepared.upsert(jobs, build)


_ADD, _ADD_AGAIN = _adding(jobs.c.due_at.is_(None) & jobs.c.error.is_not(None)), _adding(None)
_JOBS = select(
    *jobs.c["id", "task", "course_id", "enrolment_id", "arguments"],
    *jobs.c["done", "total", "note", "result", "error"],
    jobs.c.lease.is_not(None),
    jobs.c.due_at.is_(None),
)
_BY_ID = Prepared(_JOBS.filter_by(id=bindparam("id")))
_BY_KEY = Prepared(_JOBS.filter_by(task=bindparam("task"), key=bindparam("key")))


def task(
    name: str,
    lane: Lane,
    *,
    tries: int = 5,
    pause: int = 2,
    on_failure: Callable[..., None] | None = None,
) -> Callable[[Callable[..., Any]], Task]:
    """Declare `function(run, **arguments)` a task. Its arguments and its result are JSON.

    `on_failure(run, **arguments)` is called in the transaction that gives a job up. Workers know
    the tasks of every module that `grader.web` imports.
    """

    def declare(function: Callable[..., Any]) -> Task:
        TASKS[name] = Task(name, lane, function, tries, pause, on_failure)
        return TASKS[name]

    return declare


def get(db: Connection, job_id: int) -> Job | None:
    """The caller checks that its user may see a job of this course and enrolment."""
    return _job(_BY_ID.first(db, {"id": job_id}))


def _job(row: Row | None) -> Job | None:
    return Job(*row) if row else None
