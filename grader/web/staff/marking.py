"""Marking a written part across the class, and editing its rubric."""

from typing import Any

from flask import Blueprint, Response, flash, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from wtforms import BooleanField

from grader.course.exercises.previews import Solution, solve
from grader.course.grades import marking_queue
from grader.course.grades.marking_queue import Choice, Key, Opened, ReplacedError
from grader.course.work import regrade_requests, rubrics, views
from grader.course.work.rubrics import Rubric, WrittenPart
from grader.course.work.work import Work
from grader.errors import InputError
from grader.points import show
from grader.problems import SpecError
from grader.web.access import Rule, allow
from grader.web.forms import Form
from grader.web.pages import go, page, whole_number
from grader.web.staff.forms import read_points
from grader.web.visit import Visit

blueprint = Blueprint("marking", __name__, url_prefix="/marking")

PART = "/<id:item_id>/<part_id>"
ANSWER = f"{PART}/<id:problem_id>/<id:position>"
NEW_ROWS = ("new-1", "new-2", "new-3")  # of the rubric's form


class RubricForm(Form):
    starts_full = BooleanField("Start from full marks")


def _signed_points(text: str) -> float:
    """
    >>> _signed_points("−0,5"), _signed_points("+2")
    (-0.5, 2.0)
    """
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    return -read_points(text[1:]) if text.startswith("-") else read_points(text.removeprefix("+"))


def _new_line(fields: MultiDict[str, str], row: str) -> tuple[str, float] | None:
    text, points = (fields.get(f"{name}-{row}", "").strip() for name in ("text", "points"))
    if bool(text) != bool(points):
        raise InputError("A new rubric item needs both its words and its points, which may be 0.")
    return (text, _signed_points(points)) if text else None


def _address(part: WrittenPart, key: Key | None = None) -> dict[str, Any]:
    answer = {"problem_id": key[0], "position": key[1]} if key else {}
    return {"item_id": part.item.id, "part_id": part.id, **answer}


@blueprint.get("")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    return page(
        "staff/marking.html",
        tallies=marking_queue.of_course(visit.db, visit.actor),
        waiting=regrade_requests.waiting(visit.db, visit.actor),
        answered=regrade_requests.answered(visit.db, visit.actor),
    )


@blueprint.route(PART, methods=["GET", "POST"])
@allow(Rule.STAFF)
def overview(visit: Visit, item_id: int, part_id: str) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    part = rubrics.find_part(db, actor, item_id, part_id)
    rubric = rubrics.get(db, part)
    form = _rubric_form(part, rubric)
    if form.is_valid_post():
        with form.reporting():
            edits = _edits(form.posted, rubric)
            changed = marking_queue.edit_rubric(db, actor, part, edits, form.starts_full.data)
            message = f"The rubric is saved. Marks that changed: {changed}."
            return go(".overview", message, **_address(part))
    return page(
        "staff/marking_part.html",
        part=part,
        rubric=rubric,
        tally=marking_queue.tally(db, actor, part),
        form=form,
        rows=[*(line.id for line in rubric.shown), *NEW_ROWS],
    )


def _rubric_form(part: WrittenPart, rubric: Rubric) -> RubricForm:
    stored, labels = dict[str, str](), {f"text-{row}": "New item" for row in NEW_ROWS}
    for number, (id, text, share) in enumerate(rubric.shown, 1):
        stored |= {f"text-{id}": text, f"points-{id}": show(share * part.worth)}
        labels |= {f"text-{id}": f"Item {number}", f"points-{id}": f"Points of item {number}"}
    return RubricForm(stored, labels, data={"starts_full": rubric.starts_full})


def _edits(posted: MultiDict[str, str], rubric: Rubric) -> list[tuple[int | None, str, float]]:
    """An item that was added after the page was shown is not in the post, and stays as it is."""
    edits: list[tuple[int | None, str, float]] = []
    for id in (line.id for line in rubric.shown if f"text-{line.id}" in posted):
        text = posted[f"text-{id}"].strip()
        edits.append((id, text, _signed_points(posted.get(f"points-{id}", "")) if text else 0))
    return edits + [(None, *line) for row in NEW_ROWS if (line := _new_line(posted, row))]


@blueprint.post(f"{PART}/names")
@allow(Rule.STAFF)
def names(visit: Visit, item_id: int, part_id: str) -> ResponseReturnValue:
    part = rubrics.find_part(visit.db, visit.actor, item_id, part_id)
    marking_queue.hide_names(visit.db, visit.actor, part, request.form.get("names") == "hidden")
    return go(".overview", **_address(part))


