"""From a seed to a problem."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

from grader.errors import InputError
from grader.marking import rounding_trap
from grader.problems.errors import Place, SpecError
from grader.problems.exercise import Exercise
from grader.problems.helpers.chance import drawing_with
from grader.problems.language.budget import Exhausted, Job
from grader.problems.memory import Memory
from grader.problems.part import holds
from grader.problems.problem import Problem

MAX_ATTEMPTS = 1_000
TRIES_FOR_FAMILIES = 10
MAX_SEED = 2**64


def draw(
    exercise: Exercise,
    seed: int,
    rejections: Counter[Place] | None = None,
    memory: Memory | None = None,
) -> Problem:
    """The first candidate that meets the requirements, and on which no named mistake could pass.

    A family's mistake may suit none of a spec's numbers. So if a few candidates all clash with
    such mistakes, the one with the fewest clashes is issued, and ignores them.
    `rejections` counts the candidates that each requirement or mistake ruled out. A `memory` makes
    many draws quicker, and changes none.
    """
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    random = Random(str(seed))  # text is hashed, so neighbouring seeds are unrelated
    ruled_out: Counter[Place] = Counter()
    try:
        with Job(exercise.place, seed), drawing_with(random):
            usable, candidates = [], _usable(exercise, seed, random, ruled_out, memory)
            for problem in islice(candidates, TRIES_FOR_FAMILIES):
                usable.append(problem)
                if not problem.ignored:
                    break
            if usable:
                return _completed(min(usable, key=lambda problem: len(problem.ignored)))
    except SpecError as error:
        if not (error.is_caused_by(Exhausted) and ruled_out.total() >= 20):
            raise
    finally:
        if rejections is not None:
            rejections.update(ruled_out)
    ((place, count),) = ruled_out.most_common(1)
    tries = f" ({count:,} of {ruled_out.total():,} tries), so none is left"
    raise place.error(why_ruled_out(place) + (tries if exercise.drawn else " here"), seed)


def _usable(
    exercise: Exercise, seed: int, random: Random, ruled_out: Counter[Place], memory: Memory | None
) -> Iterator[Problem]:
    for _ in range(MAX_ATTEMPTS if exercise.drawn else 1):
        problem = _candidate(exercise, seed, random)
        if objection := memory.judge(problem, _objection) if memory else _objection(problem):
            ruled_out[objection] += 1
        else:
            yield problem


def why_ruled_out(place: Place) -> str:
    if place.field.startswith("require"):
        return "this requirement rarely holds"
    return "this mistake cannot be told from the key"


def _candidate(exercise: Exercise, seed: int, random: Random) -> Problem:
    problem = Problem(exercise, seed, random)
    if exercise.stories:
        problem.names["story"] = random.choice(exercise.stories)
    for name, param in exercise.params.items():
        if param.is_random:
            problem.names[name] = param(problem.names)
    return problem


def _objection(problem: Problem) -> Place | None:
    for requirement in problem.exercise.require:
        if not holds(requirement, problem.names):
            return requirement.place
    for part_id, id in _clashes(problem):
        mistake = problem.exercise.parts[part_id].mistakes[id]
        if not mistake.is_from_family:
            return mistake.answer.place
        problem.ignored.add((part_id, id))
    return None


def _clashes(problem: Problem) -> Iterator[tuple[str, str]]:
    """Each part and mistake that could be marked correct, or that a right method could hit."""
    for part in problem.parts.values():
        for id in part.spec.mistakes:
            if part.could_pass(id) and not part.kind.has_few_answers:
                yield part.id, id
    if any(part.uses and part.mistakes for part in problem.exercise.parts.values()):
        while trap := rounding_trap(problem.questions()):  # which leaves out those now ignored
            yield trap


def _completed(problem: Problem) -> Problem:
    """Work out every param and key now, so that a fault shows before a student sees the problem."""
    for name in (*problem.exercise.params, *problem.parts):
        problem.names[name]
    return problem
