"""Commands, as whole processes."""

import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row, costs, interleaved

GRADER = Path(sys.executable).with_name("grader")


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, capture_output=True)


def import_numpy(_: object = None) -> None:
    run(sys.executable, "-c", "import numpy")


def answer_table(path: Path, rows: int) -> Path:
    seeds = random.sample(range(10**9), rows)
    lines = (f"s{seed},positive-test,{seed},posterior,{random.random():.3f}\n" for seed in seeds)
    path.write_text("student,exercise,seed,part,answer\n" + "".join(lines))
    return path


def rows() -> Iterator[Row]:
    show = {
        "ours": lambda seed: run(GRADER, "show", "positive-test", "--seed", seed),
        "numpy": import_numpy,
    }
    seconds = interleaved(show, lambda: random.randrange(10**9), 15, 1, time.perf_counter)
    yield costs("`grader show`", seconds["ours"], "`import numpy`", seconds["numpy"], 3.5)

    with TemporaryDirectory() as folder:
        grade = {
            "large": lambda tables: run(GRADER, "grade", tables[0], "--json"),
            "small": lambda tables: run(GRADER, "grade", tables[1], "--json"),
        }

        def tables() -> list[Path]:
            return [answer_table(Path(folder, f"{size}.csv"), size) for size in (30_000, 3_000)]

        seconds = interleaved(grade, tables, 1, 1, time.perf_counter)
    yield costs("`grader grade`, 30,000 rows", seconds["large"], "3,000 rows", seconds["small"], 11)
