"""Running the app under gunicorn."""

import gc
import logging
import time
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import ThreadWorker

from grader.course.database import CONNECTIONS
from grader.web.visit import seconds_queued

THREADS = CONNECTIONS - 2


class Worker(ThreadWorker):  # type: ignore[misc]
    """Notes how long each request waits for a thread: a queue must not make work late."""

    def enqueue_req(self, conn: Any) -> None:
        conn.queued_at = time.monotonic()
        super().enqueue_req(conn)

    def handle(self, conn: Any) -> Any:
        seconds_queued.set(time.monotonic() - conn.queued_at)
        return super().handle(conn)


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
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self.app

    def run(self) -> None:
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("grader").setLevel(logging.INFO)
        gc.freeze()  # what is loaded by now stays shared between the workers
        super().run()
