"""A first reader for boolean answers: plain forms only."""

from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Boolean(Kind):
    name = "boolean"
    rule = "Type a boolean."
    guessable = True

    def convert(self, value):
        return bool(value)

    def parse(self, text):
        try:
            return {"yes": True, "no": False}[text], text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return "yes" if value else "no"
