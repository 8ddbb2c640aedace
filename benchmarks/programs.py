"""Marking students' Python, beside otter-grader on the same function and cases.

Both are whole commands, held to one core. Ours also draws new cases for every submission.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.commands import GRADER, import_numpy
from benchmarks.measure import Row, costs, faster, interleaved
from grader.marking.programs.values import plain
from grader.problems import Library, Part, draw
from grader.storage import upgrading
from tests.support.browser import Browser
from tests.support.school import PASSWORD, School
from tests.support.service import Service

OTTER = Path(sys.prefix, "otter/bin/otter")  # `make bench` installs it there
SUBMISSIONS, ROUNDS = 200, 3
OTTER_TEST = """\
from math import isclose
from otter.test_files import test_case

OK_FORMAT = False
name = "posterior"

@test_case(points=1)
def test_cases(posterior):
    for arguments, expected in {cases}:
        assert isclose(posterior(*arguments), expected, rel_tol=1e-9, abs_tol=1e-12)
"""


def part_of(exercise: str) -> Part:
    return draw(Library()[exercise], 1).parts["function"]


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def write_class(folder: Path, exercise: str) -> None:
    (folder / exercise).mkdir()
    source = part_of(exercise).answer
    for number in range(SUBMISSIONS):
        (folder / exercise / f"s{number}.py").write_text(f"{source}# {number}\n")


def grade(folder: Path, exercise: str) -> None:
    command = [GRADER, "grade", folder / exercise, "--exercise", exercise, "--json"]
    verdicts = [row["verdict"] for row in json.loads(subprocess.check_output(command))]
    assert verdicts == ["correct"] * SUBMISSIONS


def write_otter_test(folder: Path) -> None:
    part, random = part_of("code-posterior"), Random(1)
    (group,) = part.kind.groups
    drawn = [draw_case(random) for draw_case in [*group.edge_cases, *[group.draw] * group.cases]]
    cases = [(plain(list(inputs.values())), plain(part.key(inputs))) for inputs in drawn]
    (folder / "tests").mkdir()
    (folder / "tests/posterior.py").write_text(OTTER_TEST.format(cases=cases))


def otter_check(folder: Path) -> None:
    path = f"{OTTER.parent}{os.pathsep}{os.environ['PATH']}"  # for the kernel that it starts
    command = [OTTER, "check", "code-posterior/s0.py", "--tests-path", "tests"]
    said = subprocess.check_output(command, cwd=folder, env=os.environ | {"PATH": path})
    assert b"All tests passed" in said, said


def batches(folder: Path) -> Iterator[Row]:
    light, heavy = "code-posterior", "code-variable-elimination"
    write_otter_test(folder)
    for exercise in (light, heavy):
        write_class(folder, exercise)
    contenders = {
        light: lambda _: grade(folder, light),
        heavy: lambda _: grade(folder, heavy),
        "otter": lambda _: otter_check(folder),
        "numpy": lambda _: [import_numpy() for _ in range(10)],
    }
    with one_core():
        seconds = interleaved(contenders, lambda: None, ROUNDS, 1, time.perf_counter)
    ours, numpy = seconds[light] / SUBMISSIONS, seconds["numpy"] / 10
    work = f"A program, in a batch of {SUBMISSIONS}"
    yield faster(work, ours, "`otter check`", seconds["otter"], at_least=100)
    yield costs(work, ours, "`import numpy`", numpy, at_most=0.4)
    slow = seconds[heavy] / SUBMISSIONS
    yield costs("The same, for variable elimination", slow, "`import numpy`", numpy, at_most=0.4)


def waits(folder: Path) -> Iterator[float]:
    """From Submit until the page has the mark, asking as often as its script does at first."""
    with Service(folder / "data") as service, upgrading.connect(service.data) as db:
        school, browser = School(db), Browser(service.url)
        school.enrol()
        path = school.path(school.assign("code-posterior", attempts=2 * ROUNDS))
        browser.sign_in("student1", PASSWORD)
        page = browser.get(path)
        for number in range(2 * ROUNDS):
            started = time.perf_counter()
            page = browser.press(page, "Submit", {"function": f"posterior = lambda *_: {number}"})
            while page.all("[data-job]"):
                time.sleep(0.15)
                page = browser.get(path)
            assert page.all(".mark.incorrect")
            yield time.perf_counter() - started


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from batches(Path(folder))
        first, *later = waits(Path(folder))
    yield costs("From Submit to a program's mark", median(later), "a wait of", 1, at_most=1)
    yield costs("The same, for a server's first program", first, "a wait of", 1, at_most=1)
