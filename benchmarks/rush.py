"""Deadline night: the service beside a bare Flask app, on each database."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from flask import session
from flask_wtf.csrf import generate_csrf

from benchmarks.load import Student, Tally, post_and_view, view
from benchmarks.measure import Row, duration
from grader import clock
from grader.accounts import accounts, sign_ins
from grader.storage import keys, leases, upgrading
from grader.storage.database import writing
from grader.web import create_app
from grader.web.settings import Settings
from tests.support.postgres import Postgres, find_programs, free_port
from tests.support.school import School
from tests.support.service import Service

STUDENTS, AT_ONCE, ROUNDS = 500, 32, 5


def signed_in_class(
    data: Path, size: int, assignments: int, **more_rules: object
) -> tuple[list[Student], list[str]]:
    """Students with the cookies that signing in gives, and the paths of their assignments."""
    with upgrading.connect(data, create=True) as db, writing(db):
        school, students = School(db), []
        rules = {"attempts": None, "due_at": clock.now() + timedelta(days=1)} | more_rules
        app = create_app(Settings(db.engine.url, keys.secret_key(db)))
        for number in range(size):
            account = accounts.get(db, school.enrol(f"student{number}").account_id)
            with app.test_request_context():
                session["token"], token = sign_ins.start(db, account), generate_csrf()
                cookie = app.session_interface.get_signing_serializer(app).dumps(dict(session))
            students.append(Student(f"grader={cookie}", token))
        paths = [school.path(school.assign("positive-test", **rules)) for _ in range(assignments)]
        leases.run_due(db)  # draws the problems ahead, as the service does before an opening
    return students, paths


@contextmanager
def bare_app(data: Path) -> Iterator[int]:
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.bare", str(data), str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            yield port
        finally:
            process.terminate()


def share(work: str, ours: Tally, bare: Tally, at_least: float) -> Row:
    assert not bare.errors, "the baseline failed, so there is nothing to compare with"
    ratio = ours.rate / bare.rate
    shown = f"{ours.rate:.0f}/s, {ours.errors} errors", f"bare app {bare.rate:.0f}/s"
    return Row(work, *shown, ratio, f"at least {at_least}×", ratio >= at_least and not ours.errors)


def compare(database: str) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        data = Path(folder, "ours")
        students, paths = signed_in_class(data, STUDENTS, ROUNDS + 1)
        with Service(data) as service, bare_app(Path(folder, "bare")) as bare_port:
            opening = {service.port: Tally(), bare_port: Tally()}
            rush = {service.port: Tally(), bare_port: Tally()}
            for port in rush:  # not counted
                Tally().run(port, view, paths[0], students[:100], AT_ONCE)
                Tally().run(port, post_and_view, paths[0], students[:100], AT_ONCE)
            for number, path in enumerate(paths[1:]):
                for port in sorted(rush, reverse=number % 2):
                    opening[port].run(port, view, path, students, STUDENTS)
                    rush[port].run(port, post_and_view, path, 4 * students, AT_ONCE)
    ours, bare = rush.values()
    yield share(f"Deadline rush, {database}", ours, bare, 0.6)
    ratio = ours.p99 / bare.p99
    times = duration(ours.p99), f"bare app {duration(bare.p99)}"
    yield Row(f"Its 99th percentile, {database}", *times, ratio, "at most 3×", ratio <= 3)
    yield share(f"500 students open an assignment, {database}", *opening.values(), 0.4)


def rows() -> Iterator[Row]:
    yield from compare("SQLite")
    if not find_programs():
        print("PostgreSQL is not installed, so its rows are left out.", file=sys.stderr)
        return
    with Postgres(durable=True) as server, patch.dict(os.environ):
        os.environ["GRADER_DATABASE_URL"] = server.new_database()
        yield from compare("PostgreSQL")
