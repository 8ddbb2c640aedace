"""Letting a worker's requests run one after another.

Threads that share a core spoil each other's processor caches, and delay the one that holds SQLite's
write lock. So a request waits for the one before it, but for no longer than `SLOW_SECONDS`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

SLOW_SECONDS = 0.02  # several times what a student's request takes


class Turns:
    def __init__(self) -> None:
        self._queue, self._latest_is_done = Lock(), Event()
        self._latest_is_done.set()

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._queue:
            self._latest_is_done.wait(SLOW_SECONDS)
            is_done = self._latest_is_done = Event()
        try:
            yield
        finally:
            is_done.set()
