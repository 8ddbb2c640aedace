"""A problem that is shown and marked but not stored, as in practice and in the editor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.marking import Mark, Marker, Verdict, join_answer
from grader.problems import Part, Problem
from grader.sandbox.python.errors import Unconfined
from grader.scoring.marks import store_mark

Fields = Mapping[str, list[str]]  # as a form sends them


@dataclass(frozen=True)
class Solution:
    """Rendered already, so that a spec's fault is raised before a page is begun."""

    answers: list[tuple[str, str, str]]  # each question as HTML, and its key as text and as HTML
    working: str  # HTML
    explore: str | None


@dataclass(frozen=True)
class Preview:
    sheet: dict[str, Any]
    answers: dict[str, str]
    marks: dict[str, Any]
    solution: Solution | None


def answers_in(fields: Fields, parts: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """The raw text for each part of a sheet."""
    return {p["id"]: join_answer(p["kind"], fields.get(p["id"]) or [""]) for p in parts}


def solve(problem: Problem) -> Solution:
    answers = [(str(p.ask.html), p.answer, p.answer_html) for p in problem.parts.values()]
    return Solution(
        answers, str(problem.solution.html) if problem.solution else "", problem.explore
    )


def preview(problem: Problem, fields: Fields, *, solved: bool = True) -> Preview:
    with problem.working():  # one budget for all of it
        sheet = problem.sheet()
        answers = answers_in(fields, sheet["parts"])
        marks = problem.mark(answers) if any(answers.values()) else {}
        stored = {id: store_mark(problem, id, mark) for id, mark in marks.items()}
        solution = solve(problem) if solved else None
    for id, mark in marks.items():  # only staff preview code, and it has limits of its own
        if mark.verdict is Verdict.PENDING and problem.parts[id].kind.marked_by is Marker.JOB:
            stored[id] = store_mark(problem, id, _run(problem.parts[id], answers[id], mark))
    return Preview(sheet, answers, stored, solution)


def _run(part: Part, source: str, pending: Mark) -> Mark:
    try:
        return part.mark_slowly(source, seed=0)
    except Unconfined as error:
        return replace(pending, feedback=str(error))
