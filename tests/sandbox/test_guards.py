"""Each guard, tried on files, processes and a listener that the test makes itself."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent, indent

import pytest

import reference
from grader.sandbox.python import running
from grader.sandbox.python.limits import MAX_TEXT, Ending
from grader.sandbox.python.proof import find_gap
from grader.sandbox.python.results import read_run
from grader.sandbox.python.running import Interrupted, run_function
from tests.support.sandbox import needs_sandbox

pytestmark = needs_sandbox
IMPORTS = "import ctypes, os, resource, signal, socket, subprocess, sys, threading, time\n"


def run(body, argument=None, seconds=5):
    source = f"{IMPORTS}def f(x):\n{indent(dedent(body), '    ')}"
    return run_function(source, "f", [(argument,)], seconds)


def call(body, argument=None):
    return run(body, argument).calls[0]


def test_the_computing_modules_work():
    step = call("""
        import array, bisect, cmath, collections, csv, dataclasses, datetime, decimal, enum
        import fractions, graphlib, hashlib, heapq, json, operator, pprint, queue, random, re
        import statistics, string, struct, unicodedata, unittest
        import numpy as np, numpy.polynomial, numpy.fft, numpy.ma, numpy.typing, numpy.testing, uuid
        np.testing.assert_allclose([0.1 + 0.2], [0.3])
        inverse = np.linalg.inv(np.eye(200) * 2) @ np.ones((200, 200))
        draw = np.random.default_rng().random()
        return [inverse[0, 0], np.median([1, 2, 3]), statistics.NormalDist().cdf(0), draw < 1]
    """)
    assert (step.error, step.value) == ("", [0.5, 2, 0.5, True])


@pytest.mark.parametrize(
    "attempt",
    [
        "open(x + '/secret').read()",
        "os.listdir(x)",
        "open(x + '/new', 'w')",
        "open(x + '/secret', 'a').write('more')",
        "os.open(x + '/secret', os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(x + '/secret', 0)",
        "os.remove(x + '/secret')",
        "os.rename(x + '/secret', x + '/new')",
        "os.mkdir(x + '/new')",
        "os.symlink(x + '/secret', x + '/new')",
        "os.chmod(x + '/secret', 0)",
        "os.utime(x + '/secret', (0, 0))",
        "import numpy; numpy.save(x + '/new', [1])",
    ],
)
def test_files_are_out_of_reach(tmp_path, attempt):
    (secret := tmp_path / "secret").write_text("the key")
    before = secret.stat()
    assert "PermissionError" in call(attempt, str(tmp_path)).error
    assert (list(tmp_path.iterdir()), secret.stat()) == ([secret], before)


def test_our_code_and_other_packages_are_out_of_reach():
    for module in (reference, pytest):
        assert "PermissionError" in call("open(x).read()", module.__file__).error
        folder = str(Path(module.__file__).parents[1])
        assert call(f"sys.path.append(x); import {module.__name__}", folder).error
    loaded = call("return [m for m in sys.modules if m.startswith(('grader', 'reference'))]").value
    assert all("grader.sandbox.python.".startswith(name[:22]) for name in loaded)


def test_secrets_in_the_environment_are_out_of_reach(monkeypatch):
    monkeypatch.setenv("GRADER_SECRET_KEY", "sample-secret")
    monkeypatch.setattr(running, "_launchers", launchers := running._Launchers())
    try:
        assert call("return list(os.environ)").value == []
        pid = launchers.current()._process.pid
        assert b"sample-secret" not in Path(f"/proc/{pid}/environ").read_bytes()
        for path in (f"/proc/{os.getpid()}/environ", f"/proc/{pid}/mem", "/proc/self/environ"):
            assert "PermissionError" in call("open(x, 'rb')", path).error
    finally:
        launchers.current().stop()


def test_no_socket_opens():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        for attempt in ("socket.socket().connect(('127.0.0.1', x))", "socket.socketpair()"):
            assert "PermissionError" in call(attempt, port).error
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_no_process_is_signalled_or_started(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert "PermissionError" in call("os.kill(x, signal.SIGKILL)", bystander.pid).error
        assert bystander.poll() is None
    made = str(tmp_path / "made")
    for attempt in (
        "os.fork()",
        "subprocess.run(['touch', x])",
        "os.execv('/bin/touch', ['touch', x])",
        "threading.Thread(target=print).start()",
        "assert ctypes.CDLL(None).fork() >= 0",
    ):
        assert call(attempt, made).error
    assert not Path(made).exists()


def test_a_run_holds_nothing_of_another():
    look = """
        import builtins, stat
        def kind(fd):
            try:
                return stat.filemode(os.fstat(fd).st_mode)[0]
            except OSError:
                return ""
        seen, builtins.left_behind = hasattr(builtins, "left_behind"), True
        time.sleep(x)
        return seen, "".join(map(kind, range(200)))
    """
    with ThreadPoolExecutor(3) as pool:
        found = {step.value for step in pool.map(lambda _: call(look, 0.1), range(6))}
    assert found == {(False, "ccc--")}  # /dev/null three times, its own job and its own results


@pytest.mark.parametrize(
    "escape",
    [
        "pass",
        "signal.signal(signal.SIGPROF, signal.SIG_IGN)",
        "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF])",
        "signal.setitimer(signal.ITIMER_PROF, 0)",
    ],
)
def test_processor_time_ends_a_loop(escape):
    outcome = run(f"try: {escape}\nexcept OSError: print('started')\nwhile True: pass", seconds=0.1)
    assert (outcome.ending, outcome.calls[0].is_done) == (Ending.PROCESSOR_TIME, False)


def test_clock_time_ends_a_sleep_and_a_deadlock():
    bodies = ["time.sleep(100)", "lock = threading.Lock(); lock.acquire(); lock.acquire()"]
    with ThreadPoolExecutor() as pool:
        endings = [outcome.ending for outcome in pool.map(lambda b: run(b, seconds=0.1), bodies)]
    assert endings == [Ending.CLOCK_TIME] * 2


def test_a_run_that_is_kept_from_the_processor_is_not_blamed():
    def hold_up():
        os.kill(pid := only_run(), signal.SIGSTOP)
        time.sleep(1.8)
        os.kill(pid, signal.SIGCONT)

    with ThreadPoolExecutor() as pool:
        holding = pool.submit(hold_up)
        outcome = run("while time.process_time() < 0.3: pass\nreturn 1", seconds=0.5)
    assert (holding.result(), outcome.calls[0].value) == (None, 1)


def test_memory_is_limited():
    assert call("return len(bytearray(100 * 2**20))").has_returned
    assert "MemoryError" in call("return len(bytearray(300 * 2**20))").error
    assert call("resource.setrlimit(resource.RLIMIT_AS, (-1, -1))").error
    # Its pages would outlive a mapping that was shrunk.
    assert "PermissionError" in call("import mmap; mmap.mmap(-1, 2**20)").error


def test_printing_is_cut_but_results_are_limited():
    step = call("for _ in range(3000): print('x' * 5000); os.write(1, b'x' * 5000)\nreturn 1")
    assert (step.value, step.printed) == (1, "x" * MAX_TEXT + "…")
    assert call("for _ in range(10**5): print(end='x')\nreturn 1").value == 1
    assert run("return 'x' * 10**7").ending is Ending.OUTPUT
    assert "too large" in call("import itertools; return itertools.count()").value.description


def test_a_crash_is_the_codes_own():
    assert run("ctypes.string_at(0)").ending is Ending.CRASHED
    assert not run("os._exit(0)").calls[0].is_done
    assert "SystemExit" in call("sys.exit()").error


def only_run():
    launcher = running._launchers.current()._process.pid
    while True:
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                fields = stat.read_text().rpartition(")")[2].split()
            except OSError:
                continue
            if int(fields[1]) == launcher:
                return int(stat.parent.name)


@pytest.mark.parametrize("victim", ["run", "launcher"])
def test_a_killed_process_is_our_fault_and_the_next_run_works(victim):
    launcher = running._launchers.current()._process
    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(run, "time.sleep(1)")
        pid = only_run()
        os.kill(pid if victim == "run" else launcher.pid, signal.SIGKILL)
        with pytest.raises(Interrupted):
            outcome.result()
    if victim == "launcher":
        launcher.wait()
    assert call("return 1").value == 1


def test_the_proof_notices_a_run_that_is_not_confined():
    def unconfined(source, function, inputs):
        job = running.pickle.dumps((source, function, False, inputs))
        return read_run(*running._run_unconfined(job, 30), len(inputs))

    gap = find_gap(unconfined)
    for attempt in ("read a file", "write a file", "open a socket", "start a process"):
        assert attempt in gap


# The process gives up root once it has loaded, since Python itself may be in root's home.
AS_NOBODY = """
import os, sys
from grader.sandbox.python import launcher

