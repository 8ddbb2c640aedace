"""Setting, duplicating and ordering assignments."""

from flask import Blueprint, Response, flash, request
from flask.typing import ResponseReturnValue
from wtforms import HiddenField, SelectField, TextAreaField

from grader.course import copying
from grader.course.assignments import assignments, editing, layout
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Rules
from grader.course.exercises import versions
from grader.course.grades import date_changes, schemes
from grader.course.grades.date_changes import ScoresWouldChangeError
from grader.storage.database import writing
from grader.web.access import KIB, Rule, allow
from grader.web.pages import go, page, whole_number
from grader.web.practice import by_topic
from grader.web.staff import picker
from grader.web.staff.forms import AssignmentForm
from grader.web.staff.picker import Choice
from grader.web.staff.totals import place_choices, place_value, read_place
from grader.web.visit import Visit, current

blueprint = Blueprint("assignments", __name__, url_prefix="/assignments")

MAX_BYTES = 256 * KIB  # the instructions, and three boxes for each exercise on offer


class WholeForm(AssignmentForm):
    instructions = TextAreaField(
        "Instructions",
        description="Students see them once it opens. Markdown, with TeX between $ signs.",
        render_kw={"rows": 3},
    )
    category = SelectField(
        "In the total",
        choices=lambda: place_choices(schemes.read(current().db, current().actor.course)),
    )
    agreed_to = HiddenField()  # the changes of scores that the instructor was shown

    def is_to_be_saved(self) -> bool:
        """Without JavaScript, a second button only brings the list of exercises up to date."""
        return "update" not in request.form and self.is_valid_post()


def _form(visit: Visit, old: Assignment | None, title: str = "") -> WholeForm:
    data = WholeForm.data_of(old.rules if old else Rules()) | {
        "title": title,
        "instructions": old.instructions if old else "",
        "category": place_value(schemes.read(visit.db, visit.actor.course), old.id if old else 0),
    }
    return WholeForm(*picker.stored(old), data=data)


@blueprint.route("/new", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=MAX_BYTES)
def new(visit: Visit) -> ResponseReturnValue:
    form = _form(visit, None)
    choice = Choice.of(form, None)
    if form.is_to_be_saved():
        with form.reporting():
            with writing(visit.db):
                contents = form.rules(), choice.points(), choice.pools()
                id = editing.create(visit.db, visit.actor, form.title.data, *contents)
                _save_details(visit, id, form)
            return _done(visit, choice, "The assignment is set.")
    return _form_page(visit, "New assignment", form, choice)


@blueprint.route("/<id:assignment_id>/edit", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=MAX_BYTES)
def edit(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    old = assignments.get(db, actor.course, assignment_id)
    form = _form(visit, old, old.title)
    choice, changes = Choice.of(form, old), None
    if form.is_to_be_saved():
        with form.reporting():
            try:
                with date_changes.agreed(db, actor, old.id, form.rules(), form.agreed_to.data):
                    _save(visit, old.id, form, choice)
                return _done(visit, choice, "The assignment is saved.")
            except ScoresWouldChangeError as warning:
                changes, form.agreed_to.data = warning.changes, warning.digest
    return _form_page(visit, "Edit the assignment", form, choice, assignment=old, changes=changes)


@blueprint.route("/<id:assignment_id>/duplicate", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=MAX_BYTES)
def duplicate(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    """The copy is made only on saving, so students never meet it with the original's dates."""
    old = assignments.get(visit.db, visit.actor.course, assignment_id)
    form = _form(visit, old, f"Copy of {old.title}")
    choice = Choice.of(form, old)
    if form.is_to_be_saved():
        with form.reporting():
            with writing(visit.db):
                _save(visit, copying.duplicate(visit.db, visit.actor, old.id), form, choice)
            return _done(visit, choice, "The assignment is duplicated.")
    return _form_page(visit, "Duplicate the assignment", form, choice)


def _save(visit: Visit, id: int, form: WholeForm, choice: Choice) -> None:
    contents = form.rules(), choice.points(), choice.pools()
    editing.edit(visit.db, visit.actor, id, form.title.data, *contents)
    _save_details(visit, id, form)


def _save_details(visit: Visit, id: int, form: WholeForm) -> None:
    layout.set_instructions(visit.db, visit.actor, id, form.instructions.data or "")
    schemes.set_places(visit.db, visit.actor, {id: read_place(form.category.data)})


def _done(visit: Visit, choice: Choice, message: str) -> ResponseReturnValue:
    chosen = [versions.current(visit.db, visit.actor.course, name) for name in choice.names]
    if unmarked := [exercise for exercise in chosen if picker.cannot_mark(exercise)]:
        reason = picker.cannot_mark(unmarked[0])
        titles = ", ".join(f"“{exercise.title}”" for exercise in unmarked)
        flash(f"{reason} Answers to {titles} will be kept, but not marked.", "bad")
    return go("staff.course.index", message)


def _form_page(
    visit: Visit, heading: str, form: WholeForm, choice: Choice, **editing: object
) -> Response:
    db, course = visit.db, visit.actor.course
    offered, own = {it.id: it for it in versions.available(db, course)}, versions.own(db, course)
    chosen = [versions.current(db, course, name) for name in choice.names if name in offered]
    context = {"assignment": None, "changes": None} | editing
    return page(
        "staff/assignment_form.html",
        200,
        heading=heading,
        form=form,
        choice=choice,
        chosen={exercise: picker.notes(exercise, own.get(exercise.id)) for exercise in chosen},
        topics=by_topic(offered.values()),
        own=own,
        pools=picker.POOLS,
        cannot_mark=picker.cannot_mark,
        **context,
    )


@blueprint.get("/notes/<name>")
@allow(Rule.INSTRUCTOR)
def notes(visit: Visit, name: str) -> ResponseReturnValue:
    """For an exercise that has just been ticked. They take too long to find for all on offer."""
    db, course = visit.db, visit.actor.course
    return picker.notes(versions.current(db, course, name), versions.own(db, course).get(name))


@blueprint.post("/order")
@allow(Rule.INSTRUCTOR)
def order(visit: Visit) -> ResponseReturnValue:
    for way, steps in (("up", -1), ("down", 1)):
        if id := whole_number(way):
            layout.move(visit.db, visit.actor, id, steps)
            return go("staff.course.index", moved=f"{way}{id}")
    layout.sort_by_due_time(visit.db, visit.actor)
    return go("staff.course.index", "The assignments are in the order in which they are due.")


@blueprint.post("/<id:assignment_id>/delete")
@allow(Rule.INSTRUCTOR)
def delete(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    editing.remove(visit.db, visit.actor, assignment_id)
    return go("staff.course.index", "The assignment is deleted.")
