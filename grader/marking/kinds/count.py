"""A first reader for count answers: plain forms only."""

from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Count(Kind):
    name = "count"
    rule = "Type a count."

    def convert(self, value):
        return int(value)

    def parse(self, text):
        try:
            return int(text), text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return str(value)
