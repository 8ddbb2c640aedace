"""The staff's front page, the course's settings and its audit trail."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from grader.course import audit, courses
from grader.course import trail as trails
from grader.course.assignments import assignments
from grader.web.access import Rule, allow
from grader.web.pages import go, page, site, whole_number
from grader.web.staff.forms import CourseForm
from grader.web.visit import Visit

blueprint = Blueprint("course", __name__)


@blueprint.get("/")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    course = visit.actor.course
    code = courses.join_code(visit.db, course)
    return page(
        "staff/index.html",
        assignments=assignments.of_course(visit.db, course),
        faults=audit.recent_faults(visit.db, course.id),
        join_link=code and site() + url_for("accounts.join", code=code),
    )


@blueprint.route("/settings", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def settings(visit: Visit) -> ResponseReturnValue:
    form = CourseForm(obj=visit.actor.course)
    if form.is_valid_post():
        courses.edit(visit.db, visit.actor, **form.data)
        return go(".index", "The settings are saved.")
    return page("staff/settings.html", form=form)


@blueprint.post("/joining")
@allow(Rule.INSTRUCTOR)
def joining(visit: Visit) -> ResponseReturnValue:
    courses.set_joining(visit.db, visit.actor, allowed="allow" in request.form)
    return go(".index", "The old join link no longer works.")


@blueprint.get("/audit")
@allow(Rule.INSTRUCTOR)
def trail(visit: Visit) -> ResponseReturnValue:
    number = whole_number("page") or 1
    events = trails.read(visit.db, visit.actor, page=number)
    paging = (number, number + (len(events) == trails.PAGE))
    return page("staff/audit.html", events=events, paging=paging)
