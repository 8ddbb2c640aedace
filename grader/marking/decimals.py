"""Exact fractions from computed numbers, and decimal digits from exact fractions."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from functools import cache
from numbers import Rational, Real

from quicktions import Fraction

from grader.marking.marks import BadPart
from reference.arithmetic import AnyFraction
from reference.calculator import to_decimal


def exact(number: object) -> Fraction:
    """The value that a computed number stands for, without a float's noise.

    >>> exact(0.1 + 0.2), exact(1e-20) > 0
    (Fraction(3, 10), True)
    """
    if isinstance(number, Fraction):
        return number
    if type(number) is int:
        return Fraction(number)
    if isinstance(number, bool) or not isinstance(number, Real | Decimal):
        raise BadPart(f"expected a number, not {describe(number)}")
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if not math.isfinite(number):
        raise BadPart(f"expected a finite number, not {number}")
    if isinstance(number, Decimal):
        return Fraction(number)
    return Fraction(Decimal(f"{float(number):.15g}"))


def describe(value: object) -> str:
    """A computed value, short enough for a message."""
    if isinstance(value, int | AnyFraction) and not isinstance(value, bool):
        return digits(Fraction(value), 15)
    return repr(value[:60]) if isinstance(value, str) else f"a {type(value).__name__}"


def rounded(value: Fraction, significant: int, tie: str = ROUND_HALF_UP) -> Decimal:
    """The value to some significant digits. By default, a tie goes away from zero."""
    context = _rounding(significant, tie)
    return to_decimal(value, context).normalize(context)


@cache
def _rounding(significant: int, tie: str) -> Context:
    """Threads may share it, since nothing reads its flags."""
    return Context(significant, tie, MIN_EMIN, MAX_EMAX)


def digits(value: Fraction, significant: int) -> str:
    """The value rounded and written out.

    >>> digits(Fraction(2, 13), 4), digits(Fraction(1200), 4), digits(Fraction(1, 10**20), 4)
    ('0.1538', '1200', '1e-20')
    """
    return written(rounded(value, significant))


def written(number: Decimal) -> str:
    return f"{number:f}" if -7 < number.adjusted() < 16 else f"{number:e}".replace("+", "")
