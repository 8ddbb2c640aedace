"""The gradebook, down to each submission; overrides; exports."""

from collections.abc import Iterable
from functools import cache
from itertools import compress

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader import points
from grader.course.assignments import assignments, extensions
from grader.course.assignments.assignments import Assignment
from grader.course.exercises.previews import solve
from grader.course.grades import exports, gradebook, overview, re_marks, regrades, schemes
from grader.course.grades.totals import Use
from grader.course.people import duplicates, enrolments
from grader.course.work import saving, views, work
from grader.course.work.work import Work
from grader.errors import InputError
from grader.problems import SpecError
from grader.scoring.score import Score
from grader.spreadsheets import GRADE_FORMATS
from grader.web.access import Rule, allow
from grader.web.pages import download, go, page, whole_number
from grader.web.staff.forms import OverrideForm, read_points
from grader.web.staff.people import search
from grader.web.visit import Visit

blueprint = Blueprint("grades", __name__)


@blueprint.app_template_filter()
def notes(scores: Iterable[Score], use: Use | None = None) -> Markup:
    """What is to be said of these scores, under the number."""
    is_overridden = is_late = False
    for score in scores:
        if score.is_overridden:
            is_overridden = True
        elif score.is_late:
            is_late = True
    return _small(use is Use.DROPPED, is_overridden, is_late)


@cache
def _small(*apply: bool) -> Markup:
    words = ", ".join(compress(("dropped", "override", "late"), apply))
    return Markup(" <small>{}</small>").format(words) if words else Markup()


def _graded_page(
    visit: Visit, template: str, listed: list[Assignment], **context: object
) -> Response:
    course, wanted = visit.actor.course, search()
    scheme = schemes.read(visit.db, course)
    people = enrolments.page_of(visit.db, enrolments.students(course), wanted)
    return page(
        template,
        200,
        assignments=listed,
        people=people,
        scheme=scheme,
        namesakes=gradebook.namesakes(visit.db, visit.actor, people.rows),
        rows=list(gradebook.with_totals(visit.db, visit.actor, scheme, listed, people.rows)),
        search=wanted,
        sections=enrolments.sections(visit.db, course),
        **context,
    )


@blueprint.get("/gradebook")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    listed = assignments.of_course(visit.db, visit.actor.course)
    return _graded_page(
        visit,
        "staff/gradebook.html",
        listed,
        formats=GRADE_FORMATS,
        has_duplicates=duplicates.affect_exports(visit.db, visit.actor.course),
    )


@blueprint.get("/assignments/<id:assignment_id>")
@allow(Rule.STAFF)
def assignment(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    assignment = assignments.get(visit.db, visit.actor.course, assignment_id)
    return _graded_page(
        visit,
        "staff/assignment.html",
        [assignment],
        extensions=extensions.of_assignment(visit.db, visit.actor, assignment),
        held=gradebook.held_by_upgrade(visit.db, visit.actor, assignment),
        unfinished=regrades.unfinished(visit.db, assignment),
    )


@blueprint.get("/people/<id:enrolment_id>/problems/<id:item_id>")
@allow(Rule.STAFF)
def problem(visit: Visit, enrolment_id: int, item_id: int) -> ResponseReturnValue:
    return _problem_page(visit, enrolment_id, item_id)


def _problem_page(
    visit: Visit, enrolment_id: int, item_id: int, form: OverrideForm | None = None
) -> Response:
    """The problem as the student saw it: the set asked for, or else the one that counts."""
    db, actor, number = visit.db, visit.actor, whole_number("number")
    theirs = work.of_student(db, actor, enrolment_id, item_id, number)
    score = overview.of_work(db, actor, theirs)
    if not number and score.counting:
        theirs = work.of_student(db, actor, enrolment_id, item_id, score.counting.number)
    return page(
        "staff/problem.html",
        200,
        form=form or _override_form(score),
        enrolment=enrolments.get(db, actor.course, enrolment_id),
        item=assignments.get_item(db, actor.course, item_id),
        setting=theirs.setting,
        terms=theirs.terms,
        score=score,
        **(_issued(visit, theirs) if isinstance(theirs, Work) else {"work": None}),
    )


def _issued(visit: Visit, theirs: Work) -> dict[str, object]:
    number = whole_number("page") or 1
    try:
        solved, fault = solve(theirs.problem()), None
    except SpecError as error:
        solved, fault = None, error
    return {
        "work": views.problem(visit.actor, theirs, saving.of_work(visit.db, theirs)),
        "part_marks": re_marks.parts_of(visit.db, visit.actor, theirs),
        "history": views.submissions(visit.db, visit.actor, theirs, number),
        "paging": (number, -(-theirs.standing.submitted // views.HISTORY_PAGE)),
        "solved": solved,
        "fault": fault,
    }


def _override_form(score: Score) -> OverrideForm:
    return OverrideForm(data={"points": points.show(score.points) if score.is_overridden else ""})


@blueprint.post("/people/<id:enrolment_id>/problems/<id:item_id>")
@allow(Rule.INSTRUCTOR)
def override(visit: Visit, enrolment_id: int, item_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    theirs = work.of_student(db, actor, enrolment_id, item_id)
    form = _override_form(overview.of_work(db, actor, theirs))
    if form.validate():
        typed, reason = form.points.data, form.reason.data
        with form.reporting():
            try:
                new, is_meant = (
                    read_points(typed) if typed else None,
                    form.asked_about.data == typed,
                )
                gradebook.override(
                    db, actor, enrolment_id, item_id, new, reason, may_exceed=is_meant
                )
            except gradebook.AboveFullMarksError as error:
                form.asked_about.data = typed
                raise InputError(f"{error} Is that what you mean? If so, save it again.") from error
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
    file = exports.grades(visit.db, visit.actor, chosen, format)
    name = f"{course.short_name}-grades-{format}.{file.extension}"
    return download(name, file.media_type, file.chunks)


@blueprint.get("/export/submissions")
@allow(Rule.INSTRUCTOR)
def export_submissions(visit: Visit) -> ResponseReturnValue:
    course = visit.actor.course
    name = f"{course.short_name}-submissions.csv"
    return download(name, "text/csv", exports.answers_csv(visit.db, visit.actor))
