"""Old pages, faults and second thoughts on a problem's page and on the assignment form."""

from datetime import timedelta
from random import Random
from unittest.mock import Mock

import pytest
import time_machine
from sqlalchemy import func, select
from sqlalchemy.exc import TimeoutError as BusyError

from grader import clock
from grader.course.assignments import assignments, editing
from grader.course.assignments.terms import Rules
from grader.course.work import submissions
from grader.problems import Problem
from grader.storage import schema
from tests.support.school import PASSWORD, RIGHT

DAY, SECOND = timedelta(days=1), timedelta(seconds=1)
THREE = {"positive-test": 10, "marginals": 10, "cpt-size": 10}


@pytest.fixture
def student(school, browse):
    school.enrol()
    return browse("student1")


def count_submissions(school):
    return school.db.scalar(select(func.count()).select_from(schema.submissions))


def withheld():
    return {"feedback": "closed", "due_at": clock.now() + DAY, "attempts": None}


def set_three(school):
    id = editing.create(school.db, school.instructor, "Homework", Rules(), THREE)
    return assignments.get(school.db, school.course, id)


def test_from_any_old_page_only_what_was_changed_counts(school, student):
    path, random = school.path(school.assign(**withheld())), Random(1)
    pages, latest = [student.get(path)], {"red": "", "twice": ""}
    for number in range(10, 35):
        typed = {id: f"0.{number}" for id in latest if random.random() < 0.5}
        pages.append(student.press(random.choice(pages), "Submit", typed))
        latest |= typed
        assert {id: pages[-1].value(f"[name={id}]") for id in latest} == latest


@pytest.mark.parametrize("exercise", ["marginals", "d-separation"])
def test_an_old_page_leaves_cells_and_ticks_alone_too(school, browse, exercise):
    item, actor = school.assign(exercise, guesses=9, **withheld()), school.enrol()
    student, parts = browse("student1"), school.open(actor, item).problem().parts
    right = {id: part.kind.split(part.answer) for id, part in parts.items()}
    old = student.press(school.path(item), "Submit", right)
    other = {"x": ["1", "0"], "connected": ["none"]}  # each must differ from the random key
    if right.get("connected") == ["none"]:
        other["connected"] = parts["connected"].kind.options[:1]
    student.press(old, "Submit", other)
    assert "no new answer" in student.press(old, "Submit").text
    assert count_submissions(school) == 2


def test_an_answer_that_a_fault_left_unmarked_can_be_submitted_again(school, student, monkeypatch):
    def fail(problem, *_):
        raise problem.exercise.place.error("the spec broke")

    with monkeypatch.context() as patch:
        patch.setattr(Problem, "mark", fail)
        page = student.press(school.path(school.assign()), "Submit", RIGHT)
    assert student.press(page, "Submit").all(".score") == ["10 / 10"]


def test_the_not_saved_page_numbers_the_parts_and_leads_back_to_their_set(school, student):
    path = school.path(school.assign(due_at=clock.now() + DAY))
    old = student.press(path, "Submit", {"red": "0.9"})
    student.press(old, "new numbers")
    with time_machine.travel(clock.now() + 2 * DAY):
        page = student.press(old, "Submit", {"red": "", "twice": "0.5"})
    assert (page.all(".typed dt"), page.all(".typed dd")) == (["Part 2"], ["0.5"])
    assert "Send it again" not in page.text
    assert page.link("Back to the page").endswith(f"{path}?number=1")


@pytest.fixture
def turned_away(school, student, monkeypatch):
    """The page of answers that met a locked database 7 seconds before closing."""

    def fail(*_):
        raise BusyError

    due = clock.now().replace(second=0, microsecond=0) + DAY
    page = student.get(school.path(school.assign(due_at=due)))
    with time_machine.travel(due + 53 * SECOND), monkeypatch.context() as patch:
        patch.setattr(submissions, "submit", fail)
        page = student.press(page, "Submit", RIGHT)
    with time_machine.travel(due + 90 * SECOND), monkeypatch.context() as patch:
        patch.setattr(submissions, "submit", fail)
        page = student.press(page, "Send it again")
    assert page.status == 503
    return page


def test_resent_answers_count_from_their_first_arrival(student, turned_away):
    with time_machine.travel(clock.now() + 7 * DAY):
        student.sign_in("student1", PASSWORD)
        page = student.press(student.press(turned_away, "Send it again"), "Send it again")
    assert page.all(".score") == ["10 / 10"]


