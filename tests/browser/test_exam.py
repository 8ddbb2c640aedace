"""An exam on two devices, and its files. test_midterm.py has the clock, and browsers that die."""

from contextlib import contextmanager
from datetime import timedelta

import pytest

from grader import clock
from grader.course.assignments import extra_time
from grader.course.work import attachments, saving
from grader.marking.kinds.text import Written
from tests.support.sandbox import DOUBLING, RIGHT, SQUARED
from tests.support.school import PASSWORD
from tests.support.tabs import ChromiumTab
from tests.support.written import EXPLAIN, PDF, PNG

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)
SAVED = "All that you have typed is saved"
EXAM = {"minutes": 60, "feedback": "closed"}


def device(context, line, path):
    tab = ChromiumTab(context, line.url)
    tab.go(path)
    tab.type("login", "student1")
    tab.type("password", PASSWORD)
    tab.click("//button[.='Sign in']")
    return tab


def test_a_device_that_comes_back_keeps_what_another_has_saved(school, chromium, line):
    school.enrol()
    item = school.assign(due_at=clock.now() + timedelta(hours=3), minutes=60, feedback="closed")
    with chromium.new_context() as laptop, chromium.new_context() as phone:
        old = device(laptop, line, school.path(item))
        old.press("Start")
        old.type("red", "0.1")
        old.wait_for(".save-status", SAVED)
        laptop.set_offline(True)
        old.type("red", "0.2")
        old.type("twice", "0.4")
        old.wait_for(".save-status", "cannot be reached")
        new = device(phone, line, school.path(item))
        new.type("red", "0.3")
        new.wait_for(".save-status", SAVED)
        laptop.set_offline(False)
        old.wait_for("#part-red", "changed on another device")
        old.run("SavedDraft.current.flush()")
        new.go(school.path(item))
        assert (new.value("red"), new.value("twice")) == ("0.3", "0.4")

        review = ChromiumTab(laptop, line.url)
        review.go(f"/c/sample/assignments/{item.assignment_id}")
        review.wait_for(".notice", "Some of your work is not saved")
        old.click("//button[.='Keep this one']")
        old.wait_for(".save-status", SAVED)
        new.go(school.path(item))
        assert new.value("red") == "0.2"
        old.type("red", "0.25")
        old.wait_for(".save-status", SAVED)
        old.wait_for("#part-red.unsent .reading", "0.25")


def _times(tab):
    return [text.strip() for text in tab.texts(".exam-times")]


@pytest.mark.parametrize("page", ["problems/{0.id}", "assignments/{0.assignment_id}"])
def test_an_open_page_says_when_the_exam_ends_after_time_is_added(school, chromium, line, page):
    with sitting(EXPLAIN, school, chromium, line) as (_, item, tab):
        tab.go(f"/c/sample/{page.format(item)}")
        before = _times(tab)
        extra_time.add_for_all(school.db, school.instructor, item.assignment_id, 15)
        tab.run("examClock.ask()")
        tab.wait_for(".exam-times", "Time limit: 75 minutes. Ends")
        after = _times(tab)
        tab.reload()
        assert before != after == _times(tab)


def choose(tab, name, content):
    tab.page.set_input_files("[type=file]", {"name": name, "mimeType": "", "buffer": content})


@contextmanager
def sitting(exercise, school, chromium, line):
    """A student who has just started an exam, its one exercise, and their tab."""
    student = school.enrol()
    item = school.assign(exercise, **EXAM, due_at=clock.now() + timedelta(hours=3))
    with chromium.new_context() as laptop:
        tab = device(laptop, line, school.path(item))
        tab.press("Start")
        yield student, item, tab


def test_a_chosen_file_is_saved_and_handed_in(school, chromium, line):
    with sitting(EXPLAIN, school, chromium, line) as (student, item, tab):
        tab.wait_for(".save-status", SAVED)
        held = []
        tab.page.route("**/files", lambda route: held.append(route))
        choose(tab, "wrong.png", PNG)
        tab.type("why", "Typed meanwhile.")
        tab.wait_for("#part-why:not(:has(.unsent-note))", "“wrong.png” is not saved yet")
        assert saving.of_work(school.db, school.open(student, item))["why"].text
        held.pop().abort()
        tab.wait_for(".save-status", "A file is not saved")
        tab.page.unroute("**/files")
        tab.run("uploads.flush()")
        tab.wait_for(".save-status", "and so are your files")

        choose(tab, "notes.txt", b"Not a photo")
        tab.wait_for(".attach-note", "not a JPEG")
        tab.press("Remove file 1 of 1")
        line.delay = 0.1
        choose(tab, "work.pdf", PDF)
        tab.press("Review and finish")
        tab.wait_for("#finish")
        line.delay = 0
    saving.finish(school.db, student, item.assignment_id, clock.now())
    typed, (name,) = Written.of(school.open(student, item).standing.parts["why"]["answer"])
    assert (typed, attachments.read(school.db, student, name)[0]) == ("Typed meanwhile.", PDF)


def test_a_double_click_removes_one_file(school, chromium, line):
    with sitting(EXPLAIN, school, chromium, line) as (_, _, tab):
        tab.wait_for(".save-status", SAVED)
        for number in range(3):
            choose(tab, "work.pdf", PDF + bytes([number]))
        tab.wait_for(".attached", "Remove file 3 of 3")
        tab.press("Remove file 1 of 3")
        tab.wait_for(".attached", "Remove file 1 of 2")
        tab.page.get_by_text("Remove file 1 of 2").hover()
        tab.page.mouse.down(click_count=2)
        tab.page.mouse.up(click_count=2)
        tab.run("uploads.flush()")
        assert len(tab.texts(".attached")) == 2


def test_a_program_goes_into_its_box_and_can_be_taken_out(school, chromium, line):
    with sitting(DOUBLING, school, chromium, line) as (student, item, tab):
        tab.type("function", SQUARED)
        choose(tab, "mine.py", RIGHT.encode())
        for button, code in [("Undo", RIGHT), ("Redo", SQUARED)]:
            tab.wait_for(".attach-note", button)
            tab.wait_for(".save-status", SAVED)
            assert saving.of_work(school.db, school.open(student, item))["function"].text == code
            tab.click(f"//*[@class='attach-note']//button[.='{button}']")
