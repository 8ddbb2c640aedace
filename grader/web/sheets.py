"""A problem on a page: each part with its answer, mark and hints, and the answers sent back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flask import request

from grader.course.schema import Record
from grader.course.standing import StoredMark, store_mark
from grader.course.work import SheetPart, Work
from grader.marking import Verdict, join_answer, split_answer
from grader.problems import Problem


@dataclass(slots=True)
class PartView:
    sheet: SheetPart
    text: str = ""
    mark: StoredMark | None = None
    hints: Sequence[str] = ()
    locked: bool = False
    attempts_left: int | None = None
    note: str = ""

    @property
    def values(self) -> list[str]:
        """What to fill the part's fields with."""
        return split_answer(self.sheet["kind"], self.text)


def posted_answers(parts: Sequence[SheetPart]) -> dict[str, str]:
    form = request.form
    return {
        part["id"]: join_answer(part["kind"], form.getlist(part["id"]) or [""]) for part in parts
    }


def trial(problem: Problem) -> dict[str, Any]:
    """What `problem.html` needs to show a problem that is marked but not stored."""
    sheet = problem.sheet()
    answers = posted_answers(sheet["parts"])
    marks = problem.mark(answers) if request.method == "POST" and any(answers.values()) else {}
    shown = {id: store_mark(problem, id, mark) for id, mark in marks.items()}
    parts = [PartView(p, answers[p["id"]], shown.get(p["id"]), p["hints"]) for p in sheet["parts"]]
    verdicts = {id: mark["verdict"] for id, mark in shown.items()}
    return {"sheet": sheet, "parts": parts, "verdicts": verdicts}


def graded_parts(work: Work, latest: Record | None, *, for_staff: bool = False) -> list[PartView]:
    """The parts as they stand, overlaid with what of the latest submission did not count."""
    views = []
    for part in work.parts:
        view = PartView(part, attempts_left=work.attempts_left(part))
        view.locked = for_staff or bool(work.why_shut()) or not work.can_change(part)
        view.hints = part["hints"] if work.hints_are_open(part) else ()
        if standing := work.standing.get(part["id"]):
            view.text, view.mark = standing["answer"], standing["mark"]
        if latest:
            _overlay(view, latest)
        if view.mark and work.is_blind and not for_staff:
            view.mark = hidden(view.mark)
        views.append(view)
    return views


def _overlay(view: PartView, latest: Record) -> None:
    id, marks = view.sheet["id"], latest.new_marks or latest.marks
    text = latest.answers.get(id, "")
    if id in latest.refused:
        view.note = "Your latest answer was not counted: this part can no longer change."
    elif text.strip() and (id not in marks or marks[id]["verdict"] == Verdict.UNREADABLE):
        if view.text and view.text != text:
            view.note = f"Your earlier answer still counts: {view.text}"
        view.text, view.mark = text, marks.get(id)


def hidden(mark: StoredMark) -> StoredMark:
    """While feedback is withheld, a student learns only how their answer was read."""
    if mark["verdict"] in (Verdict.BLANK, Verdict.UNREADABLE):
        return mark
    return StoredMark(
        verdict="saved", score=0, read_as=mark["read_as"], mistake=None, feedback="", explanation=""
    )


def verdicts(submission: Record, *, blind: bool) -> Mapping[str, str]:
    """What the history says of each answer in a submission."""
    marks = submission.new_marks or submission.marks
    marked = {id: (hidden(mark) if blind else mark)["verdict"] for id, mark in marks.items()}
    unmarked = dict.fromkeys(submission.answers, "unmarked")
    return unmarked | dict.fromkeys(submission.refused, "uncounted") | marked


def solution(problem: Problem) -> dict[str, object]:
    """Rendered here, so that a spec's fault is raised before the page is begun."""
    return {
        "answers": [(part.ask.html, part.answer) for part in problem.parts.values()],
        "working": problem.solution.html if problem.solution else "",
        "explore": problem.explore,
    }
