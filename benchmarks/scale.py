"""5,000 students and a million submissions, beside a tenth of that. On SQLite."""

import gc
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, event, func, insert, null, select

from benchmarks.measure import Row, costs, interleaved
from grader.storage import schema, upgrading
from grader.storage.database import writing
from grader.web import create_app
from grader.web.settings import Settings
from tests.support.browser import Browser
from tests.support.regrading import regrade
from tests.support.school import PASSWORD, School

REAL_STUDENTS, ITEMS, SUBMISSIONS = 50, 20, 10
STAFF = "/c/sample/staff"


def simulate(db: Connection) -> None:
    """Fifty students really work; the others are copies of them."""
    school = School(db)
    items = [school.assign("positive-test", attempts=None) for _ in range(ITEMS)]
    for student in (school.enrol(f"student{number}") for number in range(REAL_STUDENTS)):
        for item in items:
            parts = school.open(student, item).problem().parts
            wrong = {id: list(part.mistaken_answers().values()) for id, part in parts.items()}
            for _ in range(SUBMISSIONS - 1):
                school.submit(student, item, **{id: random.choice(wrong[id]) for id in parts})
            lucky = [id for id in parts if random.random() < 0.7]
            school.submit(student, item, **{id: parts[id].answer for id in lucky})


def multiply(db: Connection, times: int) -> None:
    enrolments, problems, submissions = schema.enrolments, schema.problems, schema.submissions
    last = {
        table: db.scalar(select(func.max(table.c.id)))
        for table in (enrolments, problems, submissions)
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


class Site:
    def __init__(self, data: Path, students: int) -> None:
        with upgrading.connect(data, create=True) as db, writing(db):
            simulate(db)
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


PAGES = {
    "Gradebook": f"{STAFF}/gradebook",
    "An assignment's results": STAFF + "/assignments/{item}",
    "Insight, the course": f"{STAFF}/insight",
    "Insight, one exercise": STAFF + "/insight/{item}",
}
OWN_PAGES = {
    "A student's overview": "/c/sample/",
    "A student's problem": "/c/sample/problems/{item}",
}


def compare(work: str, do: Callable[[Site, int], None], sites, rounds: int, at_most: float) -> Row:
    contenders = {name: lambda item, site=site: do(site, item) for name, site in sites.items()}
    seconds = interleaved(
        contenders, lambda: random.randint(1, ITEMS), rounds, 1, time.perf_counter
    )
    return costs(f"{work}, 5,000 students", seconds["large"], "500", seconds["small"], at_most)


def reader(path: str) -> Callable[[Site, int], None]:
    return lambda site, item: site.read(path.format(item=item))


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        sites = {"large": Site(Path(folder, "a"), 5000), "small": Site(Path(folder, "b"), 500)}
        gc.freeze()  # as the server does, or the collector would walk the peers' libraries too
        for work, path in PAGES.items():
            yield compare(work, reader(path), sites, 9, 11)
        for work, path in OWN_PAGES.items():
            yield compare(work, reader(path), sites, 99, 1.1)
        large, small = (site.queries for site in sites.values())
        yield Row(
            "Queries for those pages",
            str(large),
            str(small),
            large / small,
            "equal",
            large == small,
        )
        yield compare("Export grades", reader(f"{STAFF}/export/grades"), sites, 3, 11)
        yield compare("Export every answer", reader(f"{STAFF}/export/submissions"), sites, 1, 11)
        yield compare("Preview and apply a regrade", Site.regrade, sites, 1, 11)
    gc.unfreeze()  # so that these sites do not stay for the next section
