"""A problem as a page may show it. For a student, withheld marks are already gone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from grader import clock
from grader.course.assignments.terms import Terms
from grader.course.courses import Actor, Role
from grader.course.work import code_jobs, history, saving
from grader.course.work.saving import Saved
from grader.course.work.work import Setting, SheetPart, Work
from grader.marking import Verdict, split_answer
from grader.marking.kinds.text import Written
from grader.scoring.marks import SAVED, UNCOUNTED, UNMARKED, UNREAD, StoredMark, withhold
from grader.scoring.standing import Entry, Line

HISTORY_PAGE = 50
_SAY_NOTHING_OF_MARKS = (*UNREAD, UNCOUNTED, UNMARKED)


@dataclass(slots=True)
class PartView:
    sheet: SheetPart
    text: str = ""
    mark: StoredMark | None = None
    hints: Sequence[str] = ()
    locked: bool = False
    attempts_left: int | None = None
    note: str = ""
    status: str = ""  # in place of a mark: "given" or "dropped" by a regrade, or a saved text's
    takes_file: bool = False  # whether its form can be sent with an upload

    @property
    def verdict(self) -> str:
        if self.mark:
            return self.mark["verdict"]
        return self.status or (UNMARKED if self.text.strip() else Verdict.BLANK)

    @property
    def values(self) -> list[str]:
        """What to fill the part's fields with."""
        return split_answer(self.sheet["kind"], self.text)


@dataclass(frozen=True, slots=True)
class SubmissionView:
    at: datetime
    is_late: bool
    share: float | None  # None while it is withheld
    regraded_from: float | None
    lines: list[tuple[int, Line]]  # with the part's number on the page

    @property
    def is_waiting(self) -> bool:
        return any(line.verdict == Verdict.PENDING for _, line in self.lines)


@dataclass(frozen=True, slots=True)
class ProblemView:
    id: int
    number: int
    setting: Setting
    terms: Terms
    sheet: dict[str, Any]
    parts: list[PartView]
    submitted: int
    recent: list[SubmissionView]  # newest first
    share: float | None  # what the answers that stand are worth; None while it is withheld
    best: float | None  # the problem's score
    is_waiting: bool
    shut: str | None  # why it takes no answers
    is_finished: bool
    draws_left: int | None
    solution_is_open: bool
    solution_shown_at: datetime | None

    @property
    def has_code(self) -> bool:
        return bool(code_jobs.code_parts(self.sheet))

    @property
    def takes_files(self) -> bool:
        return self.has_code or any(part.get("is_written") for part in self.sheet["parts"])


def problem(actor: Actor, work: Work, saved: Mapping[str, Saved] | None = None) -> ProblemView:
    standing, withheld, is_own = work.standing, _is_withheld(actor, work), actor == work.actor
    shut = work.why_shut()
    parts = [_part(work, part, withheld, bool(shut) or not is_own) for part in work.parts]
    for part in parts:
        if saved and (latest := saved.get(part.sheet["id"])):
            _show_saved(part, work, latest)
    return ProblemView(
        id=work.issued.id,
        number=work.issued.number,
        setting=work.setting,
        terms=work.terms,
        sheet=work.issued.sheet,
        parts=parts,
        submitted=standing.submitted,
        recent=[_submission(work, entry, withheld) for entry in reversed(standing.recent)],
        share=None if withheld else standing.share,
        best=None if withheld else standing.score,
        is_waiting=standing.is_waiting and not withheld,
        shut=shut,
        is_finished=work.is_finished(),
        draws_left=work.draws_left(),
        solution_is_open=work.solution_is_open(),
        solution_shown_at=work.issued.solution_shown_at,
    )


def submissions(db: Connection, actor: Actor, work: Work, page: int = 1) -> list[SubmissionView]:
    """A page of the problem's history, newest first."""
    withheld, id = _is_withheld(actor, work), work.issued.id
    _, entries = history.read(work.standing, history.of_problems(db, [id])[id])
    shown = entries[::-1][(page - 1) * HISTORY_PAGE : page * HISTORY_PAGE]
    return [_submission(work, entry, withheld) for entry in shown]


