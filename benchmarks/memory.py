"""A worker's memory over 100,000 submissions."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load import Tally, post_and_view, view
from benchmarks.measure import Row
from benchmarks.rush import AT_ONCE, signed_in_class
from tests.support.service import Service

STUDENTS, ASSIGNMENTS, TURNS = 2000, 10, 5
PRAIRIELEARN_MIB = 271  # its Python worker alone; a recorded figure, not measured here


def largest_worker_mib(service: Service) -> float:
    """Resident memory, counting in full the pages that the workers share."""
    table = subprocess.check_output(["ps", "-A", "-o", "ppid=,rss="], text=True)
    processes = [map(int, line.split()) for line in table.splitlines()]
    return max(kib for parent, kib in processes if parent == service.process.pid) / 1024


def rows() -> Iterator[Row]:
    tally, sizes = Tally(), []
    with TemporaryDirectory() as folder:
        students, paths = signed_in_class(Path(folder, "data"), STUDENTS, ASSIGNMENTS)
        with Service(Path(folder, "data")) as service:
            for path in paths:
                tally.run(service.port, view, path, students, AT_ONCE)
                tally.run(service.port, post_and_view, path, TURNS * students, AT_ONCE)
                sizes.append(largest_worker_mib(service))
    early, last = sizes[1], sizes[-1]
    ours, ratio = f"{last:.0f} MiB, {tally.errors} errors", last / PRAIRIELEARN_MIB
    work, peer = "Worker memory after 100,000 submissions", f"PrairieLearn {PRAIRIELEARN_MIB} MiB"
    yield Row(work, ours, peer, ratio, "under 100 MiB", last < 100 and not tally.errors)
    growth = last / early
    yield Row("Its growth", ours, f"{early:.0f} MiB after 20,000", growth, "flat", growth < 1.05)