@pytest.mark.parametrize("goes_back", [False, True])
def test_so_do_answers_that_are_reloaded_or_retyped(school, student, monkeypatch, goes_back):
    due = clock.now() + DAY
    path = school.path(school.assign(due_at=due))
    first, second = student.get(path), student.get(path)
    with monkeypatch.context() as patch:
        patch.setattr(submissions, "submit", Mock(side_effect=BusyError))
        assert student.press(first, "Submit", RIGHT).status == 503
    with time_machine.travel(due + DAY):
        page = second if goes_back else first
        assert student.press(page, "Submit", RIGHT | {"twice": "0.137"}).status == 409
        assert student.press(page, "Submit", RIGHT).all(".score") == ["10 / 10"]


def test_the_first_arrival_is_for_those_answers_only_and_for_a_week(school, student, turned_away):
    with time_machine.travel(clock.now() + 2 * DAY):
        assert student.press(turned_away, "Send it again", {"twice": "0.137"}).status == 409
    with time_machine.travel(clock.now() + 9 * DAY):
        assert student.press(turned_away, "Send it again").status == 409
    assert count_submissions(school) == 0


def test_the_first_arrival_is_for_that_student_only(school, browse, student, turned_away):
    school.enrol("friend")
    friend, (url, fields) = browse("friend"), turned_away.form("Send it again")
    own = friend.get(url).form("Submit")[1]
    with time_machine.travel(clock.now() + 2 * DAY):
        for owner in (own["form-owner"], fields["form-owner"], ""):
            stamp = {"csrf_token": own["csrf_token"], "form-owner": owner}
            assert friend.request("POST", url, fields | stamp).status in (401, 409)
    assert count_submissions(school) == 0


def test_a_refusal_that_is_no_fault_of_ours_signs_no_time(school, student):
    page = student.get(school.path(school.assign()))
    student.sign_in("student1", PASSWORD)
    assert not student.press(page, "Submit", RIGHT).all("[name=form-arrived]")


def test_giving_up_asks_first(school, student):
    path = school.path(school.assign(solutions="always"))
    question = student.press(path, "Give up")
    assert "0.1369" not in question.html
    assert "Submit answers" in student.get(question.link("No, go back")).text
    assert "0.1369" in student.press(question, "Yes, give up").text


def test_a_reading_marks_and_stores_nothing(school, student):
    path = school.path(school.assign(attempts=1))
    token = {"csrf_token": student.get(path).value("[name=csrf_token]")}
    right, wrong = (
        student.request("POST", f"{path}/reading", token | {"red": text}) for text in ("37%", "63%")
    )
    assert "0.37" in right.text and right.html.replace("37", "63") == wrong.html
    assert count_submissions(school) == 0


def test_previous_next_and_progress(school, browse):
    first, middle, last = map(school.path, set_three(school).items)
    school.enrol(), school.enrol("classmate")
    student = browse("student1")
    page = student.press(first, "Submit", {"positive": "0.5"})
    assert "0 of 3 answered" in page.text and not page.all("[rel=prev]")
    student.press(page, "Submit", {"posterior": "0.5"})
    page = student.get(page.link("Next"))
    assert page.path == middle and "1 of 3 answered" in page.text
    assert page.link("Previous").endswith(first) and page.link("Next").endswith(last)
    assert "0 of 3 answered" in browse("classmate").get(last).text


def test_an_old_assignment_form_loses_neither_instructors_changes(school, browse):
    id, teacher = set_three(school).id, browse("sample-instructor")
    path = f"/c/sample/staff/assignments/{id}/edit"
    old = teacher.get(path)
    theirs = {"due_at": "2030-05-01T12:00", "points-marginals": "7", "points-d-separation": "3"}
    teacher.press(path, "Save", theirs | {"exercises": [*THREE, "d-separation"]})
    mine = {"title": "Mine", "exercises": ["positive-test", "marginals"]}
    notice = teacher.press(old, "Save", mine)
    assert "“Due” is now “2030-05-01 12:00”" in notice.text
    assert assignments.get(school.db, school.course, id).title == "Homework"
    teacher.press(notice, "Save")
    saved = assignments.get(school.db, school.course, id)
    assert (saved.title, saved.rules.due_at.year) == ("Mine", 2030)
    points = {item.name: item.points for item in saved.items}
    assert points == {"positive-test": 10, "marginals": 7, "d-separation": 3}


def test_an_empty_points_box_is_an_error(school, browse):
    fields = {"title": "Homework", "exercises": "marginals", "points-marginals": " "}
    page = browse("sample-instructor").press("/c/sample/staff/assignments/new", "Save", fields)
    assert "Type the points for marginals" in page.text
    assert not assignments.of_course(school.db, school.course)
