"""Taking a job from the queue, running it, and giving it back."""

import logging
from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cache
from secrets import token_hex
from typing import Any

from sqlalchemy import (
    Connection,
    Select,
    bindparam,
    case,
    delete,
    exists,
    func,
    literal,
    or_,
    select,
    update,
)

from grader import clock
from grader.errors import InputError
from grader.storage.archiving import ArchivedError
from grader.storage.database import writing
from grader.storage.jobs import LEASE, TASKS, Interrupted, Lane, Run, Task, TryAgainError
from grader.storage.locks import LEASING_LOCK
from grader.storage.schema import Moment, Record, jobs

log = logging.getLogger("grader.jobs")

KEPT = timedelta(days=30)  # how long the result of a job that succeeded can be read
WHILE_ARCHIVED = timedelta(hours=1)  # between tries of a job that may not change its course
CLOCK_SKEW = timedelta(seconds=10)  # between nodes; more means that a clock was set back
OUR_FAULT = "The server failed at this. Its operator can find job {} in the log."

_NOW = bindparam("now", type_=Moment)
_IS_FREE = (jobs.c.due_at <= _NOW) & or_(jobs.c.leased_until.is_(None), jobs.c.leased_until <= _NOW)


def _names(lanes: Collection[Lane]) -> tuple[str, ...]:
    return tuple(name for name, task in TASKS.items() if task.lane in lanes)


@cache
def _any_due(names: tuple[str, ...]) -> Select[*tuple[bool, ...]]:
    return select(*(exists().where(jobs.c.task == name, _IS_FREE) for name in names))


def lanes_with_work(db: Connection, lanes: Collection[Lane]) -> set[Lane]:
    """One look into an index for each task, which is all that an idle worker does."""
    names = _names(lanes)
    due = db.execute(_any_due(names), {"now": clock.now()}).one() if names else ()
    return {TASKS[name].lane for name, is_due in zip(names, due, strict=True) if is_due}


def take(db: Connection, lane: Lane) -> Record | None:
    """Lease the job whose turn it is. If its worker dies, it is free again after `LEASE`."""
    # Found out without the lock that submissions need.
    if not lanes_with_work(db, [lane]) or _next(db, lane) is None:
        return None
    with writing(db):
        if db.engine.name != "sqlite":
            db.execute(select(func.pg_advisory_xact_lock(LEASING_LOCK)))
        if (job_id := _next(db, lane)) is None:
            return None
        now = clock.now()
        leasing = update(jobs).where(jobs.c.id == job_id, _IS_FREE)
        leasing = leasing.values(
            lease=token_hex(8), leased_until=now + LEASE, changed_at=now, tries=jobs.c.tries + 1
        )
        return db.execute(leasing.returning(jobs), {"now": now}).first()


def _next(db: Connection, lane: Lane) -> int | None:
    """The oldest job whose owner has none running. Courses with none running come first."""
    now, in_lane = {"now": clock.now()}, jobs.c.task.in_(_names([lane]))
    owners = select(*jobs.c["task", "course_id", "enrolment_id"]).where(jobs.c.leased_until > _NOW)
    running = [row for row in db.execute(owners, now) if row.task in _names([lane])]
    course, enrolment = func.coalesce(jobs.c.course_id, 0), func.coalesce(jobs.c.enrolment_id, 0)
    busy_courses = {row.course_id for row in running} - {None}
    free = select(jobs.c.id).where(in_lane, _IS_FREE).order_by(jobs.c.due_at, jobs.c.id).limit(1)
    for row in running:
        if row.enrolment_id:
            free = free.where(enrolment != row.enrolment_id)
        elif row.course_id:
            free = free.where((course != row.course_id) | (enrolment != 0))
    of_idle_course = busy_courses and db.scalar(free.where(course.not_in(busy_courses)), now)
    job_id: int | None = of_idle_course or db.scalar(free, now)
    return job_id


def renew(db: Connection, leases: Collection[str]) -> None:
    """Keep the jobs of a live worker, also while a task is waiting and cannot report."""
    now = clock.now()
    held = update(jobs).where(jobs.c.leased_until.is_not(None), jobs.c.lease.in_(leases))
    with writing(db):
        db.execute(held.values(leased_until=now + LEASE, changed_at=now))


def perform(run: Run) -> None:
    """Run a leased job, and store what came of it."""
    task = TASKS[run.row.task]
    try:
        if run.row.tries > task.tries:
            raise RuntimeError("its worker died at every try")
        result = task.function(run, **run.row.arguments)
        _release(run, run.repeat_at, result=result, error=None, tries=0)
    except Interrupted:
        _release(run, run.row.due_at, tries=run.row.tries - 1)
    except ArchivedError:  # the course may be reopened
        _release(run, clock.now() + WHILE_ARCHIVED, tries=0)
    except InputError as error:
        log.warning("Job %d (%s) failed: %s", run.id, task.name, error)
        _fail(run, task, str(error), may_pass=isinstance(error, TryAgainError))
    except Exception:
        log.exception("Job %d (%s) failed", run.id, task.name)
        _fail(run, task, OUR_FAULT.format(run.id), may_pass=True)


def _fail(run: Run, task: Task, error: str, *, may_pass: bool) -> None:
    run.db.rollback()  # lets SQLAlchemy replace a connection that was lost
    if may_pass and run.row.tries < task.tries:
        _release(run, clock.now() + task.backoff(run.row.tries), error=error)
        return
    with writing(run.db):
        if _release(run, None, error=error) and task.on_failure:
            task.on_failure(run, **run.row.arguments)


def _release(run: Run, due_at: datetime | None, **outcome: Any) -> bool:
    """Give the job back. One that was asked for again meanwhile stays due, with no outcome."""
    ours = update(jobs).filter_by(id=run.id, lease=run.row.lease)
    ours = ours.values(lease=None, leased_until=None, changed_at=clock.now())
    as_taken = ours.filter_by(revision=run.row.revision).values(due_at=due_at, **outcome)
    with writing(run.db):
        if run.db.execute(as_taken).rowcount:
            return True
        run.db.execute(ours.values(result=None, done=0))
        return False


def follow_clock(db: Connection) -> None:
    """After the clock was set back, free the jobs whose times were set by the old clock."""
    now = clock.now()
    unfinished = jobs.c.task.in_(TASKS) & jobs.c.due_at.is_not(None)
    ahead = unfinished & (jobs.c.changed_at > now + CLOCK_SKEW)
    if db.scalar(select(jobs.c.id).where(ahead).limit(1)):
        lease_end = case((jobs.c.lease.is_not(None), literal(now + LEASE, Moment)))
        reset = update(jobs).values(due_at=now, changed_at=now, leased_until=lease_end)
        with writing(db):
            db.execute(reset.where(ahead))


def forget_old(db: Connection) -> None:
    succeeded = jobs.c.due_at.is_(None) & jobs.c.error.is_(None)
    with writing(db):
        db.execute(delete(jobs).where(succeeded, jobs.c.changed_at < clock.now() - KEPT))


def run_due(db: Connection, lanes: Collection[Lane] = tuple(Lane)) -> int:
    """Run every job that is due, here and now, for tests and commands. Returns how many ran."""
    follow_clock(db)
    count = 0
    while row := next(filter(None, (take(db, lane) for lane in lanes)), None):
        perform(Run(db, row))
        count += 1
    return count
