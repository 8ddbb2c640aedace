"""Sharing work between the machine's cores."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
SHARES_A_CORE = 20  # so that the cores finish together, and progress is smooth

_inherited: dict[str, Any] = {}


def map_on_all_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`. Only the results are pickled, since forked processes inherit the rest.

    That is safe only on Linux, so other systems use one core.
    """
    if sys.platform != "linux" or (cores := min(len(os.sched_getaffinity(0)), len(items))) < 2:
        yield from map(function, items)
        return
    from concurrent.futures import ProcessPoolExecutor  # late: a small table does without it
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(cores, get_context("fork"), _inherit, (function, items))
    try:
        share = len(items) // (cores * SHARES_A_CORE) + 1
        yield from pool.map(_apply, range(len(items)), chunksize=share)
    finally:
        pool.shutdown(cancel_futures=True)


def _inherit(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    _inherited.update(function=function, items=items)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is reported once, by the parent
    gc.freeze()  # or every collection would walk the whole table


def _apply(position: int) -> Any:
    return _inherited["function"](_inherited["items"][position])
