"""A worker's memory over password sign-ins and 100,000 submissions."""

import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load import Tally, post_and_view, view
from benchmarks.measure import Row
from benchmarks.rush import AT_ONCE, signed_in_class
from tests.support.browser import Browser
from tests.support.school import PASSWORD
from tests.support.service import Service

STUDENTS, ASSIGNMENTS, TURNS = 2000, 10, 5
SIGN_INS, GOAL_MIB = 160, 120
PRAIRIELEARN_MIB = 271  # its Python worker alone; a recorded figure, not measured here


def largest_worker_mib(service: Service) -> float:
    """Resident memory, counting in full the pages that the workers share."""
    table = subprocess.check_output(["ps", "-A", "-o", "ppid=,rss="], text=True)
    processes = [map(int, line.split()) for line in table.splitlines()]
    return max(kib for parent, kib in processes if parent == service.process.pid) / 1024


def sign_in_with_passwords(service: Service) -> None:
    """So many at once that every thread of every worker checks one."""

    def sign_in(number: int) -> None:
        assert Browser(service.url).sign_in(f"student{number}", PASSWORD).path == "/"

    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(sign_in, range(SIGN_INS)))


def rows() -> Iterator[Row]:
    tally, sizes = Tally(), []
    with TemporaryDirectory() as folder:
        students, paths = signed_in_class(Path(folder, "data"), STUDENTS, ASSIGNMENTS)
        with Service(Path(folder, "data")) as service:
            sign_in_with_passwords(service)
            for path in paths:
                tally.run(service.port, view, path, students, AT_ONCE)
                tally.run(service.port, post_and_view, path, TURNS * students, AT_ONCE)
                sizes.append(largest_worker_mib(service))
    early, last = sizes[1], sizes[-1]
    ours, ratio = f"{last:.0f} MiB, {tally.errors} errors", last / PRAIRIELEARN_MIB
    work = f"Worker memory after {SIGN_INS} sign-ins and 100,000 submissions"
    peer, is_met = f"PrairieLearn {PRAIRIELEARN_MIB} MiB", last < GOAL_MIB and not tally.errors
    yield Row(work, ours, peer, ratio, f"under {GOAL_MIB} MiB", is_met)
    growth = last / early
    yield Row("Its growth", ours, f"{early:.0f} MiB after 20,000", growth, "flat", growth < 1.05)
