"""A first reader for factorization answers: plain forms only."""

from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Factorization(Kind):
    name = "factorization"
    rule = "Type a factorization."
    has_options = True

    def convert(self, value):
        return str(value)

    def parse(self, text):
        try:
            return text, text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return value
