"""Lets the readers of numbers read symbols too: each symbol hides behind one special character.

The characters are Unicode's private ones, which `tidy` never lets through from a student.
"""

import re
from typing import Generic, TypeVar

from grader.marking.marks import Unreadable
from grader.marking.reading import notation
from grader.marking.reading.grammar import Parser
from grader.marking.reading.numerals import decimal_marks
from reference.expressions import Expression

Item = TypeVar("Item")
_FIRST = 0xE000


class Placeholders(Generic[Item]):
    def __init__(self) -> None:
        self.items: dict[str, Item] = {}
        self._shown: dict[int, str] = {}

    def hide(self, item: Item, shown: str) -> str:
        """The character that stands for an item, which messages will show as `shown`."""
        code = _FIRST + len(self.items)
        self.items[chr(code)], self._shown[code] = item, shown
        return chr(code)

    def show(self, text: str) -> str:
        return text.translate(self._shown)


class SymbolicParser(Parser, Generic[Item]):
    """The grammar of numbers, in which a placeholder is an atom."""

    operand = "Something"

    def __init__(self, text: str, hidden: Placeholders[Item]) -> None:
        self.hidden = hidden
        text = notation.without_words(_dots_as_times(text))
        meanings = notation.meanings(text, decimal_marks([text]), counting=False)
        if len(meanings) > 1:
            one, other = map(hidden.show, meanings[:2])
            raise Unreadable(f"This could mean {one} or {other}: type the one you mean.")
        super().__init__(meanings[0])

    def parse(self) -> Expression:
        try:
            return super().parse()
        except Unreadable as error:
            raise Unreadable(self.hidden.show(str(error))) from None

    def at_factor(self) -> bool:
        """In p 0.7, unlike p2 or p.5, the number can be no subscript or power."""
        is_decimal = self.last in self.hidden.items and self.next.startswith("0.")
        return is_decimal or self.next in self.hidden.items or super().at_factor()

    def atom(self) -> Expression:
        if self.next in self.hidden.items:
            return self.placeholder(self.hidden.items[self.take()])
        return super().atom()

    def placeholder(self, item: Item) -> Expression:
        """The atom that begins with the placeholder that was just taken."""
        raise NotImplementedError


def _dots_as_times(text: str) -> str:
    """In p.s and P(A).P(B), the full stop is not a decimal point."""
    return re.sub(r"(?<=[\ue000-\uf8ff)\]]) ?\. ?(?=[\ue000-\uf8ff(\[])", "*", text)
