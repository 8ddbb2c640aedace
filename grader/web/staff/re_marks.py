"""Re-marking one part of one student's problem, and answering regrade requests."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from grader.course.grades import re_marks
from grader.course.grades.re_marks import PartMark
from grader.course.work import regrade_requests, saving, views, work
from grader.course.work.regrade_requests import Request
from grader.course.work.staff_marks import OvertakenError
from grader.course.work.work import Work
from grader.errors import InputError
from grader.points import rounded, show
from grader.scoring.score import Score
from grader.storage.database import writing
from grader.web.access import Rule, allow
from grader.web.pages import go, page, whole_number
from grader.web.staff.forms import read_points
from grader.web.staff.marking import solution_of
from grader.web.visit import Visit

blueprint = Blueprint("re_marks", __name__)


def _work(visit: Visit, enrolment_id: int, item_id: int, number: int | None) -> Work:
    theirs = work.of_student(visit.db, visit.actor, enrolment_id, item_id, number)
    if not isinstance(theirs, Work):
        raise InputError("They have not opened this exercise, so there is nothing to mark.")
    return theirs


def _outcome(score: Score, theirs: Work) -> str:
    """Say so where the score does not follow from the marks that were just changed."""
    said = f"The score is now {show(score.points)} of {show(score.out_of)}."
    if score.is_overridden:
        return f"{said} An override decides it."
    if score.kept:
        return f"{said} That is kept as a minimum, which only an instructor's override can lower."
    if score.counting and score.counting.number != theirs.issued.number:
        return f"{said} It comes from their set {score.counting.number} of the numbers."
    return said


@blueprint.post("/people/<id:enrolment_id>/problems/<id:item_id>/re-mark")
@allow(Rule.STAFF)
def re_mark(visit: Visit, enrolment_id: int, item_id: int) -> ResponseReturnValue:
    theirs, form = _work(visit, enrolment_id, item_id, whole_number("number")), request.form
    points = None if "undo" in form else read_points(form.get("points", ""))
    part, comment, seen = (form.get(name, "") for name in ("part", "comment", "seen"))
    score = re_marks.re_mark(visit.db, visit.actor, theirs, part, points, comment, seen)
    where = {"enrolment_id": enrolment_id, "item_id": item_id, "number": theirs.issued.number}
    return go("staff.grades.problem", f"The mark is saved. {_outcome(score, theirs)}", **where)


@blueprint.route("/regrade-requests/<id:request_id>", methods=["GET", "POST"])
@allow(Rule.STAFF)
def answer(visit: Visit, request_id: int) -> ResponseReturnValue:
    db, actor, refusal = visit.db, visit.actor, ""
    asked = regrade_requests.get(db, actor, request_id)
    theirs = _work(visit, asked.enrolment_id, asked.item_id, asked.number)
    part = re_marks.parts_of(db, actor, theirs).get(asked.part)
    waiting = [each.id for each in regrade_requests.waiting(db, actor) if each.id != asked.id]
    following = min(waiting, key=lambda id: id < asked.id, default=None)
    if request.method == "POST":
        try:
            message = _reply(visit, asked, theirs, part)
        except InputError as error:
            refusal, asked = str(error), regrade_requests.get(db, actor, request_id)
        else:
            if following:
                return go(".answer", message, request_id=following)
            return go("staff.marking.index", message)
    return page(
        "staff/regrade_request.html",
        409 if refusal else 200,
        asked=asked,
        earlier=regrade_requests.before(db, actor, asked, theirs),
        part=part,
        work=views.problem(actor, theirs, saving.of_work(db, theirs)),
        fields=request.form,
        refusal=refusal,
        others=len(waiting),
        following=following,
        **solution_of(theirs),
    )


def _reply(visit: Visit, asked: Request, theirs: Work, part: PartMark | None) -> str:
    db, actor, form = visit.db, visit.actor, request.form
    reply, typed = form.get("reply", ""), form.get("points", "").strip()
    with writing(db):
        regrade_requests.reply(db, actor, asked, reply)
        if part and part.seen != form.get("seen"):
            raise OvertakenError("The answer or its mark has just changed. Look at it again.")
        if not (part and typed) or read_points(typed) == rounded(part.points):
            return "The reply is sent."
        score = re_marks.re_mark(db, actor, theirs, part.id, read_points(typed), reply, part.seen)
    return f"The reply is sent. {_outcome(score, theirs)}"
