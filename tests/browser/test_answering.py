"""Tabs, Back, reloading and lost connections on a graded problem, in Chromium and in Firefox."""

import pytest
from sqlalchemy import delete, func, select
from sqlalchemy.exc import TimeoutError as BusyError

from grader.course.work import submissions
from grader.storage import schema
from tests.support.school import PASSWORD, RIGHT

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)


@pytest.fixture
def problem(school, tab):
    """The address of a problem, which is open in the tab."""
    school.enrol()
    path = school.path(school.assign())
    tab.go(path)
    sign_in(tab, "student1")
    tab.wait_for("#answers")
    return path


def sign_in(tab, login):
    tab.type("login", login)
    tab.type("password", PASSWORD)
    tab.click("//button[.='Sign in']")


def submit(tab, **answers):
    for name, text in answers.items():
        tab.type(name, text)
    tab.press("Submit answers")


def second_tab(tab, path):
    other = tab.another()
    other.go(path)
    return other


def stored(school):
    return school.db.scalar(select(func.count()).select_from(schema.submissions))


def test_only_what_was_changed_in_an_old_tab_counts(tab, problem):
    submit(tab, red="0.9")
    tab.wait_for("#part-red .mark", "Incorrect")
    other = second_tab(tab, problem)
    submit(other, red=RIGHT["red"])
    other.wait_for("#part-red .mark", "Correct")
    submit(tab, twice=RIGHT["twice"])
    tab.wait_for(".score", "10 / 10")
    assert tab.value("red") == RIGHT["red"] and not tab.texts(".unsent-note")


def test_text_that_could_not_be_sent_is_marked_as_unsent_after_back(school, tab, problem, line):
    submit(tab, red=RIGHT["red"])
    tab.wait_for("#feedback")
    line.is_cut = True
    submit(tab, twice="0.5")
    tab.wait_for("[role=alert]", "may not have been sent")
    line.is_cut = False
    tab.go("/account")
    tab.back()
    tab.wait_for("#part-twice .unsent-note", "Not submitted")
    assert tab.value("twice") == "0.5" and len(tab.texts(".unsent-note")) == 1
    assert "not sent" in tab.texts("#feedback li")[1] and stored(school) == 1
    tab.press("Undo")
    tab.reload()
    assert tab.value("twice") == "" and not tab.texts(".unsent-note")


def test_typing_survives_a_submission_in_another_tab(tab, problem):
    other = second_tab(tab, problem)
    tab.type("red", "0.4")
    submit(other, red="0.9")
    other.wait_for("#feedback")
    tab.type("twice", "0.16")
    tab.reload()
    assert (tab.value("red"), tab.value("twice")) == ("0.4", "0.16")
    assert "has changed since" in tab.texts("#part-red .unsent-note")[0]


def test_marking_keeps_the_place_and_what_was_typed_meanwhile(school, tab, problem, line):
    tab.type("red", "37%")
    tab.wait_for(".reading", "0.37")
    assert stored(school) == 0
    tab.run("document.body.style.paddingBottom = '2000px'"), tab.run("scrollTo(0, 120)")
    line.delay = 0.5
    tab.run("[1, 2].map(() => document.getElementById('answers').requestSubmit())")
    tab.type("twice", "0.1")
    top = "Math.round(document.getElementById('part-red').getBoundingClientRect().top)"
    before = tab.run(top)
    tab.wait_for("#part-red .mark", "Correct")
    assert (tab.run(top), tab.value("twice"), stored(school)) == (before, "0.1", 1)


def test_a_draft_waits_for_its_own_account_after_a_lost_sign_in(school, tab, problem):
    school.enrol("student2")
    school.db.execute(delete(schema.sign_ins))
    submit(tab, red="0.4242")
    tab.wait_for("[role=alert]", "0.4242")
    sign_in(tab, "student2")
    tab.wait_for(".notice", "another account")
    tab.go(problem)
    assert tab.value("red") == ""
    school.db.execute(delete(schema.sign_ins))
    other = second_tab(tab, problem)  # as a launch from an LMS opens it
    sign_in(other, "student1")
    other.wait_for(".unsent-note")
    assert other.value("red") == "0.4242" and stored(school) == 0


def test_answers_that_met_a_fault_can_be_resent_after_going_back(tab, problem, monkeypatch):
    def fail(*_):
        raise BusyError

    with monkeypatch.context() as patch:
        patch.setattr(submissions, "submit", fail)
        submit(tab, **RIGHT)
        tab.wait_for("h1", "not saved")
    tab.back()
    tab.wait_for("[role=alert]", "count from when you first sent")
    tab.press("Send them again")
    tab.wait_for(".score", "10 / 10")
    assert not tab.texts(".unsent-note, [role=alert]")
