"""Some of the given names, perhaps none."""

from collections.abc import Collection, Iterable
from typing import Any

from markupsafe import escape
from quicktions import Fraction

from grader.marking.marks import BadPart, Unreadable
from grader.marking.named import Structure, items
from grader.marking.reading.names import JOINERS, Token, listed, says_nothing, without_brackets
from grader.marking.reading.text import outline, split_outside_brackets
from grader.marking.tolerance import Tolerance


class Subset(Structure[frozenset[str]]):
    name = "set"

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        super().__init__(options, tolerance)
        for option in self.options:  # a form's answer would be ambiguous
            if option.casefold() == "none" or ("," in option and "," in outline(option)):
                raise BadPart(
                    f"a name in a set cannot be 'none' or hold a comma, as {option!r} does; "
                    "for options of any text, use kind: selection"
                )

    @property
    def rule(self) -> str:
        return "Choose all that belong, or none."

    @property
    def advice(self) -> str:
        names = ", ".join(sorted(self.options))
        return f"Choose any of {names}, or choose only none."

    def widget(self) -> dict[str, Any]:
        return {"options": [str(escape(name)) for name in self.options], "values": self.options}

    @classmethod
    def join(cls, values: list[str]) -> str:
        return ", ".join(values)

    @classmethod
    def split(cls, text: str) -> list[str]:
        return split_outside_brackets(",", text)  # a name may hold a comma in brackets

    def from_items(self, value: Any) -> frozenset[str]:
        return frozenset(map(self.option, items(value, "names")))

    def from_tokens(self, tokens: list[Token]) -> frozenset[str]:
        if says_nothing(tokens):
            return frozenset()
        if any(token.sign in ("none", "∅") for token in tokens) and any(t.name for t in tokens):
            raise Unreadable("This has both “none” and some names.")
        if names := listed(without_brackets(tokens), JOINERS | {";", "+"}):
            return frozenset(names)
        raise Unreadable("There are no names here.")

    def spell(self, value: frozenset[str]) -> str:
        return ", ".join(self.in_order(value)) or "none"

    def is_effortless(
        self, value: frozenset[str], key: frozenset[str], printed: Collection[Fraction]
    ) -> bool:
        return not value
