"""How a submission changes where a problem stands: attempts, settled parts, carried errors.

Pure functions, shared by submitting, practising and regrading. Records are plain dictionaries,
since they are stored as JSON.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypedDict

from grader.marking import Mark, Verdict
from grader.problems import Problem

UNREAD = (Verdict.BLANK, Verdict.UNREADABLE)


class StoredMark(TypedDict):
    verdict: str
    score: float
    read_as: str
    mistake: str | None
    feedback: str  # plain text
    explanation: str  # the named mistake's, as HTML


class PartStanding(TypedDict):
    answer: str  # the one that counts
    mark: StoredMark
    attempts: int
    forgiven: bool  # whether the one free imprecise answer is spent
    mistakes: list[str]  # every named mistake made so far


Standing = dict[str, PartStanding]


@dataclass(frozen=True, slots=True)
class Step:
    standing: Standing
    marks: dict[str, StoredMark]  # of this submission's answers
    score: float


def is_settled(part: PartStanding | None, *, blind: bool) -> bool:
    """A correct part stays so, unless locking it would reveal a mark that is still hidden."""
    return part is not None and not blind and part["mark"]["verdict"] == Verdict.CORRECT


def changed(standing: Standing, answers: Mapping[str, str]) -> dict[str, str]:
    """The answers that are neither blank nor the same as before."""
    return {
        id: text
        for id, text in answers.items()
        if text.strip() and (id not in standing or standing[id]["answer"].strip() != text.strip())
    }


def advance(
    problem: Problem, standing: Standing, answers: Mapping[str, str], *, blind: bool = False
) -> Step:
    """Mark `answers` together with those that stand. Limits on attempts are the caller's."""
    settled = {id for id, part in standing.items() if is_settled(part, blind=blind)}
    earlier = {id: part["answer"] for id, part in standing.items()}
    offered = {id: text for id, text in changed(standing, answers).items() if id not in settled}
    marks = problem.mark(earlier | offered)
    unread = {id: marks[id] for id in offered if marks[id].verdict in UNREAD}
    accepted = {id: text for id, text in offered.items() if id not in unread}
    if unread.keys() & earlier.keys():
        marks = problem.mark(earlier | accepted)

    after = {id: standing[id] for id in settled}
    for id in (earlier | accepted).keys() - settled:
        mark = store_mark(problem, id, marks[id])
        if id in accepted:
            after[id] = _attempt(standing.get(id), accepted[id], mark, blind)
        else:
            after[id] = {**standing[id], "mark": mark}

    def mark_of(id: str) -> StoredMark:
        if id in after and id not in unread and answers[id].strip():
            return after[id]["mark"]
        return store_mark(problem, id, unread.get(id) or Mark(Verdict.BLANK, Fraction(0)))

    return Step(after, {id: mark_of(id) for id in answers}, _score(problem, marks, settled))


def free_of_charge(step: Step, before: Standing) -> Step:
    """The same step, using no attempts."""
    used = {id: part["attempts"] for id, part in before.items()}
    after: Standing = {id: {**p, "attempts": used.get(id, 0)} for id, p in step.standing.items()}
    return Step(after, step.marks, step.score)


def _attempt(part: PartStanding | None, answer: str, mark: StoredMark, blind: bool) -> PartStanding:
    attempts, forgiven = (part["attempts"], part["forgiven"]) if part else (0, False)
    mistakes = part["mistakes"] if part else []
    if mark["mistake"] and mark["mistake"] not in mistakes:
        mistakes = [*mistakes, mark["mistake"]]
    # While marks are hidden, an attempt that went uncounted would say "nearly right".
    free = mark["verdict"] == Verdict.IMPRECISE and not forgiven and not blind
    return PartStanding(
        answer=answer,
        mark=mark,
        attempts=attempts + (not free),
        forgiven=forgiven or free,
        mistakes=mistakes,
    )


def _score(problem: Problem, marks: Mapping[str, Mark], settled: set[str]) -> float:
    """Summed exactly, so that six sixths are full marks."""
    weights = {id: part.weight for id, part in problem.parts.items()}
    earned = sum(w * (1 if id in settled else marks[id].score) for id, w in weights.items())
    return float(Fraction(earned) / sum(weights.values()))


def store_mark(problem: Problem, id: str, mark: Mark) -> StoredMark:
    return StoredMark(
        verdict=mark.verdict.value,
        score=float(mark.score),
        read_as=mark.read_as,
        mistake=mark.mistake,
        feedback=mark.feedback,
        explanation=str(problem.parts[id].say(mark.mistake).html) if mark.mistake else "",
    )
