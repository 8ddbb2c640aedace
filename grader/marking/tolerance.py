"""When a typed number matches a key. All comparisons are exact, with the bounds included.

Every answer comes through here, so the comparisons cross-multiply whole numbers: arithmetic on
fractions would cost several times as much.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from grader.marking import decimals
from grader.marking.marks import BadPart
from grader.marking.reading.text import MAX_LENGTH
from reference.calculator import magnitude

MAX_DIGITS = 15  # as many as a float holds


@dataclass(frozen=True, slots=True)
class Tolerance:
    """A value matches a key if any one of these three holds.

    `relative`: it is within this share of the key (for a probability, of the smaller of the key
    and its complement). `absolute`: it is within this much of the key. `digits`: it is the key
    rounded to at least this many significant digits; None allows no rounding.

    >>> Tolerance(relative=Fraction(0), absolute=Fraction("0.0002")).phrase
    'to at least 2 significant digits or within 0.0002'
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

    def within(self, value: Fraction, key: Fraction, scale: int) -> bool:
        """Whether a value is inside the margin. `scale` is over the key's denominator."""
        (v, v_under), (k, k_under) = value.as_integer_ratio(), key.as_integer_ratio()
        gap = abs(v * k_under - k * v_under)
        top, bottom = self.relative.as_integer_ratio()
        if gap * bottom <= top * scale * v_under:
            return True
        top, bottom = self.absolute.as_integer_ratio()
        return gap * bottom <= top * v_under * k_under

    def are_apart(self, one: Fraction, other: Fraction) -> bool:
        """A quick proof that no value matches both of two keys. False proves nothing."""
        try:
            a, b = float(one), float(other)
            return abs(a - b) > self._reach(abs(a)) + self._reach(abs(b))
        except OverflowError:
            return False

    def _reach(self, size: float) -> float:
        """How far a match can lie from a key of this size, with room for the error of floats."""
        size = size * (1 + 1e-9) + 1e-300
        rounding = 5 * 10.0 ** (math.floor(math.log10(size)) - self.digits) if self.digits else 0
        return max(float(self.relative) * size, float(self.absolute), rounding) + 1e-9 * size

    def margin(self, key: Fraction, scale: int) -> Fraction:
        return max(self.relative * Fraction(scale, key.denominator), self.absolute)

    def roundings(self, key: Fraction, margin: Fraction) -> Iterator[Fraction]:
        """The accepted roundings of a key that may lie outside the margin around it."""
        if self.digits is None or not key:
            return
        unit = Fraction(10) ** (magnitude(key) + 1 - self.digits)
        for _ in range(2 * MAX_DIGITS):
            if unit <= 2 * margin:
                return
            below = key - key % unit
            yield from (value for value in (below, below + unit) if 2 * abs(value - key) <= unit)
            unit /= 10


def is_within(value: Fraction, key: Fraction, parts: int) -> bool:
    """Whether a value differs from the key by at most one part in so many."""
    (v, v_under), (k, k_under) = value.as_integer_ratio(), key.as_integer_ratio()
    return parts * abs(v * k_under - k * v_under) <= abs(k) * v_under


def is_rounding(value: Fraction, key: Fraction, digits: int) -> bool:
    """Whether a value is the key rounded to this many significant digits or more.

    >>> [is_rounding(Fraction(n, 100), Fraction("0.125"), 2) for n in (11, 12, 13, 14)]
    [False, True, True, False]
    """
    if not is_within(value, key, 2 * 10 ** (digits - 1)):
        return False
    (v, v_under), (k, k_under) = value.as_integer_ratio(), key.as_integer_ratio()
    if not k:
        return True
    # Over one denominator, and in units of the last significant digit.
    shift = digits - 1 - magnitude(key)
    up: int = 10 ** max(shift, 0)
    unit: int = v_under * k_under * 10 ** max(-shift, 0)
    typed, gap = v * k_under * up, 2 * abs(v * k_under - k * v_under) * up
    for _ in range(MAX_LENGTH):
        if gap > unit or not gap or typed % unit == 0:
            return gap <= unit
        typed, gap = typed * 10, gap * 10
    return False
