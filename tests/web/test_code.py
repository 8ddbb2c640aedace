"""A programming exercise on the web, without JavaScript."""

import json
from datetime import timedelta

import pytest

from grader import clock
from grader.course.assignments.terms import When
from grader.storage.leases import run_due
from tests.support.sandbox import DOUBLING, RIGHT, SQUARED, needs_sandbox, take_away_confinement

pytestmark = needs_sandbox
WITH_NUMBER = DOUBLING + "  two:\n    ask: And one doubled?\n    kind: count\n    answer: 2\n"


@pytest.fixture
def student(school, browse):
    school.enrol()
    return browse("student1")


def box(page):
    return page.tree.css_first("textarea").text()


def finished(school, browser, page):
    assert page.all("[data-job]") and page.tree.css("noscript")
    run_due(school.db)
    page = browser.get(page.url)
    assert not page.all("[data-job]")
    return page


def test_a_submission_is_acknowledged_and_then_marked(school, student):
    page = student.get(school.path(school.assign(DOUBLING, attempts=3)))
    assert (box(page), ">>> f(" in page.text, "x + x" in page.html) == (
        "def f(x):\n    ...\n",
        True,
        False,
    )
    printing = SQUARED.replace("    return", "    print('<script>')\n    return")
    page = student.press(page, "Submit", {"function": printing})
    assert "Waiting to be marked" in page.text and "2 attempts left" in page.text
    page = finished(school, student, page)
    (mark,) = page.all(".mark")
    for said in ("Incorrect", "squared", "Expected:", "Printed: <script>"):
        assert said in mark
    page = finished(school, student, student.press(page, "Submit", {"function": RIGHT}))
    assert page.all(".score") == ["10 / 10"]


def test_running_the_examples_keeps_every_box_and_uses_no_attempt(school, student):
    path = school.path(school.assign(WITH_NUMBER, attempts=1))
    page = student.press(path, "Run the examples", {"function": RIGHT, "two": "2"})
    page = finished(school, student, page)
    assert "passes 3 of the 3 examples" in page.text and "not submitted yet" in page.text
    assert (box(page), page.value("[name=two]"), page.all(".history")) == (RIGHT, "2", [])
    page = finished(school, student, student.press(page, "Submit"))
    assert (page.all(".score"), page.all("#examples")) == (["10 / 10"], [])


def test_line_ends_alone_are_no_new_answer(school, student):
    item = school.assign(DOUBLING, attempts=3)
    first = student.get(school.path(item))
    student.press(first, "Submit", {"function": SQUARED.replace("\n", "\r\n")})
    assert "2 attempts left" in student.press(first, "Submit", {"function": SQUARED}).text


def test_an_uploaded_notebook_takes_the_place_of_the_box(school, student):
    plot = {"cell_type": "code", "source": "%matplotlib inline", "outputs": ["x" * 10**6]}
    notebook = json.dumps({"cells": [plot, {"cell_type": "code", "source": RIGHT}]}).encode()
    path = school.path(school.assign(DOUBLING))
    for name, content in [("a.ipynb", b"{"), ("a.pdf", b"")]:
        files = {"upload-function": (name, content)}
        refused = student.press(path, "Submit", {"function": "# typed"}, files=files)
        assert (refused.status, name in refused.text, "# typed" in refused.text) == (
            400,
            True,
            True,
        )
    page = student.press(path, "Submit", files={"upload-function": ("a.ipynb", notebook)})
    page = finished(school, student, page)
    assert (page.all(".score"), RIGHT in box(page)) == (["10 / 10"], True)


def test_withheld_marks_show_only_the_examples(school, student):
    closes = clock.now() + timedelta(hours=1)
    item = school.assign(DOUBLING, feedback=When.CLOSED, due_at=closes, closes_at=closes)
    page = finished(
        school, student, student.press(school.path(item), "Submit", {"function": SQUARED})
    )
    assert "passes 0 of the 3 examples" in page.text
    for hidden in ("Incorrect", "squared", "100 cases", "not submitted"):
        assert hidden not in page.text


def test_insight_counts_named_bugs(school, browse):
    item = school.assign(DOUBLING)
    for login in ("one", "two"):
        school.submit(school.enrol(login), item, function=SQUARED)
    run_due(school.db)
    instructor = browse("sample-instructor")
    page = instructor.get(f"/c/sample/staff/assignments/{item.assignment_id}")
    page = instructor.get(page.tree.css_first("ol.rows a[href*=insight]").attributes["href"])
    assert [row for row in page.all("main li, main tr") if "squared" in row.lower() and "2" in row]


def test_an_instructors_preview_marks_code_at_once(school, browse):
    instructor = browse("sample-instructor")
    form = instructor.get("/c/sample/staff/assignments/new")
    preview = instructor.get(form.tree.css_first("a[href*=code-posterior]").attributes["href"])
    (button, *_) = [
        b.text() for f in preview.tree.css("form:has(textarea)") for b in f.css("button")
    ]
    page = instructor.press(preview, button, {"function": "posterior = lambda p, s, f: p * s"})
    assert "still has to be divided" in page.text


def test_without_confinement_the_instructor_is_told_when_assigning(school, browse, monkeypatch):
    instructor, path = browse("sample-instructor"), "/c/sample/staff/assignments/new"
    assert "cannot confine" not in instructor.get(path).text
    take_away_confinement(monkeypatch)
    assert "cannot confine" in instructor.get(path).text
    for exercise, is_told in [("positive-test", False), ("code-posterior", True)]:
        page = instructor.press(path, "Save", {"title": "Week 1", "exercises": exercise})
        assert ("is set" in page.text, "cannot confine" in page.text) == (True, is_told)


def test_public_practice_runs_no_code(student):
    assert "code-posterior" not in student.get("/practice").html
    assert student.get("/practice/code-posterior").status == 404
