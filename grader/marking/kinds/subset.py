"""A first reader for set answers: plain forms only."""

from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Subset(Kind):
    name = "set"
    rule = "Type a set."
    has_options = True

    def convert(self, value):
        return frozenset(value)

    def parse(self, text):
        try:
            return frozenset(text.split(", ")) - {"none"}, text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return ", ".join(sorted(value)) or "none"
