"""A number from 0 to 1."""

import re
from collections.abc import Collection
from typing import Any

from quicktions import Fraction

from grader.marking.decimals import describe, exact
from grader.marking.kinds.number import Number
from grader.marking.marks import BadPart, Unreadable
from grader.marking.reading.numbers import read_number
from grader.marking.reading.units import Wording
from grader.marking.slips import is_slip_in_odds

# A float that should be 0 or 1 can miss by this much after many steps.
FLOAT_ERROR = 1e-12
_BARE = Wording()  # with no unit or noun


class Probability(Number):
    name = "probability"
    needs = ()
    fields = {}  # noqa: RUF012
    takes_decimals = False  # 1,024 is too large however it is read

    @property
    def details(self) -> str:
        share = " Above 0.5, that percentage is of 1 minus the probability."
        return (
            "Give a decimal, a percentage, a fraction, or arithmetic such as 0.9*0.01/0.06. "
            f"It must be right {self.tolerance.phrase}."
        ) + share * bool(self.tolerance.relative)

    @property
    def advice(self) -> str:
        return "Type one probability, such as 0.731, 73.1% or 19/26."

    @staticmethod
    def admits(value: Fraction) -> bool:
        return 0 <= value <= 1

    def convert(self, value: Any) -> Fraction:
        number = exact(value)
        if self.admits(number):
            return number
        if isinstance(value, float) and -FLOAT_ERROR < value < 1 + FLOAT_ERROR:
            return Fraction(round(value))
        raise BadPart(f"a probability is from 0 to 1, not {describe(number)}")

    def parse(self, text: str) -> tuple[Fraction, str]:
        reading = read_number(text, self.admits, _BARE)
        if self.admits(reading.value):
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

    def margin(self, key: Fraction) -> Fraction:
        return self.tolerance.margin(min(key, 1 - key))

    def is_slip(self, value: Fraction, key: Fraction, printed: Collection[Fraction]) -> bool:
        return is_slip_in_odds(value, key, printed)

    def is_rounded(self, value: Fraction, key: Fraction) -> bool:
        """Certainty is never a rounding of something less."""
        return super().is_rounded(value, key) and value != 1
