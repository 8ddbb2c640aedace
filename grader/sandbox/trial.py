"""Trying an unpublished spec in a process of its own, where it cannot stall the server.

This module is also that process's program, so it imports nothing that needs a database.
"""

import os
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from time import process_time

from pydantic import TypeAdapter

from grader.course.exercises.previews import Fields, Preview, preview
from grader.problems import Exercise, Finding, Report, SpecError, check, draw, parse_exercise

MEMORY = 2**30
NICENESS = 10
SEEDS = 1000
STOPPED = (
    "this was stopped, since it needs more than {} seconds or 1 GB of memory."
    " If the server is very busy, try again later."
)


@dataclass(frozen=True)
class Request:
    name: str
    source: str
    seconds: int  # until it is stopped
    seed: int = 1
    fields: Fields = field(default_factory=dict)  # answers to the preview
    check: bool = False


@dataclass
class Trial:
    is_readable: bool = True
    findings: list[Finding] = field(default_factory=list)
    preview: Preview | None = None
    report: Report | None = None

    @property
    def passed(self) -> bool:
        return self.report is not None and not self.findings


_REQUEST, _TRIAL = TypeAdapter(Request), TypeAdapter(Trial)


def run(request: Request) -> Trial:
    """Whatever the spec does, this returns in time, and with findings instead of errors."""
    # The child finds the packages that we did, and none in the working directory (-P).
    environment = {name: value for name, value in os.environ.items() if name[:7] != "GRADER_"}
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as child:
        try:
            ours = os.getpriority(os.PRIO_PROCESS, 0)
            os.setpriority(os.PRIO_PROCESS, child.pid, ours + NICENESS)
            with suppress(subprocess.TimeoutExpired):
                output, _ = child.communicate(_REQUEST.dump_json(request), request.seconds)
                if child.returncode == 0:
                    return _TRIAL.validate_json(output)
        finally:
            child.kill()
    return Trial(findings=[Finding(STOPPED.format(request.seconds), "", None, None)])


def _main() -> None:
    request = _REQUEST.validate_json(sys.stdin.buffer.read())
    # The limit on processor time ends a child whose parent was killed.
    for kind, limit in ((resource.RLIMIT_AS, MEMORY), (resource.RLIMIT_CPU, request.seconds)):
        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(kind, (limit, limit))
    sys.stdout.buffer.write(_TRIAL.dump_json(_try(request)))


def _try(request: Request) -> Trial:
    trial = Trial(is_readable=False)
    try:
        exercise = parse_exercise(request.source, request.name)
        trial.is_readable = True
        trial.preview = preview(draw(exercise, request.seed), request.fields)
        if request.check:
            trial.report = check(exercise, SEEDS, _pacer(exercise, request.seconds))
            trial.findings = trial.report.findings
    except SpecError as fault:
        trial.findings = [Finding.of(fault)]
    return trial


def _pacer(exercise: Exercise, seconds: int) -> Callable[[], None]:
    """Ends a check that falls a second behind half the pace that it needs to finish in time."""
    allowed = count(process_time() + 1, 2 * seconds / SEEDS)

    def keep_pace() -> None:
        if process_time() > next(allowed):
            raise exercise.place.error(f"too slow to try {SEEDS:,} seeds in {seconds} seconds")

    return keep_pace


if __name__ == "__main__":
    _main()
