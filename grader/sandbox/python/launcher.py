"""A clean process, with numpy loaded, that forks a confined process for each run.

A request is a number of seconds and three descriptors: the job, a file for the results, and a
socket on which we say how the run ended. The launcher reads neither file, so no run inherits
anything of another. It ends when the process that started it does.
"""

import gc
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, NoReturn

from grader.sandbox.python import calling
from grader.sandbox.python.limits import EXTRA_CLOCK_SECONDS, READY, Ending

if TYPE_CHECKING:
    from grader.sandbox.python.confinement import Confinement

_TICK = 0.05  # seconds between looks at the runs
_LONG_RUN = 0.1  # seconds of processor time, after which a run makes way for newer ones
_NICENESS = 10
# The first are used often. The last need system libraries, which a run may not open.
_PRELOADED = (
    *("collections", "copy", "dataclasses", "decimal", "fractions", "functools", "heapq"),
    *("itertools", "math", "statistics", "typing", "numpy.linalg", "numpy.random"),
    *("binascii", "bz2", "hashlib", "lzma", "zlib"),
)
_ENDINGS = {
    0: Ending.FINISHED,
    -signal.SIGPROF: Ending.PROCESSOR_TIME,
    -signal.SIGXFSZ: Ending.OUTPUT,
    # A run cannot send signals, so these come from the operator, the kernel or our last timer.
    **{-n: Ending.INTERRUPTED for n in (signal.SIGKILL, signal.SIGTERM, signal.SIGALRM)},
}


@dataclass
class _Run:
    pid: int
    status: int  # the socket to whoever asked for it
    deadline: float
    ending: Ending | None = None  # set if we stopped it

    def watch(self, is_crowded: bool) -> None:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        state, used = fields[0], (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        # A run that is only waiting for a processor is not to blame for being late.
        if state == "S" and monotonic() > self.deadline:
            self.ending = Ending.CLOCK_TIME
            os.kill(self.pid, signal.SIGKILL)
        elif is_crowded and used > _LONG_RUN:
            os.setpriority(os.PRIO_PROCESS, self.pid, os.nice(0) + _NICENESS)

    def report(self) -> None:
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        with suppress(OSError):  # nobody is waiting any more
            os.write(self.status, (self.ending or _ENDINGS.get(code, Ending.CRASHED)).encode())
        os.close(self.status)


def main() -> None:
    requests = socket.socket(fileno=os.dup(0))
    try:
        confinement = _prepare()
    except Exception as error:  # such as a kernel without Landlock, or no libseccomp
        requests.send(f"{type(error).__name__}: {error}".encode())
        return
    requests.send(READY)
    runs: dict[int, _Run] = {}  # by a descriptor that becomes readable when the run ends
    try:
        _serve(requests, confinement, runs)
    finally:
        for run in runs.values():
            os.kill(run.pid, signal.SIGKILL)


def _prepare() -> "Confinement":
    from grader.sandbox.python.confinement import Confinement, standard_path

    for name in _PRELOADED:
        with suppress(ImportError):  # Python can be built without some
            import_module(name)
    confinement = Confinement()
    sys.path[:] = standard_path()
    os.environ.clear()
    gc.freeze()  # or each run's first collection would copy all these pages
    return confinement


def _serve(requests: socket.socket, confinement: "Confinement", runs: dict[int, _Run]) -> None:
    cores, next_look = len(os.sched_getaffinity(0)), 0.0
    while True:
        readable, _, _ = select.select([requests.fileno(), *runs], [], [], _TICK if runs else None)
        for ended in runs.keys() & readable:
            runs.pop(ended).report()
            os.close(ended)
        if requests.fileno() in readable:
            message, descriptors, _, _ = socket.recv_fds(requests, 64, 3)
            if not message:
                return
            run = _start(confinement, float(message), *descriptors)
            runs[os.pidfd_open(run.pid)] = run
        if monotonic() > next_look:
            next_look = monotonic() + _TICK
            for run in runs.values():
                run.watch(is_crowded=len(runs) > cores)


def _start(confinement: "Confinement", seconds: float, job: int, results: int, status: int) -> _Run:
    find_spec("a module that is missing")  # lists the folders of sys.path, which a run may not
    if (pid := os.fork()) == 0:
        _become_run(confinement, seconds, job, results, status)
    os.close(job)
    os.close(results)
    return _Run(pid, status, monotonic() + seconds + EXTRA_CLOCK_SECONDS)


def _become_run(
    confinement: "Confinement", seconds: float, job: int, results: int, status: int
) -> NoReturn:
    try:
        others = set(map(int, os.listdir("/proc/self/fd"))) - {job, results, status}  # noqa: PTH208
        for standard in (0, 2):
            os.dup2(1, standard)  # which is /dev/null
        confinement.apply(seconds)
        for descriptor in others - {0, 1, 2}:
            with suppress(OSError):  # the listing's own is closed already
                os.close(descriptor)
        os.write(status, READY)
        os.close(status)
        with open(job, "rb") as source, open(results, "wb") as sink:
            calling.serve(source, sink)
        os._exit(0)
    finally:
        os._exit(1)
