"""One student's extension on one assignment."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from grader import clock
from grader.course.assignments import assignments, extensions, wording
from grader.course.assignments.terms import Terms
from grader.course.grades import gradebook
from grader.course.people import enrolments
from grader.web.access import Rule, allow
from grader.web.pages import go, page
from grader.web.staff.forms import ExtensionForm
from grader.web.visit import Visit

blueprint = Blueprint(
    "extensions", __name__, url_prefix="/people/<id:enrolment_id>/extensions/<id:assignment_id>"
)


@blueprint.route("", methods=["GET", "POST"])
@allow(Rule.STAFF)
def edit(visit: Visit, enrolment_id: int, assignment_id: int) -> ResponseReturnValue:
    db, course = visit.db, visit.actor.course
    student = enrolments.get(db, course, enrolment_id)
    assignment = assignments.get(db, course, assignment_id)
    terms = extensions.terms_of(db, assignment, student.id)
    form = ExtensionForm(obj=terms.extension)
    if form.is_valid_post():
        with form.reporting():
            changes = form.changes(terms.extension)
            new = extensions.grant(db, visit.actor, assignment_id, student.id, **changes)
            return _back(visit, student.id, assignment.title, new)
    due_at = assignment.rules.due_at
    return page(
        "staff/extension.html",
        form=form,
        student=student,
        assignment=assignment,
        terms=terms,
        ended=gradebook.ended_for_good(db, assignment, student),
        due_on_the_wall=due_at and clock.to_wall_clock(due_at, course.zone).isoformat(),
    )


@blueprint.post("/remove")
@allow(Rule.STAFF)
def remove(visit: Visit, enrolment_id: int, assignment_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    new = extensions.grant(db, actor, assignment_id, enrolment_id, days=0, extra_attempts=0)
    return _back(visit, enrolment_id, assignments.get(db, actor.course, assignment_id).title, new)


def _back(visit: Visit, enrolment_id: int, title: str, terms: Terms) -> ResponseReturnValue:
    in_force = wording.extension(terms, visit.actor.course.zone)
    message = f"Saved. In force for “{title}”: {in_force}."
    return go("staff.people.person", message, enrolment_id=enrolment_id)
