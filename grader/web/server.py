"""Running the app under gunicorn."""

import gc
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from select import select
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import ThreadWorker
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from grader.campus import handshakes
from grader.campus.sender import Sender
from grader.storage.database import CONNECTIONS
from grader.storage.jobs import Lane
from grader.storage.workers import Supervisor, in_background
from grader.web.visit import seconds_queued

THREADS = CONNECTIONS - 2


class Worker(ThreadWorker):  # type: ignore[misc]
    alive: bool
    sockets: list[Any]

    def enqueue_req(self, conn: Any) -> None:
        """Note how long each request waits for a thread: a queue must not make work late."""
        conn.queued_at = time.monotonic()
        super().enqueue_req(conn)

    def handle(self, conn: Any) -> Any:
        seconds_queued.set(time.monotonic() - conn.queued_at)
        return super().handle(conn)

    def run(self) -> None:
        with Sender(self.wsgi.extensions["engine"]):
            super().run()

    def handle_quit(self, sig: int, frame: object) -> None:
        """Ctrl+C, too, lets the requests under way finish."""
        self.handle_exit(sig, frame)

    def is_parent_alive(self) -> bool:
        """Without its master a worker must stop, even while browsers keep it busy."""
        if not super().is_parent_alive():
            self.alive = False
        return self.alive

    def set_accept_enabled(self, enabled: bool) -> None:
        """On stopping, take in who has connected already, and free the port at once."""
        super().set_accept_enabled(enabled)
        while self.sockets and not (enabled or self.alive):
            listener = self.sockets.pop()
            while select([listener], [], [], 0)[0]:
                self.accept(listener)
            listener.close()


def _without_request_text(record: logging.LogRecord) -> bool:
    """gunicorn quotes a request that it cannot handle, with its link token or cookie."""
    if str(record.msg).startswith(("Invalid request", "Error handling request")):
        record.msg, record.args = str(record.msg).partition(": ")[0].partition(" %s")[0], ()
    return True


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("grader").setLevel(logging.INFO)


def supervisor(engine: Engine, lanes: Collection[Lane]) -> Supervisor:
    """Made here, where the whole app is imported and so every task is known."""
    return Supervisor(engine, lanes, chores=[handshakes.forget_expired])


class Server(BaseApplication):  # type: ignore[misc]
    """Handed the app itself, since a bare `gunicorn` would import from the working directory."""

    def __init__(self, app: Flask, address: str, workers: int, ready: Callable[[], None]) -> None:
        self.app = app
        self.options = {
            "bind": address,
            "workers": workers,
            "worker_class": Worker,
            "threads": THREADS,
            "graceful_timeout": 30,
            "control_socket_disable": True,
            "loglevel": "warning",
            "when_ready": lambda _arbiter: ready(),
            "post_worker_init": lambda _worker: self._connect(),
        }
        super().__init__()

    def _connect(self) -> None:
        """By this connection `grader restore` can tell that even an idle service is running."""
        with suppress(SQLAlchemyError):
            self.app.extensions["engine"].connect().close()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self.app

    def run(self) -> None:
        start_logging()
        logging.getLogger("gunicorn.error").addFilter(_without_request_text)
        gc.freeze()  # what is loaded by now stays shared between the workers
        with in_background(supervisor(self.app.extensions["engine"], list(Lane))):
            super().run()
