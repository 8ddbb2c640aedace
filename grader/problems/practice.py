"""Keeps public practice apart from graded work, so that practice never shows a graded key.

The numbers of a built-in's problem decide which of the two it belongs to. A seed gives the same
problem as ever: practice and grading each pass over the seeds that give the other's problems.
"""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from random import Random

from grader.errors import InputError
from grader.marking import example
from grader.problems.drawing import draw
from grader.problems.exercise import Exercise
from grader.problems.library import Library
from grader.problems.printed import value_of
from grader.problems.problem import Problem
from grader.problems.storage import encode
from reference.arithmetic import is_fraction

PRACTICE_SHARE = 4  # one problem in so many is kept for practice
MAX_SEEDS = 100  # tried for one problem

_BUILT_INS = Library()


def has_fixed_answer(exercise: Exercise) -> bool:
    """Whether some part has the same answer for everyone."""
    varying = {"story", *(name for name, param in exercise.params.items() if param.is_random)}
    for id, part in exercise.parts.items():
        if varying.isdisjoint(exercise.behind([part.answer])):
            return True
        varying.add(id)
    return False


def is_in_practice(exercise: Exercise) -> bool:
    """Whether public practice offers this exercise, or the built-in whose id it has."""
    return exercise.id in _BUILT_INS and not (exercise.runs_code or has_fixed_answer(exercise))


def draw_practice(exercise: Exercise, seed: int) -> Problem:
    """The first practice problem from this seed on. The same seed always gives the same one."""
    seeds = partial(Random(seed).getrandbits, 63)
    for _ in range(MAX_SEEDS):
        if is_kept_for_practice(problem := draw(exercise, seed)):
            return problem
        seed = seeds()
    raise InputError("This exercise has too few problems to spare any for practice.")


def draw_graded(exercise: Exercise, new_seed: Callable[[], int]) -> tuple[int, Problem]:
    """A problem that practice cannot show, with its seed."""
    for _ in range(MAX_SEEDS):
        problem = draw(exercise, seed := new_seed())
        if not (is_in_practice(exercise) and is_kept_for_practice(problem)):
            break
    return seed, problem


def is_kept_for_practice(problem: Problem) -> bool:
    """Problems with the same numbers get the same verdict, whatever their story or order."""
    identity = [str(number) for number in sorted(set(map(value_of, problem.numerals)))]
    keys = [example(part.key) for part in problem.parts.values()]
    if not any(map(is_fraction, keys)):  # a graph has few numbers, or none
        with problem.working():
            identity += [repr(encode(part.value)) for part in problem.parts.values()]
    return sha256(repr(identity).encode()).digest()[0] % PRACTICE_SHARE == 0
