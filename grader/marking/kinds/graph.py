"""A first reader for graph answers: plain forms only."""

import re

from grader.marking.kind import Kind
from grader.marking.marks import Unreadable


class Graph(Kind):
    name = "graph"
    rule = "Type a graph."
    has_options = True

    def convert(self, value):
        return frozenset(map(tuple, value))

    def parse(self, text):
        try:
            return frozenset(re.findall(r"(\w+) -> (\w+)", text)), text
        except (ValueError, LookupError, ZeroDivisionError):
            raise Unreadable(self.rule) from None

    def spell(self, value):
        return ", ".join(map(" -> ".join, sorted(value)))
