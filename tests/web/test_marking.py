"""Written answers, marking them, and regrade requests, on the web without JavaScript."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import delete

from grader import clock
from grader.course.assignments.terms import When
from grader.course.courses import Role
from grader.course.work import attachments
from grader.storage.schema import sign_ins
from tests.support.school import PASSWORD, RIGHT, School
from tests.support.written import EXPLAIN, PDF, PNG, mark, re_mark, waiting

MARKING = "/c/sample/staff/marking"
PHOTO = {"upload-why": ("Sample student1.png", PNG)}


@pytest.fixture
def item(school):
    return school.assign(EXPLAIN, attempts=None)


@pytest.fixture
def learner(school):
    return school.enrol()


@pytest.fixture
def student(learner, browse):
    return browse("student1")


@pytest.fixture
def assistant(school, browse):
    school.enrol("assistant", Role.ASSISTANT)
    return browse("assistant")


def files_on(page):
    return [link.attributes["href"] for link in page.tree.css(".attached a")]


def test_an_answer_is_typeset_as_text_and_waits(school, item, student):
    typed = "<script>x</script> [a](http://b) $x^2$ and $\\oops$ $\\text{<b>}$"
    page = student.press(school.path(item), "Submit", {"why": typed})
    assert "Waiting to be marked" in page.text and page.all(".score") == ["Waiting for a mark"]
    assert not re.search(r"\b0( / 10|%| of 10)", page.text + student.get("/c/sample/").text)
    shown = page.tree.css_first(".written")
    assert shown.css("math") and not shown.css("script, a, b")
    assert "independent" not in page.html


def test_a_file_is_served_inert_and_only_to_its_student_and_staff(
    school, item, student, assistant, browse
):
    student.press(school.path(item), "Submit", files=PHOTO)
    page = student.press(school.path(item), "Submit", files={"upload-why": ("a.html", PDF)})
    photo, pdf = files_on(page)
    school.enrol("classmate"), School(school.db, "rival")
    for browser in (student, assistant):
        sent = browser.get(pdf)
        assert (sent.body, sent.headers["Content-Type"]) == (PDF, "application/pdf")
        assert "sandbox" in sent.headers["Content-Security-Policy"]
        assert sent.headers["Content-Disposition"].startswith("attachment")
    assert browse("classmate").get(photo).status == 404
    assert browse("rival-instructor").get(photo.replace("sample", "rival")).status == 404
    name = photo.rpartition("/")[2]
    assert files_on(student.press(page, "Submit", {"remove-why": name})) == [pdf]


def test_other_files_are_refused_and_the_text_is_kept(school, item, student, monkeypatch):
    monkeypatch.setattr(attachments, "MAX_BYTES", 1000)
    for content, why in [(b"<svg onload='x'>", "is not a JPEG"), (PDF * 99, "is larger than")]:
        files = {"upload-why": ("a.png", content)}
        page = student.press(school.path(item), "Submit", {"why": "My words."}, files=files)
        assert (page.status, why in page.text, "My words." in page.text) == (400, True, True)


def test_an_old_tab_loses_neither_a_file_nor_newer_text(school, item, student):
    old = student.get(school.path(item))
    student.press(old, "Submit", {"why": "From the laptop."})
    page = student.press(old, "Submit", files=PHOTO)
    assert page.all(".written") == ["From the laptop."]
    page = student.press(old, "Submit", {"why": "Better words."})
    assert (page.all(".written"), len(files_on(page))) == (["Better words."], 1)
    assert "no new answer" in student.press(page, "Submit").text


def test_an_expired_sign_in_keeps_the_text_and_says_that_the_file_is_lost(school, item, student):
    page = student.get(school.path(item))
    school.db.execute(delete(sign_ins))
    page = student.press(page, "Submit", {"why": "My words."}, files=PHOTO)
    page = student.press(page, "Sign in", {"login": "student1", "password": PASSWORD})
    assert "My words." in page.text and "choose the file again" in page.text
    assert "Send it again" not in page.text


def test_marking_with_names_hidden_and_editing_the_rubric(school, item, student, assistant):
    student.press(school.path(item), "Submit", {**RIGHT, "why": "Independent."}, files=PHOTO)
    part = assistant.get(assistant.get(MARKING).link("Two draws, part 3"))
    assert "Sample student1" in part.text and "0 of 1 marked" in part.text
    part = assistant.press(part, "Hide names")
    page = assistant.press(part, "Mark the next")
    assert "student1" not in part.html + page.html and "/people/" not in page.html
    assert "The draws are independent" in page.text and re.search(r"In box \d", page.text)
    assert "Nothing is chosen" in assistant.press(page, "Save and next").text
    new = {"text-new": "Too short", "points-new": "−0,5"}
    part = assistant.press(page, "Save and next", {"line": "0", "comment": "Say why.", **new})
    assert "Saved: 3.5 of 6" in part.text and "1 of 1 marked" in part.text
    seen = student.get(school.path(item))
    for said in ("7.5 / 10", "Too short", "Say why.", "Staff gave part 3 58%"):
        assert said in seen.text
    assert (
        "Marks that changed: 1" in assistant.press(part, "Save the rubric", {"points-0": "5"}).text
    )
    stale = assistant.press(part, "Save the rubric", {"text-3": ""})
    assert (stale.status, stale.value("[name=points-0]")) == (400, "5")
    assistant.press(stale, "Save the rubric")
    seen = student.get(school.path(item))
    assert seen.all(".score") == ["9 / 10"] and "Too short" not in seen.text


def test_a_marker_is_shown_the_new_answer_and_keeps_their_comment(school, item, learner, assistant):
    school.submit(learner, item, why="First.")
    page = assistant.press(f"{MARKING}/{item.id}/why", "Mark the next")
    school.submit(learner, item, why="Second.")
    page = assistant.press(page, "Save and next", {"line": "0", "comment": "Careful."})
    assert (page.status, page.all("#answer"), page.all("textarea")) == (
        409,
        ["Second."],
        ["Careful."],
    )
    assert not page.tree.css("[name=line][checked]")
    assert "Saved: 2 of 6" in assistant.press(page, "Save and next", {"line": "1"}).text


def test_nothing_of_staffs_marks_shows_while_marks_are_withheld(school, learner, student):
    item = school.assign(EXPLAIN, feedback=When.CLOSED, due_at=clock.now() + timedelta(hours=1))
    school.submit(learner, item, red="0.5", why="Because.")
    path = school.path(item)
    paths = [path, f"{path}/history", "/c/sample/", f"/c/sample/assignments/{item.assignment_id}"]
    before = [student.get(each).text for each in paths]
    mark(school, item, *waiting(school, item), [0, 1], comment="Good.")
    re_mark(school, learner, item, "red", 2)
    assert [student.get(each).text for each in paths] == before
    assert "Query a mark" not in before[0]


def test_re_marking_from_the_students_problem(school, item, learner, student, assistant):
    school.submit(learner, item, **RIGHT)
    old = assistant.get(f"/c/sample/staff/people/{learner.enrolment_id}/problems/{item.id}")
    page = assistant.press(old, "Re-mark part 1", {"points": "0.5", "comment": "No working."})
    assert "The score is now 2.5 of 10" in page.text
    late = assistant.press(old, "Re-mark part 1", {"points": "2", "comment": "Mine."})
    assert (late.status, "Mine." in late.text) == (409, True)
    seen = student.get(school.path(item)).text
    assert "No working." in seen and "re-marked part 1 from 100% to 25%" in seen
    assert "now 4 of 10" in assistant.press(page, "Go back to the automatic mark").text


def test_regrade_requests_are_answered_from_a_queue(school, item, learner, student, assistant):
    school.submit(learner, item, red="0.4", why="Because.")
    mark(school, item, *waiting(school, item), [1])
    for part in ("red", "why"):
        asked = {"query-part": part, "query-text": f"About <b>{part}</b>."}
        assert (
            "Waiting for a reply"
            in student.press(school.path(item), "Send the request", asked).text
        )
    page = assistant.get(assistant.get(MARKING).link("Sample student1"))
    assert "About <b>red</b>." in page.text and "balls are blue" in page.text
    assert (
        "from 0 to 2"
        in assistant.press(page, "Send the reply", {"reply": "Hm.", "points": "9"}).text
    )
    page = assistant.press(page, "Send the reply", {"reply": "Fair rounding.", "points": "1"})
    page = assistant.press(page.link("by its rubric"), "Save, and back", {"line": ["0", "1"]})
    assert (
        "No request is waiting"
        in assistant.press(page, "Send the reply", {"reply": "Agreed."}).text
    )
    seen = student.get(school.path(item))
    assert (
        seen.all(".score") == ["7 / 10"]
        and "Fair rounding." in seen.text
        and "Agreed." in seen.text
    )
