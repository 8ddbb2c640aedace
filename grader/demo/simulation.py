"""A simulated student, who answers a problem the way real ones do."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import exp
from random import Random
from typing import Any, Self

from grader.marking import Mark, example
from grader.marking.parts import IMPOSSIBLE
from grader.problems import Exercise, Part, Problem, draw

HARDNESS = {"easy": 0.0, "medium": 0.5, "hard": 1.0}
LEARNING = 0.4  # the ability that each attempt's feedback adds
NAMED = 0.8  # the share of wrong answers that come from a named mistake
STRAYS = 8


@dataclass(frozen=True)
class Learner:
    """`ability` is the log odds of getting an easy part right at the first attempt."""

    ability: float
    random: Random

    @classmethod
    def seeded(cls, seed: int) -> Self:
        random = Random(seed)
        return cls(random.gauss(0.5, 1.3), random)

    def happens(self, log_odds: float) -> bool:
        """Whether something happens that is likelier the abler the student is."""
        return self.random.random() < 1 / (1 + exp(-self.ability - log_odds))

    def answers(self, problem: Problem, kept: dict[str, str], attempt: int) -> dict[str, str]:
        """Work the parts in order, each from the answers before it. Those in `kept` stay."""
        ease = LEARNING * attempt - HARDNESS[problem.exercise.difficulty]
        answers: dict[str, str] = {}
        for id, part in problem.parts.items():
            if id in kept:
                answers[id] = kept[id]
            elif self.happens(ease):
                answers[id] = _following(part, answers)
            else:
                answers[id] = self._wrong(part)
        return answers

    def _wrong(self, part: Part) -> str:
        mistaken = list(part.mistaken_answers().values())
        if mistaken and self.random.random() < NAMED:
            # Authors tend to list the commonest mistake first.
            return self.random.choices(mistaken, [0.55**n for n in range(len(mistaken))])[0]
        strays = [keys[part.id] for keys in _other_keys(part.problem.exercise)]
        return self.random.choice([key for key in strays if key != part.answer] or strays)


def _following(part: Part, earlier: dict[str, str]) -> str:
    """The right method, applied to the student's own earlier answers."""
    with suppress(*IMPOSSIBLE):
        values = {id: _value(part.problem.parts[id], text) for id, text in earlier.items()}
        return part.kind.write(part.kind.key(part.question.key(values)))
    return part.answer


def _value(part: Part, text: str) -> Any:
    reading = part.kind.read_or_mark(text)
    return example(part.key) if isinstance(reading, Mark) or text == part.answer else reading[0]


@lru_cache(maxsize=16)
def _other_keys(exercise: Exercise) -> list[dict[str, str]]:
    """The keys of other problems, which look plausible and are wrong for no reason with a name."""
    problems = (draw(exercise, seed) for seed in range(STRAYS))
    return [{id: part.answer for id, part in problem.parts.items()} for problem in problems]
