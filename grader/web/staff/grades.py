"""The gradebook, down to each submission; overrides; exports."""

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from grader.course.assignments import assignments, extensions
from grader.course.exercises.previews import solve
from grader.course.grades import exports, gradebook
from grader.course.people import enrolments
from grader.course.work import submissions, work
from grader.problems import SpecError
from grader.spreadsheets import GRADE_FORMATS, csv_lines
from grader.web import sheets
from grader.web.access import Rule, allow
from grader.web.pages import download, go, page, whole_number
from grader.web.staff.forms import OverrideForm, read_points
from grader.web.staff.people import search
from grader.web.student import HISTORY_PAGE
from grader.web.visit import Visit

blueprint = Blueprint("grades", __name__)


def _graded_page(visit: Visit, template: str, **context: object) -> Response:
    course, wanted = visit.actor.course, search()
    people = enrolments.page_of(visit.db, enrolments.students(course), wanted)
    return page(
        template,
        200,
        people=people,
        rows=list(gradebook.with_grades(visit.db, people.rows)),
        search=wanted,
        sections=enrolments.sections(visit.db, course),
        **context,
    )


@blueprint.get("/gradebook")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    listed = assignments.of_course(visit.db, visit.actor.course)
    return _graded_page(visit, "staff/gradebook.html", assignments=listed, formats=GRADE_FORMATS)


@blueprint.get("/assignments/<id:assignment_id>")
@allow(Rule.STAFF)
def assignment(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    assignment = assignments.get(visit.db, visit.actor.course, assignment_id)
    extended = extensions.of_assignment(visit.db, assignment.id)
    return _graded_page(visit, "staff/assignment.html", assignment=assignment, extensions=extended)


@blueprint.get("/people/<id:enrolment_id>/problems/<id:item_id>")
@allow(Rule.STAFF)
def problem(visit: Visit, enrolment_id: int, item_id: int) -> ResponseReturnValue:
    return _problem_page(visit, enrolment_id, item_id, OverrideForm())


def _problem_page(visit: Visit, enrolment_id: int, item_id: int, form: OverrideForm) -> Response:
    """The problem as the student saw it. Looking issues nothing."""
    enrolment = enrolments.get(visit.db, visit.actor.course, enrolment_id)
    actor = enrolments.actor_of(visit.actor.course, enrolment)
    theirs = work.load(visit.db, actor, item_id, visit.at, whole_number("number"))
    if not theirs.is_issued:
        return page("staff/problem.html", form=form, enrolment=enrolment, work=theirs)
    number = whole_number("page") or 1
    sent = submissions.history(visit.db, theirs, HISTORY_PAGE, number)
    try:
        solved, fault = solve(theirs.problem()), None
    except SpecError as error:
        solved, fault = None, error
    return page(
        "staff/problem.html",
        form=form,
        enrolment=enrolment,
        work=theirs,
        sheet=theirs.row.sheet,
        parts=sheets.graded_parts(theirs, None, for_staff=True),
        history=sheets.history(sent, blind=False),
        paging=(number, -(-theirs.row.submitted // HISTORY_PAGE)),
        solved=solved,
        fault=fault,
    )


@blueprint.post("/people/<id:enrolment_id>/problems/<id:item_id>")
@allow(Rule.INSTRUCTOR)
def override(visit: Visit, enrolment_id: int, item_id: int) -> ResponseReturnValue:
    form = OverrideForm()
    if form.validate():
        with form.reporting():
            points = read_points(form.points.data) if form.points.data else None
            gradebook.override(
                visit.db, visit.actor, enrolment_id, item_id, points, form.reason.data
            )
            return go(".problem", "The score is saved.", enrolment_id=enrolment_id, item_id=item_id)
    return _problem_page(visit, enrolment_id, item_id, form)


@blueprint.get("/export/grades")
@allow(Rule.INSTRUCTOR)
def export_grades(visit: Visit) -> ResponseReturnValue:
    course, format = visit.actor.course, request.args.get("format", "csv")
    if format not in GRADE_FORMATS:
        abort(404)
    only = whole_number("assignment")
    listed = assignments.of_course(visit.db, course)
    chosen = [assignment for assignment in listed if only in (None, assignment.id)]
    file = exports.grades(visit.db, course, chosen, format)
    name = f"{course.short_name}-grades-{format}.{file.extension}"
    return download(name, file.media_type, file.chunks)


@blueprint.get("/export/submissions")
@allow(Rule.INSTRUCTOR)
def export_submissions(visit: Visit) -> ResponseReturnValue:
    course = visit.actor.course
    name = f"{course.short_name}-submissions.csv"
    return download(name, "text/csv", csv_lines(exports.answers(visit.db, course)))
