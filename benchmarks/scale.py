"""5,000 students and a million submissions, beside a tenth of that and beside the first release.

The first release builds the course, so both have the same work to mark. The comparison with it is
on SQLite; on PostgreSQL only the growth is measured.
"""

import gc
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, Table, event, func, insert, make_url, null, select

from benchmarks import release
from benchmarks.measure import Row, costs, duration, interleaved
from grader.course import courses
from grader.course.exercises import authoring, versions
from grader.storage import backups, portable, schema, upgrading
from grader.storage.database import open_engine, writing
from grader.web import create_app
from grader.web.settings import Settings
from tests.support.browser import Browser
from tests.support.postgres import Postgres, find_programs
from tests.support.regrading import regrade
from tests.support.school import PASSWORD

REAL_STUDENTS, ITEMS = 50, 20  # who each submit ten times; the other students are copies of them
STUDENTS = 5000
STAFF = "/c/sample/staff"
GRADES, ANSWERS = f"{STAFF}/export/grades", f"{STAFF}/export/submissions"
NEW_KEY = "positive-test", "answer: bayes(", "answer: 1 - bayes("


def multiply(db: Connection, times: int) -> None:
    enrolments, problems, submissions = schema.enrolments, schema.problems, schema.submissions
    later_marks, kept_scores = schema.later_marks, schema.kept_scores  # from the upgrade
    last = {
        table: db.scalar(select(func.max(table.c.id))) or 0
        for table in (enrolments, problems, submissions, later_marks, kept_scores)
    }

    def copy(table: Table, number: int, ids: dict[str, Table], *only: object, **new: object):
        new |= {name: table.c[name] + number * last[of] for name, of in ids.items()}
        name, of = next(iter(ids.items()))
        rows = select(*(new.get(column.name, column) for column in table.c))
        db.execute(insert(table).from_select(table.c, rows.where(table.c[name] <= last[of], *only)))

    for n in range(1, times):
        login, is_student = enrolments.c.login + f"-{n}", enrolments.c.role == "student"
        copy(enrolments, n, {"id": enrolments}, is_student, login=login, account_id=null())
        copy(problems, n, {"id": problems, "enrolment_id": enrolments})
        copy(schema.standings, n, {"problem_id": problems})
        copy(submissions, n, {"id": submissions, "problem_id": problems})
        copy(later_marks, n, {"id": later_marks, "submission_id": submissions})
        copy(kept_scores, n, {"id": kept_scores, "enrolment_id": enrolments})


