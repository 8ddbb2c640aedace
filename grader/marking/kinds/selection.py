"""All of the options that apply, given by their letters or their texts."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from quicktions import Fraction

from grader.marking.decimals import describe
from grader.marking.kind import NO_CREDIT
from grader.marking.kinds.choice import Choice
from grader.marking.labels import Labels
from grader.marking.marks import BadPart, Unreadable
from grader.marking.named import Named, items
from grader.marking.reading.names import says_nothing
from grader.marking.reading.text import bare, is_blank, split_outside_brackets, tidy, unwrap
from grader.marking.tolerance import Tolerance

# Tried in turn, since an option's own text may hold a comma or a space.
_SEPARATORS = (";", r"[,;] ?and\b|[,;&+]|\band\b", r"[,;&+ ]|\band\b")
_ALL = re.compile(r"all(?: of (?:them|these|the above))?|everything", re.IGNORECASE)


class Selection(Named[frozenset[str]]):
    name = "selection"
    guessable = True
    options_field = "options"
    shuffles = True

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        super().__init__(options, tolerance)
        if len(self.options) < 2:
            raise BadPart("a selection has at least 2 options")
        if any(option.casefold() == "none" for option in self.options):
            raise BadPart("leave out the option 'none': every selection offers it already")
        self.choice = Choice(self.options)

    @property
    def rule(self) -> str:
        return "Choose all that apply, or none."

    @property
    def details(self) -> str:
        return (
            "You earn the share of the right options that you choose, less the share of the wrong "
            "ones, and never less than 0. If all or none are right, only that answer earns credit."
        )

    @property
    def advice(self) -> str:
        last = self.choice.spell(self.options[-1])
        return f"Choose the options that apply, from a to {last}, or choose only none."

    @property
    def listing(self) -> list[str]:
        return self.choice.listing

    @classmethod
    def join(cls, values: list[str]) -> str:
        return ", ".join(values)

    @classmethod
    def split(cls, text: str) -> list[str]:
        return [letter.strip() for letter in text.split(",")]

    def widget(self) -> dict[str, Any]:
        return {"labels": self.options}

    def from_spec(self, value: Any, labels: Labels) -> list[str]:
        """A spec lists the options that apply, or says of each whether it does."""
        if not isinstance(value, Mapping):
            return [labels.of(id) for id in items(value, "options")]
        applies = {labels.of(id): holds for id, holds in value.items()}
        for option in self.options:
            if not isinstance(holds := applies.get(option), bool):
                found = "nothing" if holds is None else describe(holds)
                raise BadPart(f"expected a condition for the option {option!r}, not {found}")
        return [option for option in self.options if applies[option]]

    def convert(self, value: Any) -> frozenset[str]:
        return frozenset(map(self.option, items(value, "options")))

    def parse(self, text: str) -> tuple[frozenset[str], str]:
        value = self._chosen(text.strip())
        return value, "; ".join(self._lettered(value)) or "none"

    def _lettered(self, value: frozenset[str]) -> list[str]:
        lines = zip(self.options, self.listing, strict=True)
        return [line for option, line in lines if option in value]

    def _chosen(self, text: str) -> frozenset[str]:
        with suppress(Unreadable):
            return frozenset([self.choice.parse(text)[0]])
        tidied = bare(tidy(text))
        if says_nothing(self.names.scan(tidied)):
            return frozenset()
        if _ALL.fullmatch(tidied):
            return frozenset(self.options)
        listed = unwrap(re.sub(r"(?i)^(?:(?:options?|answers?) ?[:=]?|=) ?", "", tidied))
        if re.fullmatch("[a-z]+", listed) and list(listed) == sorted(set(listed)):
            listed = " ".join(listed)  # letters run together, as in "acd"
        for separator in _SEPARATORS[:-1]:
            with suppress(Unreadable):
                return self._each(split_outside_brackets(separator, listed))
        return self._each(split_outside_brackets(_SEPARATORS[-1], listed))

    def _each(self, pieces: list[str]) -> frozenset[str]:
        pieces = [piece for piece in pieces if not is_blank(piece)]
        if not pieces:
            raise Unreadable("There are no options here.")
        if any(piece.casefold() == "none" for piece in pieces):
            raise Unreadable("This has both “none” and some options.")
        return frozenset(self.choice.parse(piece)[0] for piece in pieces)

    def spell(self, value: frozenset[str]) -> str:
        return ", ".join(sorted(map(self.choice.spell, value))) or "none"

    def shortfall(self, value: frozenset[str], key: frozenset[str]) -> tuple[Fraction, str]:
        right, wrong = len(key), len(self.options) - len(key)
        if not right or not wrong:
            return NO_CREDIT, ""
        score = Fraction(len(value & key), right) - Fraction(len(value - key), wrong)
        return max(score, NO_CREDIT), ""

    def is_effortless(
        self, value: frozenset[str], key: frozenset[str], printed: Collection[Fraction]
    ) -> bool:
        return len(value) in (0, len(self.options))
