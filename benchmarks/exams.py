"""A whole class presses Start at the same moment, and gets its first problem. On SQLite."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load import Client, Student, Tally, view
from benchmarks.measure import Row
from benchmarks.rush import ROUNDS, STUDENTS, bare_app, share, signed_in_class
from tests.support.service import Service

CODE = "sample"


async def start(client: Client, problem: str, student: Student) -> bool:
    """Each exam has one exercise, so the two have the same id."""
    form = {"csrf_token": student.csrf_token, "code": CODE}
    button = problem.replace("/problems/", "/assignments/") + "/start"
    return await client.send(button, student, form) == 302 and await view(client, problem, student)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        data = Path(folder, "ours")
        students, paths = signed_in_class(data, STUDENTS, ROUNDS + 1, minutes=90, access_code=CODE)
        with Service(data) as service, bare_app(Path(folder, "bare")) as bare_port:
            tallies = {service.port: Tally(), bare_port: Tally()}
            for port in tallies:  # not counted
                Tally().run(port, start, paths[0], students[:100], STUDENTS)
            for number, path in enumerate(paths[1:]):
                for port in sorted(tallies, reverse=number % 2):
                    tallies[port].run(port, start, path, students, STUDENTS)
    yield share(f"{STUDENTS} students start an exam", *tallies.values(), 0.4)
