"""What was acknowledged is stored once, whatever happens to the server's processes."""

import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from http.client import HTTPException
from itertools import count

import pytest
from sqlalchemy import func, select, update

from grader import clock
from grader.course.grades import gradebook
from grader.course.people import enrolments
from grader.storage import upgrading
from grader.storage.database import writing
from grader.storage.schema import assignments, standings
from grader.web.server import THREADS
from tests.support.commands import grader
from tests.support.school import School
from tests.support.service import Service, wait_for
from tests.support.students import status_of, stored_answers, students_of


@contextmanager
def rush(students):
    """Each sends new answers until the block ends, and retries each until it is acknowledged."""
    acknowledged, numbers, over = [], count(1), threading.Event()

    def work(student):
        while not over.wait(0.02):
            text = f"{next(numbers)}/100003"
            wait_for(lambda text=text: is_acknowledged(student, text))
            acknowledged.append(text)

    with ThreadPoolExecutor(len(students)) as pool:
        jobs = [pool.submit(work, student) for student in students]
        try:
            yield acknowledged
        finally:
            over.set()
    for job in jobs:
        job.result()


def is_acknowledged(student, text):
    with suppress(OSError, HTTPException):
        status = status_of(student.send(text))
        assert status in (302, 429)
        return status == 302
    return False


def wait_for_more(acknowledged):
    enough = len(acknowledged) + 30
    wait_for(lambda: len(acknowledged) >= enough)


def is_consistent(db):
    return db.scalar(select(func.sum(standings.c.submitted))) == len(stored_answers(db))


def port_is_free(service):
    with suppress(OSError), socket.create_server(("127.0.0.1", service.port)):
        return True
    return False


def test_repeated_kills_lose_nothing_and_double_nothing(data):
    # No connection of ours stays open, so SQLite has to recover from each crash.
    with Service(data) as service:
        with upgrading.connect(data) as db:
            school = School(db)
            students = students_of(school, service, school.assign(attempts=None), 8)
        with rush(students) as acknowledged:
            for _ in range(3):
                wait_for_more(acknowledged)
                service.kill()
                wait_for(lambda: port_is_free(service))
                service.start()
        for student in students:  # stored, but its acknowledgement is lost
            assert status_of(student.send("0.5")) == 302
        service.kill()
        wait_for(lambda: port_is_free(service))
        service.start()
        assert {status_of(student.send("0.5")) for student in students} == {302}
    with upgrading.connect(data) as db:
        assert stored_answers(db) == sorted(acknowledged + ["0.5"] * len(students))
        assert is_consistent(db)


def test_a_backup_in_a_rush_holds_what_was_acknowledged(school, data, tmp_path, monkeypatch):
    with Service(data) as service:
        students = students_of(school, service, school.assign(attempts=None), 4)
        with rush(students) as acknowledged:
            wait_for_more(acknowledged)
            before = set(acknowledged)
            grader("backup", tmp_path / "b", "--data", data)
    monkeypatch.setenv("GRADER_DATABASE_URL", "")
    grader("restore", tmp_path / "b", "--data", tmp_path / "new")
    with upgrading.connect(tmp_path / "new") as db:
        assert before <= set(stored_answers(db))
        assert is_consistent(db)


def test_attempt_limits_hold_under_parallel_posts(school, data):
    with Service(data, "--workers", "3") as service:
        *guessers, clicker = students_of(school, service, school.assign(attempts=3), 4)
        for student in guessers:
            sent = [student.send(f"0.{number}") for number in range(50, 74)]
            assert sorted(map(status_of, sent)) == [302] * 3 + [409] * 21
        assert set(map(status_of, [clicker.send("0.9") for _ in range(24)])) == {302}
    assert len(stored_answers(school.db)) == 3 * len(guessers) + 1
    assert is_consistent(school.db)


def test_an_answer_counts_from_its_arrival_though_it_waits(school, data):
    item, db = school.assign(due_at=clock.now() + timedelta(days=1)), school.db
    with Service(data, "--workers", "1") as service:
        students = students_of(school, service, item, THREADS + 2)
        with writing(db):  # some wait for this lock, and the others for their threads
            db.execute(update(standings).values(revision=standings.c.revision + 1))
            sent = [student.send("0.37") for student in students]
            time.sleep(3)
            db.execute(update(assignments).values(due_at=clock.now() - timedelta(minutes=1)))
        assert set(map(status_of, sent)) == {302}
        assert "has closed" in students[0].answer("0.5").text
    everyone = enrolments.read(db, enrolments.students(school.course))
    points = [gradebook.of_student(db, school.instructor, each)[0].points for each in everyone]
    assert points == [5] * len(students)


@pytest.mark.parametrize(
    "how", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=signal.strsignal
)
def test_when_the_master_goes_the_port_is_freed_and_requests_finish(tmp_path, how):
    with Service(tmp_path / "data", "--workers", "1") as service:
        with upgrading.connect(service.data) as db:
            school = School(db)
            (student,) = students_of(school, service, school.assign(attempts=None))
            answers = [f"0.{number}" for number in range(50, 52 + THREADS)]
            with writing(db):
                sent = [student.send(text) for text in answers]
                service.process.send_signal(how)
                wait_for(lambda: port_is_free(service))
            assert set(map(status_of, sent)) == {302}
            assert stored_answers(db) == answers
        assert service.process.wait(60) == (-how if how == signal.SIGKILL else 0)
        assert "Traceback" not in service.log.read_text()
