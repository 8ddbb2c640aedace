"""Sharing work between the machine's cores.

Python's own pools will not do. `ProcessPoolExecutor` cannot be stopped in the middle of a task,
which a check of a slow spec needs, and `Pool` waits for ever if the system kills a worker.
"""

import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from grader.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
Parcel = Callable[[], Any]  # gives what was sent to a worker

# A forked process is ready at once, but forking is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
LEAST_SECONDS = {"fork": 0.2, "spawn": 1.5}  # of work that is worth sharing
MOST_CORES = 32
SHARES_A_CORE = 40  # so that the cores finish together, and progress is smooth


class KilledError(InputError):
    def __init__(self) -> None:
        super().__init__("The system stopped one of the processes, perhaps for lack of memory.")


def cores() -> int:
    """How many this process may use."""
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MOST_CORES)


@contextmanager
def mapping(
    function: Callable[[Item], Result], items: Sequence[Item], processes: int, seconds_each: float
) -> Iterator[Iterator[Result]]:
    """Like `map`, in processes that start on entering and are stopped on leaving.

    `seconds_each` is a rough guess, by which a small job is done here. The function, the items and
    the results must be fit to pickle. A program that has threads must ask for one process.
    """
    processes = min(processes, len(items))
    if processes < 2 or len(items) * seconds_each < LEAST_SECONDS[START_METHOD]:
        yield map(function, items)
        return
    import multiprocessing  # late: a small job does without it

    context: Any = multiprocessing.get_context(START_METHOD)
    size = len(items) // (processes * SHARES_A_CORE) + 1
    shares = [_parcel(items[start : start + size]) for start in range(0, len(items), size)]
    job, pipes = (_parcel(function), shares, context.Value("i", 0)), []
    with ExitStack() as stack:
        for _ in range(processes):
            ours, theirs = context.Pipe()
            pipes.append(stack.enter_context(ours))
            worker = context.Process(target=_work, args=(*job, ours, theirs))
            with theirs, ExitStack() as starting:
                _hold_ctrl_c(True)  # the worker inherits this, and so cannot be caught half started
                starting.callback(_hold_ctrl_c, False)
                worker.start()
                stack.callback(worker.join)
                stack.callback(worker.kill)
        yield _in_order(pipes, len(shares))


@contextmanager
def mapping_afresh(
    function: Callable[[Item], Result], items: Sequence[Item], processes: int
) -> Iterator[Iterator[Result]]:
    """Like `mapping`, for a program that has threads or a database open, and so cannot fork.

    Each process is a new Python, which takes a second to start, and gives way to other programs.
    The "spawn" of `multiprocessing` would import from the working directory, which a server must
    not do. `mapping` keeps to it, because this way does not work on Windows.
    """
    import subprocess
    from multiprocessing import Pipe

    # It finds the packages that we did, and none in the working directory (-P).
    command = [sys.executable, "-P", "-c", "from grader.parallel import _serve; _serve()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = []
    with ExitStack() as stack:
        for first in range(processes):
            ours, theirs = Pipe()
            pipes.append(stack.enter_context(ours))
            with theirs:  # in a group of its own, Ctrl-C does not reach it
                worker = subprocess.Popen(
                    command, stdin=theirs.fileno(), env=environment, process_group=0
                )
            stack.callback(worker.wait)
            stack.callback(worker.kill)
            ours.send((function, [*enumerate(items)][first::processes]))
        yield _in_order(pipes, len(items))


def _parcel(value: Any) -> Parcel:
    """A spawned process unpickles only the parcels that it opens."""
    return (lambda: value) if START_METHOD == "fork" else partial(pickle.loads, pickle.dumps(value))


def _hold_ctrl_c(held: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, [signal.SIGINT])


def _work(parcel: Parcel, shares: list[Parcel], taken: Any, parents_end: Any, pipe: Any) -> None:
    """Sends the number and outcome of each share that it takes, and then None."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is reported once, by the parent
    _hold_ctrl_c(False)
    function = parcel()
    parents_end.close()  # so that sending fails if the parent is killed
    gc.freeze()  # or every collection would walk all the items
    gc.set_threshold(20_000)  # collect garbage less often: most of it is short-lived
    with suppress(ConnectionError):
        while (number := _take(taken)) < len(shares):
            pipe.send((number, _outcome(function, shares[number]())))
        pipe.send(None)


def _serve() -> None:
    from multiprocessing.connection import Connection

    os.nice(5)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # when the service stops, its parent ends it
    with suppress(ConnectionError, EOFError), Connection(os.dup(0)) as pipe:
        function, numbered = pipe.recv()
        gc.freeze()
        gc.set_threshold(50_000)  # collecting garbage less often saves a tenth of the time
        for number, item in numbered:
            pipe.send((number, _outcome(function, [item])))
        pipe.send(None)


def _take(taken: Any) -> int:
    with taken.get_lock():
        taken.value += 1
        return int(taken.value) - 1


def _outcome(function: Callable[[Any], Any], share: Sequence[Any]) -> list[Any] | Exception:
    try:
        return list(map(function, share))
    except Exception as error:
        error.add_note(traceback.format_exc())  # pickling drops its traceback and its cause
        return error


def _in_order(pipes: list[Any], shares: int) -> Iterator[Any]:
    arrivals, arrived = _arrivals(pipes), dict[int, Any]()
    for number in range(shares):
        while number not in arrived:
            arrived.update([next(arrivals)])
        if isinstance(outcome := arrived.pop(number), Exception):
            raise outcome
        yield from outcome


def _arrivals(pipes: list[Any]) -> Iterator[Any]:
    from multiprocessing.connection import wait

    while pipes:
        ready: list[Any] = wait(pipes)
        for pipe in ready:
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                raise KilledError from None
            if message is None:
                pipes.remove(pipe)
            else:
                yield message
