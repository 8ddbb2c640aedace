"""The processes that run jobs.

A supervisor watches the queue, and forks a process for each lane that has work. So no job shares
an interpreter lock with a request or with another lane, and an idle lane takes no memory.
"""

import logging
import os
import signal
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from threading import Event, Thread

from sqlalchemy import Connection, Engine

from grader.storage import leases
from grader.storage.jobs import LEASE, Lane, Run
from grader.storage.schema import Record

log = logging.getLogger("grader.jobs")

THREADS = {Lane.CODE: 32, Lane.CHECKS: 2, Lane.LONG: 2, Lane.LMS: 4}  # jobs at once, on each node
POLL_SECONDS = 0.1
IDLE_SECONDS = 600  # then a lane's process ends
STOP_SECONDS = 15  # a job that takes longer to stop is left to its lease


class Every:
    """True at first, and then once in so many seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.next = seconds, 0.0

    def is_due(self) -> bool:
        if time.monotonic() < self.next:
            return False
        self.next = time.monotonic() + self.seconds
        return True


class Loop:
    """Repeats `step` until the process is asked to stop, or its parent is gone."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.stopping, self.woken = engine, Event(), Event()
        self.is_done = False  # a plain flag, since a signal handler must take no lock

    def step(self, db: Connection) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        raise NotImplementedError

    def run(self, parent: int | None = None) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "is_done", True))
        pause = POLL_SECONDS
        while not self.is_done and parent in (None, os.getppid()):
            self.woken.clear()
            try:
                with self.engine.connect() as db:
                    self.step(db)
                pause = POLL_SECONDS
            except Exception as error:  # such as a database that is down
                log.error("Jobs have to wait: %s", getattr(error, "orig", error))
                pause = min(4 * pause, 5)
            self.woken.wait(pause)
        self.stopping.set()
        self.finish()

    def fork(self, prepare: Callable[[], None] = lambda: None) -> int:
        """Not by `multiprocessing`, whose exit handler gunicorn's workers would inherit."""
        self.engine.dispose()  # a connection must not be open in two processes
        parent = os.getpid()
        if child := os.fork():
            return child
        try:
            prepare()
            self.run(parent)
        finally:
            os._exit(0)


class LaneWorker(Loop):
    def __init__(self, engine: Engine, lane: Lane) -> None:
        super().__init__(engine)
        self.lane, self.busy_at = lane, time.monotonic()
        self.running: dict[str, Thread] = {}  # by lease
        self.renewal = Every(LEASE.total_seconds() / 4)

    def step(self, db: Connection) -> None:
        if self.renewal.is_due() and self.running:
            leases.renew(db, list(self.running))
        has_room = len(self.running) < THREADS[self.lane]
        if has_room and (row := leases.take(db, self.lane)):
            self.running[row.lease] = Thread(target=self._perform, args=[row], daemon=True)
            self.running[row.lease].start()
            self.woken.set()  # there may be more
            self.busy_at = time.monotonic()
        elif not self.running and time.monotonic() - self.busy_at > IDLE_SECONDS:
            self.is_done = True

    def _perform(self, row: Record) -> None:
        try:
            with self.engine.connect() as db:
                leases.perform(Run(db, row, self.stopping))
        except Exception:
            log.exception("Job %d could not be given back, and will run again", row.id)
        finally:
            del self.running[row.lease]
            self.woken.set()

    def finish(self) -> None:
        deadline = time.monotonic() + STOP_SECONDS
        for thread in list(self.running.values()):
            thread.join(max(0, deadline - time.monotonic()))


class Supervisor(Loop):
    def __init__(
        self,
        engine: Engine,
        lanes: Collection[Lane] = tuple(Lane),
        chores: Collection[Callable[[Connection], None]] = (),
    ) -> None:
        super().__init__(engine)
        self.lanes, self.chores = lanes, [leases.forget_old, *chores]
        self.processes: dict[Lane, int] = {}
        self.clock_check, self.tidying = Every(5), Every(600)

    def step(self, db: Connection) -> None:
        if self.clock_check.is_due():
            leases.follow_clock(db)
        if self.tidying.is_due():
            for chore in self.chores:
                chore(db)
        self.processes = {lane: it for lane, it in self.processes.items() if is_alive(it)}
        needed = leases.lanes_with_work(db, [it for it in self.lanes if it not in self.processes])
        db.close()
        for lane in needed:
            self.processes[lane] = LaneWorker(self.engine, lane).fork()

    def finish(self) -> None:
        stop(self.processes.values())


def is_alive(child: int) -> bool:
    with suppress(ChildProcessError):  # gunicorn collects every child that ends
        return os.waitpid(child, os.WNOHANG)[0] == 0
    return False


def stop(children: Collection[int]) -> None:
    """Asks more than once, since a child that is only starting may not hear it."""
    while children := [child for child in children if is_alive(child)]:
        for child in children:
            os.kill(child, signal.SIGTERM)
        time.sleep(0.02)
