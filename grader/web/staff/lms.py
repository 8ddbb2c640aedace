"""A course's connections to an LMS: its roster, and how the sending of scores goes."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from grader.campus import columns, connections, enrolling, rosters
from grader.campus.connections import LmsCourse
from grader.course import outbox
from grader.course.people import enrolments
from grader.errors import InputError
from grader.web.access import MIB, Rule, allow
from grader.web.forms import Form
from grader.web.pages import go, page, whole_number
from grader.web.staff import previews
from grader.web.visit import Visit

blueprint = Blueprint("lms", __name__, url_prefix="/lms")


def _named(visit: Visit) -> LmsCourse:
    for lms in connections.of_course(visit.db, visit.actor.course):
        if lms.id == whole_number("lms"):
            return lms
    raise InputError("That LMS course is not connected to this course.")


@blueprint.get("")
@allow(Rule.INSTRUCTOR)
def index(visit: Visit) -> ResponseReturnValue:
    connected = [
        (lms, outbox.progress(visit.db, lms.id), outbox.troubles(visit.db, lms.id))
        for lms in connections.of_course(visit.db, visit.actor.course)
    ]
    return page("campus/lms.html", connected=connected)


@blueprint.post("/roster")
@allow(Rule.INSTRUCTOR, max_bytes=MIB)
def roster(visit: Visit) -> ResponseReturnValue:
    lms = _named(visit)
    form, people = Form(), rosters.fetch(visit.db, lms)
    if "preview-digest" in request.form:
        with form.reporting():
            done = rosters.enrol(visit.db, visit.actor, lms, people, previews.approval())
            return go(".index", f"Imported: {rosters.summary(done)}.")
    return page("campus/roster.html", form=form, lms=lms, plan=rosters.plan(visit.db, lms, people))


@blueprint.post("/send")
@allow(Rule.INSTRUCTOR)
def send_again(visit: Visit) -> ResponseReturnValue:
    count = outbox.send_again(visit.db, _named(visit).id, everything="all" in request.form)
    return go(".index", f"Scores to be sent again: {count}.")


@blueprint.post("/compare")
@allow(Rule.INSTRUCTOR)
def compare(visit: Visit) -> ResponseReturnValue:
    lms = _named(visit)
    columns.look_for_new(visit.db, lms)
    outbox.compare_again(visit.db, lms.id)
    return go(".index", "The LMS's gradebook is being read. Reload this page in a moment.")


@blueprint.post("/forget-column")
@allow(Rule.INSTRUCTOR)
def forget_column(visit: Visit) -> ResponseReturnValue:
    columns.forget(visit.db, visit.actor, _named(visit), whole_number("column") or 0)
    return go(".index", "That column gets no scores until its link is opened again.")


@blueprint.post("/unlink")
@allow(Rule.INSTRUCTOR)
def unlink(visit: Visit) -> ResponseReturnValue:
    lms = _named(visit)
    enrolment = enrolments.find(visit.db, lms.course, request.form.get("login", ""))
    enrolling.unlink(visit.db, visit.actor, lms, enrolment.id)
    return go(".index", f"{enrolment.name} is not matched to anyone in {lms.title}.")


@blueprint.post("/disconnect")
@allow(Rule.INSTRUCTOR)
def disconnect(visit: Visit) -> ResponseReturnValue:
    connections.disconnect(visit.db, visit.actor, _named(visit))
    return go(".index", "Disconnected. People keep their enrolments and their work.")
