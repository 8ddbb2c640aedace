"""`grader` as real processes."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

from tests.support.postgres import free_port

GRADER = [sys.executable, "-m", "grader"]


def run_grader(*arguments, **options):
    command = [*GRADER, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def spawn(program, arguments, log, env, **options):
    with log.open("a") as file:
        options |= {"stdout": file, "stderr": file, "env": env, "start_new_session": True}
        return subprocess.Popen([*program, *arguments], **options)


class Service:
    """`grader serve` on a port of its own. It can be stopped, killed and started again."""

    def __init__(self, data, *arguments, env=None, program=GRADER):
        self.data, self.arguments, self.env, self.port = data, arguments, env or {}, free_port()
        self.program = program
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data.with_name(f"{data.name}-{self.port}.log")

    def launch(self, **options):
        arguments = ["serve", "--data", str(self.data), "--port", str(self.port), *self.arguments]
        self.log.write_text("")
        self.process = spawn(self.program, arguments, self.log, os.environ | self.env, **options)

    def wait_until_up(self):
        wait_for(lambda: "Serving on" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def start(self, **options):
        self.launch(**options)
        self.wait_until_up()
        return self

    @property
    def set_up_link(self):
        return re.search(r"\S+/link/\S+", self.log.read_text())[0]

    def children(self):
        """The web workers, and then the supervisor of jobs."""
        table = subprocess.check_output(["ps", "-A", "-o", "ppid=,pid="], text=True)
        pairs = (map(int, line.split()) for line in table.splitlines())
        return [pid for parent, pid in pairs if parent == self.process.pid]

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        """The master and its workers, without warning."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.send_signal(signal.SIGKILL)  # one that has just started has no group yet
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
