"""When a typed number matches a key. All comparisons are exact, with the bounds included."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from grader.marking import decimals
from grader.marking.marks import BadPart

MAX_DIGITS = 15  # as many as a float holds


@dataclass(frozen=True, slots=True)
class Tolerance:
    """A value matches a key if any one of these three holds. Floats are taken as written.

    `relative`: it is within this share of the key (for a probability, of the smaller of the key
    and its complement). `absolute`: it is within this much of the key. `digits`: it is the key
    rounded to at least this many significant digits; None allows no rounding.

    >>> Tolerance(absolute=Fraction("0.0002")).phrase
    'to at least 2 significant digits or within 1% or within 0.0002'
    """

    relative: Fraction = Fraction(1, 100)
    absolute: Fraction = Fraction(0)
    digits: int | None = 2

    def __post_init__(self) -> None:
        object.__setattr__(self, "relative", decimals.exact(self.relative))
        object.__setattr__(self, "absolute", decimals.exact(self.absolute))
        if not 0 <= self.relative < 1:
            raise BadPart("a relative tolerance is at least 0 and below 1: write 0.05 for 5%")
        if self.absolute < 0:
            raise BadPart("an absolute tolerance cannot be negative")
        if self.digits is not None and self.digits not in range(1, MAX_DIGITS + 1):
            raise BadPart(f"significant digits are a whole number from 1 to {MAX_DIGITS}")

    @property
    def phrase(self) -> str:
        """The precision in force, to end the sentence under a box."""
        ways = []
        if self.digits:
            ways.append(f"to at least {self.digits} significant digit{'s' * (self.digits > 1)}")
        if self.relative:
            ways.append(f"within {decimals.digits(self.relative * 100, 6)}%")
        if self.absolute:
            ways.append(f"within {decimals.digits(self.absolute, 6)}")
        return " or ".join(ways) or "exactly"

    def margin(self, scale: Fraction) -> Fraction:
        return max(self.relative * scale, self.absolute)

    def roundings(self, key: Fraction, margin: Fraction) -> Iterator[Fraction]:
        """The accepted roundings of a key that may lie outside the margin around it."""
        if self.digits is None or not key:
            return
        unit = _unit(key, self.digits)
        for _ in range(2 * MAX_DIGITS):
            if unit <= 2 * margin:
                return
            yield from _nearest(key, unit)
            unit /= 10


def is_rounding(value: Fraction, key: Fraction, digits: int) -> bool:
    """Whether a value is the key rounded to this many significant digits or more.

    >>> [is_rounding(Fraction(n, 100), Fraction("0.125"), 2) for n in (11, 12, 13, 14)]
    [False, True, True, False]
    """
    if value == key or not key:
        return value == key
    unit, gap = _unit(key, digits), 2 * abs(value - key)
    # Of all the places that the value is a whole number of, the coarsest allows the widest gap.
    for _ in range(2 * MAX_DIGITS):
        if gap > unit or value % unit == 0:
            return gap <= unit
        unit /= 10
    return False


def _unit(key: Fraction, digits: int) -> Fraction:
    """The place value of the last of some significant digits."""
    return Fraction(10) ** (decimals.magnitude(key) + 1 - digits)


def _nearest(key: Fraction, unit: Fraction) -> list[Fraction]:
    below = key - key % unit
    return [value for value in (below, below + unit) if 2 * abs(value - key) <= unit]
