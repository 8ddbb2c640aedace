"""Where a problem stands: which answers count, the attempts used, and its score over time.

A standing follows from the problem's submissions and their marks alone. `Standing.take` is the
one reading of that history, for pages, regrades, insight and the export of answers.

Staff's marks change what an answer is worth. They never change which answers count, or the attempts
used: that follows from the automatic marks, so marking cannot undo what a student did afterwards.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, NotRequired, Self, TypedDict

from quicktions import Fraction

from grader.marking.kinds.text import Written
from grader.problems import Problem
from grader.scoring.marks import (
    BLANK,
    CORRECT,
    IMPRECISE,
    PENDING,
    UNCOUNTED,
    UNMARKED,
    UNREAD,
    UNREADABLE,
    Marker,
    Marks,
    StaffMark,
    StoredMark,
    in_force,
)

RECENT = 3  # submissions that a standing remembers, for the problem's page
RECENT_LENGTH = 200  # typed characters of each of their answers


@dataclass(slots=True)
class Submission:
    at: float  # when it arrived, as a timestamp
    answers: Mapping[str, str]  # the raw text, by part
    marks: Marks  # of the new answers, and of earlier answers whose marks they changed
    refused: Collection[str] = ()  # the parts that could no longer change
    withheld: bool = False  # whether the student was not to see its marks
    unmarked: bool = False  # whether a fault kept it from being marked when it arrived
    first_share: float = 0.0  # what the problem stood at when it was first marked
    is_regraded: bool = False
    id: int = 0
    lines: Sequence[Sequence[Any]] = ()  # as they are cached: the values of each `Line`
    by_staff: Mapping[str, StaffMark] = field(default_factory=dict)  # by part
    ceilings: Mapping[str, StaffMark] = field(default_factory=dict)  # from later submissions

    @property
    def is_unseen(self) -> bool:
        return self.withheld or self.unmarked


def with_staff_marks(
    sent: Sequence[Submission], given: Mapping[int, Mapping[str, StaffMark]]
) -> list[Submission]:
    """A problem's submissions, with the marks that staff have `given`, by submission and part.

    A ceiling reaches back, or the best of the earlier answers would undo a lowered mark.
    """
    if not any(each.id in given for each in sent):
        return list(sent)
    found, ceilings = [], dict[str, StaffMark]()
    for each in reversed(sent):
        own = given.get(each.id, {})
        found.append(replace(each, by_staff=own, ceilings=ceilings.copy()))
        for part, mark in own.items():
            if mark.is_ceiling and mark.score < ceilings.get(part, StaffMark(1)).score:
                ceilings[part] = mark
    return found[::-1]


class PartStanding(TypedDict):
    answer: str  # the one that counts
    mark: StoredMark
    submission: int  # the position, from 1, of the submission that brought it
    attempts: int
    returned: int  # attempts given back, one for each time that its carry lapsed
    lapsed: bool  # whether this answer has lost its carry
    forgiven: bool  # whether the one free imprecise answer is spent
    solved_at: int | None  # the attempts used when it first had full marks
    mistakes: list[str]  # every named mistake made so far
    # Only where staff have had a say: the automatic mark, their mark, and the ceiling.
    layers: NotRequired[tuple[StoredMark, StaffMark | None, StaffMark | None]]


class StaffAnswer(NamedTuple):
    """An answer that is waiting for its mark, or that staff have marked."""

    part: str
    number: int  # of the part, from 1
    position: int  # of its submission, from 1
    since: float
    until: float | None  # when another answer replaced it
    score: float | None  # None while it waits
    automatic: float | None  # the score that staff's replaces, if there is one

    def counts(self, late_from: float) -> bool:
        """The latest answer counts, and so does the one that stood at the due time."""
        return self.until is None or self.since < late_from <= self.until


class Rejected(TypedDict):
    """The latest text sent for a part, where it does not count."""

    answer: str
    verdict: str
    mark: StoredMark | None


class Line(NamedTuple):
    """What became of one part at one submission."""

    part: str
    answer: str
    verdict: str
    score: float | None
    mistake: str | None
    attempts: int  # that the part has used by now
    is_new: bool  # otherwise it is an earlier answer that still stands


class Entry(NamedTuple):
    """One submission in a problem's history."""

    at: float
    share: float  # of the whole problem, as this submission left it
    regraded_from: float | None
    lines: list[Line]


