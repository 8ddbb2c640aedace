from datetime import timedelta

import pytest
import time_machine
from sqlalchemy import func, select

from grader import clock
from grader.problems import Problem
from grader.storage import schema
from tests.support.browser import Browser
from tests.support.school import PASSWORD, RIGHT, TWO_DRAWS, WRONG_KEY

DAY = timedelta(days=1)


@pytest.fixture
def student(school, browse):
    school.enrol()
    return browse("student1")


def test_each_part_shows_its_reading_verdict_and_feedback(school, student):
    page = student.press(school.path(school.assign()), "Submit", {"red": "63 %", "twice": "lots"})
    red, twice = page.all(".mark")
    assert "Incorrect" in red and "0.63" in red and "the probability of blue" in red
    assert "Unreadable" in twice
    assert page.value("[name=twice]") == "lots"
    page = student.press(page, "Submit", RIGHT)
    assert page.all(".score") == ["10 / 10"]
    assert len(page.all(".history > li")) == 2
    overview = student.get("/c/sample/")
    assert "10 / 10" in overview.text
    assert "“Probability of the opposite event” in Two draws" in overview.text


@pytest.mark.parametrize("exercise", ["positive-test", "marginals", "d-separation", "cpt-size"])
def test_the_model_answers_earn_full_marks_and_no_page_shows_the_seed(school, browse, exercise):
    item, actor, student = school.assign(exercise), school.enrol(), browse("student1")
    page = student.get(school.path(item))
    answers = {id: part.answer for id, part in school.open(actor, item).problem().parts.items()}
    marked = student.press(page, "Submit", answers)
    assert marked.all(".score") == ["10 / 10"]
    seed = str(school.db.scalar(select(schema.problems.c.seed)))
    assert all(seed not in f"{each.html}{each.headers}" for each in (page, marked))


def test_the_summary_keeps_a_settled_part_that_the_form_no_longer_sends(school, browse):
    item, actor, student = school.assign("d-separation"), school.enrol(), browse("student1")
    key = school.open(actor, item).problem().parts["separated"].answer
    page = student.press(student.press(school.path(item), "Submit", {"separated": key}), "Submit")
    assert page.all("#feedback .verdict") == ["✓ Correct", "– Blank"]


def test_a_fault_in_the_spec_leaves_the_answers_in_their_boxes(school, student, monkeypatch):
    def fail(problem, *_):
        raise problem.exercise.place.error("the spec broke")

    monkeypatch.setattr(Problem, "mark", fail)
    page = student.press(school.path(school.assign()), "Submit", RIGHT)
    assert "They used no attempt" in page.text and "the spec broke" not in page.text
    assert page.value("[name=twice]") == RIGHT["twice"]


def test_no_key_is_shown_until_the_solution_opens(school, student):
    path = school.path(school.assign(due_at=clock.now() + DAY, attempts=1))
    page = student.press(path, "Submit", {"red": "0.9", "twice": "0.7"})
    assert "0.37" not in page.html and "0.1369" not in page.html
    token = {"csrf_token": page.value("[name=csrf_token]")}
    assert student.request("POST", f"{path}/solution", token).status == 409
    with time_machine.travel(clock.now() + 2 * DAY):
        assert "Square the chance of red to get 0.1369" in student.press(path, "the solution").text


def test_withheld_marks_show_nowhere_until_closing(school, student):
    item = school.assign(due_at=clock.now() + DAY, feedback="closed")
    path = school.path(item)
    assert not student.press(path, "Submit", {"red": "0.37", "twice": "0.5"}).all("[readonly]")
    pages = [path, f"{path}/history", "/c/sample/", f"/c/sample/assignments/{item.assignment_id}"]
    for page in map(student.get, pages):
        assert not page.all(".correct, .incorrect, .score, meter") and "50%" not in page.text
    with time_machine.travel(clock.now() + 2 * DAY):
        assert student.get(path).all(".score") == ["5 / 10"]


