"""Giving each web worker its own cores.

Only one of a worker's threads can run at a time, and moving between cores just slows them.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

_ALL = os.sched_getaffinity(0) if sys.platform == "linux" else set()  # before any keeps to its own


def free_number(taken: Sequence[int], workers: int) -> int:
    """The number for a new worker, given the others', oldest first.

    A reload starts new workers before it stops the old ones, so only the newest count.

    >>> free_number([], 2), free_number([1], 2), free_number([0, 1], 2), free_number([0, 1, 0], 2)
    (0, 0, 0, 1)
    """
    staying = taken[::-1][: workers - 1]
    return min(set(range(workers)) - set(staying))


def keep_to_own(number: int, workers: int) -> None:
    """For this thread, and those that it starts."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        step = min(workers, len(cores))
        with suppress(PermissionError):
            os.sched_setaffinity(0, cores[number % step :: step])


def allow_all(pid: int) -> None:
    """For a worker's child, which would otherwise keep to that worker's cores."""
    if sys.platform == "linux":
        with suppress(OSError):  # the system forbids it, or has taken those cores away
            os.sched_setaffinity(pid, _ALL)
