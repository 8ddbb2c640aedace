"""Students' code in a real service: endless loops, and a worker that is killed."""

import os
import signal
import subprocess
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from grader import clock
from grader.storage import schema, upgrading
from tests.support.sandbox import DOUBLING, RIGHT, needs_sandbox
from tests.support.school import School
from tests.support.service import GRADER, Service, wait_for

pytestmark = needs_sandbox
ENDLESS = "def f(x):\n    while True: pass\n"


def count(db, table, *conditions):
    return db.scalar(select(func.count()).select_from(table).where(*conditions))


def running(db):
    return count(db, schema.jobs, schema.jobs.c.lease.is_not(None))


def test_twenty_endless_loops_hold_nobody_up(tmp_path):
    with (
        Service(tmp_path / "data", "--workers", "1") as service,
        upgrading.connect(service.data) as db,
    ):
        school = School(db)
        item = school.assign(DOUBLING + "    seconds: 20\n")
        for number in range(20):
            school.submit(school.enrol(f"looping{number}"), item, function=ENDLESS)
        wait_for(lambda: running(db) == 20)
        school.submit(student := school.enrol(), item, function=RIGHT)
        wait_for(lambda: school.points(student, item) == 10)
        assert running(db) >= 20
        assert "has passed its test" in service.log.read_text()


@pytest.fixture
def start_worker(db, data):
    started = []

    def start():
        command = [*GRADER, "worker", "--data", data, "--lane", "code"]
        started.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True))
        return started[-1]

    yield start
    for process in started:
        kill(process)


def kill(process):
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_a_killed_worker_loses_and_doubles_nothing(school, start_worker):
    db, student, item = school.db, school.enrol(), school.assign(DOUBLING)
    school.submit(student, item, function=f"import time\ntime.sleep(1)\n{RIGHT}")
    first = start_worker()
    wait_for(lambda: running(db) == 1)
    kill(first)
    assert school.open(student, item).standing.is_waiting
    db.execute(update(schema.jobs).values(leased_until=clock.now() - timedelta(seconds=1)))
    start_worker()
    wait_for(lambda: school.points(student, item) == 10)
    assert school.open(student, item).standing.attempts_used("function") == 1
    assert count(db, schema.later_marks) == 1