def test_hints_are_not_in_the_page_before_they_open(school, student):
    path = school.path(school.assign(hints="attempted"))
    assert "complement of blue" not in student.get(path).html
    assert "complement of blue" in student.press(path, "Submit", {"red": "0.9"}).html


def test_answers_survive_an_expired_sign_in(school, student):
    page = student.get(school.path(school.assign()))
    with time_machine.travel(clock.now() + 15 * DAY):
        page = student.press(page, "Submit", RIGHT)
        assert page.status == 401 and "0.1369" in page.text
        page = student.press(page, "Sign in", {"login": "student1", "password": "a typo"})
        page = student.press(page, "Sign in", {"login": "student1", "password": PASSWORD})
        assert student.press(page, "Send it again").all(".score") == ["10 / 10"]


def test_answers_survive_a_sign_in_in_another_tab(school, student):
    page = student.get(school.path(school.assign()))
    student.sign_in("student1", PASSWORD)
    page = student.press(page, "Submit", RIGHT)
    assert page.status == 400
    assert student.press(page, "Send it again").all(".score") == ["10 / 10"]


def test_a_form_stays_good_for_hours(school, student):
    page = student.get(school.path(school.assign()))
    with time_machine.travel(clock.now() + DAY):
        assert student.press(page, "Submit", RIGHT, follow=False).status == 302


def test_answers_that_come_too_late_are_shown_back(school, student):
    page = student.get(school.path(school.assign(due_at=clock.now() + DAY)))
    with time_machine.travel(clock.now() + 2 * DAY):
        page = student.press(page, "Submit", RIGHT)
    assert page.status == 409 and "has closed" in page.text and "0.1369" in page.text


def test_an_old_tab_is_marked_on_its_own_numbers(school, student):
    old = student.press(school.path(school.assign()), "Submit", {"red": "0.9"})
    new = student.press(old, "new numbers")
    assert not new.all(".mark")
    assert student.press(old, "Submit", RIGHT).all(".statement") == old.all(".statement")


def test_typed_text_stays_text(school, student, browse):
    item, attack = school.assign(), '"><script>alert(1)</script>{{ 7*7 }}'
    page = student.press(school.path(item), "Submit", {"red": attack})
    staff = browse("sample-instructor").get(f"/c/sample/staff/people/2/problems/{item.id}")
    for each in (page, staff):
        assert attack in each.text and not each.all("main script")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_an_oversized_post_is_refused(school, student):
    assert student.press(school.path(school.assign()), "Submit", {"red": "1" * 10**5}).status == 413


def test_practice_marks_and_explains_and_stores_nothing(db, browse):
    visitor = browse()
    page = visitor.get(visitor.get("/practice").link("positive test"))
    assert not page.all("#solution")
    page = visitor.press(page, "Show the solution")
    answers = dict(zip(["positive", "posterior"], page.all(".keys strong"), strict=False))
    marked = visitor.press(page, "Check", answers)
    assert marked.all(".mark .verdict")[:2] == ["✓ Correct"] * 2
    assert "Set-Cookie" not in marked.headers
    assert visitor.get(page.link("New numbers")).all(".statement") != page.all(".statement")
    tables = schema.metadata.sorted_tables
    assert not any(db.scalar(select(func.count()).select_from(table)) for table in tables)


def test_an_operator_can_put_practice_behind_the_sign_in(school, make_app):
    visitor = Browser(make_app(public_pages=False))
    assert visitor.get("/practice").path == "/login"
    visitor.sign_in("sample-instructor", PASSWORD)
    assert visitor.get("/practice").path == "/practice"


def test_the_history_sets_its_tags_apart(school, browse):
    now, actor = clock.now(), school.enrol()
    item = school.assign(WRONG_KEY, due_at=now - DAY, closes_at=now + DAY)
    school.submit(actor, item, **RIGHT)
    school.publish(TWO_DRAWS)
    school.regrade(item, may_fall=False)
    (heading,) = browse("student1").get(school.path(item)).all(".history > li > p")
    assert "Late · 100% Regraded from" in heading
