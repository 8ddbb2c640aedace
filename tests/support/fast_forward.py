"""`grader` with a clock that a test can put forward. Its processes read the lead from a file."""

import sys
from datetime import timedelta
from pathlib import Path

from grader import clock


class FastForward:
    def __init__(self, file):
        self.file, self.lead = file, timedelta()
        self.program = [sys.executable, "-m", __name__, file]
        self.by(minutes=0)

    def by(self, minutes):
        self.lead += timedelta(minutes=minutes)
        new = self.file.with_suffix(".new")
        new.write_text(str(self.lead.total_seconds()))
        new.replace(self.file)


if __name__ == "__main__":
    file, now = Path(sys.argv.pop(1)), clock.now
    clock.now = lambda: now() + timedelta(seconds=float(file.read_text()))

    from grader.cli import main

    main(prog_name="grader")