# A time, the problem's score from then on, and the score below which it can no longer fall.
Step = tuple[float, float, float]


@dataclass(slots=True)
class Standing:
    weights: Mapping[str, float]  # by part, in order. A regrade may have dropped some.
    guessable: Collection[str] = ()  # the parts that have fewer attempts, such as yes or no
    given: Collection[str] = ()  # the parts for which everyone has full marks
    parts: dict[str, PartStanding] = field(default_factory=dict)
    rejected: dict[str, Rejected] = field(default_factory=dict)
    timeline: list[Step] = field(default_factory=list)
    recent: list[Entry] = field(default_factory=list)  # the newest comes last
    submitted: int = 0
    staff_answers: list[StaffAnswer] = field(default_factory=list)  # oldest first

    @classmethod
    def start(
        cls, weights: Mapping[str, float], guessable: Collection[str], given: Collection[str] = ()
    ) -> Self:
        standing = cls(weights, guessable, [id for id in weights if id in given])
        if standing.given:  # counts as if it had been earned before any deadline
            standing.timeline.append((0, standing.share, standing.share))
        return standing

    @classmethod
    def of_problem(cls, problem: Problem, given: Collection[str] = ()) -> Self:
        weights = {id: part.weight for id, part in problem.parts.items()}
        return cls.start(weights, [id for id in weights if problem.parts[id].kind.guessable], given)

    def copy(self) -> Self:
        parts = {id: part.copy() for id, part in self.parts.items()}
        return replace(self, parts=parts, rejected={**self.rejected}, timeline=[*self.timeline])

    @property
    def share(self) -> float:
        """What the answers that stand now are worth. Exact, so that six sixths are full marks."""
        earned: float | Fraction = 0
        for id, weight in self.weights.items():
            if id in self.given:
                earned += weight
            elif id in self.parts:
                earned += weight * _exact(self.parts[id]["mark"]["score"])
        return float(earned / sum(self.weights.values()))

    @property
    def score(self) -> float:
        return self.timeline[-1][1] if self.timeline else 0.0

    @property
    def submitted_at(self) -> float | None:
        """When the latest submission arrived."""
        return self.recent[-1].at if self.recent else None

    @property
    def is_waiting(self) -> bool:
        marks = (part["mark"] for id, part in self.parts.items() if id not in self.given)
        return any(mark["verdict"] == PENDING for mark in marks)

    def differs_in_score(self, other: Self) -> bool:
        return (self.timeline, self.is_waiting) != (other.timeline, other.is_waiting)

    def attempts_used(self, id: str) -> int:
        part = self.parts.get(id)
        return part["attempts"] - part["returned"] if part else 0

    def _is_right(self, id: str, *, withheld: bool) -> bool:
        """A correct part stays so, unless locking it would reveal a mark that is withheld."""
        part = self.parts.get(id)
        return part is not None and not withheld and automatic(part)["verdict"] == CORRECT

    def is_settled(self, id: str, *, withheld: bool) -> bool:
        """Whether it takes no new answer now: it is correct, or has full marks from staff."""
        is_full = self.parts.get(id, _UNTRIED)["mark"]["verdict"] == CORRECT
        return (is_full and not withheld) or self._is_right(id, withheld=withheld)

    def is_new(self, id: str, text: str) -> bool:
        part, text = self.parts.get(id), text.strip()
        return bool(text) and (part is None or part["answer"].strip() != text)

    def mark(self, marker: Marker, answers: Mapping[str, str], *, withheld: bool = False) -> Marks:
        """The marks of a submission. Limits on attempts are the caller's."""
        open_parts = [id for id in self.weights if not self._is_right(id, withheld=withheld)]
        earlier = {id: part["answer"] for id, part in self.parts.items()}
        new = {id: answers[id] for id in open_parts if self.is_new(id, answers.get(id, ""))}
        together = marker(earlier | new)
        marks = {id: together[id] for id in new}
        unread = {id for id in new if marks[id]["verdict"] in UNREAD}
        if unread & earlier.keys():
            together = marker(earlier | {id: new[id] for id in new.keys() - unread})
        for id in open_parts:
            if id in earlier and (id in unread or id not in new) and self._moves(id, together[id]):
                marks[id] = {**marks[id], "earlier": together[id]} if id in unread else together[id]
        return marks

    def _moves(self, id: str, mark: StoredMark) -> bool:
        """Whether the answer that stands takes this mark. A mark from a job stays."""
        old = automatic(self.parts[id])
        return mark != old and mark["verdict"] != PENDING and "by" not in old

    def take(self, submission: Submission) -> Entry:
        """Add the next submission, and say what became of it."""
        self.submitted += 1
        lines = [self._take_part(id, submission) for id in self.weights]
        self._note_staff_answers(submission.at)
        first = submission.first_share if submission.is_regraded else None
        entry = Entry(submission.at, self.share, first, lines)
        self._note_score(entry, is_unseen=submission.is_unseen)
        self.recent = [*self.recent[1 - RECENT :], Entry(*entry[:-1], [*map(_cut, lines)])]
        return entry

    def _note_staff_answers(self, at: float) -> None:
        for number, id in enumerate(self.weights, 1):
            part = self.parts.get(id)
            if not part or part["submission"] != self.submitted or id in self.given:
                continue
            noted = [
                old._replace(until=at) if (old.part, old.until) == (id, None) else old
                for old in self.staff_answers
            ]
            mark, beneath = part["mark"], automatic(part)
            if mark != beneath or mark["verdict"] == PENDING:
                scores = _score(mark), _score(beneath)
                noted.append(StaffAnswer(id, number, self.submitted, at, None, *scores))
            self.staff_answers = noted

    def _note_score(self, entry: Entry, *, is_unseen: bool) -> None:
        """With feedback the best counts. A score that the student has not seen is replaced."""
        _, score, floor = self.timeline[-1] if self.timeline else (0, 0.0, 0.0)
        if is_unseen:
            step = (entry.at, max(floor, entry.share), floor)
        else:
            step = (entry.at, best := max(score, entry.share), best)
        if not self.timeline or step[1:] != (score, floor):
            self.timeline.append(step)

    def _take_part(self, id: str, sent: Submission) -> Line:
        text, mark = sent.answers.get(id, ""), sent.marks.get(id)
        is_settled = self._is_right(id, withheld=sent.is_unseen)
        if text.strip():
            self.rejected.pop(id, None)
        if id in sent.by_staff and id not in self.parts and (not mark or mark["verdict"] in UNREAD):
            return _line(id, self._adopt(id, text, mark or _UNTRIED["mark"], sent), is_new=True)
        if not self.is_new(id, text) or (mark and mark["verdict"] == BLANK):
            self._mark_again(id, None if is_settled else mark, sent)
            return _line(id, self.parts.get(id, _UNTRIED), is_new=False)
        if is_settled or id in sent.refused:
            self._mark_again(id, None if is_settled else mark, sent)
            return self._reject(id, text, UNCOUNTED)
        if mark is None:
            return self._reject(id, text, UNMARKED)
        if mark["verdict"] == UNREADABLE:
            self._mark_again(id, mark.get("earlier"), sent)
            return self._reject(id, text, mark["verdict"], mark)
        return _line(id, self._attempt(id, text, mark, sent), is_new=True)

    def _attempt(self, id: str, answer: str, mark: StoredMark, sent: Submission) -> PartStanding:
        part = self.parts.setdefault(id, _UNTRIED.copy())
        part["answer"], part["submission"], part["lapsed"] = answer, self.submitted, False
        # While marks are withheld, an attempt that went uncounted would say "nearly right".
        if mark["verdict"] == IMPRECISE and not (part["forgiven"] or sent.is_unseen):
            part["forgiven"] = True
        elif not (sent.unmarked or mark.get("was_unmarked")):
            part["attempts"] += 1
        _set_mark(part, mark, sent.by_staff.get(id), sent.ceilings.get(id))
        return part

    def _adopt(self, id: str, text: str, mark: StoredMark, sent: Submission) -> PartStanding:
        """Staff have marked a part that had no readable answer. It still uses no attempt."""
        part = self.parts[id] = {**_UNTRIED, "answer": text, "submission": self.submitted}
        _set_mark(part, mark, sent.by_staff[id], sent.ceilings.get(id))
        return part

    def _mark_again(self, id: str, mark: StoredMark | None, sent: Submission) -> None:
        """An answer that stands may follow from an earlier part, and so change with it."""
        part = self.parts.get(id)
        if not (part and mark) or mark["verdict"] in UNREAD or not self._moves(id, mark):
            return
        lapses = mark["score"] < automatic(part)["score"] and not sent.is_unseen
        _, own, ceiling = part.get("layers", (mark, None, None))
        _set_mark(part, mark, own and StaffMark(*own), ceiling and StaffMark(*ceiling))
        part["returned"] += lapses
        part["lapsed"] = (lapses or part["lapsed"]) and mark["score"] < 1

    def _reject(self, id: str, text: str, verdict: str, mark: StoredMark | None = None) -> Line:
        self.rejected[id] = Rejected(answer=text, verdict=verdict, mark=mark)
        attempts = self.parts.get(id, _UNTRIED)["attempts"]
        return Line(id, text, verdict, mark["score"] if mark else None, None, attempts, True)


