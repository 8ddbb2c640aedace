"""A whole number, exact at any size."""

import math
from collections.abc import Collection
from typing import Any

from quicktions import Fraction

from grader.marking.decimals import describe, exact
from grader.marking.marks import BadPart, Unreadable
from grader.marking.quantities import Quantity
from grader.marking.reading.numbers import read_number
from grader.marking.reading.text import MAX_LENGTH
from grader.marking.slips import is_slip


class Count(Quantity[int]):
    name = "count"
    needs_every_digit = True

    @property
    def rule(self) -> str:
        return "A whole number, exact."

    @property
    def details(self) -> str:
        return "Give the number, or arithmetic such as 2^12 + 3, 5! or C(5, 2)."

    @property
    def advice(self) -> str:
        return "Type one whole number, such as 4099 or 2^12 + 3."

    def convert(self, value: Any) -> int:
        if isinstance(value, float) and abs(value) >= 1e15:
            raise BadPart("a count this large has lost digits as a float: use whole numbers")
        number = exact(value)
        if not _is_count(number):
            raise BadPart(f"a count is a whole number, 0 or more, not {describe(number)}")
        return number.numerator

    def parse(self, text: str) -> tuple[int, str]:
        reading = read_number(text, _is_count, self.wording, counting=True)
        if reading.value < 0:
            raise Unreadable("A count cannot be negative.")
        if not _is_count(reading.value):
            raise Unreadable("This is not a whole number.")
        return reading.value.numerator, reading.shown

    def spell(self, value: int) -> str:
        """In digits or, when there are too many to type, from a nearby power."""
        if value < 10**MAX_LENGTH:
            return str(value)
        for base in range(2, 101):
            exponent = int(math.log(value, base)) - 50
            times = (value + base**exponent // 2) // base**exponent
            rest = value - times * base**exponent
            if abs(rest) < 10**100:
                while times % base == 0:
                    times, exponent = times // base, exponent + 1
                text = f"{times}*{base}^{exponent} {'-' if rest < 0 else '+'} {abs(rest)}"
                return text.removeprefix("1*").removesuffix(" + 0")
        raise BadPart(f"this count cannot be typed in {MAX_LENGTH} characters")

    def is_trivial(self, key: int) -> bool:
        return key in (0, 1)

    def is_effortless(self, value: int, key: int, printed: Collection[Fraction]) -> bool:
        return self.is_trivial(value) or Fraction(value) in printed

    def is_slip(self, value: int, key: int, printed: Collection[Fraction]) -> bool:
        return is_slip(Fraction(value), Fraction(key), printed)


def _is_count(value: Fraction) -> bool:
    return value.denominator == 1 and value.numerator >= 0
