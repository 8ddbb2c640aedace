"""When the database fails, the student is told and keeps the text, and the service recovers."""

import resource
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count

import pytest

from grader.storage import schema, upgrading
from grader.storage.database import writing
from tests.support.postgres import Postgres
from tests.support.school import School
from tests.support.service import Service, wait_for
from tests.support.students import health, stored_answers, students_of


@contextmanager
def student_at_work(data):
    with Service(data, "--workers", "1") as service:
        with upgrading.connect(data) as db:
            school = School(db)
            (student,) = students_of(school, service, school.assign(attempts=None))
        assert student.answer("0.1").status == 200
        assert health(service) == (200, "ok")
        yield student


def assert_survives(student, outage):
    with outage, ThreadPoolExecutor() as pool:
        check = pool.submit(health, student.service)
        page = student.answer("37/100")
        assert check.result() == (503, "down")
    assert_recovers(student, page, "37/100", ["0.1"])


def assert_recovers(student, page, text, saved):
    assert page.status == 503
    assert "was not saved" in page.text
    assert text in page.text
    wait_for(lambda: health(student.service) == (200, "ok"))
    assert "Saved" in student.press(page, "Send it again").text
    with upgrading.connect(student.service.data) as db:
        assert stored_answers(db) == sorted([*saved, text])
    assert "the database failed" in student.service.log.read_text()


@pytest.fixture(scope="module")
def server(postgres):
    """Not the one that other tests share."""
    with Postgres() as own:
        yield own


@contextmanager
def stopped(server):
    server.stop()
    try:
        yield
    finally:
        server.start()


@contextmanager
def read_only(server):
    """As a standby is."""

    def switch(value):
        server.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        server.stop()
        server.start()

    switch("on")
    try:
        yield
    finally:
        switch("off")


@pytest.mark.parametrize("outage", [stopped, read_only, Postgres.frozen])
def test_postgresql_fails(outage, server, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_DATABASE_URL", server.new_database())
    with student_at_work(tmp_path / "data") as student:
        assert_survives(student, outage(server))


@contextmanager
def stuck_command(data):
    with upgrading.connect(data) as db, writing(db):
        if db.engine.name != "sqlite":
            db.exec_driver_sql(f"LOCK {', '.join(schema.metadata.tables)} IN EXCLUSIVE MODE")
        yield


def test_a_command_keeps_the_database_locked(data):
    with student_at_work(data) as student:
        assert_survives(student, stuck_command(data))


@contextmanager
def stuck_program(data):
    with closing(sqlite3.connect(data / "grader.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def test_another_program_keeps_sqlite_locked(tmp_path):
    with student_at_work(tmp_path / "data") as student:
        assert_survives(student, stuck_program(tmp_path / "data"))


@contextmanager
def replaced(data, by_a_copy):
    aside = data.rename(data.with_name("aside"))
    if by_a_copy:
        shutil.copytree(aside, data)
    yield
    shutil.rmtree(data, ignore_errors=True)
    aside.rename(data)


@pytest.mark.parametrize("by_a_copy", [True, False])
def test_the_data_folder_is_replaced(tmp_path, by_a_copy):
    with student_at_work(tmp_path / "data") as student:
        assert_survives(student, replaced(tmp_path / "data", by_a_copy))
        assert "was moved, deleted or replaced" in student.service.log.read_text()


@pytest.fixture
def small_disk(tmp_path):
    """A folder that is a file system of its own, if we may mount one."""
    folder = tmp_path / "data"
    folder.mkdir()
    with suppress(FileNotFoundError):
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], check=False)
    yield folder
    if folder.is_mount():
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(service):
    ballast = service.data / "ballast"
    with suppress(OSError):
        ballast.write_bytes(bytes(8 * 2**20))
    yield
    ballast.unlink()


@contextmanager
def size_limited(service):
    worker = service.children()[0]
    size = (service.data / "grader.sqlite3-wal").stat().st_size
    before = resource.prlimit(worker, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    yield
    resource.prlimit(worker, resource.RLIMIT_FSIZE, before)


def test_the_disk_is_full(small_disk):
    with student_at_work(small_disk) as student:
        saved, texts = ["0.1"], (f"{number}/1009" for number in count(1))
        with (filled if small_disk.is_mount() else size_limited)(student.service):
            # The log may have room for a few more.
            while (page := student.answer(text := next(texts))).status == 200:
                saved.append(text)
            wait_for(lambda: health(student.service) == (503, "down"))
            assert student.get(student.path).status == 200
        assert_recovers(student, page, text, saved)