prepare = launcher._prepare
def prepare_and_drop():
    prepared = prepare()
    import colorsys, ctypes
    os.setgroups([]); os.setgid(65534); os.setuid(65534)
    ctypes.CDLL(None).prctl(4, 1)  # own /proc/self again, as a process that began as nobody does
    return prepared
launcher._prepare = prepare_and_drop
launcher.main()
"""


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="the tests are unprivileged")
def test_the_proof_holds_for_an_unprivileged_user(monkeypatch):
    python = running._python
    monkeypatch.setattr(running, "_python", lambda *_: python("-S", "-c", AS_NOBODY))
    launcher = running._Launcher()
    monkeypatch.setattr(running._launchers, "current", lambda: launcher)
    try:
        assert Path(f"/proc/{launcher._process.pid}").stat().st_uid == 65534
        with TemporaryDirectory() as folder:  # one that this user could read and write
            Path(folder).chmod(0o777)
            Path(folder, "secret").touch(0o666)
            assert call("return os.stat(x + '/secret').st_size", folder).value == 0
            for attempt in ("open(x + '/secret')", "os.listdir(x)", "open(x + '/new', 'w')"):
                assert "PermissionError" in call(attempt, folder).error
    finally:
        launcher.stop()


# What the unit's settings amount to, for a machine on which systemd is not running.
AS_THE_UNIT = """
import errno, os, resource, socket, pyseccomp as s
from grader.sandbox.python.running import run_function, why_unconfined

calls = s.SyscallFilter(s.ALLOW)
for name in ("unshare", "setns", "clone3", "init_module", "finit_module", "delete_module"):
    calls.add_rule(s.ERRNO(errno.ENOSYS if name == "clone3" else errno.EPERM), name)
calls.add_rule(s.ERRNO(errno.EAFNOSUPPORT), "socket", s.Arg(0, s.GT, socket.AF_NETLINK))
calls.load()
os.umask(0o077)
print(why_unconfined(), run_function("f = abs", "f", [(-1,)]).calls[0].value)
"""


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="the tests are unprivileged")
def test_the_proof_holds_under_the_restrictions_of_the_systemd_unit():
    if not shutil.which("setpriv"):
        pytest.skip("util-linux is not installed")
    restricted = ["setpriv", "--no-new-privs", "--bounding-set=-all", "--inh-caps=-all"]
    done = subprocess.run([*restricted, sys.executable, "-c", AS_THE_UNIT], capture_output=True)
    assert done.stdout == b"None 1\n", done.stderr
