"""Doing work on an unpublished spec in a process of its own, where it cannot stall the server.

The parent calls `run` with a module's name, and that module calls `serve` when it is the program.
The child writes one line for each step that it reports, and then one line with the outcome.
"""

import gc
import os
import resource
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from threading import Timer

from grader import cores
from grader.errors import InputError
from grader.parallel import KilledError
from grader.problems import InternalError

MEMORY = 2**30
NICENESS = 10
PATIENCE = 3  # on a busy machine, the child may take this many times its seconds
_STEP, _RESULT, _FAILURE, _TOO_COSTLY = b".", b"=", b"!", b"M"


class TooCostlyError(InputError):
    """The work needs more of the processor or of memory than it may have."""


class BusyError(InputError):
    """The machine had too little time for the work, which says nothing about the spec."""

    def __init__(self) -> None:
        super().__init__("The server is too busy to try the spec. Try again in a moment.")


def run(module: str, request: bytes, seconds: int, step: Callable[[], None]) -> bytes:
    """The child's result. `step` is called for each that it reports, and may raise to stop it.

    `seconds` are those of the processor. A fault of ours in the child raises `InternalError`.
    """
    # The child finds the packages that we did, and none in the working directory (-P).
    environment = {name: value for name, value in os.environ.items() if name[:7] != "GRADER_"}
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    # Its imports leave no garbage, and looking for some would take a seventh of their time.
    start = f"import gc, runpy; gc.disable(); runpy.run_module({module!r}, None, '__main__', True)"
    command, pipe = [sys.executable, "-P", "-c", start, str(seconds)], subprocess.PIPE
    deadline = time.monotonic() + PATIENCE * seconds
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, env=environment, process_group=0
    ) as child:
        watchdog = Timer(PATIENCE * seconds, _kill, [child])
        watchdog.start()
        try:
            outcome = _converse(child, request, step)
            status = child.wait()
        finally:
            watchdog.cancel()
            _kill(child)
    if status == 0 and outcome[:1] == _RESULT:
        return outcome[1:]
    if status == -signal.SIGXCPU or outcome == _TOO_COSTLY:
        raise TooCostlyError(f"stopped, since it needs over {seconds} seconds or 1 GB of memory")
    if time.monotonic() >= deadline:
        raise BusyError
    raise InternalError(f"{module} ended with status {status}\n{outcome[1:].decode()}")


def _kill(child: subprocess.Popen[bytes]) -> None:
    """With the processes that it has forked, which would work on and hold its output open."""
    with suppress(ProcessLookupError, PermissionError):  # they have all ended
        os.killpg(child.pid, signal.SIGKILL)


def _give_way(pid: int) -> None:
    """The child takes the time that others leave, on whichever core that is."""
    os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
    cores.allow_all(pid)


def _converse(child: subprocess.Popen[bytes], request: bytes, step: Callable[[], None]) -> bytes:
    assert child.stdin and child.stdout
    with suppress(ProcessLookupError, BrokenPipeError), child.stdin:  # its status will say why
        _give_way(child.pid)
        child.stdin.write(request)
    while (line := child.stdout.readline()) == _STEP + b"\n":
        step()
    return line + child.stdout.read()


def serve(work: Callable[[bytes, Callable[[], None]], bytes]) -> None:
    """The child's side. `work` is given the request, and a function that reports a step."""
    gc.freeze()
    gc.enable()
    seconds = int(sys.argv[1])
    # The signal at the soft limit tells the parent why, and ends a child whose parent was killed.
    for kind, limits in (
        (resource.RLIMIT_AS, (MEMORY, MEMORY)),
        (resource.RLIMIT_CPU, (seconds, seconds + 1)),
        (resource.RLIMIT_CORE, (0, 0)),
    ):
        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(kind, limits)
    try:
        outcome = _RESULT + work(sys.stdin.buffer.read(), lambda: _send(_STEP + b"\n"))
    except (MemoryError, KilledError):  # a process that it forked has the same limits
        outcome = _TOO_COSTLY
    except Exception:
        outcome = _FAILURE + traceback.format_exc().encode(errors="replace")
    _send(outcome)


def _send(message: bytes) -> None:
    sys.stdout.buffer.write(message)
    sys.stdout.buffer.flush()