def _is_withheld(actor: Actor, work: Work) -> bool:
    """Staff see every mark but those of their own tries, where they are shown a student's view."""
    if actor == work.actor:
        return work.withholds_marks
    actor.require(Role.ASSISTANT)
    return False


def _part(work: Work, part: SheetPart, withheld: bool, is_shut: bool) -> PartView:
    id, standing = part["id"], work.standing
    view = PartView(part, attempts_left=work.attempts_left(part))
    view.locked = is_shut or not work.can_change(part)
    view.hints = part["hints"] if work.hints_are_open(part) else ()
    if counted := standing.parts.get(id):
        view.text, view.mark = counted["answer"], counted["mark"]
    _add_note(view, work, withheld)
    if view.mark and withheld:
        view.mark = withhold(view.mark)
    return view


def _add_note(view: PartView, work: Work, withheld: bool) -> None:
    """Say why the part does not simply show its latest answer with that answer's mark."""
    id, standing, notes = view.sheet["id"], work.standing, []
    if id in standing.given or id not in standing.weights:
        view.status, view.mark = "given" if id in standing.given else "dropped", None
        view.attempts_left, view.note = None, _STATUS_NOTES[view.status]
        return
    if (rejected := standing.rejected.get(id)) and rejected["verdict"] == UNCOUNTED:
        answer = _start_of(rejected["answer"])
        notes.append(f"The answer {answer} was not counted: this part could not change.")
    elif rejected:
        notes += [f"The earlier answer still counts: {_start_of(view.text)}"] * bool(view.text)
        if view.mark and view.mark.get("comment") and not withheld:
            notes.append(f"Staff said of it: {view.mark['comment']}")
        view.text, view.mark = rejected["answer"], rejected["mark"]
    if id in standing.parts and standing.parts[id]["lapsed"] and not withheld:
        notes.append(
            "This answer followed from an earlier part, which has changed, so it is no longer "
            "carried. An attempt has been given back to work it out again."
        )
    view.note = " ".join(notes)


def _show_saved(view: PartView, work: Work, saved: Saved) -> None:
    """An exam's box holds the text that was saved last, even if it is not submitted."""
    id = view.sheet["id"]
    if saved.text.strip() == view.text.strip() or not work.can_change(view.sheet):
        return
    if not saved.text and work.why_shut():
        return
    is_readable = not saved.text or saving.is_readable(work, id, saved.text)
    if not saved.text:
        view.note = "An empty answer is not submitted."
    elif not is_readable:
        fate = "was not" if saved.is_collected else "will not be"
        view.note = f"“{_start_of(saved.text)}” cannot be read, so it {fate} submitted."
    elif work.why_shut() and not saved.is_collected:
        view.note = "This was saved in time. It is being submitted, and counts as on time."
    else:
        view.note = ""
    if counted := work.standing.parts.get(id):
        view.note += f" The answer last submitted is: {_start_of(counted['answer'])}"
    view.text, view.mark = saved.text, None
    view.status = SAVED if is_readable else Verdict.UNREADABLE


def _start_of(answer: str) -> str:
    """A note has room for one line, but not for a program."""
    typed, files = Written.of(answer)
    first, _, rest = typed.partition("\n")
    start = f"{first.rstrip()} …" if rest else first
    return f"{start} ({len(files)} attached)".lstrip() if files else start


_STATUS_NOTES = {
    "given": "Everyone has been given full marks for this part.",
    "dropped": "This part has been taken out of the exercise, and does not count.",
}


def _submission(work: Work, entry: Entry, withheld: bool) -> SubmissionView:
    at = clock.from_timestamp(entry.at)
    numbers = {part["id"]: number for number, part in enumerate(work.parts, 1)}
    lines = [(numbers[line.part], _hide(line) if withheld else line) for line in entry.lines]
    share = None if withheld else entry.share
    first = None if withheld or entry.regraded_from == share else entry.regraded_from
    return SubmissionView(at, work.terms.is_late(at), share, first, lines)


def _hide(line: Line) -> Line:
    verdict = line.verdict if line.verdict in _SAY_NOTHING_OF_MARKS else SAVED
    return line._replace(verdict=verdict, score=None, mistake=None)
