"""Any real number."""

from collections.abc import Collection, Iterable
from typing import Any

from quicktions import Fraction

from grader.marking.decimals import digits, exact, rounded
from grader.marking.quantities import Quantity
from grader.marking.reading.numbers import read_number
from grader.marking.slips import is_slip
from grader.marking.tolerance import MAX_DIGITS, is_rounding

MODEL_DIGITS = 4
NEAR = Fraction(1, 20)  # an answer this close is more likely short of digits than wrong


class Number(Quantity[Fraction]):
    name = "number"
    has_tolerance = True
    takes_decimals = True

    @property
    def rule(self) -> str:
        return f"A {self.name}, {self.tolerance.briefly}."

    @property
    def details(self) -> str:
        odds = "odds such as 7:31, " * self.wording.wants_odds
        return (
            f"Give {odds}a decimal, a fraction, or arithmetic such as 3*(1 - 0.2). "
            f"It must be right {self.tolerance.phrase}."
        )

    @property
    def advice(self) -> str:
        if self.wording.wants_odds:
            return "Type the odds as 7:31, or as one number, such as 7/31."
        return "Type one number, such as 7.31, -19/26 or 7.31e-4."

    @staticmethod
    def admits(value: Fraction) -> bool:
        return True

    def convert(self, value: Any) -> Fraction:
        return exact(value)

    def parse(self, text: str) -> tuple[Fraction, str]:
        reading = read_number(text, self.admits, self.wording)
        return reading.value, reading.shown

    def spell(self, value: Fraction) -> str:
        """A short decimal in full. Otherwise, enough digits to be inside the margin."""
        if Fraction(rounded(value, 8)) == value:
            return digits(value, 8)
        whole_digits = len(digits(abs(value), 8).partition(".")[0]) if 1 <= abs(value) < 1e8 else 0
        for significant in range(max(MODEL_DIGITS, whole_digits), 31):
            if self.is_enough(Fraction(rounded(value, significant)), value):
                return digits(value, significant)
        return self.spell_in_full(value)

    def is_enough(self, model: Fraction, key: Fraction) -> bool:
        tolerance = self.tolerance
        if not (tolerance.relative or tolerance.absolute):
            return self.equal(model, key)
        return abs(model - key) <= self.margin(key)

    def spell_in_full(self, value: Fraction) -> str:
        short = max(abs(value.numerator), value.denominator) < 10**200
        return str(value) if short else digits(value, 400)

    def margin(self, key: Fraction) -> Fraction:
        return self.tolerance.margin(abs(key))

    def equal(self, value: Fraction, key: Fraction) -> bool:
        if (gap := abs(value - key)) > self.tolerance.reach(key):
            return False
        return gap <= self.margin(key) or self.is_rounded(value, key)

    def is_rounded(self, value: Fraction, key: Fraction) -> bool:
        return self.tolerance.digits is not None and is_rounding(value, key, self.tolerance.digits)

    def roughest(self, key: Fraction) -> Fraction:
        roundings = (Fraction(rounded(key, significant)) for significant in range(1, MAX_DIGITS))
        return next((value for value in roundings if self.equal(value, key)), key)

    def could_pass(self, mistake: Any, key: Any) -> bool:
        """Drawing asks this of every mistake, and most are plain numbers."""
        if type(mistake) is type(key) is Fraction:
            return self.admits(mistake) and self.overlap(mistake, key)
        return super().could_pass(mistake, key)

    def overlap(self, one: Fraction, other: Fraction) -> bool:
        if abs(one - other) > self.tolerance.reach(one) + self.tolerance.reach(other):
            return False
        margins = self.margin(one), self.margin(other)
        if (gap := abs(one - other) - margins[0] - margins[1]) <= 0:
            return True
        return gap <= self.tolerance.last_place(max(abs(one), abs(other))) and any(
            self.equal(value, rival) and self.equal(value, key)
            for key, rival, margin in zip((one, other), (other, one), margins, strict=True)
            for value in self.tolerance.roundings(key, margin)
        )

    def closest_mistake(self, value: Fraction, mistakes: Iterable[tuple[str, Any]]) -> str | None:
        """Most mistakes give a plain number, which needs no converting."""
        near = [it for it in mistakes if type(it[1]) is not Fraction or self.equal(value, it[1])]
        return super().closest_mistake(value, near) if near else None

    def distance(self, value: Fraction, key: Fraction) -> Fraction:
        return abs(value - key)

    def is_near(self, value: Fraction, key: Fraction) -> bool:
        """Of the key's roundings, only that to one digit can be further off than `NEAR`."""
        if abs(value - key) <= NEAR * abs(key):
            return True
        return rounded(value, 1) == value and is_rounding(value, key, 1)

    def is_trivial(self, key: Fraction) -> bool:
        return key in (0, 1)

    def is_effortless(self, value: Fraction, key: Fraction, printed: Collection[Fraction]) -> bool:
        return self.is_trivial(value) or value in printed

    def is_slip(self, value: Fraction, key: Fraction, printed: Collection[Fraction]) -> bool:
        return is_slip(value, key, printed)
