"""A clock that is set back, and databases that are old or oddly made."""

import sqlite3
from datetime import timedelta

import pytest
import time_machine
from sqlalchemy import select

from grader import clock
from grader.accounts.rate_limits import Rate
from grader.campus import sender
from grader.course import outbox
from grader.errors import InputError, TooFastError
from grader.storage import leases, schema, upgrading
from grader.storage.database import writing
from grader.storage.jobs import Lane
from tests.support.school import RIGHT, School


def test_a_clock_set_back_locks_nobody_out(school, browse):
    item = school.assign(attempts=None)
    school.enrol("student1")
    browser = browse("student1")
    browser.press(school.path(item), "Submit", {"red": "0.1"})
    browse().sign_in("student1", "a wrong password")
    with time_machine.travel(clock.now() - timedelta(hours=1)):
        assert "Saved" in browser.press(school.path(item), "Submit", {"red": "0.2"}).text
        assert "Course sample" in browse("student1").get("/").text


def test_waiting_in_a_queue_does_not_reset_a_limit():
    with pytest.raises(TooFastError):
        Rate("tries", burst=3, seconds=1).after_use(limited_until=1003, now=990)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(InputError, match=r"3\.35 or later"), upgrading.connect(tmp_path):
        pass


def test_postgresql_without_an_encoding(postgres, tmp_path, monkeypatch):
    url = postgres.new_database().rpartition("/")[0]
    postgres.execute("CREATE DATABASE plain ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0")
    monkeypatch.setenv("GRADER_DATABASE_URL", f"{url}/plain")
    with upgrading.connect(tmp_path) as db:
        school = School(db)
        item, actor = school.assign(), school.enrol("élève-学生")
        school.submit(actor, item, red="½"), school.submit(actor, item, **RIGHT)
        assert school.points(actor, item) == 10
        assert "élève-学生" in db.scalars(select(schema.enrolments.c.login)).all()


OLD_ROWS = """
    INSERT INTO courses VALUES (1, 'sample', 'Sample', 'UTC', NULL, '2026-09-01 00:00:00');
    INSERT INTO assignments VALUES (1, 1, 'H', NULL, NULL, NULL, 0, 1, 1, 1, 'now', 'n', 'n');
    INSERT INTO platforms VALUES (1, 'LMS', 'i', 'c', '[]', 'a', 't', 'k', '', '[]');
    INSERT INTO lms_courses VALUES (1, 1, 'd', 'c', 1, 'Sample', 'moodle', '');
    INSERT INTO lms_columns VALUES (1, 1, 1, 'u')
"""
OLD_CELL = """
    INSERT INTO members VALUES ({0}, 1, NULL, 'student', '{0}', 'S', '', '', '', '', '', '', FALSE);
    INSERT INTO lms_users VALUES (1, 's{0}', {0}, 'student');
    INSERT INTO outbox VALUES (1, {0}, 0, {1}, NULL, 0, {2}, {3})
"""


def test_waiting_and_failed_scores_survive_the_upgrade(data):
    waiting, failed = ("'2026-09-01 00:00:00'", "NULL", "NULL"), ("NULL", "'refused'", "'?'")
    cells = [waiting, waiting, failed, ("NULL", "NULL", "'5.0/10.0'"), ("NULL", "NULL", "NULL")]
    script = ";".join([OLD_ROWS, *(OLD_CELL.format(n, *cell) for n, cell in enumerate(cells, 1))])
    with upgrading.connect(data, create=True, upgrade=False) as db:
        with writing(db):
            upgrading.apply_migrations(db, "0002")
            for statement in script.split(";"):
                db.exec_driver_sql(statement)
        upgrading.migrate(db)
        assert outbox.progress(db, 1) == [outbox.Progress(1, "H", 1, 2, 1, 0)]
        assert leases.take(db, Lane.LMS).task == sender.send.name
        assert outbox.send_again(db, 1, everything=False) == 1
        outbox.queue(db, 1)
        assert outbox.progress(db, 1)[0].waiting == 5
