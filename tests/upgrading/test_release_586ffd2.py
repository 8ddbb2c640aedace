"""What the release 586ffd2 stored opens whole. The files beside this were made by that commit.

In its course, the first assignment was regraded without letting scores fall. `redrew` had 5 on time
and 10 late on new numbers; `fell` lost a carried part by a later answer; `kept` matched the wrong
key; `promoted` became an assistant after answering the second assignment.
"""

import csv
import gzip
import json
from pathlib import Path

import pytest

from grader.course import courses
from grader.course.assignments import assignments, editing
from grader.course.courses import Actor
from grader.errors import RefusedError
from grader.storage import upgrading
from grader.web import create_app
from grader.web.settings import Settings
from tests.support.browser import Browser
from tests.support.commands import grader
from tests.support.school import PASSWORD

OLD = Path(__file__).with_name("586ffd2")
PROBLEM = "/c/sample/problems/{}"


@pytest.fixture
def folder(tmp_path):
    """The data folder as that release left it."""
    (tmp_path / "grader.sqlite3").write_bytes(
        gzip.decompress((OLD / "grader.sqlite3.gz").read_bytes())
    )
    return tmp_path


def rows(text):
    return list(csv.DictReader(text.lstrip("\ufeff").splitlines()))


def grades(data):
    return rows(grader("export", "grades", "--course", "sample", "--data", data))


def assert_whole(data):
    assert grades(data) == rows((OLD / "grades.csv").read_text())

    def typed(text):
        about = ("student", "exercise", "seed", "submission", "received_at", "part", "answer")
        return {tuple(row[name] for name in about) for row in rows(text) if row["answer"]}

    now = grader("export", "submissions", "--data", data)
    assert typed(now) >= typed((OLD / "submissions.csv").read_text())


def test_the_database_opens_with_every_score_and_answer(folder):
    assert_whole(folder)


def test_the_backup_restores_with_every_score_and_answer(data):
    grader("restore", OLD / "backup.gz", "--data", data)
    assert_whole(data)


def test_a_regrade_previews_and_applies_the_new_rules(folder):
    command = ("regrade", "two-draws", "--course", "sample", "--data", folder, "--json")
    listed = {row["student"]: (row["before"], row["after"]) for row in json.loads(grader(*command))}
    assert listed == {"fell": (0, 5), "redrew": (5, 7.5), "kept": (10, 10)}
    assert_whole(folder)
    grader(*command, "--apply")
    first = {row["Login"]: row["Homework (out of 10)"] for row in grades(folder)}
    assert (first["fell"], first["redrew"], first["kept"]) == ("5", "7.5", "10")


def test_people_sign_in_read_their_scores_and_work_on(folder):
    with upgrading.connect(folder) as db:
        app = create_app(Settings(db.engine.url, "a key"))
        instructor = Actor(courses.find(db, "sample"))
        with pytest.raises(RefusedError, match="Students have work"):
            editing.remove(db, instructor, assignments.of_course(db, instructor.course)[1].id)
    student, teacher = Browser(app), Browser(app)
    student.sign_in("fell", PASSWORD), teacher.sign_in("sample-instructor", PASSWORD)
    assert "2 held since the upgrade" in teacher.get("/c/sample/staff/assignments/1").text
    assert teacher.get("/c/sample/staff/insight").status == 200
    held = student.get(PROBLEM.format(1))
    assert held.all(".score") == ["0 / 10"] and "Under the rules in force until" in held.text
    assert student.press(held, "Submit", {"twice": "0.5"}).all(".score") == ["5 / 10"]
    built_in = student.press(PROBLEM.format(3), "Submit", {"posterior": "0.4355"})
    assert built_in.all(".score") == ["10 / 10"]
    app.extensions["engine"].dispose()


def test_a_worksheet_is_marked_by_the_problems_that_were_printed():
    marks = json.loads(grader("grade", OLD / "worksheet/answers.csv", "--json"))
    assert len(marks) > 5 and {mark["verdict"] for mark in marks} == {"correct"}


def test_an_instructors_spec_gives_the_same_problem_for_the_same_seed():
    command = ("show", "own-exercise", "--seed", 7, "--solution", "--json")
    shown = json.loads(grader(*command, "--exercises", OLD / "specs"))
    assert shown == json.loads((OLD / "own-exercise-7.json").read_text())
