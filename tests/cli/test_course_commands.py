import csv
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course.grades import exports
from grader.course.people import enrolments
from grader.errors import InputError
from grader.storage.database import writing
from tests.support.school import RIGHT, TWO_DRAWS, WRONG_KEY


@pytest.fixture
def grader(school, data):
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [*map(str, arguments), "--data", str(data)])
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return run


def test_a_roster_is_tried_imported_and_given_links(grader, school, tmp_path, browse):
    roster = tmp_path / "roster.csv"
    roster.write_text("Name,Email,Student ID,Section\nSample One,One@example.edu,007,A\n")
    command = ("roster", "import", roster, "--course", "sample", "--json")
    one = {"name": "Sample One", "email": "One@example.edu", "student_id": "007", "section": "A"}
    assert json.loads(grader(*command, "--dry-run")) == [{"login": "one@example.edu", **one}]
    assert not school.db.execute(enrolments.students(school.course)).all()
    assert grader(*command) == grader(*command)
    table = grader("roster", "links", "--course", "sample", "--url", "http://localhost")
    (row,) = csv.DictReader(table.splitlines())
    assert "This link is for Sample One" in browse().get(row["link"]).text
    link = grader("reset-password", "one@example.edu", "--url", "http://localhost").strip()
    assert "This link is for Sample One" in browse().get(link).text


def test_the_operator_resets_any_password(grader, browse):
    link = grader("reset-password", "Sample-Instructor", "--url", "http://localhost").strip()
    assert "Course sample" in browse().press(link, "Set the", {"password": "x" * 10}).text
    assert "No account has" in grader("reset-password", "nobody", status=2)


def test_exported_answers_are_raw_but_cannot_run(grader, school):
    school.submit(school.enrol(), school.assign(), red="=1-0.63", twice="0,1369")
    rows = csv.DictReader(grader("export", "submissions").splitlines())
    assert [(row["answer"], row["verdict"]) for row in rows] == [
        ("'=1-0.63", "correct"),
        ("0,1369", "correct"),
    ]
    assert json.loads(grader("export", "submissions", "--json"))[0]["answer"] == "=1-0.63"


def test_a_regrade_is_a_preview_until_it_is_applied(grader, school):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS)
    command = ("regrade", "two-draws", "--course", "sample")
    assert "student1: 5 → 10" in grader(*command)
    assert grader("export", "grades", "--course", "sample").strip().endswith(",5,5")
    grader(*command, "--apply")
    assert grader("export", "grades", "--course", "sample").strip().endswith(",10,10")


def test_an_export_that_breaks_off_leaves_the_earlier_file(grader, tmp_path, monkeypatch):
    def breaking(*_, **__):
        yield b"course"
        raise InputError("The database is gone.")

    monkeypatch.setattr(exports, "answers_csv", breaking)
    file = tmp_path / "answers.csv"
    file.write_text("earlier")
    grader("export", "submissions", "-o", file, status=2)
    assert file.read_text() == "earlier"


def test_what_is_not_text_is_spelled_out_or_refused(grader, school, tmp_path):
    student = enrolments.get(school.db, school.course, school.enrol().enrolment_id)
    with writing(school.db):  # as an earlier release may have stored it
        enrolments.save(school.db, [(student, replace(student, name="A\x9b2J"))])
    (roster := tmp_path / "roster.csv").write_text("login\nsample2\n")
    assert "A\\x9b2J" in grader("roster", "import", roster, "--course", "sample", "--drop-missing")
    assert "no course \\udcff" in grader("roster", "links", "--course", "\udcff", status=2)
    assert "visible" in grader("reset-password", "\udcff", status=2)


def test_an_unknown_course_is_named_and_spoils_no_file(grader, tmp_path):
    file = tmp_path / "grades.csv"
    file.write_text("earlier")
    assert "courses are: sample" in grader(
        "export", "grades", "--course", "x", "-o", file, status=2
    )
    assert file.read_text() == "earlier"


def test_a_rosters_columns_are_chosen_and_its_doubtful_rows_left_alone(
    grader, school, data, tmp_path
):
    school.enrol("s1")
    (tmp_path / "list.csv").write_text("Nimi,Tunnus,Muu\nOther One,s1,\nSample Two,s2,\n")
    command = ("roster", "import", tmp_path / "list.csv", "--course", "sample", "--drop-missing")
    assert "needs a column" in grader(*command, status=2)
    arguments = [*command, "--column", "login=Tunnus", "--column", "name=1", "--data", data]
    tried = CliRunner().invoke(main, [*map(str, arguments), "--dry-run"])
    assert "Columns used: name=Nimi, login=Tunnus\nNot used: Muu" in tried.stderr
    assert "Row 2 (Other One) is left out. It may be Sample s1 (s1)." in tried.stderr
    assert "1 new, 0 changed, 1 more in doubt." in grader(*arguments[:-2])
    assert not enrolments.find(school.db, school.course, "s1").dropped
