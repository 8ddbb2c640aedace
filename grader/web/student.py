"""A student's pages. Staff use them too, to see the course as a student does."""

from secrets import token_urlsafe

from flask import Blueprint, flash, request
from flask.typing import ResponseReturnValue

from grader.course import audit
from grader.course.exercises.previews import Solution, answers_in, solve
from grader.course.grades import overview as overviews
from grader.course.work import issuing, submissions, views
from grader.course.work.work import Work
from grader.problems import SpecError
from grader.web import sheets
from grader.web.access import Rule, allow
from grader.web.pages import go, page, whole_number
from grader.web.posts import unsent
from grader.web.practice import offers
from grader.web.visit import Visit

blueprint = Blueprint("student", __name__, url_prefix="/c/<course>")


@blueprint.get("/")
@allow(Rule.ENROLLED)
def overview(visit: Visit) -> ResponseReturnValue:
    results = overviews.of_course(visit.db, visit.actor, visit.at)
    mastery = overviews.mastery(visit.db, visit.actor, results)
    return page("overview.html", results=results, mastery=mastery, in_practice=offers)


@blueprint.get("/assignments/<id:assignment_id>")
@allow(Rule.ENROLLED)
def assignment(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    result = overviews.of_assignment(visit.db, visit.actor, assignment_id, visit.at)
    return page("assignment.html", result=result)


@blueprint.get("/problems/<id:item_id>")
@allow(Rule.ENROLLED)
def problem(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = issuing.open_problem(visit.db, visit.actor, item_id, visit.at, whole_number("number"))
    return page(
        "work.html",
        work=views.problem(visit.actor, work),
        score=overviews.of_work(visit.db, visit.actor, work),
        solved=_solved(visit, work),
        form_id=token_urlsafe(9),
    )


def _solved(visit: Visit, work: Work) -> Solution | None:
    if not work.issued.solution_shown_at:
        return None
    try:
        return solve(work.problem())
    except SpecError as fault:
        audit.record_fault(visit.db, visit.actor.course.id, fault)
        return None


def _issued(visit: Visit, item_id: int, number_field: str = "problem-number") -> Work:
    return issuing.issued(visit.db, visit.actor, item_id, visit.at, whole_number(number_field))


def _back(work: Work, anchor: str | None = None) -> ResponseReturnValue:
    number = None if work.issued.number == work.setting.drawn else work.issued.number
    return go("student.problem", item_id=work.setting.item_id, number=number, _anchor=anchor)


@blueprint.post("/problems/<id:item_id>")
@allow(Rule.ENROLLED, once=False)
def submit(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = _issued(visit, item_id)
    answers = answers_in(sheets.posted(), work.parts)
    form = submissions.Form(request.form.get("form-id", ""), answers, unsent.first_arrival())
    if submissions.submit(visit.db, work, form):
        return _back(work, "feedback")
    flash("There was no new answer to submit, so nothing has changed.")
    return _back(work)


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
    return page(
        "history.html",
        work=views.problem(visit.actor, work),
        history=views.submissions(visit.db, visit.actor, work, number),
        paging=(number, -(-work.standing.submitted // views.HISTORY_PAGE)),
    )