class Site:
    def __init__(self, db: Connection, students: int) -> None:
        with writing(db):
            multiply(db, students // REAL_STUDENTS)
        app = create_app(Settings(db.engine.url, "a key"))
        self.instructor, self.student, self.queries = Browser(app), Browser(app), 0
        self.instructor.sign_in("sample-instructor", PASSWORD)
        self.student.sign_in("student0", PASSWORD)
        self.engine = app.extensions["engine"]
        event.listen(self.engine, "before_cursor_execute", self._count)

    def _count(self, *_: object) -> None:
        self.queries += 1

    def read(self, path: str) -> None:
        """Chunk by chunk, as a download is."""
        browser = self.instructor if path.startswith(STAFF) else self.student
        with browser.client.get(path, buffered=False) as reply:
            assert reply.status_code == 200, path
            sum(map(len, reply.response))

    def regrade(self, item: int) -> None:
        with self.engine.connect() as db:
            assert (
                "was applied" in regrade(db, self.instructor, f"{STAFF}/items/{item}/regrade").text
            )

    def publish(self, edit: tuple[str, str, str]) -> None:
        name, old, new = edit
        with self.engine.connect() as db:
            actor = courses.Actor(courses.find(db, "sample"))
            source = versions.current(db, actor.course, name).source
            assert old in source
            authoring.publish(db, actor, name, versions.Text(source.replace(old, new), {}))


def on_sqlite(data: Path, seed: Path, students: int) -> Site:
    shutil.copytree(seed, data)
    with upgrading.connect(data) as db:
        return Site(db, students)


def on_postgres(url: str, backup: Path, students: int) -> Site:
    engine = open_engine(make_url(url).set(drivername="postgresql+psycopg"), serving=False)
    with engine.connect() as db:
        backups.restore(db, backup, backups.inspect(backup), overwrite=True)
    engine.dispose()  # which ends the restore's lock
    with engine.connect() as db:
        site = Site(db, students)
        for table in schema.metadata.sorted_tables:
            portable.resume_numbering(db, table)
        db.exec_driver_sql("VACUUM ANALYZE")  # now, rather than by autovacuum during a measurement
    return site


class ReleaseSite:
    """The same three actions, done by the first release in a process of its own."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        self._wait()

    def _wait(self) -> None:
        assert self.process.stdout.readline(), "the first release has stopped"

    def __getattr__(self, action: str) -> Any:
        def do(argument: object) -> None:
            print(json.dumps([action, argument]), file=self.process.stdin, flush=True)
            self._wait()

        return do


@contextmanager
def three_sites(seed: Path) -> Iterator[dict[str, Any]]:
    script, pipe = Path(__file__).with_name("scale_release.py"), subprocess.PIPE
    environment = os.environ | {"PYTHONPATH": str(release.FOLDER)}
    with TemporaryDirectory() as folder:
        old, large, small = (Path(folder, name) for name in "abc")
        command = [release.PYTHON, "-P", script, old, seed, str(STUDENTS)]
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as it:
            sites: dict[str, Any] = {"release": ReleaseSite(it)}
            sites["large"] = on_sqlite(large, seed, STUDENTS)
            sites["small"] = on_sqlite(small, seed, STUDENTS // 10)
            gc.freeze()  # as the server does, or the collector would walk the peers' libraries too
            yield sites
    gc.unfreeze()  # so that these sites do not stay for the next section


PAGES = {
    "Gradebook": f"{STAFF}/gradebook",
    "An assignment's results": STAFF + "/assignments/{item}",
}
INSIGHT = {
    "Insight, the course": f"{STAFF}/insight",
    "Insight, one exercise": STAFF + "/insight/{item}",
}
OWN_PAGES = {
    "A student's overview": "/c/sample/",
    "A student's problem": "/c/sample/problems/{item}",
}


def reading(path: str, sites: dict[str, Any], rounds: int) -> dict[str, float]:
    contenders = {name: site.read for name, site in sites.items()}

    def draw() -> str:
        return path.format(item=random.randint(1, ITEMS))

    return interleaved(contenders, draw, rounds, 1, time.perf_counter)


def once(action: str, argument: object, sites: dict[str, Any]) -> dict[str, float]:
    """For work so long that warming up makes no difference."""
    seconds = {}
    for name, site in sites.items():
        start = time.perf_counter()
        getattr(site, action)(argument)
        seconds[name] = time.perf_counter() - start
    return seconds


def growth(work: str, seconds: dict[str, float], at_most: float) -> Row:
    return costs(f"{work}, 5,000 students", seconds["large"], "500", seconds["small"], at_most)


def staff_page(work: str, seconds: dict[str, float]) -> Iterator[Row]:
    yield growth(work, seconds, 11)
    ours, theirs = seconds["large"], seconds["release"]
    yield Row("The same", duration(ours), f"{release.NAME} {duration(theirs)}", ours / theirs)


def long_work(work: str, seconds: dict[str, float]) -> Iterator[Row]:
    yield growth(work, seconds, 11)
    yield release.a_third(f"{work}, a million submissions", seconds["large"], seconds["release"])


def queries(work: str, paths: Collection[str], sites: dict[str, Any]) -> Row:
    counts = []
    for site in sites["large"], sites["small"]:
        before = site.queries
        for path in paths:
            site.read(path.format(item=1))
        counts.append(site.queries - before)
    large, small = counts
    return Row(f"Queries for {work}", str(large), f"500 students {small}", large / small)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        seed, backup = Path(folder, "seed"), Path(folder, "backup")
        yield from sqlite_rows(seed)
        if not find_programs():
            print("PostgreSQL is not installed, so its rows are left out.", file=sys.stderr)
            return
        with upgrading.connect(seed) as db:
            backups.write(db, backup)
        for row in postgres_rows(backup):
            yield replace(row, work=f"{row.work}, on PostgreSQL")


def postgres_rows(backup: Path) -> Iterator[Row]:
    with Postgres() as server:
        sizes = {"large": STUDENTS, "small": STUDENTS // 10}
        sites = {name: on_postgres(server.new_database(), backup, n) for name, n in sizes.items()}
        gc.freeze()
        for work, path in (PAGES | INSIGHT | {"Export grades": GRADES}).items():
            yield growth(work, reading(path, sites, 3), 11)
        for work, path in OWN_PAGES.items():
            yield growth(work, reading(path, sites, 99), 1.1)
        yield growth("Export every answer", reading(ANSWERS, sites, 3), 11)
        yield growth("Preview and apply a regrade", once("regrade", 1, sites), 11)
        for site in sites.values():
            site.engine.dispose()
    gc.unfreeze()


def sqlite_rows(seed: Path) -> Iterator[Row]:
    with three_sites(seed) as sites:
        for work, path in (PAGES | INSIGHT).items():
            yield from staff_page(work, reading(path, sites, 5))
        ours = {name: sites[name] for name in ("large", "small")}
        for work, path in OWN_PAGES.items():
            yield growth(work, reading(path, ours, 99), 1.1)
        row = queries("those pages but insight", (PAGES | OWN_PAGES).values(), sites)
        yield replace(row, goal="equal", met=row.ratio == 1)
        yield queries("insight, which reads 10,000 scores at a time", INSIGHT.values(), sites)
        yield from staff_page("Export grades", reading(GRADES, sites, 3))
        yield from long_work("Export every answer", reading(ANSWERS, sites, 3))
        yield from long_work("Preview and apply a regrade", once("regrade", 1, sites))
        once("publish", NEW_KEY, sites)
        yield from long_work("A regrade by another key", once("regrade", 2, sites))
