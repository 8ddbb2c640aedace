"""Tells an honest slip, which later parts may be worked from, from a number out of the blue."""

from collections.abc import Collection

from quicktions import Fraction

FACTOR = 100  # so that a percentage taken for a share is a slip


def is_slip(value: Fraction, key: Fraction, printed: Collection[Fraction]) -> bool:
    """Whether a value is within a factor of 100 of the key, sign aside.

    A key near 0, such as a mean whose terms cancel, says nothing of the size of a slip. There,
    the numbers that the problem prints do.

    >>> is_slip(Fraction(-900), Fraction(15), []), is_slip(Fraction(2000), Fraction(15), [])
    (True, False)
    >>> is_slip(Fraction(7), Fraction(0), [Fraction(30)])
    True
    """
    sizes = [abs(number) for number in printed if number] or [Fraction(1)]
    is_near_zero = abs(key) * FACTOR < max(sizes) and abs(key) < 1
    return _is_among(abs(value), [abs(key)]) or (is_near_zero and _is_among(abs(value), sizes))


def is_slip_in_odds(value: Fraction, key: Fraction, printed: Collection[Fraction]) -> bool:
    """The same for a probability, which has two ends to be near.

    >>> [is_slip_in_odds(Fraction(n, 1000), Fraction(1, 2), []) for n in (990, 999, 1)]
    [True, False, False]
    """
    near = [Fraction(1, 2), *(p for p in printed if 0 < p < 1)] if key in (0, 1) else [key]
    return value not in (0, 1) and _is_among(_odds(value), list(map(_odds, near)))


def _odds(p: Fraction) -> Fraction:
    """A probability of 2/13 has odds of 2 to 11."""
    return p / (1 - p)


def _is_among(size: Fraction, sizes: list[Fraction]) -> bool:
    return min(sizes) <= size * FACTOR and size <= max(sizes) * FACTOR
