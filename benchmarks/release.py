"""The first release, as a baseline. `make bench` installs it."""

import sys
from pathlib import Path

from benchmarks.measure import Row, duration

NAME = "586ffd2"
FOLDER = Path(sys.prefix, "release")
GRADER = FOLDER / ".venv/bin/grader"
PYTHON = FOLDER / ".venv/bin/python"  # run it in FOLDER, or it imports today's code


def a_third(work: str, ours: float, theirs: float) -> Row:
    """A row whose goal is a third of the release's time."""
    ratio, shown = ours / theirs, f"{NAME} {duration(theirs)}"
    return Row(work, duration(ours), shown, ratio, "at most a third", ratio <= 1 / 3)
