"""How much the problems of an exercise differ. Too little is advice to its author, not a fault."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from typing import Any

from quicktions import Fraction

from grader.marking import Kind, Syntax, example
from grader.problems.drawing import draw
from grader.problems.errors import Place, SpecError
from grader.problems.exercise import Exercise, PartSpec
from grader.problems.problem import Problem
from grader.rendering.numbers import rational, to_places
from reference.arithmetic import FRACTIONS

LEAST_DISTINCT = 50
MOST_GUESSED = Fraction(1, 5)
ENOUGH_SEEDS = 100  # to judge shares by
SEEDS_FOR_FIXED = 40
SEEDS_FOR_ADVICE = 200

FIXED = (
    "every student has the same answers, so one solution gives them away. For variety, draw the"
    " numbers at random in params"
)


@lru_cache(maxsize=1024)
def is_fixed(exercise: Exercise) -> bool:
    """Whether all problems have the same keys. Usually two problems settle it, or none."""
    if not _drawn_behind_keys(exercise):
        return True
    keys = map(_keys, _problems(exercise, SEEDS_FOR_FIXED))
    first = next(keys, None)
    return all(other == first for other in keys)


@lru_cache(maxsize=1024)
def advice(exercise: Exercise) -> tuple[str, ...]:
    """Sentences on a lack of variety, from fewer seeds than a check tries."""
    variety = Variety(exercise)
    for problem in () if is_fixed(exercise) else _problems(exercise, SEEDS_FOR_ADVICE):
        variety.add(problem.seed or 0, traits_of(problem))
    return tuple(f"{one.message[0].upper()}{one.message[1:]}." for one in variety.advice())


def _problems(exercise: Exercise, seeds: int) -> Iterator[Problem]:
    """It ends at a fault, which a check reports."""
    with suppress(SpecError):
        for seed in range(seeds):
            yield draw(exercise, seed)


def _keys(problem: Problem) -> list[Any]:
    """The letter of a shuffled option differs where the option does not."""
    parts = problem.parts.values()
    return [example(part.key) if part.spec.shuffle else part.answer for part in parts]


def _drawn_behind_keys(exercise: Exercise) -> list[str]:
    """The story and the random params that some key depends on, if only through its options."""
    parts = exercise.parts.values()
    behind = exercise.behind(each for part in parts for each in (part.answer, *part.beside_key))
    return [name for name in exercise.drawn if name in behind]


def _is_general(part: PartSpec) -> bool:
    """A formula, a derivation or a function is right for all numbers, so it need not vary."""
    return part.has_inputs or part.kind.answer_syntax is Syntax.TEXT


@dataclass(frozen=True)
class Traits:
    """Problems are distinct if they differ both in what their keys depend on and in their look."""

    inputs: bytes = b""  # a digest, which unlike a hash is the same in every process
    look: bytes = b""
    keys: dict[str, Fraction] = field(default_factory=dict)  # those that are numbers


def traits_of(problem: Problem) -> Traits:
    telling = _telling(problem.exercise)
    written = {name: repr(problem.names[name]) for name in dict.fromkeys(chain(*telling))}
    inputs, look = (
        sha256("\n".join([written[name] for name in names]).encode()).digest() for names in telling
    )
    keys = {id: example(part.key) for id, part in problem.parts.items() if not part.kind.guessable}
    numbers = {id: rational(key) for id, key in keys.items() if type(key) in (int, *FRACTIONS)}
    return Traits(inputs, look, numbers)


@lru_cache(maxsize=16)
def _telling(exercise: Exercise) -> tuple[list[str], list[str]]:
    """The names that tell problems apart: by their inputs, and by their look."""
    used = [*exercise.visible, *(part.answer for part in exercise.parts.values())]
    names = {name for expression in used for name in expression.names}
    return _drawn_behind_keys(exercise), sorted(names & {"story", *exercise.params})


class Variety:
    """Is given the traits of problems one by one, and then says what they have in common."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.count = exercise, 0
        self._inputs: set[bytes] = set()
        self._looks: set[bytes] = set()
        self._keys: dict[str, list[tuple[Fraction, int]]] = defaultdict(list)

    def add(self, seed: int, traits: Traits) -> None:
        self.count += 1
        self._inputs.add(traits.inputs)
        self._looks.add(traits.look)
        for id, key in traits.keys.items():
            self._keys[id].append((key, seed))

    @property
    def distinct(self) -> int:
        return min(
            len(self._inputs), len(self._looks), 1 if is_fixed(self.exercise) else self.count
        )

    def advice(self) -> Iterator[SpecError]:
        exercise = self.exercise
        first = next((param.place for param in exercise.params.values()), exercise.place)
        params = Place(first.file, first.line, "params")
        if all(map(_is_general, exercise.parts.values())):
            return
        if is_fixed(exercise):
            yield params.error(FIXED, 0)
            return
        if self.distinct < min(LEAST_DISTINCT, self.count // 2):
            found = f"{self.distinct} in {self.count:,} seeds, where a class wants {LEAST_DISTINCT}"
            yield params.error(f"too few distinct problems: {found}", 0)
        if self.count >= ENOUGH_SEEDS:
            yield from self._guesses()

    def _guesses(self) -> Iterator[SpecError]:
        for id, keys in self._keys.items():
            kind = draw(self.exercise, keys[0][1]).parts[id].kind
            guess, seeds = _best_guess(kind, sorted(keys, key=lambda pair: _roughly(pair[0])))
            if len(seeds) > MOST_GUESSED * len(keys):
                share = f"{len(seeds) / len(keys):.0%} of problems; vary the numbers more"
                message = f"for part {id}, the constant guess {kind.write(guess)} passes in {share}"
                yield self.exercise.parts[id].answer.place.error(message, min(seeds))


def _roughly(key: Fraction) -> float | Fraction:
    """Floats sort far faster than fractions."""
    return float(key) if key.numerator.bit_length() < 1_000 else key


def _best_guess(kind: Kind[Any], keys: list[tuple[Fraction, int]]) -> tuple[Any, list[int]]:
    """The one answer that passes most often, with the seeds on which it does.

    It can pass too often only where the sorted keys crowd together, so only there is it sought.
    """
    span = int(MOST_GUESSED * len(keys))
    ends = [(low, high) for (low, _), (high, _) in zip(keys, keys[span:], strict=False)]
    crowded = dict.fromkeys(pair for pair in ends if kind.overlap(*pair))
    guesses = [
        guess
        for low, high in sorted(crowded, key=lambda pair: pair[1] - pair[0])[:5]
        for middle in [(low + high) / 2]
        for guess in (*(to_places(middle, places) for places in range(4)), low, high, middle)
        if kind.equal(guess, low) and kind.equal(guess, high)
    ]
    tried = [
        (g, [seed for key, seed in keys if kind.equal(g, key)]) for g in dict.fromkeys(guesses)
    ]
    return max(tried, key=lambda pair: len(pair[1]), default=(None, []))
