"""A first reader for distribution answers: plain forms only."""

from fractions import Fraction

from grader.marking.decimals import exact
from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Distribution(Kind):
    name = "distribution"
    rule = "Type a distribution."
    has_tolerance = has_options = True

    def convert(self, value):
        return tuple(map(exact, value.values() if isinstance(value, dict) else value))

    def parse(self, text):
        try:
            return tuple(map(Fraction, text.split(";"))), text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return "; ".join(map(str, value))
