"""Densities made of polynomial pieces, which integrate exactly.

A curve is a list of pieces `(low, high, coefficients)`, constant first, and is 0 outside them:
`[(0, 1, [0, 2])]` is 2x between 0 and 1.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from reference.arithmetic import (
    Number,
    close,
    digits,
    in_order,
    items,
    number,
    positive,
    show,
    within_limit,
)
from reference.errors import InvalidParameter, InvalidProbability
from reference.polynomials import antiderivative, derivative, evaluate, integral, never_negative

MAX_PIECES = 50
MAX_DEGREE = 10
MAX_REACH = 10**15
MAX_CURVE_DIGITS = 2_000
# Rounding a normalizing constant to two digits moves the area by up to this much.
AREA_SLACK = Fraction(1, 20)
Curve = Iterable[Sequence[Any]]


class Piece(NamedTuple):
    low: Number
    high: Number
    coefficients: list[Number]


def uniform_density(low: Number, high: Number) -> list[Piece]:
    """The density 1 / (high − low) between low and high.

    >>> density_at(uniform_density(0, 0.25), 0.1)
    4.0
    """
    low, high = number(low, "low"), number(high, "high")
    return [Piece(low, high, [1 / positive(high - low, "the width")])]


def triangular_density(low: Number, peak: Number, high: Number) -> list[Piece]:
    """The density that rises in a line from low to peak, and falls in a line to high.

    >>> density_at(triangular_density(0, 1, 4), 1)
    Fraction(1, 2)
    """
    low, peak, high = number(low, "low"), number(peak, "the peak"), number(high, "high")
    in_order(low, peak)
    in_order(peak, high)
    height = 2 / positive(high - low, "the width")
    slopes = {foot: height / (peak - foot) for foot in (low, high) if float(foot - peak)}
    return _pieces((min(x, peak), max(x, peak), [-m * x, m]) for x, m in slopes.items())


def density_at(curve: Curve, x: Number) -> Number:
    """The height of a curve at x. It is not a probability, and may exceed 1."""
    x = number(x, "x")
    heights = (evaluate(f, x) for low, high, f in _pieces(curve) if low <= x <= high)
    return next(heights, type(x)(0))


def area(curve: Curve) -> Number:
    """The integral of a curve.

    >>> area([(0, 2, [0, 1])])
    Fraction(2, 1)
    """
    return sum(integral(f, low, high) for low, high, f in _pieces(curve))


def is_density(curve: Curve) -> bool:
    """Whether a curve is never negative and has area 1.

    >>> is_density([(0, 1, [0, 2])]), is_density([(0, 1, [-1, 4])])
    (True, False)
    """
    pieces = _pieces(curve)
    return close(area(pieces), 1) and all(never_negative(f, a, b) for a, b, f in pieces)


def normalizing_constant(curve: Curve) -> Number:
    """The c that makes c · f(x) a density.

    >>> normalizing_constant([(0, 3, [0, 0, 1])])
    Fraction(1, 9)
    """
    return 1 / positive(area(_heights(curve)), "the area")


def interval_probability(density: Curve, low: Number, high: Number) -> Number:
    """P(low ≤ X ≤ high): the area under the density between the two.

    >>> interval_probability([(0, 1, [0, 2])], 0.5, 3)
    0.75
    """
    low, high = number(low, "low"), number(high, "high")
    in_order(low, high)
    clipped = [(max(a, low), min(b, high), f) for a, b, f in _density(density)]
    total = sum((integral(f, a, b) for a, b, f in clipped if a < b), 0 * (high - low))
    return min(total, type(total)(1))


def density_cdf(density: Curve, x: Number) -> Number:
    """P(X ≤ x).

    >>> density_cdf([(0, 1, [0, 2])], 0.5)
    0.25
    """
    pieces, x = _pieces(density), number(x, "x")
    return interval_probability(pieces, min(pieces[0].low, x), x)


def density_mean(density: Curve) -> Number:
    """E[X] = ∫ x f(x) dx.

    >>> density_mean([(0, 1, [0, 2])])
    Fraction(2, 3)
    """
    return sum(integral([Fraction(0), *f], low, high) for low, high, f in _density(density))


def cdf_curve(density: Curve) -> list[Piece]:
    """The CDF as a curve, from the density's first piece to its last.

    >>> [str(c) for c in cdf_curve([(1, 3, [Fraction(1, 2)])])[0].coefficients]
    ['-1/2', '1/2']
    """
    cdf: list[Piece] = []
    so_far: Number = Fraction(0)
    for low, high, f in _density(density):
        if cdf and cdf[-1].high < low:
            cdf.append(Piece(cdf[-1].high, low, [so_far]))
        primitive = antiderivative(f)
        cdf.append(Piece(low, high, [so_far - evaluate(primitive, low), *primitive[1:]]))
        so_far += integral(f, low, high)
    return cdf


def cdf_faults(curve: Curve) -> list[str]:
    """Why a curve is not a continuous variable's CDF; empty if it is one.

    The faults are "does not start at 0", "does not end at 1", "decreases" and "jumps".

    >>> cdf_faults([(0, 1, [0, 0, 1])]), cdf_faults([(0, 1, [0, 3, -2])])
    ([], ['decreases'])
    """
    pieces = _pieces(curve, MAX_DEGREE + 1)
    if any(a.high != b.low for a, b in pairwise(pieces)):
        raise InvalidParameter("the pieces of a CDF must leave no gap")
    ends = [(evaluate(f, low), evaluate(f, high)) for low, high, f in pieces]
    jumps = [b - a for (_, a), (b, _) in pairwise(ends) if not close(1 + a, 1 + b)]
    rises = all(never_negative(derivative(f), low, high) for low, high, f in pieces)
    found = {
        "does not start at 0": not close(1 + ends[0][0], 1),
        "does not end at 1": not close(ends[-1][1], 1),
        "decreases": not rises or any(jump < 0 for jump in jumps),
        "jumps": bool(jumps),
    }
    return [fault for fault in found if found[fault]]


def marginal_density(
    coefficients: Sequence[Sequence[Number]],
    x_range: Sequence[Number],
    y_range: Sequence[Number],
    keep: int = 0,
) -> list[Piece]:
    """The curve ∫ f(x, y) dy, where f(x, y) = Σ coefficients[i][j] xⁱ yʲ on a rectangle.

    With `keep=1` it is ∫ f(x, y) dx.

    >>> x_plus_y = [[0, 1], [1, 0]]
    >>> [str(c) for c in marginal_density(x_plus_y, (0, 1), (0, 1))[0].coefficients]
    ['1/2', '1']
    """
    rows = [items(row, "a row of coefficients") for row in items(coefficients, "the coefficients")]
    within_limit(max([len(rows), *map(len, rows)]) - 1, MAX_DEGREE, "powers of x or y")
    kept, other = items(x_range, "the range of x"), items(y_range, "the range of y")
    if keep == 1:
        rows, kept, other = list(map(list, zip_longest(*rows, fillvalue=0))), other, kept
    elif keep != 0:
        raise InvalidParameter(f"keep is 0 for x or 1 for y, not {show(keep)}")
    return _heights([(*kept, [area([(*other, row)]) for row in rows])])


def _pieces(curve: Curve, degree: int = MAX_DEGREE) -> list[Piece]:
    given = items(curve, "a curve")
    within_limit(len(given), MAX_PIECES, "pieces")
    pieces = sorted(_piece(piece, degree) for piece in given)
    if not pieces or any(a.high > b.low for a, b in pairwise(pieces)):
        raise InvalidParameter("a curve needs at least one piece, and pieces must not overlap")
    size = sum(digits([low, high, *f]) for low, high, f in pieces)
    within_limit(size, MAX_CURVE_DIGITS, "digits in a curve")
    return pieces


def _piece(piece: Sequence[Any], degree: int) -> Piece:
    match items(piece, "a piece"):
        case [low, high, [_, *powers] as f]:
            within_limit(len(powers), degree, "powers of x")
            low, high = number(low, "low"), number(high, "high")
            positive(high - low, "the width of a piece")
            within_limit(max(-low, high), MAX_REACH, "units between 0 and the end of a piece")
            return Piece(low, high, [number(c, "a coefficient") for c in f])
    raise InvalidParameter(f"a piece is (low, high, [coefficients]), not {show(piece)}")


def _heights(curve: Curve) -> list[Piece]:
    pieces = _pieces(curve)
    for low, high, f in pieces:
        if not never_negative(f, low, high):
            raise InvalidProbability(f"the curve is negative between {show(low)} and {show(high)}")
    return pieces


def _density(curve: Curve) -> list[Piece]:
    pieces = _heights(curve)
    if not 1 - AREA_SLACK <= (total := area(pieces)) <= 1 + AREA_SLACK:
        raise InvalidProbability(f"the area under a density must be 1, not {show(total)}")
    return pieces
