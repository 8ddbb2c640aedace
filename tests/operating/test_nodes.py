"""Several `grader serve` on one database."""

import os
from contextlib import ExitStack

import pytest

from grader.storage import upgrading
from tests.support.browser import Browser
from tests.support.commands import grader
from tests.support.postgres import free_port
from tests.support.school import PASSWORD, School
from tests.support.service import Service, run_grader
from tests.support.students import health, status_of, stored_answers, students_of


def test_two_nodes_serve_one_student_with_no_state_of_their_own(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_DATABASE_URL", postgres.new_database())
    with (
        Service(tmp_path / "a") as a,
        Service(tmp_path / "b") as b,
        upgrading.connect(a.data) as db,
    ):
        school = School(db)
        (student,) = students_of(school, a, school.assign(attempts=3))
        on_b = student.get(b.url + student.path)
        assert on_b.all(".statement") == student.page.all(".statement")

        assert set(map(status_of, [student.send("0.1", b), student.send("0.1", a)])) == {302}
        sent = [student.send(f"0.{n}", node) for n, node in enumerate([a, b] * 6, 50)]
        assert sorted(map(status_of, sent)) == [302] * 2 + [409] * 10
        assert len(stored_answers(db)) == 3

        cookies = student.client.cookies.copy()
        student.press(a.url + "/account", "Sign out")
        a.kill()
        student.client.cookies = cookies
        assert student.get(b.url + student.path).path == "/login"
    assert not a.data.exists()
    assert not b.data.exists()


@pytest.mark.parametrize("from_revision", [None, "0001"])
def test_nodes_that_start_together_migrate_once(data, from_revision):
    if from_revision:
        with upgrading.connect(data, create=True, upgrade=False) as db:
            upgrading.apply_migrations(db, from_revision)
    nodes = [Service(data, "--workers", "1") for _ in range(3)]
    with ExitStack() as stack:
        for node in nodes:
            node.launch()
            stack.callback(node.kill)
        for node in nodes:
            node.wait_until_up()
        with upgrading.connect(data, upgrade=False) as db:
            assert upgrading.revision_of(db) == upgrading.known_revisions()[0]
            School(db)
        browser = Browser(nodes[0].url)
        browser.sign_in("sample-instructor", PASSWORD)
        for node in nodes:  # they have agreed on one secret key
            assert "Course sample" in browser.get(node.url).text
    if from_revision and "GRADER_DATABASE_URL" not in os.environ:
        assert len(list(data.glob("before-upgrade-*.sqlite3"))) == 1


def test_a_database_from_a_newer_release_is_not_served(db, data):
    db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    result = run_grader("serve", "--data", data, "--port", free_port())
    assert result.returncode == 2
    assert "newer release" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_restore_waits_for_the_service_to_be_stopped(data, tmp_path):
    restore = ("restore", tmp_path / "b", "--data", data, "--force")
    with Service(data, "--workers", "1") as service:
        assert Browser(service.url).get("/login").status == 200  # which reads no table
        grader("backup", tmp_path / "b", "--data", data)
        assert "Stop `grader serve`" in grader(*restore, status=2)
        assert health(service) == (200, "ok")
        service.stop()
        grader(*restore)
