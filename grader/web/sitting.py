"""A student's exam: starting, saving what they type and attach, and finishing."""

import json
from collections.abc import Mapping

from flask import Blueprint, flash, get_template_attribute, request
from flask.typing import ResponseReturnValue

from grader.course.assignments import assignments, extensions, sittings
from grader.course.assignments.terms import Terms
from grader.course.exercises.previews import answers_in
from grader.course.work import progress, saving
from grader.course.work.work import Work
from grader.errors import InputError
from grader.marking.kinds.code import Code
from grader.marking.kinds.text import Written
from grader.paper.programs import read_program
from grader.web import programs, sheets, written
from grader.web.access import Rule, allow
from grader.web.opened import opened
from grader.web.pages import go
from grader.web.posts import stale, stamps
from grader.web.posts.asking import ask_first
from grader.web.visit import Visit

blueprint = Blueprint("sitting", __name__)

FINISHING = "Your saved answers are submitted, and you cannot change them afterwards."


@blueprint.post("/assignments/<id:assignment_id>/start")
@allow(Rule.ENROLLED, once=False, keeps_text=False)
def start(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    exam = assignments.get(db, actor.course, assignment_id)
    try:
        sittings.start(db, actor, exam, visit.at, request.form.get("code", ""))
    except InputError as error:
        flash(str(error), "bad")
        return go("student.assignment", assignment_id=exam.id)
    return go("student.problem", item_id=progress.steps(db, actor, exam.id)[0].id)


@blueprint.post("/assignments/<id:assignment_id>/finish")
@allow(Rule.ENROLLED)
def finish(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    is_sitting = _terms(visit, assignment_id).is_sitting(visit.at)
    if is_sitting and (asking := ask_first("Finish the exam?", FINISHING, "Yes, finish")):
        return asking
    saving.finish(visit.db, visit.actor, assignment_id, visit.at)
    return go("student.assignment", assignment_id=assignment_id)


@blueprint.get("/assignments/<id:assignment_id>/clock")
@allow(Rule.ENROLLED)
def clock(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    """An open page asks now and then, which also tells staff that it is in contact."""
    terms = _terms(visit, assignment_id)
    sittings.note_contact(visit.db, visit.actor, assignment_id, terms, visit.at)
    return {
        "left": terms.seconds_left(visit.at) if terms.is_sitting(visit.at) else 0,
        "times": get_template_attribute("due.html", "deadline")(terms, visit.at).striptags(),
    }


def _terms(visit: Visit, assignment_id: int) -> Terms:
    exam = assignments.get(visit.db, visit.actor.course, assignment_id)
    return extensions.terms_of(visit.db, exam, visit.actor.enrolment_id)


@blueprint.post("/problems/<id:item_id>/saved")
@allow(Rule.ENROLLED, once=False, keeps_text=False, max_bytes=programs.MAX_BYTES)
def save(visit: Visit, item_id: int) -> ResponseReturnValue:
    """The page's script sends the parts that it names as `saved-part`.

    A page may replace only text that it has shown or saved itself, or one that comes back online
    would undo what was typed on another device meanwhile. The reply has the digests to send next.
    """
    work = opened(visit, item_id)
    posted = programs.with_uploads(answers_in(sheets.posted(), work.parts), work)
    typed = {id: posted[id] for id in request.form.getlist("saved-part") if id in posted}
    theirs, ours = _saved(visit, work, typed), stale.digests(typed)
    digests = stale.digests(theirs)
    if clashes := {id: digests[id] for id in stale.changed(theirs) if digests[id] != ours[id]}:
        return "", 412, {stamps.SHOWN: json.dumps(clashes)}
    saving.save(visit.db, work, typed)
    return "", 204, {stamps.SHOWN: json.dumps(stale.digests(_saved(visit, work, typed)))}


def _saved(visit: Visit, work: Work, typed: Mapping[str, str]) -> dict[str, str]:
    """The saved text of each of these parts or, where there is none, what was typed."""
    saved = saving.of_work(visit.db, work)
    return {id: Written.of(saved[id].text).typed if id in saved else typed[id] for id in typed}


@blueprint.post("/problems/<id:item_id>/files")
@allow(Rule.ENROLLED, keeps_text=False, max_bytes=programs.MAX_BYTES)
def files(visit: Visit, item_id: int) -> ResponseReturnValue:
    """The page's script sends each file as it is chosen or removed, apart from the text."""
    work = opened(visit, item_id)
    for id, part in written.written_parts(work).items():
        if any(changes := written.file_changes(id)):
            saving.change_files(visit.db, work, part, *changes)
    return go("student.problem", item_id=item_id, number=work.issued.number)


@blueprint.post("/program-text")
@allow(Rule.ENROLLED, once=False, keeps_text=False, max_bytes=programs.MAX_BYTES)
def program_text(_visit: Visit) -> ResponseReturnValue:
    """The code in a chosen file. The page's script puts it in the box, which is then saved."""
    file = request.files["program"]
    text = read_program(file.filename or "", file.stream)
    if not text.strip():
        raise InputError("It has no code.")
    if len(text) > Code.max_length:
        raise InputError(f"A program can have at most {Code.max_length:,} characters.")
    return {"text": text}
