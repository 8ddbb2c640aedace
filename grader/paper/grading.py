"""Marks for a table's scripts."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from zlib import crc32

from quicktions import Fraction

from grader.marking import Mark, Verdict
from grader.paper.answers import Answer, Script
from grader.problems import Problem
from grader.scoring.marks import Marks, StoredMark
from grader.scoring.standing import Standing, Step, Submission


class Result(NamedTuple):
    """Of one script. It holds plain data, which is quick to send from another process.

    A mark's feedback is the product's, then the spec's explanation of the mistake.
    """

    marks: dict[int, StoredMark]  # for each of the script's answers, by its `order`
    # By part: the last answer that could be read, or else the last, as it was typed.
    counted: dict[str, tuple[str, StoredMark]]
    timeline: list[Step]
    score: float
    is_waiting: bool


def mark_script(script: Script, problem: Problem) -> Result:
    """Mark a script's parts together, so that errors carry.

    Rows that repeat a part are further attempts: the second answer to each part goes with the
    second answer to every other, or with its latest if it has no second. The student saw no marks
    in between, so they are scored as a course scores answers whose marks are withheld.
    """

    def marker(answers: Mapping[str, str]) -> Marks:
        marks = problem.mark_fully(answers, seed=crc32(f"{script.student} {script.seed}".encode()))
        return {id: _explained(problem, id, marks[id]) for id in answers}

    standing, marked, latest = Standing.of_problem(problem), {}, {}
    for attempt in _attempts(script.answers):
        texts = {answer.part: answer.text for answer in attempt if answer.text}
        marks = standing.mark(marker, texts, withheld=True)
        if texts:
            standing.take(Submission(0, texts, marks, withheld=True))
        for answer in attempt:
            id, stands = answer.part, standing.parts.get(answer.part)
            mark = _BLANK if not answer.text else marks.get(id) or standing.parts[id]["mark"]
            marked[answer.order] = mark
            if answer.text and (stands is None or stands["answer"] == answer.text):
                latest[id] = answer.typed, mark
    counted = latest | {id: (latest[id][0], part["mark"]) for id, part in standing.parts.items()}
    return Result(marked, counted, standing.timeline, standing.score, standing.is_waiting)


def _explained(problem: Problem, id: str, mark: Mark) -> StoredMark:
    return _in_plain_text(mark, problem.parts[id].say(mark.mistake).plain if mark.mistake else "")


def _in_plain_text(mark: Mark, say: str) -> StoredMark:
    first, *report = mark.feedback.split("\n")  # a program's failing case follows
    return StoredMark(
        verdict=mark.verdict.value,
        score=float(mark.score),
        read_as=mark.read_as,
        mistake=mark.mistake,
        feedback="\n".join([" ".join(f"{first} {say}".split()), *report]),
        explanation="",
    )


_BLANK = _in_plain_text(Mark(Verdict.BLANK, Fraction(0)), "")


def _attempts(answers: list[Answer]) -> Iterator[list[Answer]]:
    by_part: dict[str, list[Answer]] = {}
    for answer in answers:
        by_part.setdefault(answer.part, []).append(answer)
    for number in range(max(map(len, by_part.values()), default=0)):
        yield [given[number] for given in by_part.values() if number < len(given)]
