import json
import re

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from grader import clock
from grader.accounts import accounts
from grader.cli import main
from grader.course import courses
from grader.course.assignments import assignments
from grader.course.people import enrolments
from grader.demo import demo
from grader.storage import schema, upgrading
from tests.support.browser import Browser
from tests.support.sandbox import take_away_confinement


def run_demo(data, students, *options):
    return CliRunner().invoke(main, ["demo", "--data", str(data), "--students", students, *options])


def test_everyone_can_sign_in_and_the_problem_is_fresh_and_unlimited(data, db, app):
    made = json.loads(run_demo(data, "3", "--json").stdout)
    people = [made["instructor"], *made["assistants"], *made["students"]]
    assert list(made) == ["instructor", "assistants", "students", "problem"]
    assert len({person["password"] for person in people}) == 6
    instructor, student = Browser(app), Browser(app)
    instructor.sign_in(**made["instructor"]), student.sign_in(**made["students"][2])
    assert accounts.find(db, made["instructor"]["login"]).rank == "admin"
    assert "Sample Student 3" in instructor.get("/c/demo/staff/gradebook").text
    assert enrolments.sections(db, courses.find(db, "demo")) == ["Section A", "Section B"]
    page = student.get(made["problem"])
    assert "Your history" not in page.text
    for attempt in range(1, 6):
        page = student.press(page, "Submit", {"positive": f"0.000{attempt}"})
    assert "All 5 submissions" in page.text and "attempts left" not in page.text


def test_students_err_carry_retry_and_are_late_but_never_in_the_future(tmp_path):
    with upgrading.connect(tmp_path, create=True) as db:
        demo.fill(db, 50)
        sent, listed = schema.submissions, assignments.of_course(db, courses.find(db, "demo"))
        due = {item.id: each.rules.due_at for each in listed for item in each.items}
        query = select(sent, *schema.problems.c["item_id", "number"]).join(schema.problems)
        rows = db.execute(query.where(schema.problems.c.item_id.in_(due))).all()
    marks = [mark for row in rows for mark in row.marks.values()]
    assert {"correct", "carried", "incorrect"} <= {mark["verdict"] for mark in marks}
    assert len({mark["mistake"] for mark in marks}) > 6
    assert any(row.number > 1 for row in rows)
    assert any(row.received_at > due[row.item_id] for row in rows)
    assert max(row.received_at for row in rows) < clock.now()


def test_it_shows_exams_marking_totals_and_last_term(data, db, app):
    printed = run_demo(data, "6").stdout
    passwords = dict(re.findall(r"(\w+) +password (\w+)", printed))
    instructor, assistant, student = Browser(app), Browser(app), Browser(app)
    home = instructor.sign_in("instructor", passwords["instructor"])
    assistant.sign_in("assistant2", passwords["assistant2"])
    student.sign_in("student2", passwords["student2"])
    listed = assignments.of_course(db, courses.find(db, "demo"))
    midterm, quiz = [each for each in listed if each.rules.is_exam]

    sittings = instructor.get(f"/c/demo/staff/assignments/{midterm.id}/sittings").text
    assert "Released" in sittings and "90 min (× 1.5)" in sittings and midterm.pools
    marking = assistant.get("/c/demo/staff/marking").text
    assert "4 of 6 marked" in marking and "1 waiting, oldest first" in marking
    assert len(set(db.scalars(select(schema.staff_marks.c.actor_id)))) == 2
    gradebook = instructor.get("/c/demo/staff/gradebook").text.lower()
    assert all(word in gradebook for word in ("exams", "waiting", "excused"))
    assert "last term" in home.text and courses.find(db, demo.LAST_TERM).is_archived
    assert "Sample Former Student 4" in instructor.get(f"/c/{demo.LAST_TERM}/staff/gradebook").text
    assert student.press(f"/c/demo/assignments/{quiz.id}", "Start").all("[role=timer]")


def test_no_program_is_set_where_none_can_be_marked(db, monkeypatch):
    take_away_confinement(monkeypatch)
    demo.fill(db, 0)
    names = set(db.scalars(select(schema.versions.c.name)))
    assert {"posterior-formula", "deriving-bayes"} <= names and "code-posterior" not in names


def test_a_database_in_use_is_left_alone(data, school):
    result = run_demo(data, "1")
    assert result.exit_code == 2 and "only an empty" in result.stderr
    assert school.db.scalars(select(schema.courses.c.short_name)).all() == ["sample"]


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").touch()
    result = run_demo(tmp_path, "1")
    assert result.exit_code == 2 and "thesis.tex" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_an_interrupted_demo_can_be_run_again(data, db):
    def interrupt(_students):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        demo.fill(db, 2, interrupt)
    assert "grader serve --data" in run_demo(data, "0").stdout
