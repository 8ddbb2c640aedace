"""The sender inside a real `grader serve`."""

import time
from threading import Event

from flask import abort
from sqlalchemy import update

from grader import clock
from grader.course import outbox
from grader.course.people import enrolments
from grader.storage import schema
from tests.support.school import RIGHT
from tests.support.service import Service


def test_a_kill_loses_no_score_and_a_stop_lets_the_call_end(lms, school, link_to, browse, data):
    lms.add("student1", ext_user_username="student1")
    lms.open(browse(), "student1")
    actor = enrolments.actor_of(
        school.course, enrolments.find(school.db, school.course, "student1")
    )
    school.submit(actor, link_to(school.assign()), **RIGHT)
    sending, killed = Event(), Event()
    service = Service(data, "--workers", "1")

    lms.before_score = lambda score: (sending.set(), killed.wait(60), abort(500))
    with service:
        assert sending.wait(60)
    killed.set(), sending.clear()
    assert lms.scores == {}

    school.db.execute(update(schema.jobs).values(leased_until=clock.now()))  # as if time passed
    lms.before_score = lambda score: (sending.set(), time.sleep(2))
    with service:
        assert sending.wait(60)
        assert service.stop() == 0
    assert lms.points("Homework") == {"student1": 10}
    assert [(c.sent, c.waiting) for c in outbox.progress(school.db, 1)] == [(1, 0)]
