"""Commands, as whole processes."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import release
from benchmarks.measure import Row, costs, interleaved

GRADER = Path(sys.executable).with_name("grader")
CHECKED = ("cpt-size", "positive-test", "d-separation", "variable-elimination")  # cheapest first

TIMED_TRIAL = """
import time
from grader.problems import Library
source = Library()[{exercise!r}].source
{prepare}
started = time.perf_counter()
assert run(request).passed
print(time.perf_counter() - started)
"""
OUR_TRIAL = """from grader.course.exercises.trials import Request, run
request = Request("draft", source, {}, 120)"""
OLD_TRIAL = """from grader.course.trial import Request, run
request = Request("draft", source, 120, check=True)"""


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, capture_output=True)


def import_numpy(_: object = None) -> None:
    run(sys.executable, "-c", "import numpy")


def answer_table(path: Path, rows: int) -> Path:
    seeds = random.sample(range(10**9), rows)
    lines = (f"s{seed},positive-test,{seed},posterior,{random.random():.3f}\n" for seed in seeds)
    path.write_text("student,exercise,seed,part,answer\n" + "".join(lines))
    return path


def beside_release(work: str, words: Callable[[], list[object]], rounds: int) -> Row:
    """The same command line for both. Each has its own version of a built-in exercise."""
    commands = {"ours": GRADER, "release": release.GRADER}
    contenders = {name: lambda line, by=by: run(by, *line) for name, by in commands.items()}
    seconds = interleaved(contenders, words, rounds, 1, time.perf_counter)
    return release.a_third(work, seconds["ours"], seconds["release"])


def publishing(exercise: str, rounds: int) -> Row:
    """As a server does it, so the start of the trial's process counts but not the caller's."""

    def seconds(python: object, folder: Path, prepare: str) -> float:
        program = TIMED_TRIAL.format(exercise=exercise, prepare=prepare)
        return float(subprocess.check_output([str(python), "-c", program], cwd=folder))

    both = (sys.executable, Path.cwd(), OUR_TRIAL), (release.PYTHON, release.FOLDER, OLD_TRIAL)
    times = [[seconds(*each) for each in both] for _ in range(rounds)]
    return release.a_third(f"Publish's check, {exercise}", *map(median, zip(*times, strict=True)))


def rows() -> Iterator[Row]:
    show = {
        "ours": lambda seed: run(GRADER, "show", "positive-test", "--seed", seed),
        "numpy": import_numpy,
    }
    seconds = interleaved(show, lambda: random.randrange(10**9), 15, 1, time.perf_counter)
    yield costs("`grader show`", seconds["ours"], "`import numpy`", seconds["numpy"], 3.5)

    for exercise in CHECKED:
        yield beside_release(f"`grader check {exercise}`", partial(list, ["check", exercise]), 3)
    for exercise in CHECKED[1:3]:
        yield publishing(exercise, 3)

    with TemporaryDirectory() as folder:
        table = Path(folder, "answers.csv")
        yield beside_release(
            "`grader grade`, 30,000 rows",
            lambda: ["grade", answer_table(table, 30_000), "--json"],
            1,
        )
