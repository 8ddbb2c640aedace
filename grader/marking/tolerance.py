"""When a typed number matches a key. All comparisons are exact, with the bounds included."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_DOWN, Decimal

from quicktions import Fraction

from grader.lazy import lazy
from grader.marking import decimals
from grader.marking.marks import BadPart
from grader.marking.reading.text import MAX_LENGTH
from reference.calculator import magnitude

USUAL_SHARE = Fraction(1, 100)
MAX_DIGITS = 15  # as many as a float holds


@dataclass(frozen=True)
class Tolerance:
    """A value matches a key if any one of these three holds.

    `relative`: it is within this share of the key (for a probability, of the smaller of the key
    and its complement). `absolute`: it is within this much of the key. `digits`: it is the key
    rounded to at least this many significant digits; None allows no rounding.

    >>> Tolerance(relative=Fraction(0), absolute=Fraction(2, 10_000)).phrase
    'to at least 2 significant digits or within 0.0002'
    """

    relative: Fraction = USUAL_SHARE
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
        """The precision in force, in full."""
        ways = [f"to at least {self._digits}"] if self.digits else []
        return " or ".join(ways + self._margins) or "exactly"

    @property
    def briefly(self) -> str:
        """The precision in a few words, which leave out the usual margin.

        >>> Tolerance().briefly
        'to 2 significant digits or more'
        """
        if not self.digits:
            return self.phrase
        unusual = self.absolute or self.relative not in (0, USUAL_SHARE)
        return ", or ".join([f"to {self._digits} or more", *(self._margins if unusual else [])])

    @property
    def _digits(self) -> str:
        return f"{self.digits} significant digit{'s' * (self.digits != 1)}"

    @property
    def _margins(self) -> list[str]:
        sizes = ((self.relative * 100, "%"), (self.absolute, ""))
        return [f"within {decimals.digits(size, 6)}{sign}" for size, sign in sizes if size]

    def margin(self, scale: Fraction) -> Fraction:
        """How far from the key a value may be, where `relative` is a share of `scale`."""
        return max(self.relative * scale, self.absolute)

    def reach(self, key: Fraction) -> Fraction:
        """No value that matches the key is further from it, by a margin or by rounding.

        Most mistakes are out of reach, which is much quicker to tell than whether they match.
        """
        return self._widest_share * abs(key) + self.absolute

    @lazy
    def _widest_share(self) -> Fraction:
        return max(self.relative, Fraction(5, 10**self.digits) if self.digits else Fraction(0))

    def last_place(self, key: Fraction) -> Fraction:
        """The unit of the last digit that must be kept. Rounding moves a key by half as much."""
        return Fraction(10) ** (magnitude(key) + 1 - self.digits) if self.digits else Fraction(0)

    def roundings(self, key: Fraction, margin: Fraction) -> Iterator[Fraction]:
        """The accepted roundings of a key that lie outside the margin around it."""
        for kept in range(self.digits, self.digits + 2 * MAX_DIGITS) if self.digits else ():
            for value in map(Fraction, set(_roundings(key, kept))):
                if abs(value - key) <= margin:
                    return  # more digits only come closer
                yield value


def _roundings(key: Fraction, digits: int) -> tuple[Decimal, Decimal]:
    """A tie may go either way."""
    return decimals.rounded(key, digits), decimals.rounded(key, digits, ROUND_HALF_DOWN)


def is_rounding(value: Fraction, key: Fraction, digits: int) -> bool:
    """Whether a value is the key rounded to this many significant digits or more.

    >>> [is_rounding(Fraction(n, 100), Fraction(1, 8), 2) for n in (11, 12, 13, 14)]
    [False, True, True, False]
    """
    typed = decimals.rounded(value, MAX_LENGTH)
    return typed in _roundings(key, max(digits, len(typed.as_tuple().digits)))
