"""What a long run of draws has worked out already.

Most of drawing is to tell each mistake from the key. Numbers that can be worked by hand come from
short lists, so among thousands of problems the same ones come again and again.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from grader.problems.errors import Place
from grader.problems.exercise import Exercise
from grader.problems.language.budget import spend, steps_left
from grader.problems.language.values import SCALARS
from grader.problems.problem import Problem

MAX_CANDIDATES = 20_000  # of a kilobyte or two each
MAX_LENGTH = 200  # characters of a candidate's numbers


class _Judged(NamedTuple):
    objection: Place | None
    ignored: frozenset[tuple[str, str]]
    results: list[dict[str, Any]]  # of each part's mistakes
    steps: int


class Memory:
    """It cannot go stale, since an exercise and its values never change."""

    def __init__(self) -> None:
        self._judged: dict[tuple[Exercise, str], _Judged] = {}

    def judge(
        self, candidate: Problem, object_to: Callable[[Problem], Place | None]
    ) -> Place | None:
        """The objection to a candidate, which is left as `object_to` would leave it."""
        if (numbers := _deciding_numbers(candidate)) is None:
            return object_to(candidate)
        key, parts = (candidate.exercise, numbers), candidate.parts.values()
        if known := self._judged.get(key):
            if known.objection:  # or a check would pass a spec that wastes its budget on these
                spend(known.steps)
            candidate.ignored.update(known.ignored)
            for part, results in zip(parts, known.results, strict=True):
                part.results = results
            return known.objection
        before = steps_left()
        objection = object_to(candidate)
        if len(self._judged) < MAX_CANDIDATES:
            ignored, worked_out = frozenset(candidate.ignored), [part.results for part in parts]
            self._judged[key] = _Judged(objection, ignored, worked_out, before - steps_left())
        return objection


def _deciding_numbers(candidate: Problem) -> str | None:
    """None if it must be judged anyway, because judging shuffles its options, or if a table or a
    graph makes it unlikely to come again."""
    exercise = candidate.exercise
    if any(part.shuffle for part in exercise.parts.values()):
        return None
    drawn = {name: candidate.names[name] for name in exercise.deciding}
    # A story is one of the exercise's own, so it lasts as long as the memory does.
    values = [value if name in exercise.params else id(value) for name, value in drawn.items()]
    if not all(type(value) in SCALARS or type(value) is str for value in values):
        return None
    return numbers if len(numbers := repr(values)) <= MAX_LENGTH else None
