"""Whether two formulas are the same function of their symbols, by trying random points.

Two different formulas agree at a random point almost never, so one point tells most pairs apart.
The other points are for formulas that agree on a part of the range, such as sqrt(x^2) and x.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from quicktions import Fraction

from reference.calculator import Calculator, DivisionByZero, Undefined
from reference.errors import TooLarge
from reference.expressions import Expression

POINTS = 36  # at which two formulas are compared
MAX_TRIES = 10 * POINTS  # to find that many at which the key has a value
MAX_WORK = 100_000  # for one comparison, in the calculator's units
DIGITS = 25  # to which values must be known, where they are not exact

Point = Mapping[str, Fraction]


class Spread(NamedTuple):
    """How widely the values at one point range."""

    largest_count: int
    decades: int  # by how many powers of ten a value may be scaled
    denominator: int


# Most points are ordinary ones. Counts are often exponents, so large ones go with short fractions.
_SPREADS = [
    Spread(12, 0, 1_000_000_007),
    Spread(2, 0, 1_000_000_007),
    Spread(5, 1, 1_000_003),
    Spread(30, 2, 1_000_003),
    Spread(8, 0, 1_000_003),
    Spread(300, 4, 1009),
]


def _count(random: Random, spread: Spread) -> Fraction:
    return Fraction(random.randint(1, spread.largest_count))


def _probability(random: Random, spread: Spread) -> Fraction:
    whole = spread.denominator * 10 ** random.randint(0, spread.decades)
    part = random.randrange(1, spread.denominator)
    return Fraction(random.choice([part, whole - part]), whole)


def _positive(random: Random, spread: Spread) -> Fraction:
    ordinary = Fraction(random.randrange(1, 4 * spread.denominator), spread.denominator)
    return ordinary * Fraction(10) ** random.randint(-spread.decades, spread.decades)


def _number(random: Random, spread: Spread) -> Fraction:
    return random.choice([-1, 1]) * _positive(random, spread)


RANGES: Mapping[str, Callable[[Random, Spread], Fraction]] = {
    "probability": _probability,
    "count": _count,
    "positive": _positive,
    "number": _number,
}


class Estimate(NamedTuple):
    value: Fraction
    error: Fraction  # 0 if the value is exact


class _Shaky(Calculator):
    """Disturbs each rounded value by far more than its rounding, to see what the result loses."""

    def __init__(self, values: Point) -> None:
        super().__init__(values)
        self.shakes = 0

    def approximate(self, value: Fraction) -> Fraction:
        self.shakes += 1  # a different amount each time, so that two of them do not cancel
        return value * Fraction(10**43 + pow(5, self.shakes + 9, 10_007) + 1000, 10**43)


class Sampler:
    """Evaluates formulas at the random points that `seed` fixes, with a limit on the total work.

    `ranges` gives each symbol the name of one of `RANGES`.
    """

    def __init__(self, ranges: Mapping[str, str], seed: str, max_work: int = MAX_WORK) -> None:
        self.ranges, self.seed, self.work_left = ranges, seed, max_work

    def points(self) -> Iterator[Point]:
        random = Random(self.seed)
        for spread in islice(cycle(_SPREADS), MAX_TRIES):
            if self.work_left < 0:
                return
            yield {name: RANGES[range](random, spread) for name, range in self.ranges.items()}

    def estimate(self, formula: Expression, point: Point) -> Estimate:
        """Raises `Undefined`, or `TooLarge` if the value cannot be worked out."""
        value = self._evaluate(calculator := Calculator(point), formula)
        if not calculator.inexact:
            return Estimate(value, Fraction(0))
        try:
            return Estimate(value, abs(value - self._evaluate(_Shaky(point), formula)))
        except Undefined:
            raise TooLarge("This is too close to having no value to work out.") from None

    def values(self, formula: Expression, most: int = POINTS) -> Iterator[tuple[Point, Estimate]]:
        """The first points at which a formula has a precise value. Raises if there are too few."""
        found = 0
        cause: Exception = TooLarge("This takes too much arithmetic to work out.")
        for point in self.points():
            try:
                estimate = self.estimate(formula, point)
            except (Undefined, TooLarge) as error:
                cause = error
                continue
            if not _is_precise(estimate.value, estimate.error):
                cause = TooLarge("This cannot be worked out to enough digits.")
                continue
            yield point, estimate
            if (found := found + 1) == most:
                return
        raise cause

    def _evaluate(self, calculator: Calculator, formula: Expression) -> Fraction:
        try:
            return calculator.evaluate(formula)
        finally:
            self.work_left -= calculator.work


def same_formula(answer: Expression, key: Expression, ranges: Mapping[str, str]) -> bool:
    """Whether an answer equals the key wherever the key has a value.

    The points follow from the key, so that only someone who knows it can know them. A few may be
    left undecided: (n^2 - 1) / (n - 1) is n + 1, although it divides by zero at n = 1.

    >>> from reference.expressions import Operation, Symbol
    >>> x = Symbol("x")
    >>> root = Operation("sqrt", Operation("*", x, x))
    >>> same_formula(root, x, {"x": "positive"}), same_formula(root, x, {"x": "number"})
    (True, False)
    """
    if answer == key:
        return True
    sampler, agreed, undecided = Sampler(ranges, repr(key)), 0, 0
    try:
        for point, wanted in sampler.values(key):
            agrees = _agrees(sampler, answer, point, wanted)
            if agrees is False:
                return False
            if agrees:
                agreed += 1
            elif wanted.value:  # C(n, k) is 0 for k > n, where its form in factorials has no value
                undecided += 1
    except (Undefined, TooLarge):
        return False
    return agreed > undecided


def is_close(answer: Expression, key: Expression, ranges: Mapping[str, str]) -> bool:
    """Whether an answer is within 5% of the key at a few ordinary points, as if it was rounded."""
    sampler = Sampler(ranges, repr(key), MAX_WORK // 10)
    try:
        return all(
            20 * abs(sampler.estimate(answer, point).value - wanted.value) <= abs(wanted.value)
            for point, wanted in sampler.values(key, 3)
        )
    except (Undefined, TooLarge):
        return False


def _agrees(sampler: Sampler, answer: Expression, point: Point, wanted: Estimate) -> bool | None:
    """None if this point cannot tell."""
    try:
        value, error = sampler.estimate(answer, point)
    except (DivisionByZero, TooLarge):
        return None
    except Undefined:
        return None if wanted.value == 0 else False
    if abs(value - wanted.value) > error + wanted.error:
        return False
    return _is_precise(wanted.value, error) or None


def _is_precise(value: Fraction, error: Fraction) -> bool:
    return not error or error * 10**DIGITS <= (abs(value) or 1)
