"""A number from 0 to 1."""

import re
from fractions import Fraction
from typing import Any

from grader.marking.decimals import describe, exact
from grader.marking.kinds.number import Number
from grader.marking.marks import BadPart, Unreadable
from grader.marking.reading.numbers import read_number

# A float that should be 0 or 1 can miss by this much after many steps.
FLOAT_ERROR = 1e-12


class Probability(Number):
    name = "probability"
    takes_decimals = False  # 1,024 is too large however it is read

    @property
    def precision(self) -> str:
        of = " (of the probability or its complement, whichever is smaller)"
        return re.sub("(?<=%)", of, self.tolerance.phrase)

    @property
    def rule(self) -> str:
        return f"Type a decimal, a percentage or a fraction, {self.precision}."

    @property
    def advice(self) -> str:
        return "Type one probability, such as 0.731, 73.1% or 19/26."

    def convert(self, value: Any) -> Fraction:
        number = exact(value)
        if _is_probability(number):
            return number
        if isinstance(value, float) and -FLOAT_ERROR < value < 1 + FLOAT_ERROR:
            return Fraction(round(value))
        raise BadPart(f"a probability is from 0 to 1, not {describe(number)}")

    def parse(self, text: str) -> tuple[Fraction, str]:
        reading = read_number(text, _is_probability)
        if _is_probability(reading.value):
            return reading.value, reading.shown
        if reading.value < 0:
            raise Unreadable("A probability cannot be negative.")
        if reading.value <= 100 and re.fullmatch(r"[\d.]{1,20}", reading.arithmetic):
            raise Unreadable(f"A probability is at most 1: did you mean {reading.arithmetic}%?")
        raise Unreadable("A probability is at most 1, and this comes to more.")

    def is_enough(self, model: Fraction, key: Fraction) -> bool:
        return model != 1 and super().is_enough(model, key)

    def spell_in_full(self, value: Fraction) -> str:
        if value > 1 - value and self.tolerance.relative:  # too many nines to write out
            return f"1 - {self.spell(1 - value)}"
        return super().spell_in_full(value)

    def scale(self, key: Fraction) -> int:
        top, bottom = key.as_integer_ratio()
        return min(top, bottom - top)

    def is_rounded(self, value: Fraction, key: Fraction) -> bool:
        """Certainty is never a rounding of something less."""
        return super().is_rounded(value, key) and value != 1


def _is_probability(value: Fraction) -> bool:
    top, bottom = value.as_integer_ratio()
    return 0 <= top <= bottom
