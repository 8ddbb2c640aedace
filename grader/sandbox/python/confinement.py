"""What a run may do: read the standard library and numpy, compute, and write its results.

Landlock limits the files, seccomp the system calls, and resource limits the time and memory.
None of them needs privileges or namespaces, and a process cannot undo any of them.
"""

import errno
import mmap
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path

import numpy
import pyseccomp
from landlock import FSAccess, Ruleset

from grader.sandbox.python.limits import LONGEST_WAIT, MAX_RESULT_BYTES, MEMORY

# Every other call fails. With none that handles or blocks a signal, the timers are fatal.
_ALLOWED_CALLS = (
    *("read", "pread64", "write", "writev", "lseek", "close", "getdents64"),
    *("stat", "lstat", "fstat", "newfstatat", "statx", "getcwd", "uname"),
    *("brk", "mremap", "munmap", "mprotect"),
    *("clock_gettime", "clock_getres", "gettimeofday", "time", "clock_nanosleep", "nanosleep"),
    *("getrandom", "getpid", "gettid", "getrusage", "restart_syscall", "exit", "exit_group"),
)
_WRITING_FLAGS = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
_FUTEX_PRIVATE = 128  # a lock that is not shared with any other process
_INSTALLED_PACKAGES = ("site-packages", "dist-packages")
_STANDARD_LIBRARY = Path(os.__file__).parent


class Confinement:
    """Built once by the launcher, and applied by each run to itself."""

    def __init__(self) -> None:
        self._files, self._calls = _readable_files(), _allowed_calls()

    def apply(self, seconds: float) -> None:
        Path("/proc/self/oom_score_adj").write_text("1000")  # if memory runs out, end this first
        _limit_resources(seconds)
        self._files.apply()
        self._calls.load()


def standard_path() -> list[str]:
    """The entries of `sys.path` that belong to the standard library."""
    extensions = {entry for entry in sys.path if Path(entry).name == "lib-dynload"}
    return [str(_STANDARD_LIBRARY), *extensions]


def _readable_files() -> Ruleset:
    # The standard library's folder may hold the installed packages, and we may be one of them.
    standard = [
        entry
        for folder in standard_path()
        for entry in Path(folder).iterdir()
        if entry.name not in _INSTALLED_PACKAGES and not entry.is_symlink()
    ]
    rules = Ruleset()
    for path in [*standard, *map(Path, numpy.__path__)]:
        listing = FSAccess.READ_DIR if path.is_dir() else FSAccess(0)
        rules.allow(path, rules=FSAccess.READ_FILE | listing)
    return rules


def _allowed_calls() -> pyseccomp.SyscallFilter:
    calls = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    for name in _ALLOWED_CALLS:
        calls.add_rule(pyseccomp.ALLOW, name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    reading = pyseccomp.Arg(2, pyseccomp.MASKED_EQ, _WRITING_FLAGS, os.O_RDONLY)
    calls.add_rule(pyseccomp.ALLOW, "openat", reading)
    private = pyseccomp.Arg(1, pyseccomp.MASKED_EQ, _FUTEX_PRIVATE, _FUTEX_PRIVATE)
    calls.add_rule(pyseccomp.ALLOW, "futex", private)
    # Shared memory is kept whole while one page of it is mapped, so the limit would miss it.
    unshared = pyseccomp.Arg(3, pyseccomp.MASKED_EQ, mmap.MAP_SHARED, 0)
    calls.add_rule(pyseccomp.ALLOW, "mmap", unshared)
    return calls


def _limit_resources(seconds: float) -> None:
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {
        resource.RLIMIT_AS: in_use + MEMORY,
        resource.RLIMIT_FSIZE: MAX_RESULT_BYTES,
        resource.RLIMIT_NOFILE: 32,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(kind, (limit, limit))
    # Python handles or ignores some signals, and a process inherits the ones that are blocked.
    for number in (signal.SIGINT, signal.SIGXFSZ, signal.SIGPROF, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, LONGEST_WAIT)
