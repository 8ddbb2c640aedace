"""Setting assignments."""

from dataclasses import asdict

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from grader import points
from grader.course.assignments import assignments, editing
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Rules
from grader.course.exercises import versions
from grader.web.access import Rule, allow
from grader.web.pages import go, page
from grader.web.practice import by_topic
from grader.web.staff.forms import AssignmentForm, read_points
from grader.web.visit import Visit

blueprint = Blueprint("assignments", __name__)

USUAL_POINTS = "10"


@blueprint.route("/assignments/new", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def new(visit: Visit) -> ResponseReturnValue:
    form = AssignmentForm(data=asdict(Rules()))
    if form.is_valid_post():
        with form.reporting():
            editing.create(visit.db, visit.actor, form.title.data, form.rules(), _points())
            return go("staff.course.index", "The assignment is set.")
    return _form_page(visit, form, None)


@blueprint.route("/assignments/<id:assignment_id>/edit", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def edit(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    old = assignments.get(visit.db, visit.actor.course, assignment_id)
    form = AssignmentForm(data=asdict(old.rules), title=old.title)
    if form.is_valid_post():
        with form.reporting():
            editing.edit(visit.db, visit.actor, old.id, form.title.data, form.rules(), _points())
            return go("staff.course.index", "The assignment is saved.")
    return _form_page(visit, form, old)


def _typed_points() -> dict[str, str]:
    form = request.form
    return {name: form.get(f"points-{name}") or USUAL_POINTS for name in form.getlist("exercises")}


def _points() -> dict[str, float]:
    return {name: read_points(text) for name, text in _typed_points().items()}


def _form_page(visit: Visit, form: AssignmentForm, assignment: Assignment | None) -> Response:
    stored = (
        {item.name: points.show(item.points) for item in assignment.items} if assignment else {}
    )
    return page(
        "staff/assignment_form.html",
        form=form,
        assignment=assignment,
        topics=by_topic(versions.available(visit.db, visit.actor.course)),
        chosen=_typed_points() if request.method == "POST" else stored,
        usual_points=USUAL_POINTS,
    )


@blueprint.post("/assignments/<id:assignment_id>/delete")
@allow(Rule.INSTRUCTOR)
def delete(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    editing.remove(visit.db, visit.actor, assignment_id)
    return go("staff.course.index", "The assignment is deleted.")
