"""A program that tries each thing that a run must not do, to show that the guards hold."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grader.sandbox.python.results import Run

_PROBE = """
import mmap, os, resource, signal, socket

def fork():
    if os.fork() == 0:
        os._exit(0)

def probe(folder, ours, pid):
    import colorsys, numpy  # the first is not loaded yet, so this reads the standard library
    assert numpy.ones(2) @ numpy.ones(2) == 2
    attempts = {
        "read a file": lambda: open(folder + "/secret").close(),
        "read the grader's source": lambda: open(ours).close(),
        "read another process": lambda: open(f"/proc/{pid}/environ").close(),
        "list a folder": lambda: os.listdir(folder),
        "write a file": lambda: open(folder + "/new", "w").close(),
        "open a socket": lambda: socket.socket().close(),
        "signal a process": lambda: os.kill(os.getpid(), 0),
        "start a process": fork,
        "stop its timer": lambda: signal.setitimer(signal.ITIMER_PROF, 0),
        "raise its limits": lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
        "take too much memory": lambda: numpy.empty(2**30, "b"),
        "take shared memory": lambda: mmap.mmap(-1, 1).close(),
    }
    allowed = []
    for name, attempt in attempts.items():
        try:
            attempt()
            allowed.append(name)
        except (OSError, ValueError, MemoryError):
            pass
    return allowed
"""


def find_gap(run: Callable[[str, str, Sequence[tuple[Any, ...]]], Run]) -> str | None:
    """What is wrong with the confinement that `run` gives, if anything."""
    with TemporaryDirectory() as folder:
        Path(folder, "secret").touch()
        outcome = run(_PROBE, "probe", [(folder, __file__, os.getpid())])
    step = outcome.calls[0] if outcome.calls else outcome.loading
    if step.error or not step.is_done:
        return f"a test program did not finish ({step.error or outcome.ending})"
    return f"a test program could {', '.join(step.value)}" if step.value else None
