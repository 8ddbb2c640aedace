from datetime import timedelta
from functools import cache
from itertools import count

import pytest
import requests
import time_machine

from grader import clock
from grader.campus import services, signatures
from grader.course.people import enrolments
from grader.storage import leases
from tests.support.lms import TEACHER, running_lms


@cache
def own_key(_number, new_key=signatures._new_key):
    return new_key()


@pytest.fixture(autouse=True)
def same_keys(monkeypatch):
    """An RSA key is slow to make, so each test gets the same series of them."""
    monkeypatch.setattr(signatures, "_new_key", map(own_key, count()).__next__)


@pytest.fixture
def lms(db, browse):
    """An LMS that is registered, with a course of its own that is not connected yet."""
    services._KEPT.clear()
    with running_lms() as lms:
        lms.install(db, "http://localhost", browse().client.get("/lti/jwks").json)
        lms.add("teacher", TEACHER)
        yield lms


@pytest.fixture
def teacher(lms, school, browse):
    """The browser of the instructor, who has connected the LMS's course to `school`."""
    browser = browse("sample-instructor")
    page = browser.press(lms.open(browser, "teacher"), "Use this account")
    assert "The courses are connected" in browser.press(page, "Connect").text
    return browser


@pytest.fixture
def link_to(lms, teacher):
    """Puts an item's assignment in the LMS, where its link is called Homework, and opens it."""

    def link(item):
        choice = {"link": str(item.assignment_id)}
        page = teacher.press(lms.open(teacher, "teacher", "choose"), "Add to the course", choice)
        assert requests.post(*page.form("Continue"), timeout=30).text == "Added 1"
        lms.open(teacher, "teacher", "Homework")
        return item

    return link


@pytest.fixture
def student(lms, school, teacher, browse):
    """Launches a student for the first time, and returns their actor."""

    def launch(user="student1"):
        lms.add(user, ext_user_username=user)
        lms.open(browse(), user)
        return enrolments.actor_of(school.course, enrolments.find(school.db, school.course, user))

    return launch


@pytest.fixture
def wait():
    with time_machine.travel(clock.now()) as traveller:
        yield lambda **span: traveller.shift(timedelta(**span))


@pytest.fixture
def send(db, wait):
    """Lets some time pass, then runs the jobs that are due."""

    def send(**span):
        wait(**(span or {"seconds": 3}))
        leases.run_due(db)

    return send
