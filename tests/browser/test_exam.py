"""An exam on two devices. test_midterm.py has the clock, and browsers that die."""

from datetime import timedelta

import pytest

from grader import clock
from tests.support.school import PASSWORD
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
