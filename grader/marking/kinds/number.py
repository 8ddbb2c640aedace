"""Any real number."""

from collections.abc import Container
from fractions import Fraction
from typing import Any

from grader.marking.decimals import digits, exact, rounded
from grader.marking.kind import Kind
from grader.marking.reading.numbers import read_number
from grader.marking.tolerance import MAX_DIGITS, is_rounding, is_within

MODEL_DIGITS = 4
NEAR = 20  # one part in this many, 5%, is a matter of digits and not of method


class Number(Kind[Fraction]):
    name = "number"
    has_tolerance = True
    is_numeric = True
    takes_decimals = True

    @property
    def rule(self) -> str:
        return f"Type a decimal, a fraction or arithmetic, {self.tolerance.phrase}."

    @property
    def advice(self) -> str:
        return "Type one number, such as 7.31, -19/26 or 7.31e-4."

    def convert(self, value: Any) -> Fraction:
        return exact(value)

    def parse(self, text: str) -> tuple[Fraction, str]:
        reading = read_number(text, lambda _: True, nouns=True)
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
        return tolerance.within(model, key, self.scale(key))

    def spell_in_full(self, value: Fraction) -> str:
        short = max(abs(value.numerator), value.denominator) < 10**200
        return str(value) if short else digits(value, 400)

    def scale(self, key: Fraction) -> int:
        """What a relative tolerance is a share of, over the key's denominator."""
        return abs(key.numerator)

    def equal(self, value: Fraction, key: Fraction) -> bool:
        return self.tolerance.within(value, key, self.scale(key)) or self.is_rounded(value, key)

    def is_rounded(self, value: Fraction, key: Fraction) -> bool:
        return self.tolerance.digits is not None and is_rounding(value, key, self.tolerance.digits)

    def roughest(self, key: Fraction) -> Fraction:
        roundings = (Fraction(rounded(key, significant)) for significant in range(1, MAX_DIGITS))
        return next((value for value in roundings if self.equal(value, key)), key)

    def could_pass(self, mistake: Any, key: Any) -> bool:
        """Drawing asks this of every mistake, and most are nowhere near."""
        are_plain = type(mistake) is type(key) is Fraction
        if are_plain and self.tolerance.are_apart(mistake, key):
            return False
        return super().could_pass(mistake, key)

    def overlap(self, one: Fraction, other: Fraction) -> bool:
        tolerance = self.tolerance
        if tolerance.are_apart(one, other):
            return False
        margins = {key: tolerance.margin(key, self.scale(key)) for key in (one, other)}
        return abs(one - other) <= margins[one] + margins[other] or any(
            self.equal(value, one) and self.equal(value, other)
            for key, margin in margins.items()
            for value in tolerance.roundings(key, margin)
        )

    def distance(self, value: Fraction, key: Fraction) -> Fraction:
        return abs(value - key)

    def is_near(self, value: Fraction, key: Fraction) -> bool:
        return is_within(value, key, NEAR) or is_rounding(value, key, 1)

    def is_trivial(self, key: Fraction) -> bool:
        return key in (0, 1)

    def carries(self, value: Fraction, key: Fraction, printed: Container[Fraction]) -> bool:
        return not self.is_trivial(value) and value not in printed
