"""Starting `grader serve` from a process that has imported it, which saves a second each time."""

import multiprocessing
import os
import signal
from contextlib import suppress

from tests.support.service import GRADER, spawn

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["tests.support.preloaded"])


def fork_or_spawn(program, arguments, log, env, **options):
    if program != GRADER or options:
        return spawn(program, arguments, log, env, **options)
    return Forked(arguments, log, env)


class Forked:
    """As much of `Popen` as the tests use."""

    def __init__(self, arguments, log, env):
        self.process = CONTEXT.Process(target=_run, args=[arguments, log, env])
        self.process.start()
        self.pid = self.process.pid

    def poll(self):
        return self.process.exitcode

    def wait(self, timeout=None):
        self.process.join(timeout)
        assert self.poll() is not None, "it is still running"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)


def _run(*arguments):
    from tests.support import preloaded

    preloaded.run(*arguments)
