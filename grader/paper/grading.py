"""Marks for a table's scripts."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from grader.marking import Mark, Verdict
from grader.paper.answers import Answer, Script
from grader.problems import Problem


@dataclass(frozen=True, slots=True)
class Marked:
    script: Script
    answer: Answer
    mark: Mark
    feedback: str  # the product's, then the spec's explanation of the mistake


@dataclass(frozen=True, slots=True)
class Result:
    script: Script
    marked: list[Marked]  # one for each of the script's answers
    counted: dict[str, Marked]  # by part: the last answer that is not blank
    score: Fraction | None  # from 0 to 1; None if nothing was answered


def mark_script(script: Script, problem: Problem) -> Result:
    """Mark a script's parts together, so that errors carry.

    Rows that repeat a part are further attempts: the second answer to each part goes with the
    second answer to every other, or with its latest if it has no second.
    """
    marked: list[Marked] = []
    standing: dict[str, Answer] = {}
    marks: dict[str, Mark] = {}

    def explained(answer: Answer, mark: Mark) -> Marked:
        say = problem.parts[answer.part].say(mark.mistake).plain if mark.mistake else ""
        return Marked(script, answer, mark, " ".join(f"{mark.feedback} {say}".split()))

    for attempt in _attempts(script.answers):
        standing |= {answer.part: answer for answer in attempt if answer.text}
        marks = problem.mark({part: answer.text for part, answer in standing.items()})
        marked += [explained(a, marks[a.part] if a.text else _BLANK) for a in attempt]
    latest = {one.answer: one for one in marked}
    counted = {
        part: latest[a] if latest[a].mark is marks[part] else explained(a, marks[part])
        for part, a in standing.items()
    }
    return Result(script, marked, counted, _score(problem, marks) if standing else None)


_BLANK = Mark(Verdict.BLANK, Fraction(0))


def _attempts(answers: list[Answer]) -> Iterator[list[Answer]]:
    by_part: dict[str, list[Answer]] = {}
    for answer in answers:
        by_part.setdefault(answer.part, []).append(answer)
    for number in range(max(map(len, by_part.values()), default=0)):
        yield [given[number] for given in by_part.values() if number < len(given)]


def _score(problem: Problem, marks: dict[str, Mark]) -> Fraction:
    parts = problem.parts.values()
    earned = sum((part.weight * marks[part.id].score for part in parts), Fraction(0))
    return earned / sum(part.weight for part in parts)
