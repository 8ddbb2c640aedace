"""A first reader for ordering answers: plain forms only."""

from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Ordering(Kind):
    name = "ordering"
    rule = "Type a ordering."
    has_options = True

    def convert(self, value):
        return tuple(value)

    def parse(self, text):
        try:
            return tuple(text.split(", ")), text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return ", ".join(value)
