"""A student's pages. Staff use them too, to see the course as a student does."""

from secrets import token_urlsafe

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from grader.course import audit
from grader.course.assignments import assignments
from grader.course.exercises.previews import Solution, answers_in, solve
from grader.course.grades import overview as overviews
from grader.course.work import issuing, submissions
from grader.course.work.work import Work
from grader.errors import NotFoundError
from grader.problems import SpecError
from grader.web import sheets
from grader.web.access import Rule, allow
from grader.web.pages import go, page, whole_number
from grader.web.practice import offers
from grader.web.visit import Visit

blueprint = Blueprint("student", __name__, url_prefix="/c/<course>")

RECENT = 3
HISTORY_PAGE = 50


@blueprint.get("/")
@allow(Rule.ENROLLED)
def overview(visit: Visit) -> ResponseReturnValue:
    mine = overviews.of_student(visit.db, visit.actor)
    mastery = overviews.mastery(visit.db, visit.actor, mine, visit.at)
    return page("overview.html", overview=mine, mastery=mastery, in_practice=offers)


@blueprint.get("/assignments/<id:assignment_id>")
@allow(Rule.ENROLLED)
def assignment(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    assignment = assignments.get(visit.db, visit.actor.course, assignment_id)
    mine = overviews.of_student(visit.db, visit.actor)
    terms = next(terms for each, terms in mine.assignments if each.id == assignment_id)
    return page("assignment.html", assignment=assignment, terms=terms, grades=mine.grades)


@blueprint.get("/problems/<id:item_id>")
@allow(Rule.ENROLLED)
def problem(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = issuing.open_problem(visit.db, visit.actor, item_id, visit.at, whole_number("number"))
    recent = submissions.history(visit.db, work, RECENT)
    return page(
        "work.html",
        work=work,
        sheet=work.row.sheet,
        parts=sheets.graded_parts(work, recent[0] if recent else None),
        history=sheets.history(recent, blind=work.is_blind),
        solved=_solved(visit, work),
        form_id=token_urlsafe(9),
    )


def _solved(visit: Visit, work: Work) -> Solution | None:
    if not work.row.solution_shown_at:
        return None
    try:
        return solve(work.problem())
    except SpecError as fault:
        audit.record_fault(visit.db, visit.actor.course.id, fault)
        return None


def _issued(visit: Visit, item_id: int, number_field: str = "problem-number") -> Work:
    work = issuing.visible(visit.db, visit.actor, item_id, visit.at, whole_number(number_field))
    if not work.is_issued:
        raise NotFoundError("You have not opened this problem yet.")
    return work


def _back(work: Work, anchor: str | None = None) -> ResponseReturnValue:
    number = None if work.row.number == work.row.drawn else work.row.number
    return go("student.problem", item_id=work.row.item_id, number=number, _anchor=anchor)


@blueprint.post("/problems/<id:item_id>")
@allow(Rule.ENROLLED, keeps_text=True)
def submit(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = _issued(visit, item_id)
    answers = answers_in(sheets.posted(), work.parts)
    form = submissions.Form(request.form.get("form-id", ""), answers)
    submissions.submit(visit.db, work, form)
    return _back(work, "feedback")


@blueprint.post("/problems/<id:item_id>/new-numbers")
@allow(Rule.ENROLLED)
def new_numbers(visit: Visit, item_id: int) -> ResponseReturnValue:
    issuing.redraw(visit.db, _issued(visit, item_id))
    return go("student.problem", item_id=item_id)


@blueprint.post("/problems/<id:item_id>/solution")
@allow(Rule.ENROLLED)
def solution(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = _issued(visit, item_id)
    issuing.open_solution(visit.db, work)
    return _back(work, "solution")


@blueprint.get("/problems/<id:item_id>/history")
@allow(Rule.ENROLLED)
def history(visit: Visit, item_id: int) -> ResponseReturnValue:
    work, number = _issued(visit, item_id, "number"), whole_number("page") or 1
    sent = submissions.history(visit.db, work, HISTORY_PAGE, number)
    return page(
        "history.html",
        work=work,
        history=sheets.history(sent, blind=work.is_blind),
        paging=(number, -(-work.row.submitted // HISTORY_PAGE)),
    )
