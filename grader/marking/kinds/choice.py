"""A first reader for choice answers: plain forms only."""

from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Choice(Kind):
    name = "choice"
    rule = "Type a choice."
    guessable = has_options = True

    def convert(self, value):
        return str(value)

    def parse(self, text):
        try:
            return dict(zip("abcdefghij", self.options))[text], text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return "abcdefghij"[self.options.index(value)]
