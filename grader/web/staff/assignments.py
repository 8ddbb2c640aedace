"""Setting assignments, and regrading their exercises."""

import hashlib
from dataclasses import asdict

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Rules
from grader.course.exercises import versions
from grader.course.grades import regrading
from grader.web.access import Rule, allow
from grader.web.pages import go, page, points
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
            assignments.create(visit.db, visit.actor, form.title.data, form.rules(), _points())
            return go("staff.course.index", "The assignment is set.")
    return _form_page(visit, form, None)


@blueprint.route("/assignments/<id:assignment_id>/edit", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def edit(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    old = assignments.get(visit.db, visit.actor.course, assignment_id)
    form = AssignmentForm(data=asdict(old.rules), title=old.title)
    if form.is_valid_post():
        with form.reporting():
            assignments.edit(
                visit.db, visit.actor, old.id, form.title.data, form.rules(), _points()
            )
            return go("staff.course.index", "The assignment is saved.")
    return _form_page(visit, form, old)


def _typed_points() -> dict[str, str]:
    form = request.form
    return {name: form.get(f"points-{name}") or USUAL_POINTS for name in form.getlist("exercises")}


def _points() -> dict[str, float]:
    return {name: read_points(text) for name, text in _typed_points().items()}


def _form_page(visit: Visit, form: AssignmentForm, assignment: Assignment | None) -> Response:
    stored = {item.name: points(item.points) for item in assignment.items} if assignment else {}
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
    assignments.remove(visit.db, visit.actor, assignment_id)
    return go("staff.course.index", "The assignment is deleted.")


@blueprint.route("/items/<id:item_id>/regrade", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def regrade(visit: Visit, item_id: int) -> ResponseReturnValue:
    item = assignments.get_item(visit.db, visit.actor.course, item_id)
    plan = regrading.plan(visit.db, visit.actor, item)
    # Only the text that was previewed is applied, should someone publish another meanwhile.
    spec = hashlib.sha256(plan.exercise.source.encode()).hexdigest()
    if request.form.get("spec") == spec:
        regrading.apply(
            visit.db, visit.actor, plan, may_fall=request.form.get("falling") == "allow"
        )
        message = f"“{item.title}” is regraded."
        return go("staff.grades.assignment", message, assignment_id=item.assignment_id)
    changes = regrading.changes(visit.db, visit.actor, plan)
    stale = request.method == "POST"
    return page("staff/regrade.html", plan=plan, changes=changes, spec=spec, stale=stale)
