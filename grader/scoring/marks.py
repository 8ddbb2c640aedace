"""Marks as they are stored: plain dictionaries, with their feedback already rendered."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NotRequired, TypedDict

from grader.marking import Mark, Verdict
from grader.problems import Problem

# Verdicts as they are stored. Plain text is also far quicker to look up and compare than an enum.
BLANK, UNREADABLE, PENDING = Verdict.BLANK.value, Verdict.UNREADABLE.value, Verdict.PENDING.value
CORRECT, IMPRECISE = Verdict.CORRECT.value, Verdict.IMPRECISE.value
UNREAD = (BLANK, UNREADABLE)

# What a page says of an answer that has no verdict of its own to show.
UNCOUNTED = "uncounted"  # its part could no longer change
UNMARKED = "unmarked"  # a fault kept it from being marked
SAVED = "saved"  # its mark is withheld
PARTIAL = "partial"  # staff gave it some of the credit

BY_JOB, BY_STAFF = "job", "staff"


class StoredMark(TypedDict):
    verdict: str
    score: float
    read_as: str
    mistake: str | None
    feedback: str  # plain text
    explanation: str  # of the named mistake, as HTML
    typeset: NotRequired[str]  # how the answer was read, as HTML
    by: NotRequired[str]  # who gave it after the submission was stored
    was_unmarked: NotRequired[bool]  # a fault stopped its job, so the answer uses no attempt
    comment: NotRequired[str]  # from staff; it may hold TeX
    rubric: NotRequired[list[str]]  # the rubric items that staff chose
    # With an unreadable answer: the new mark of the earlier answer, which still counts.
    earlier: NotRequired["StoredMark"]


Marks = dict[str, StoredMark]  # by part
Marker = Callable[[Mapping[str, str]], Marks]  # marks the answers to a problem together


class StaffMark(NamedTuple):
    """What staff gave one answer. It lies over the automatic mark, which a regrade may change."""

    score: float
    comment: str = ""
    rubric: Sequence[str] = ()
    is_ceiling: bool = False  # whether earlier answers to the part may earn no more


def in_force(automatic: StoredMark, own: StaffMark | None, ceiling: StaffMark | None) -> StoredMark:
    """The mark that counts. `ceiling` is one that staff gave a later answer to the same part."""
    is_capped = ceiling and ceiling.score < (own.score if own else automatic["score"])
    given = ceiling if is_capped else own
    if given is None:
        return automatic
    is_full = given.score == 1
    verdict = CORRECT if is_full else PARTIAL if given.score else Verdict.INCORRECT.value
    return {
        **automatic,
        "verdict": verdict,
        "score": given.score,
        "mistake": None if is_full else automatic["mistake"],
        "feedback": "",
        "explanation": "" if is_full else automatic["explanation"],
        "by": BY_STAFF,
        "comment": given.comment,
        "rubric": list(given.rubric),
    }


def store_mark(problem: Problem, id: str, mark: Mark) -> StoredMark:
    part = problem.parts[id]
    stored = StoredMark(
        verdict=mark.verdict.value,
        score=float(mark.score),
        read_as=mark.read_as,
        mistake=mark.mistake,
        feedback=mark.feedback,
        explanation=str(part.say(mark.mistake).html) if mark.mistake else "",
    )
    if typeset := part.typeset(mark):
        stored["typeset"] = typeset
    return stored


def marker_of(problem: Problem) -> Marker:
    """It remembers its work, so use one for all the submissions that are marked in a row."""
    marking = problem.marking()
    stored: dict[tuple[str, int], tuple[Mark, StoredMark]] = {}

    def store(part: str, mark: Mark) -> StoredMark:
        """For the same answers, `marking` gives the same object. Holding it keeps its id unique."""
        if (key := (part, id(mark))) not in stored:
            stored[key] = mark, store_mark(problem, part, mark)
        return stored[key][1]

    def mark(answers: Mapping[str, str]) -> Marks:
        marks = problem.mark(answers, marking)
        return {part: store(part, marks[part]) for part in answers}

    return mark


def withhold(mark: StoredMark) -> StoredMark:
    """While marks are withheld, a student learns only how their answer was read."""
    if mark["verdict"] in UNREAD:
        shown = mark.copy()
        shown.pop("earlier", None)
        return shown
    return StoredMark(
        verdict=SAVED,
        score=0,
        read_as=mark["read_as"],
        typeset=mark.get("typeset", ""),
        mistake=None,
        feedback="",
        explanation="",
    )
