"""A first reader for probability answers: plain forms only."""

from fractions import Fraction

from grader.marking.decimals import digits, exact
from grader.marking.kind import Kind
from grader.marking.marks import Unreadable
from grader.marking.tolerance import is_rounding


class Probability(Kind):
    name = "probability"
    rule = "Type a probability."
    has_tolerance = True

    def convert(self, value):
        return exact(value)

    def parse(self, text):
        try:
            return Fraction(text), text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return digits(value, 4)

    def equal(self, value, key):
        return abs(value - key) <= self.tolerance.margin(abs(key)) or is_rounding(value, key, 2)

    overlap = equal
