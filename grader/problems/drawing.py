"""From a seed to a problem, and from a stored problem back to the same one."""

from collections import Counter
from random import Random
from typing import Any

from grader.errors import InputError
from grader.marking import rounding_trap
from grader.problems.errors import Place, SpecError
from grader.problems.exercise import Exercise
from grader.problems.helpers.chance import drawing_with
from grader.problems.language.budget import Exhausted, Job
from grader.problems.part import holds
from grader.problems.printed import value_of
from grader.problems.problem import Problem
from grader.problems.storage import decode

MAX_ATTEMPTS = 1_000
MAX_SEED = 2**64


def draw(exercise: Exercise, seed: int, rejections: Counter[Place] | None = None) -> Problem:
    """The first candidate that meets the requirements, and on which no named mistake could pass.

    `rejections` counts the candidates that each requirement or mistake ruled out.
    """
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    random = Random(str(seed))  # text is hashed, so neighbouring seeds are unrelated
    ruled_out: Counter[Place] = Counter()
    try:
        with Job(exercise.place, seed), drawing_with(random):
            for _ in range(MAX_ATTEMPTS):
                problem = _candidate(exercise, seed, random)
                if (objection := _objection(problem)) is None:
                    return _completed(problem)
                ruled_out[objection] += 1
    except SpecError as error:
        if not (error.is_caused_by(Exhausted) and ruled_out.total() >= 20):
            raise
    finally:
        if rejections is not None:
            rejections.update(ruled_out)
    ((place, count),) = ruled_out.most_common(1)
    message = f"{why_ruled_out(place)} ({count:,} of {ruled_out.total():,} tries), so none is left"
    raise SpecError(place.file, place.line, place.field, message, seed)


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
    for part in problem.parts.values():
        for id, mistake in part.spec.mistakes.items():
            if part.could_pass(id) and not part.kind.has_few_answers:
                return mistake.answer.place
    parts = problem.exercise.parts
    if any(part.uses and part.mistakes for part in parts.values()):
        match rounding_trap(problem.questions()):
            case part_id, id:
                return parts[part_id].mistakes[id].answer.place
    return None


def _completed(problem: Problem) -> Problem:
    """Work out every param and key now, so that a fault shows before a student sees the problem."""
    for name in (*problem.exercise.params, *problem.parts):
        problem.names[name]
    return problem


def restore(exercise: Exercise, stored: dict[str, Any]) -> Problem:
    """The problem that `Problem.stored` came from, under this or a later version of its spec.

    What was drawn or shown stays as it was. Other params, and the keys, are computed afresh.
    """
    problem = Problem(exercise, None)
    problem.names.update({name: decode(value) for name, value in stored["params"].items()})
    problem.orders = {id: list(map(decode, ids)) for id, ids in stored["parts"].items()}
    if stored["spec"] != exercise.version:
        _reconcile(problem, stored)
    problem.__dict__.update(stored=stored, numerals=stored["saw"])
    return problem


def _reconcile(problem: Problem, stored: dict[str, Any]) -> None:
    exercise, names = problem.exercise, problem.names
    issued = "a problem that was already issued"
    for id in exercise.parts.keys() & names.keys():  # a param that has since become a part
        del names[id]
    if exercise.stories:
        if not isinstance(told := names.get("story"), dict):
            raise exercise.place.error(f"{issued} has no story")
        names["story"] = max(exercise.stories, key=lambda s: _likeness(s, told)) | told
    for name, param in exercise.params.items():
        if param.is_random and name not in names:
            raise param.place.error(f"this param was not drawn for {issued}")
    for id, part in problem.parts.items():
        if id not in stored["parts"]:
            raise part.spec.place.error(f"this part was not asked in {issued}")
        with problem.working(part.spec.place):
            problem.arrange(part, part.options)
    # New wording may add a number or drop one, but to do both is to change what was asked.
    before, after = ({value_of(n): n for n in saw} for saw in (stored["saw"], problem.numerals))
    dropped = [numeral for value, numeral in before.items() if value not in after]
    added = [numeral for value, numeral in after.items() if value not in before]
    if dropped and added:
        raise exercise.statement.place.error(f"this shows {added[0]}; {issued} showed {dropped[0]}")


def _likeness(story: dict[str, Any], told: dict[str, Any]) -> int:
    return sum(story.get(name) == text for name, text in told.items())
