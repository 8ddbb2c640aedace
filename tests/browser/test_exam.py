"""An exam in Chromium: saving while typing, a lost connection, and a browser that dies."""

from datetime import timedelta

import pytest

from grader import clock
from grader.storage import leases
from tests.support.school import PASSWORD, RIGHT
from tests.support.tabs import ChromiumTab

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)
SAVED = "All that you have typed is saved"


def device(context, line, path):
    tab = ChromiumTab(context, line.url)
    tab.go(path)
    tab.type("login", "student1")
    tab.type("password", PASSWORD)
    tab.click("//button[.='Sign in']")
    return tab


def test_a_browser_dies_in_mid_answer(school, chromium, line, monkeypatch):
    student, now = school.enrol(), clock.now
    item = school.assign(due_at=now() + timedelta(hours=3), minutes=60, feedback="closed")
    with chromium.new_context() as laptop:
        tab = device(laptop, line, school.path(item))
        tab.press("Start")
        tab.wait_for("[role=timer]", "59:")
        line.is_cut = True
        tab.type("red", RIGHT["red"])
        tab.wait_for(".save-status", "Not saved")
        line.is_cut = False
        tab.wait_for(".save-status", SAVED)
        line.is_cut = True
        tab.type("twice", "0.1")
    line.is_cut = False
    monkeypatch.setattr(clock, "now", lambda: now() + timedelta(minutes=30))
    with chromium.new_context() as phone:
        tab = device(phone, line, school.path(item))
        tab.wait_for("[role=timer]", "29:")
        assert (tab.value("red"), tab.value("twice")) == (RIGHT["red"], "")
        tab.press("Submit answers")
        tab.wait_for("#part-red .mark", "Saved")
        tab.type("twice", RIGHT["twice"])
        tab.wait_for(".save-status", SAVED)
        monkeypatch.setattr(clock, "now", lambda: now() + timedelta(minutes=61))
        tab.run("examClock.ask() && null")
        tab.wait_for(".notice", "Your time is up")
    assert school.points(student, item) == 5
    leases.run_due(school.db)
    assert school.points(student, item) == 10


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
        review.wait_for(".notice", "Some of what you typed is not saved")
        old.click("//button[.='Keep this one']")
        old.wait_for(".save-status", SAVED)
        new.go(school.path(item))
        assert new.value("red") == "0.2"
        old.type("red", "0.25")
        old.wait_for(".save-status", SAVED)
        old.wait_for("#part-red.unsent .reading", "0.25")
