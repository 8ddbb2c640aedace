"""A student's pages. Staff use them too, to see the course as a student does."""

from flask import Blueprint, flash, request
from flask.typing import ResponseReturnValue

from grader.course import audit
from grader.course.assignments import sittings
from grader.course.exercises.previews import Solution, answers_in, solve
from grader.course.grades import overview as overviews
from grader.course.grades import schemes, totals
from grader.course.work import (
    code_jobs,
    issuing,
    progress,
    regrade_requests,
    saving,
    submissions,
    views,
)
from grader.course.work.work import Work
from grader.marking.kinds.text import Written
from grader.problems import SpecError
from grader.scoring.marks import UNMARKED
from grader.web import programs, sheets, sitting, written
from grader.web.access import Rule, allow
from grader.web.opened import opened
from grader.web.pages import go, page, whole_number
from grader.web.posts import stale, stamps, unsent
from grader.web.posts.asking import ask_first
from grader.web.practice import offers
from grader.web.readings import reading_of
from grader.web.visit import Visit

blueprint = Blueprint("student", __name__, url_prefix="/c/<course>")
blueprint.register_blueprint(sitting.blueprint)

GIVING_UP = (
    "You will see its solution, and can submit no more answers to it. "
    "The points that you have earned so far are kept."
)


@blueprint.get("/")
@allow(Rule.ENROLLED)
def overview(visit: Visit) -> ResponseReturnValue:
    results = overviews.of_course(visit.db, visit.actor, visit.at)
    mastery = overviews.mastery(visit.db, visit.actor, results)
    scheme = schemes.read(visit.db, visit.actor.course)
    total = totals.total(scheme, visit.actor.enrolment_id, results, visit.at)
    return page("overview.html", results=results, total=total, mastery=mastery, in_practice=offers)


@blueprint.get("/assignments/<id:assignment_id>")
@allow(Rule.ENROLLED)
def assignment(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    result = overviews.of_assignment(visit.db, visit.actor, assignment_id, visit.at)
    return page("assignment.html", result=result)


@blueprint.get("/problems/<id:item_id>")
@allow(Rule.ENROLLED)
def problem(visit: Visit, item_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    try:
        work = issuing.open_problem(db, actor, item_id, visit.at, whole_number("number"))
    except issuing.NotStartedError as error:
        return go("student.assignment", assignment_id=error.assignment_id)
    assignment_id = work.setting.assignment_id
    sittings.note_contact(db, actor, assignment_id, work.terms, visit.at)
    saved, examples = saving.of_work(db, work), code_jobs.examples(db, work)
    view, steps = views.problem(actor, work, saved), progress.steps(db, actor, assignment_id)
    return page(
        "work.html",
        work=view,
        parts=programs.as_last_sent(view.parts, None if saved else examples),
        examples=examples,
        marking=code_jobs.marking(db, work),
        score=overviews.of_work(db, actor, work),
        solved=_solved(visit, work),
        requests=regrade_requests.of_work(db, work),
        steps=steps,
        place=[step.id for step in steps].index(item_id),
    )


def _solved(visit: Visit, work: Work) -> Solution | None:
    if not work.issued.solution_shown_at:
        return None
    try:
        return solve(work.problem())
    except SpecError as fault:
        audit.record_fault(visit.db, visit.actor.course.id, fault)
        return None


def _back(work: Work, anchor: str | None = None) -> ResponseReturnValue:
    number = None if work.issued.number == work.setting.drawn else work.issued.number
    return go("student.problem", item_id=work.setting.item_id, number=number, _anchor=anchor)


@blueprint.post("/problems/<id:item_id>")
@allow(Rule.ENROLLED, once=False, max_bytes=programs.MAX_BYTES)
def submit(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = opened(visit, item_id)
    answers = programs.with_uploads(_changed_answers(visit, work), work)
    answers = written.with_attachments(visit, answers, work)
    form = submissions.Form(request.form.get(stamps.ID, ""), answers, unsent.first_arrival())
    _save(visit, submissions.as_first_sent(work, form), answers)
    if submissions.submit(visit.db, work, form):
        return _back(work, "feedback")
    flash("There was no new answer to submit, so nothing has changed.")
    return _back(work)


def _save(visit: Visit, work: Work, answers: dict[str, str]) -> None:
    """In an exam, what is saved must never be older than what was submitted."""
    if work.terms.is_sitting(work.at) and not work.why_shut():
        untouched = stale.untouched(answers_in(sheets.posted(), work.parts))
        saving.save(
            visit.db, work, {id: t for id, t in answers.items() if t or id not in untouched}
        )


def _changed_answers(visit: Visit, work: Work) -> dict[str, str]:
    """An answer that the student left as the page showed it may be out of date, so it is blanked.

    The exceptions are one that a fault still keeps from being marked, which is tried again, and
    one that is still the latest saved in an exam.
    """
    answers = answers_in(sheets.posted(), work.parts)
    saved = saving.of_work(visit.db, work)
    for id in stale.untouched(answers):
        kept = work.standing.rejected.get(id)
        unmarked = kept["answer"] if kept and kept["verdict"] == UNMARKED else ""
        waiting = saved[id].text if id in saved else unmarked
        answers[id] = waiting if Written.of(waiting).typed.split() == answers[id].split() else ""
    return answers


@blueprint.post("/problems/<id:item_id>/examples")
@allow(Rule.ENROLLED, once=False, max_bytes=programs.MAX_BYTES)
def examples(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = opened(visit, item_id)
    code = {id: request.form.get(id, "") for id in code_jobs.code_parts(work.issued.sheet)}
    answers = programs.with_uploads(_changed_answers(visit, work) | code, work)
    _save(visit, work, answers)
    code_jobs.try_examples(visit.db, work, answers)
    return _back(work, "examples")


@blueprint.post("/problems/<id:item_id>/reading")
@allow(Rule.ENROLLED, once=False, keeps_text=False)
def reading(visit: Visit, item_id: int) -> ResponseReturnValue:
    try:
        return reading_of(opened(visit, item_id).problem())
    except SpecError:  # its message may quote the key; submitting reports it to the instructor
        return ""


@blueprint.post("/problems/<id:item_id>/new-numbers")
@allow(Rule.ENROLLED)
def new_numbers(visit: Visit, item_id: int) -> ResponseReturnValue:
    issuing.redraw(visit.db, opened(visit, item_id))
    return go("student.problem", item_id=item_id)


@blueprint.post("/problems/<id:item_id>/solution")
@allow(Rule.ENROLLED)
def solution(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = opened(visit, item_id)
    gives_up = work.solution_is_open() and not (work.why_shut() or work.is_finished())
    if gives_up and (asking := ask_first("Give up this problem?", GIVING_UP, "Yes, give up")):
        return asking
    issuing.open_solution(visit.db, work)
    return _back(work, "solution")


@blueprint.get("/problems/<id:item_id>/history")
@allow(Rule.ENROLLED)
def history(visit: Visit, item_id: int) -> ResponseReturnValue:
    work, number = opened(visit, item_id, "number"), whole_number("page") or 1
    return page(
        "history.html",
        work=views.problem(visit.actor, work),
        history=views.submissions(visit.db, visit.actor, work, number),
        paging=(number, -(-work.standing.submitted // views.HISTORY_PAGE)),
    )
