"""Every page, command and exercise, timed on a sample course of 500 students."""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.commands import GRADER, answer_table, import_numpy, run
from benchmarks.measure import Row, duration, interleaved
from grader.problems import Exercise, Library, draw
from tests.support.browser import Browser
from tests.support.tour import Tour

STUDENTS, SHOWN = 500, 5


def slowest(what: str, seconds: Mapping[str, float]) -> Iterator[Row]:
    usual = median(seconds.values())
    for name in sorted(seconds, key=seconds.get, reverse=True)[:SHOWN]:
        baseline = f"median of {len(seconds)}: {duration(usual)}"
        yield Row(f"{what} `{name}`", duration(seconds[name]), baseline, seconds[name] / usual)


def timed(work: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    contenders = {name: lambda _, do=do: do() for name, do in work.items()}
    return interleaved(contenders, lambda: None, rounds, 1, time.perf_counter)


def issue(exercise: Exercise, seed: int) -> object:
    problem = draw(exercise, seed)
    return problem.sheet(), problem.stored


def pages(tour: Tour) -> dict[str, Callable[[], object]]:
    browsers = {who["login"]: Browser(tour.app) for who in (tour.instructor, tour.student)}
    for who in (tour.instructor, tour.student):
        browsers[who["login"]].sign_in(**who)
    return {
        path: partial((browsers[who["login"]] if who else Browser(tour.app)).get, path)
        for who, path in tour.pages()
    }


def commands(tour: Tour, folder: Path) -> dict[str, Callable[[], object]]:
    roster, answers = folder / "roster.csv", answer_table(folder / "answers.csv", STUDENTS)
    roster.write_text("login\n" + "".join(f"student{n + 1}\n" for n in range(STUDENTS)))
    data, backup = f"--data {tour.data}", folder / "backup"
    course = f"--course demo {data}"
    run(GRADER, "backup", backup, *data.split())
    (specs := folder / "specs").mkdir()
    run(GRADER, "new", specs / "sample.yaml")
    lines = {
        "--help": "",
        "list": "",
        "new": "{new}/sample.yaml",
        "check": "positive-test",
        "grade": answers,
        "worksheet": f"{roster} positive-test --out {{new}}/sheets",
        "demo": f"--students {STUDENTS} --data {{new}}",
        "roster import": f"{roster} {course}",
        "sync": f"{specs} {course}",
        "regrade": f"positive-test {course}",
        "export grades": course,
        "export submissions": data,
        "reset-password": f"student1 {data}",
        "backup": f"{{new}}/backup {data}",
        "restore": f"{backup} --data {{new}}",
    }

    def command(line: str) -> None:
        run(GRADER, *line.format(new=mkdtemp(dir=folder)).split())

    return {name: partial(command, f"{name} {rest}") for name, rest in lines.items()}


def rows() -> Iterator[Row]:
    exercises = {exercise.id: partial(issue, exercise) for exercise in Library()}
    yield from slowest("Issue", interleaved(exercises, lambda: random.getrandbits(63), 5, 20))
    with TemporaryDirectory() as folder:
        tour = Tour(Path(folder, "data"), STUDENTS)
        yield from slowest("Page", timed(pages(tour), 3))
        seconds = timed(commands(tour, Path(folder)) | {"numpy": import_numpy}, 1)
    numpy = seconds.pop("numpy")
    for name, taken in seconds.items():
        yield Row(
            f"`grader {name}`", duration(taken), f"`import numpy` {duration(numpy)}", taken / numpy
        )