def _line(id: str, part: PartStanding, *, is_new: bool) -> Line:
    """Also notes what insight counts, so that it is what the export of answers shows."""
    mark, attempts = part["mark"], part["attempts"]
    mistake = mark["mistake"]
    if mark["score"] == 1 and part["solved_at"] is None:
        part["solved_at"] = attempts
    if mistake and mistake not in part["mistakes"]:
        part["mistakes"] = [*part["mistakes"], mistake]  # a copy of the part shares the old list
    return Line(id, part["answer"], mark["verdict"], _score(mark), mistake, attempts, is_new)


def automatic(part: PartStanding) -> StoredMark:
    """The mark that the answer would have without staff."""
    return part["layers"][0] if "layers" in part else part["mark"]


def _set_mark(
    part: PartStanding, mark: StoredMark, own: StaffMark | None, ceiling: StaffMark | None
) -> None:
    if own or ceiling:
        part["mark"], part["layers"] = in_force(mark, own, ceiling), (mark, own, ceiling)
    else:
        part["mark"] = mark
        part.pop("layers", None)


def _score(mark: StoredMark) -> float | None:
    return None if mark["verdict"] == PENDING else mark["score"]


_UNTRIED = PartStanding(
    answer="",
    mark=StoredMark(
        verdict=BLANK,
        score=0.0,
        read_as="",
        mistake=None,
        feedback="",
        explanation="",
    ),
    submission=0,
    attempts=0,
    returned=0,
    lapsed=False,
    forgiven=False,
    solved_at=None,
    mistakes=[],
)


def _cut(line: Line) -> Line:
    """Only what was typed is shortened. The names of files stay whole, or their links are lost."""
    if len(line.answer) <= RECENT_LENGTH:
        return line
    typed, files = Written.of(line.answer)
    start = f"{typed[: RECENT_LENGTH - 1]}…" if len(typed) > RECENT_LENGTH else typed
    return line._replace(answer=str(Written(start, files)))


@lru_cache(maxsize=256)
def _exact(score: float) -> Fraction | int:
    """A stored score was a simple fraction. Whole numbers are far quicker to add."""
    return int(score) if score in (0, 1) else Fraction(score).limit_denominator(10**6)
