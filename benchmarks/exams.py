"""A whole class presses Start at the same moment, and gets its first problem. On SQLite."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load import Client, Student, Tally, view
from benchmarks.measure import Row, duration
from benchmarks.rush import STUDENTS, signed_in_class
from tests.support.service import Service

CODE, MINUTE = "sample", 60


async def start(client: Client, problem: str, student: Student) -> bool:
    form = {"csrf_token": student.csrf_token, "code": CODE}
    has_started = await client.send("/c/sample/assignments/1/start", student, form) == 302
    return has_started and await view(client, problem, student)


def rows() -> Iterator[Row]:
    tally = Tally()
    with TemporaryDirectory() as folder:
        data = Path(folder, "data")
        students, (problem,) = signed_in_class(data, STUDENTS, 1, minutes=90, access_code=CODE)
        with Service(data) as service:
            tally.run(service.port, start, problem, students, STUDENTS)
    ours = f"{duration(tally.seconds)}, {tally.errors} errors"
    is_met = tally.seconds < MINUTE and not tally.errors
    work = f"{STUDENTS} students start an exam"
    yield Row(work, ours, "a minute", tally.seconds / MINUTE, "at most 1×", is_met)
