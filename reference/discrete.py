"""Probability mass functions.

A mass function is a dict from outcomes to probabilities, or a list whose outcomes are 1, 2, …
as on a die.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from reference.arithmetic import (
    Distribution,
    Number,
    cells,
    chance,
    common_digits,
    distribution,
    non_negative,
    number,
    shaped_like,
    whole,
    within_limit,
)
from reference.axioms import broken_axioms
from reference.errors import ImpossibleEvidence, InvalidParameter

MAX_FACES = 10_000
MAX_SUM_TERMS = 50_000
MAX_SUM_DIGITS = 1_000


def is_distribution(masses: Distribution) -> bool:
    """Whether no mass is negative and the total is 1.

    >>> is_distribution([0.2, 0.8]), is_distribution([0.2, 0.7])
    (True, False)
    """
    return not broken_axioms(masses)


def normalize(weights: Distribution) -> Any:
    """Divide each weight by the total.

    >>> normalize({"red": 1, "blue": 3})
    {'red': Fraction(1, 4), 'blue': Fraction(3, 4)}
    """
    checked = [non_negative(w, "a weight") for w in cells(weights, "the weights")]
    if not (all_weight := sum(checked)):
        raise ImpossibleEvidence("every weight is 0, so there is nothing to normalize")
    return shaped_like(weights, (w / all_weight for w in checked))


def loaded_die(p: Number, face: int = 1, sides: int = 6) -> list[Number]:
    """A die that shows one face with probability p; the other faces share the rest equally.

    >>> loaded_die(0.4)
    [0.4, 0.12, 0.12, 0.12, 0.12, 0.12]
    """
    p, face, sides = chance(p), whole(face, "the face", 1), whole(sides, "the number of sides", 2)
    within_limit(sides, MAX_FACES, "sides")
    if face > sides:
        raise InvalidParameter(f"a die with {sides} sides has no such face")
    return [p if k == face else (1 - p) / (sides - 1) for k in range(1, sides + 1)]


def cumulative(masses: Distribution) -> Any:
    """The running totals of a mass function, in the order given.

    >>> cumulative([0.25, 0.25, 0.5])
    [0.25, 0.5, 1.0]
    """
    return shaped_like(masses, accumulate(distribution(masses)))


def discrete_cdf(masses: Distribution, x: Number) -> Number:
    """P(X ≤ x).

    >>> discrete_cdf([0.25, 0.25, 0.5], 2)
    0.5
    """
    x = number(x, "x")
    return sum(p * (outcome <= x) for outcome, p in _outcomes(masses))


def discrete_mean(masses: Distribution) -> Number:
    """E[X] = Σ x P(x).

    >>> discrete_mean({0: 0.75, 10: 0.25})
    2.5
    """
    return sum(x * p for x, p in _outcomes(masses))


def discrete_variance(masses: Distribution) -> Number:
    """Var[X] = Σ (x − E[X])² P(x).

    >>> discrete_variance({0: 0.5, 2: 0.5})
    1.0
    """
    mean = discrete_mean(masses)
    return sum((x - mean) ** 2 * p for x, p in _outcomes(masses))


def sum_distribution(masses: Distribution, n: int) -> dict[Number, Number]:
    """The mass function of the sum of n independent copies of a variable.

    >>> sum_distribution({0: 0.5, 1: 0.5}, 2)
    {0: 0.25, 1: 0.5, 2: 0.25}
    """
    one, n = _outcomes(masses), whole(n, "n", 1)
    within_limit(n, MAX_SUM_TERMS, "terms in the sum")
    within_limit(n * common_digits(p for _, p in one), MAX_SUM_DIGITS, "digits in the sum's masses")
    so_far: Mapping[Number, Number] = dict(one)
    terms = 0
    for _ in range(n - 1):
        terms += len(so_far) * len(one)
        within_limit(terms, MAX_SUM_TERMS, "terms in the sum")
        longer: defaultdict[Number, Number] = defaultdict(int)
        for s, p in so_far.items():
            for x, q in one:
                longer[s + x] += p * q
        so_far = longer
    return dict(sorted(so_far.items()))


def _outcomes(masses: Distribution) -> list[tuple[Number, Number]]:
    checked = distribution(masses)
    outcomes = masses if isinstance(masses, Mapping) else range(1, len(checked) + 1)
    for outcome in outcomes:
        number(outcome, "an outcome")
    return list(zip(outcomes, checked, strict=True))
