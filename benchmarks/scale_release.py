"""The first release's side of `scale`. It is run by that release's Python, and imports its code.

It builds the course, and then does the work that each line of its input names.
"""

import gc
import json
import shutil
import sys
from pathlib import Path

from benchmarks import scale
from grader.course import authoring, courses, versions


def main(data: Path, seed: Path, students: int) -> None:
    """`seed` gets the course as it is before its students are copied."""
    with scale.storage.connect(seed, create=True) as db, scale.writing(db):
        scale.simulate(db)
    shutil.copytree(seed, data)
    scale.simulate = lambda _: None  # done
    site = scale.Site(data, students)
    gc.freeze()
    print("ready", flush=True)
    for action, argument in map(json.loads, sys.stdin):
        if action == "publish":
            publish(data, *argument)
        else:
            getattr(site, action)(argument)
        print("done", flush=True)


def publish(data: Path, name: str, old: str, new: str) -> None:
    with scale.storage.connect(data) as db:
        seat = courses.Seat(courses.find(db, "sample"))
        source = versions.current(db, seat.course, name).source
        assert old in source
        authoring.publish(db, seat, name, source.replace(old, new))


main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
