"""The Gaussian N(mean, variance) and mixtures of Gaussians.

The second parameter is always the variance σ², never the standard deviation σ.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from reference.arithmetic import (
    Number,
    aligned,
    distribution,
    in_order,
    is_fraction,
    items,
    number,
    positive,
    show,
    whole,
)
from reference.errors import InvalidParameter

Mixture = Iterable[Sequence[Number]]


class Gaussian(NamedTuple):
    mean: Number
    variance: Number


def standard_deviation(variance: Number) -> Number:
    """σ, which is exact when the variance is the square of a fraction.

    >>> standard_deviation(Fraction(9, 4))
    Fraction(3, 2)
    """
    variance = positive(variance, "the variance")
    if is_fraction(variance):
        root = Fraction(math.isqrt(variance.numerator), math.isqrt(variance.denominator))
        if root * root == variance:
            return root
    return math.sqrt(variance)


def z_score(x: Number, mean: Number, variance: Number) -> Number:
    """z = (x − μ) / σ.

    >>> z_score(7, mean=4, variance=4)
    Fraction(3, 2)
    """
    return (number(x, "x") - number(mean, "the mean")) / standard_deviation(variance)


def gaussian_pdf(x: Number, mean: Number = 0, variance: Number = 1) -> float:
    """exp(−z² / 2) / (σ √(2π)).

    >>> round(gaussian_pdf(0, mean=0, variance=0.01), 6)
    3.989423
    """
    z = z_score(x, mean, variance)
    return math.exp(-z * z / 2) / (standard_deviation(variance) * math.sqrt(2 * math.pi))


def gaussian_cdf(x: Number, mean: Number = 0, variance: Number = 1) -> float:
    """P(X ≤ x) = Φ(z).

    >>> round(gaussian_cdf(1.96), 4)
    0.975
    """
    return _above(-z_score(x, mean, variance))


def gaussian_tail(x: Number, mean: Number = 0, variance: Number = 1) -> float:
    """P(X > x), accurate far out, where 1 − Φ(z) would round to 0.

    >>> f"{gaussian_tail(10):.6e}"
    '7.619853e-24'
    """
    return _above(z_score(x, mean, variance))


def gaussian_interval(low: Number, high: Number, mean: Number = 0, variance: Number = 1) -> float:
    """P(low ≤ X ≤ high).

    >>> round(gaussian_interval(-1, 1), 6)
    0.682689
    """
    a, b = z_score(low, mean, variance), z_score(high, mean, variance)
    in_order(low, high)
    # By symmetry, subtract the two small tails: the large ones would cancel.
    return _above(a) - _above(b) if a > 0 else _above(-b) - _above(-a)


def independent_sum(
    variables: Iterable[Sequence[Number]], weights: Sequence[Number] | None = None
) -> Gaussian:
    """The mean and variance of Σ wᵢ Xᵢ for independent Xᵢ, each given as (mean, variance).

    The sum is Gaussian if every Xᵢ is. Variances add even in a difference:

    >>> independent_sum([(5.0, 9.0), (2.0, 16.0)], weights=[1, -1])
    Gaussian(mean=3.0, variance=25.0)
    """
    terms = [_gaussian(variable) for variable in items(variables, "the variables")]
    ones = [1] * len(terms)
    scales = ones if weights is None else map(number, aligned(ones, weights, "the weights"))
    pairs = list(zip(scales, terms, strict=True))
    mean = sum(w * x.mean for w, x in pairs)
    return _gaussian((mean, sum(w * w * x.variance for w, x in pairs)))


def central_limit_sum(mean: Number, variance: Number, n: int) -> Gaussian:
    """N(nμ, nσ²), which the sum of n independent copies approaches.

    >>> central_limit_sum(3.5, 3.0, n=100)
    Gaussian(mean=350.0, variance=300.0)
    """
    x, n = _gaussian((mean, variance)), whole(n, "n", 1)
    return Gaussian(n * x.mean, n * x.variance)


def central_limit_mean(mean: Number, variance: Number, n: int) -> Gaussian:
    """N(μ, σ²/n), which the average of n independent copies approaches.

    >>> central_limit_mean(3.5, 3.0, n=100)
    Gaussian(mean=3.5, variance=0.03)
    """
    x = _gaussian((mean, variance))
    return Gaussian(x.mean, x.variance / whole(n, "n", 1))


def mixture_pdf(x: Number, mixture: Mixture) -> float:
    """Σ wᵢ N(x | μᵢ, σᵢ²), for components given as (weight, mean, variance).

    >>> round(mixture_pdf(0, [(0.3, -2, 1), (0.7, 3, 4)]), 7)
    0.0615284
    """
    return math.fsum(w * gaussian_pdf(x, *part) for w, part in _components(mixture))


def mixture_cdf(x: Number, mixture: Mixture) -> float:
    """P(X ≤ x) = Σ wᵢ Φ((x − μᵢ) / σᵢ).

    >>> mixture_cdf(0, [(0.5, -1, 1), (0.5, 1, 1)])
    0.5
    """
    return min(math.fsum(w * gaussian_cdf(x, *part) for w, part in _components(mixture)), 1.0)


def mixture_mean(mixture: Mixture) -> Number:
    """μ = Σ wᵢ μᵢ.

    >>> mixture_mean([(0.25, -2, 1), (0.75, 2, 4)])
    1.0
    """
    return sum(w * part.mean for w, part in _components(mixture))


def mixture_variance(mixture: Mixture) -> Number:
    """Σ wᵢ (σᵢ² + (μᵢ − μ)²): the spread within the components and between them.

    >>> mixture_variance([(0.25, -2, 1), (0.75, 2, 4)])
    6.25
    """
    mixture = items(mixture, "a mixture")
    mean = mixture_mean(mixture)
    return sum(w * (v + (m - mean) ** 2) for w, (m, v) in _components(mixture))


def _above(z: Number) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def _gaussian(pair: Sequence[Number]) -> Gaussian:
    match pair:
        case [mean, variance]:
            return Gaussian(number(mean, "the mean"), positive(variance, "the variance"))
    raise InvalidParameter(f"a Gaussian is (mean, variance), not {show(pair)}")


def _components(mixture: Mixture) -> list[tuple[Number, Gaussian]]:
    rows = [items(row, "a component") for row in items(mixture, "a mixture")]
    if any(len(row) != 3 for row in rows):
        raise InvalidParameter("each component of a mixture is (weight, mean, variance)")
    weights = distribution([row[0] for row in rows], "the weights")
    return [(w, _gaussian(row[1:])) for w, row in zip(weights, rows, strict=True)]
