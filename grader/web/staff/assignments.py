"""Setting assignments."""

from dataclasses import asdict

from flask import Blueprint, Response, flash, request
from flask.typing import ResponseReturnValue

from grader import points
from grader.course.assignments import assignments, editing
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Rules
from grader.course.exercises import versions
from grader.errors import InputError
from grader.problems import Exercise
from grader.sandbox.python.running import why_unconfined
from grader.web.access import Rule, allow
from grader.web.pages import go, page
from grader.web.posts import stale
from grader.web.practice import by_topic
from grader.web.staff.forms import AssignmentForm, read_points
from grader.web.visit import Visit

blueprint = Blueprint("assignments", __name__)

USUAL_POINTS = "10"
LABELS = {"exercises": "Exercises"}


@blueprint.route("/assignments/new", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def new(visit: Visit) -> ResponseReturnValue:
    form = AssignmentForm(data=asdict(Rules()), extra_labels=LABELS)
    if form.is_valid_post():
        with form.reporting():
            editing.create(visit.db, visit.actor, form.title.data, form.rules(), _points(form))
            _warn_if_code_cannot_run(visit, form)
            return go("staff.course.index", "The assignment is set.")
    return _form_page(visit, form, None)


@blueprint.route("/assignments/<id:assignment_id>/edit", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def edit(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    old = assignments.get(visit.db, visit.actor.course, assignment_id)
    form = _edit_form(old)
    if form.is_valid_post():
        with form.reporting():
            editing.edit(
                visit.db, visit.actor, old.id, form.title.data, form.rules(), _points(form)
            )
            _warn_if_code_cannot_run(visit, form)
            return go("staff.course.index", "The assignment is saved.")
    return _form_page(visit, form, old)


def _warn_if_code_cannot_run(visit: Visit, form: AssignmentForm) -> None:
    chosen = (versions.current(visit.db, visit.actor.course, name) for name in _typed_points(form))
    titles = [f"“{exercise.title}”" for exercise in chosen if _asks_for_code(exercise)]
    if titles and (reason := why_unconfined()):
        flash(f"{reason} Answers to {', '.join(titles)} will be kept, but not marked.", "bad")


def _asks_for_code(exercise: Exercise) -> bool:
    return any(part.has_inputs for part in exercise.parts.values())


def _edit_form(old: Assignment) -> AssignmentForm:
    stored = {f"points-{item.name}": points.show(item.points) for item in old.items}
    labels = {f"points-{item.name}": f"Points for {item.title}" for item in old.items}
    extra: stale.Values = {"exercises": frozenset(item.name for item in old.items), **stored}
    return AssignmentForm(extra, LABELS | labels, data=asdict(old.rules), title=old.title)


def _typed_points(form: AssignmentForm) -> dict[str, str]:
    """Of the exercises that this person has ticked."""
    ticked = request.form.getlist("exercises")
    return {name: form.posted.get(f"points-{name}", USUAL_POINTS) for name in ticked}


def _points(form: AssignmentForm) -> dict[str, float]:
    typed = _typed_points(form)
    if empty := [name for name, text in typed.items() if not text.strip()]:
        raise InputError(f"Type the points for {', '.join(empty)}, such as 10 or 2.5.")
    return {name: read_points(text) for name, text in typed.items()}


def _chosen(form: AssignmentForm, assignment: Assignment | None) -> dict[str, str]:
    """The points of each exercise to show as ticked. One that a colleague added has theirs."""
    stored = {
        item.name: points.show(item.points) for item in (assignment.items if assignment else ())
    }
    if request.method != "POST":
        return stored
    known = stored | _typed_points(form)
    return {name: known[name] for name in form.posted.getlist("exercises")}


def _form_page(visit: Visit, form: AssignmentForm, assignment: Assignment | None) -> Response:
    return page(
        "staff/assignment_form.html",
        form=form,
        assignment=assignment,
        topics=by_topic(versions.available(visit.db, visit.actor.course)),
        own=versions.own(visit.db, visit.actor.course),
        chosen=_chosen(form, assignment),
        usual_points=USUAL_POINTS,
        cannot_mark=lambda exercise: _asks_for_code(exercise) and why_unconfined(),
    )


@blueprint.post("/assignments/<id:assignment_id>/delete")
@allow(Rule.INSTRUCTOR)
def delete(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    editing.remove(visit.db, visit.actor, assignment_id)
    return go("staff.course.index", "The assignment is deleted.")
