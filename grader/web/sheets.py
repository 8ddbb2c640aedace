"""A problem on a page: each part with its answer, mark and hints, and the answers sent back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flask import request

from grader.course.exercises.previews import Fields, Preview
from grader.course.work.standing import StoredMark
from grader.course.work.work import SheetPart, Work
from grader.marking import Verdict, split_answer
from grader.storage.schema import Record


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
    def verdict(self) -> str:
        if self.mark:
            return self.mark["verdict"]
        return "unmarked" if self.text.strip() else "blank"

    @property
    def values(self) -> list[str]:
        """What to fill the part's fields with."""
        return split_answer(self.sheet["kind"], self.text)


def posted() -> Fields:
    return request.form.to_dict(flat=False)


def shown(preview: Preview) -> dict[str, Any]:
    """What the macros of `problem.html` need for a preview."""
    parts = [
        PartView(part, preview.answers[part["id"]], preview.marks.get(part["id"]), part["hints"])
        for part in preview.sheet["parts"]
    ]
    marked, solved = bool(preview.marks), preview.solution
    return {"sheet": preview.sheet, "parts": parts, "marked": marked, "solved": solved}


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


def history(sent: Sequence[Record], *, blind: bool) -> list[tuple[Record, Mapping[str, str]]]:
    """Each submission, with what to say of each of its answers."""
    return [(submission, _verdicts(submission, blind)) for submission in sent]


def _verdicts(submission: Record, blind: bool) -> Mapping[str, str]:
    marks = submission.new_marks or submission.marks
    marked = {id: (hidden(mark) if blind else mark)["verdict"] for id, mark in marks.items()}
    unmarked = dict.fromkeys(submission.answers, "unmarked")
    return unmarked | dict.fromkeys(submission.refused, "uncounted") | marked
