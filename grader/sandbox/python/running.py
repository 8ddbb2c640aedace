"""Runs a student's function on a list of inputs. Any number of threads may do so at once."""

import os
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from grader.sandbox.python.errors import Interrupted, Unconfined
from grader.sandbox.python.limits import EXTRA_CLOCK_SECONDS, READY, Ending
from grader.sandbox.python.proof import find_gap
from grader.sandbox.python.results import Run, read_run

Inputs = Sequence[tuple[Any, ...]]

_NEEDED_TO_START = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
_is_own_code: ContextVar[bool] = ContextVar("is_own_code", default=False)


def run_function(
    source: str, function: str, inputs: Inputs, seconds: float = 2, *, is_notebook: bool = False
) -> Run:
    """Calls the function with each tuple of arguments, within `seconds` of processor time in all.

    Raises `Unconfined` or `Interrupted`.
    """
    job = pickle.dumps((source, function, is_notebook, inputs))
    try:
        written, ending = _launchers.current().run(job, seconds)
    except Unconfined:
        if not _is_own_code.get():
            raise
        written, ending = _run_unconfined(job, seconds)
    except OSError as error:  # such as a launcher that has just died
        raise Interrupted(str(error)) from error
    return read_run(written, ending, len(inputs))


def why_unconfined() -> str | None:
    """None if code can be confined here. Only the first call runs the proof."""
    try:
        _launchers.prove()
    except Unconfined as error:
        return str(error)
    except Interrupted as error:
        return str(_unconfined(str(error)))
    return None


@contextmanager
def own_code() -> Iterator[None]:
    """Within this, code is the user's own, and is run even where it cannot be confined."""
    token = _is_own_code.set(True)
    try:
        yield
    finally:
        _is_own_code.reset(token)


class _Launcher:
    """Our end of the process in `launcher`."""

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise _unconfined("that needs Linux")
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        program = "from grader.sandbox.python.launcher import main; main()"
        with theirs:
            # In a session of its own, it gets no Ctrl-C, and it has no terminal.
            self._process = subprocess.Popen(
                **_python("-S", "-c", program),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,
                cwd="/",
            )
        try:
            self._prove()
        except BaseException:
            self.stop()
            raise

    def _prove(self) -> None:
        greeting = self._requests.recv(1000)
        if not greeting:
            raise Interrupted("the launcher did not start")
        if greeting != READY:
            raise _unconfined(" ".join(greeting.decode(errors="replace").split()))
        if gap := find_gap(self._probe):
            raise _unconfined(gap)

    def _probe(self, source: str, function: str, inputs: Inputs) -> Run:
        try:
            written, ending = self.run(pickle.dumps((source, function, False, inputs)), 10)
        except _NotConfined:
            raise _unconfined("the kernel refused the restrictions") from None
        return read_run(written, ending, len(inputs))

    def run(self, job: bytes, seconds: float) -> tuple[bytes, Ending]:
        # Files in memory, not pipes: a run that never waits for us is asleep only by its choice.
        status, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with status, theirs, _memory_file() as request, _memory_file() as results:
            request.write(job)
            request.seek(0)
            descriptors = [request.fileno(), results.fileno(), theirs.fileno()]
            socket.send_fds(self._requests, [str(seconds).encode()], descriptors)
            theirs.close()
            said = list(iter(lambda: status.recv(100), b""))
            if said == [Ending.CRASHED.encode()]:
                raise _NotConfined("a run could not confine itself")
            if len(said) < 2 or (ending := Ending(said[1].decode())) is Ending.INTERRUPTED:
                raise Interrupted("the run was stopped from outside")
            results.seek(0)
            return results.read(), ending

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._requests.close()
        self._process.kill()
        self._process.wait()


class _NotConfined(Interrupted):
    pass


class _Launchers:
    """Keeps one launcher for this process, and starts another if it dies."""

    def __init__(self) -> None:
        self._refusal: str | None = None
        self._is_proven = False
        self.forget()

    def forget(self) -> None:
        """A forked process needs a launcher of its own, but what was proven still holds."""
        self._lock = threading.Lock()
        self._launcher: _Launcher | None = None

    def prove(self) -> None:
        """Leaves no launcher behind, since the caller may never run any code."""
        if not self._is_proven:
            self._start().stop()

    def current(self) -> _Launcher:
        with self._lock:
            if not (self._launcher and self._launcher.is_alive):
                self._launcher = self._start()
            return self._launcher

    def _start(self) -> _Launcher:
        if self._refusal:
            raise Unconfined(self._refusal)
        try:
            launcher = _Launcher()
        except Unconfined as error:
            self._refusal = str(error)
            raise
        self._is_proven = True
        return launcher


_launchers = _Launchers()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_launchers.forget)


def _unconfined(reason: str) -> Unconfined:
    return Unconfined(f"This machine cannot confine students' code, so it runs none: {reason}.")


def _memory_file() -> Any:
    return os.fdopen(os.memfd_create("run"), "w+b")


def _python(*arguments: str) -> dict[str, Any]:
    """How to start a Python that finds the packages that we do, and knows none of our secrets."""
    folders = [*filter(os.path.isabs, sys.path), str(Path(__file__).parents[3])]
    environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    environment |= {
        "PYTHONPATH": os.pathsep.join(folders),
        "PYTHONHASHSEED": "0",  # the order of a set of names is the same in a regrade
        "PYTHONUTF8": "1",
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }
    return {"args": [sys.executable, "-P", "-B", *arguments], "env": environment}


def _run_unconfined(job: bytes, seconds: float) -> tuple[bytes, Ending]:
    """Only the clock limits it, with time added for Python to start."""
    try:
        done = subprocess.run(
            **_python("-m", "grader.sandbox.python.calling"),
            input=job,
            capture_output=True,
            timeout=seconds + 2 * EXTRA_CLOCK_SECONDS,
        )
    except subprocess.TimeoutExpired as late:
        return late.stdout or b"", Ending.CLOCK_TIME
    return done.stdout, Ending.CRASHED if done.returncode else Ending.FINISHED
