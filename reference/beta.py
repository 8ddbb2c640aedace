"""The Beta distribution: belief about a coin's bias, which flips update by counting."""

import math
from fractions import Fraction  # noqa: F401 (for the examples)
from typing import NamedTuple

from reference.arithmetic import (
    Number,
    chance,
    digits,
    is_fraction,
    number,
    positive,
    whole,
    within_digits,
    within_limit,
)
from reference.errors import InvalidParameter

MAX_EXACT_FLIPS = 2_000
MAX_FLIPS = 10**9


class Beta(NamedTuple):
    alpha: Number
    beta: Number


def beta_update(alpha: Number, beta: Number, heads: int, tails: int) -> Beta:
    """Beta(α + heads, β + tails).

    >>> beta_update(1, 1, heads=7, tails=3) == (8, 4)
    True
    """
    a, b = _shape(alpha, beta)
    return Beta(a + whole(heads, "heads"), b + whole(tails, "tails"))


def beta_mean(alpha: Number, beta: Number) -> Number:
    """α / (α + β), which is also the probability that the next flip is heads.

    >>> beta_mean(8, 4)
    Fraction(2, 3)
    """
    a, b = _shape(alpha, beta)
    return a / (a + b)


def beta_variance(alpha: Number, beta: Number) -> Number:
    """αβ / ((α + β)² (α + β + 1)).

    >>> beta_variance(8, 4)
    Fraction(2, 117)
    """
    a, b = _shape(alpha, beta)
    return beta_mean(a, b) * beta_mean(b, a) / (a + b + 1)


def beta_mode(alpha: Number, beta: Number) -> Number:
    """(α − 1) / (α + β − 2), or the end at which the density is greatest.

    >>> beta_mode(8, 4)
    Fraction(7, 10)
    """
    a, b = _shape(alpha, beta)
    if a == b == 1 or max(a, b) < 1:
        raise InvalidParameter("a flat or U-shaped Beta distribution has no single mode")
    return (a - 1) / (a + b - 2) if min(a, b) >= 1 else type(a + b)(a > b)


def beta_pdf(x: Number, alpha: Number, beta: Number) -> Number:
    """x^(α−1) (1 − x)^(β−1) / B(α, β); exact for a fraction x and whole α and β.

    >>> beta_pdf(Fraction(1, 2), 2, 2)
    Fraction(3, 2)
    """
    x, (a, b) = number(x, "x"), _shape(alpha, beta)
    if not 0 <= x <= 1:
        return type(x)(0)
    if (x == 0 and a < 1) or (x == 1 and b < 1):
        raise InvalidParameter("the density is infinite at this end")
    if a == int(a) and b == int(b):
        return (a + b - 1) * binomial(int(a) - 1, int(a + b) - 2, x)
    return _from_logs(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b), x, a - 1, b - 1)


def binomial(heads: int, flips: int, bias: Number) -> Number:
    """The probability of exactly so many heads: C(n, k) θᵏ (1 − θ)ⁿ⁻ᵏ.

    >>> binomial(2, 3, Fraction(1, 2))
    Fraction(3, 8)
    """
    k, n, bias = whole(heads, "heads"), whole(flips, "flips"), chance(bias, "the bias")
    within_limit(n, MAX_FLIPS, "flips")
    if k > n:
        return 0 * bias
    if is_fraction(bias) and n <= MAX_EXACT_FLIPS:
        within_digits(n * digits([bias]))
        return math.comb(n, k) * bias**k * (1 - bias) ** (n - k)
    log_ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    return _from_logs(log_ways, bias, k, n - k)


def next_heads(alpha: Number, beta: Number, heads: int = 0, tails: int = 0) -> Number:
    """The probability that the next flip is heads, from a Beta prior and the flips so far.

    >>> next_heads(1, 1, heads=70, tails=30)
    Fraction(71, 102)
    """
    return beta_mean(*beta_update(alpha, beta, heads, tails))


def _shape(alpha: Number, beta: Number) -> Beta:
    shape = Beta(positive(alpha, "α"), positive(beta, "β"))
    within_limit(shape.alpha + shape.beta, MAX_FLIPS, "flips")
    return shape


def _from_logs(log_constant: float, x: Number, heads: Number, tails: Number) -> float:
    """constant · x^heads (1 − x)^tails, whose factors alone would overflow and underflow."""
    powers = [(float(base), power) for base, power in [(x, heads), (1 - x, tails)] if power]
    if any(base == 0 for base, _ in powers):
        return 0.0
    return math.exp(log_constant + sum(power * math.log(base) for base, power in powers))
