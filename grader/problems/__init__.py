"""From a spec to problems that can be shown, stored and marked.

>>> problem = draw(Library()["positive-test"], seed=1)
>>> answers = {id: part.answer for id, part in problem.parts.items()}
>>> restore(problem.exercise, problem.stored).mark(answers)["posterior"].verdict.value
'correct'
"""

from grader.problems.checking import Finding, Report, check
from grader.problems.drawing import MAX_SEED, draw, restore
from grader.problems.errors import SpecError
from grader.problems.exercise import Exercise
from grader.problems.library import Library, decode_spec, read_exercise, starter_spec
from grader.problems.loading import parse_exercise
from grader.problems.part import Part
from grader.problems.problem import Problem
from grader.problems.schema import TOPICS

__all__ = [
    "MAX_SEED",
    "TOPICS",
    "Exercise",
    "Finding",
    "Library",
    "Part",
    "Problem",
    "Report",
    "SpecError",
    "check",
    "decode_spec",
    "draw",
    "parse_exercise",
    "read_exercise",
    "restore",
    "starter_spec",
]
