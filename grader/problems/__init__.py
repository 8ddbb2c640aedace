"""From a spec to problems that can be shown, stored and marked.

>>> problem = draw(Library()["positive-test"], seed=1)
>>> answers = {id: part.answer for id, part in problem.parts.items()}
>>> restore(problem.exercise, problem.stored).mark(answers)["posterior"].verdict.value
'correct'
"""

from grader.problems.checking import Finding, Report, check
from grader.problems.drawing import MAX_SEED, draw
from grader.problems.errors import InternalError, SpecError
from grader.problems.exercise import Exercise, Outline
from grader.problems.library import Library, decode_spec, read_exercise, starter_spec
from grader.problems.loading import parse_exercise
from grader.problems.mistakes import mistake_id, mistake_title
from grader.problems.part import Part
from grader.problems.problem import Problem
from grader.problems.restoring import restore
from grader.problems.schema import TOPICS
from grader.problems.variety import advice, is_fixed

__all__ = [
    "MAX_SEED",
    "TOPICS",
    "Exercise",
    "Finding",
    "InternalError",
    "Library",
    "Outline",
    "Part",
    "Problem",
    "Report",
    "SpecError",
    "advice",
    "check",
    "decode_spec",
    "draw",
    "is_fixed",
    "mistake_id",
    "mistake_title",
    "parse_exercise",
    "read_exercise",
    "restore",
    "starter_spec",
]
