"""All of the names, from first to last."""

from collections.abc import Set
from typing import Any

from grader.marking.marks import BadPart, Unreadable
from grader.marking.named import Arrangement, items
from grader.marking.reading.names import JOINERS, Token, listed, without_brackets

_SEPARATORS = JOINERS | {";", "→", ">", "-", "then", "before"}


class Ordering(Arrangement[tuple[str, ...]]):
    name = "ordering"

    @property
    def rule(self) -> str:
        return "Every name, from first to last."

    @property
    def details(self) -> str:
        return "Give every name once, from first to last, with commas between them."

    def from_items(self, value: Any) -> tuple[str, ...]:
        order = tuple(map(self.option, items(value, "names")))
        if isinstance(value, Set) or sorted(order) != sorted(self.options):
            raise BadPart(f"an ordering is a list with each of {', '.join(self.options)} once")
        return order

    def from_tokens(self, tokens: list[Token]) -> tuple[str, ...]:
        for token in tokens:
            if token.sign in ("<", "←"):
                raise Unreadable(f"With “{token.sign}”, either end could be the first.")
        order = listed(_unnumbered(without_brackets(tokens)), _SEPARATORS)
        for name in self.options:
            if order.count(name) != 1:
                raise Unreadable(f"{name} is {'repeated' if name in order else 'missing'}.")
        return tuple(order)

    def spell(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)


def _unnumbered(tokens: list[Token]) -> list[Token]:
    """Drops the numbers of "1. B 2. A", as long as they count upwards."""
    kept: list[Token] = []
    place = 1
    for token in tokens:
        if kept and kept[-1].typed == str(place) != kept[-1].name and token.sign in (".", ")", ":"):
            kept.pop()
            place += 1
        else:
            kept.append(token)
    return kept
