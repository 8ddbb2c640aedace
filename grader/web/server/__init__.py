"""Running the app under gunicorn, and its jobs beside it."""

import ctypes
import gc
import logging
import os
import platform
import signal
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from grader import cores
from grader.campus import handshakes
from grader.sandbox.python.running import why_unconfined
from grader.storage import workers
from grader.storage.database import CONNECTIONS
from grader.storage.jobs import Lane
from grader.web.server.balance import Balance
from grader.web.server.turns import Turns
from grader.web.server.worker import Worker

THREADS = CONNECTIONS - 2
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging._srcfile = None  # the documented way not to look up each line's caller
    logging.getLogger("grader").setLevel(logging.INFO)


def prove_sandbox() -> None:
    """Before any process is forked, so that all of them know the outcome."""
    log = logging.getLogger("grader")
    if reason := why_unconfined():
        log.warning("%s", reason)
    else:
        log.info("The sandbox for students' code has passed its test.")


def _without_request_text(record: logging.LogRecord) -> bool:
    """gunicorn quotes a request that it cannot handle, with its link token or cookie."""
    if str(record.msg).startswith(("Invalid request", "Error handling request")):
        record.msg, record.args = str(record.msg).partition(": ")[0].partition(" %s")[0], ()
    return True


def _share_one_heap() -> None:
    """Otherwise glibc keeps a heap for every thread, and in each the 19 MiB of a password check."""
    if platform.libc_ver()[0] == "glibc":
        settings = {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 2**20, M_TRIM_THRESHOLD: 2**20}
        for setting, value in settings.items():
            ctypes.CDLL(None).mallopt(setting, value)


def supervisor(engine: Engine, lanes: Collection[Lane]) -> workers.Supervisor:
    """Made here, where the whole app is imported and so every task is known."""
    return workers.Supervisor(engine, lanes, chores=[handshakes.forget_expired])


class Master(Arbiter):  # type: ignore[misc]
    """Keeps the supervisor of jobs running, as it does the web workers."""

    supervisor_pid = 0

    def manage_workers(self) -> None:
        super().manage_workers()
        if not (self.supervisor_pid and workers.is_alive(self.supervisor_pid)):
            engine = self.app.app.extensions["engine"]
            self.supervisor_pid = supervisor(engine, list(Lane)).fork(self._leave_gunicorn)

    def _leave_gunicorn(self) -> None:
        for listener in self.LISTENERS:
            listener.close()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)

    def stop(self, graceful: bool = True) -> None:
        """Jobs and requests get their time to finish side by side."""
        running = [pid for pid in [self.supervisor_pid] if pid and workers.is_alive(pid)]
        for pid in running:
            os.kill(pid, signal.SIGTERM)
        super().stop(graceful)
        workers.stop(running)


class Server(BaseApplication):  # type: ignore[misc]
    """Handed the app itself, since a bare `gunicorn` would import from the working directory."""

    def __init__(self, app: Flask, address: str, workers: int, ready: Callable[[], None]) -> None:
        self.app, self.balance = app, Balance()
        self.options: dict[str, Any] = {
            "bind": address,
            "workers": workers,
            "worker_class": Worker,
            "threads": THREADS,
            "graceful_timeout": 30,
            "control_socket_disable": True,
            "loglevel": "warning",
            "when_ready": lambda _master: ready(),
            "pre_fork": self._place,
            "child_exit": lambda _master, worker: self.balance.leave(worker.share),
            "post_worker_init": self._prepare,
        }
        super().__init__()

    def _place(self, master: Master, worker: Worker) -> None:
        """In the master, before the fork."""
        worker.share = self.balance.join()
        taken = [other.number for other in master.WORKERS.copy().values()]
        worker.number = cores.free_number(taken, self.cfg.workers)

    def _prepare(self, worker: Worker) -> None:
        """In the worker, before its first request."""
        engine = self.app.extensions["engine"]
        cores.keep_to_own(worker.number, self.cfg.workers)
        # On PostgreSQL a request mostly waits for the database, and the others can use that time.
        worker.turns = Turns() if engine.name == "sqlite" else None
        # By this connection `grader restore` can tell that even an idle service is running.
        with suppress(SQLAlchemyError):
            engine.connect().close()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self.app

    def run(self) -> None:
        start_logging()
        logging.getLogger("gunicorn.error").addFilter(_without_request_text)
        prove_sandbox()
        _share_one_heap()
        gc.freeze()  # what is loaded by now stays shared between the workers
        Master(self).run()
