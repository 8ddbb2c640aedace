"""Polynomials as lists of coefficients, constant first: [1, 0, 3] is 1 + 3x²."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import comb

from reference.arithmetic import FLOAT_NOISE, Number

Polynomial = Sequence[Number]


def evaluate(f: Polynomial, x: Number) -> Number:
    value = f[-1] if len(f) > 1 else 0 * x + f[0]  # a float if x is one
    for coefficient in reversed(f[:-1]):
        value = value * x + coefficient
    return value


def derivative(f: Polynomial) -> list[Number]:
    return [k * f[k] for k in range(1, len(f))] if len(f) > 1 else [Fraction(0)]


def antiderivative(f: Polynomial) -> list[Number]:
    return [Fraction(0), *(c / (k + 1) for k, c in enumerate(f))]


def integral(f: Polynomial, low: Number, high: Number) -> Number:
    primitive = antiderivative(f)
    return evaluate(primitive, high) - evaluate(primitive, low)


def never_negative(f: Polynomial, low: Number, high: Number) -> bool:
    """Whether f ≥ 0 from low to high, ignoring dips of a billionth of its size.

    In Bernstein form a polynomial lies between its least and greatest coefficient, and takes the
    first and last at the ends. Halving the interval closes in on any dip.

    >>> never_negative([1, -2, 1], 0, 3), never_negative([0.99, -2, 1], 0, 3)
    (True, False)
    """
    if min(low, high, *f) >= 0:
        return True
    whole = _bernstein(f, low, high)
    size = max(map(abs, whole)) or 1
    undecided = [[float(b / size) for b in whole]]
    while undecided:
        part = undecided.pop()
        if min(part[0], part[-1]) < -FLOAT_NOISE:
            return False
        if min(part) < -2 * FLOAT_NOISE:
            undecided += _halves(part)
    return True


def _bernstein(f: Polynomial, low: Number, high: Number) -> list[Fraction]:
    start, width, n = Fraction(low), Fraction(high) - Fraction(low), len(f) - 1
    on_unit_interval = [
        width**j * sum(Fraction(f[k]) * comb(k, j) * start ** (k - j) for k in range(j, n + 1))
        for j in range(n + 1)
    ]
    return [
        sum((on_unit_interval[j] * comb(i, j) / comb(n, j) for j in range(i + 1)), Fraction(0))
        for i in range(n + 1)
    ]


def _halves(coefficients: list[float]) -> list[list[float]]:
    """De Casteljau's split at the midpoint."""
    left, right = [], []
    while coefficients:
        left.append(coefficients[0])
        right.append(coefficients[-1])
        coefficients = [(a + b) / 2 for a, b in pairwise(coefficients)]
    return [left, right[::-1]]