@blueprint.post(f"{PART}/next")
@allow(Rule.STAFF)
def start(visit: Visit, item_id: int, part_id: str) -> ResponseReturnValue:
    return _go_on(visit, rubrics.find_part(visit.db, visit.actor, item_id, part_id))


def _go_on(visit: Visit, part: WrittenPart, after: Key | None = None) -> ResponseReturnValue:
    if key := marking_queue.take_next(visit.db, visit.actor, part, after or (0, 0)):
        back: dict[str, Any] = {"last": after[0], "last_position": after[1]} if after else {}
        return go(".answer", **_address(part, key), **back)
    has_more = marking_queue.tally(visit.db, visit.actor, part).waiting
    message = "Other markers have the rest open." if has_more else "No answer is waiting."
    return go(".overview", message, **_address(part))


@blueprint.route(ANSWER, methods=["GET", "POST"])
@allow(Rule.STAFF)
def answer(
    visit: Visit, item_id: int, part_id: str, problem_id: int, position: int
) -> ResponseReturnValue:
    part, key = rubrics.find_part(visit.db, visit.actor, item_id, part_id), (problem_id, position)
    if request.method != "POST":
        return _answer_page(visit, part, key)
    if request.form.get("do") == "skip":
        return _go_on(visit, part, key)
    if request.form.get("do") == "stop":
        marking_queue.release(visit.db, visit.actor, part)
        return go(".overview", **_address(part))
    try:
        choice, seen = _choice(rubrics.get(visit.db, part)), request.form.get("seen", "")
        points = marking_queue.mark(visit.db, visit.actor, part, key, choice, seen)
    except InputError as error:
        return _answer_page(visit, part, key, f"{error} Your mark was not saved.")
    flash(f"Saved: {show(points)} of {show(part.worth)} points.")
    if request_id := whole_number("request"):
        return go("staff.re_marks.answer", request_id=request_id)
    return _go_on(visit, part, key)


def _choice(rubric: Rubric) -> Choice:
    form = request.form
    lines, adjustment = form.getlist("line", type=int), form.get("adjustment", "").strip()
    new_line = _new_line(form, "new")
    if not (lines or adjustment or new_line or rubric.starts_full):  # as after a stray Enter
        raise InputError("Nothing is chosen. To give no points, type 0 under “Extra points”.")
    return Choice(lines, _signed_points(adjustment or "0"), form.get("comment", ""), new_line)


def _answer_page(visit: Visit, part: WrittenPart, key: Key, refusal: str = "") -> Response:
    db, actor = visit.db, visit.actor
    try:
        opened = marking_queue.open_answer(db, actor, part, key)
        fields = request.form if refusal else _fields(part, opened)
    except ReplacedError as replaced:  # nothing that was chosen for the old one is offered again
        opened = marking_queue.open_answer(db, actor, part, replaced.key)
        refusal = f"{refusal or replaced} Here is the new answer."
        fields = _fields(part, opened)
        fields["comment"] = request.form.get("comment", fields.get("comment", ""))
    solution = solution_of(opened.work)
    keyed = opened.work.problem().parts.get(part.id) if solution["solved"] else None
    last = whole_number("last"), whole_number("last_position")
    return page(
        "staff/marking_answer.html",
        409 if refusal and request.method == "POST" else 200,
        part=part,
        rubric=rubrics.get(db, part),
        tally=marking_queue.tally(db, actor, part),
        listed=opened.listed,
        text=opened.text,
        mark=opened.mark,
        seen=opened.seen,
        work=views.problem(actor, opened.work),
        fields=fields,
        refusal=refusal,
        last=last if all(last) else None,
        request_id=whole_number("request"),
        model=keyed and keyed.answer,
        **solution,
    )


def _fields(part: WrittenPart, opened: Opened) -> MultiDict[str, str]:
    if opened.mark is None:
        return MultiDict()
    given = opened.mark.given
    adjustment = show(given.adjustment * part.worth) if given.adjustment or not given.lines else ""
    lines = [("line", str(id)) for id in given.line_ids]
    return MultiDict([*lines, ("adjustment", adjustment), ("comment", given.comment)])


def solution_of(theirs: Work) -> dict[str, Solution | str | None]:
    try:
        return {"solved": solve(theirs.problem()), "fault": None}
    except SpecError as error:
        return {"solved": None, "fault": str(error)}
