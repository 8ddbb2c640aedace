"""One of some options, given by its letter or its text."""

import re
from collections.abc import Iterable
from string import ascii_lowercase as LETTERS
from typing import Any

from grader.marking.labels import Labels
from grader.marking.marks import BadPart, Unreadable
from grader.marking.named import Named
from grader.marking.reading.text import bare, quote, tidy
from grader.marking.tolerance import Tolerance

_LETTERED = re.compile(
    r"(?:(?:option|choice|answer):? )?[(\[]?([a-z])(?:[)\].:]+|$| -(?= )) ?(.*)", re.IGNORECASE
)


class Choice(Named[str]):
    name = "choice"
    guessable = True
    has_few_answers = True
    options_field = "options"
    shuffles = True

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        super().__init__(options, tolerance)
        if not 2 <= len(self.options) <= len(LETTERS):
            raise BadPart(f"a choice has from 2 to {len(LETTERS)} options")
        self._by_letter = dict(zip(LETTERS, self.options, strict=False))

    @property
    def rule(self) -> str:
        return "Choose one option."

    @property
    def advice(self) -> str:
        return f"Choose one option by its small letter, from a to {LETTERS[len(self.options) - 1]}."

    @property
    def listing(self) -> list[str]:
        return [f"{letter}) {option}" for letter, option in self._by_letter.items()]

    def widget(self) -> dict[str, Any]:
        return {"labels": self.options}

    def from_spec(self, value: Any, labels: Labels) -> str:
        return labels.of(value)

    def convert(self, value: Any) -> str:
        return self.option(value)

    def parse(self, text: str) -> tuple[str, str]:
        # A form sends a small letter, which must hold even if another option's text is that letter.
        option = self._by_letter.get(text.strip()) or self._typed(bare(tidy(text)), text)
        return option, f"{self.spell(option)}) {option}"

    def _typed(self, tidied: str, text: str) -> str:
        by_text = self.names.find(text) or self.names.find(tidied)
        by_letter = self._lettered(tidied)
        if by_text and by_letter and by_text != by_letter:
            raise Unreadable(
                f"{quote(tidied)} is the letter of one option and the text of another."
            )
        if option := by_text or by_letter:
            return option
        raise Unreadable(f"{quote(tidied)} is not the letter or the text of one option.")

    def _lettered(self, text: str) -> str | None:
        """The option of "B", "(b)", or "b) its text"."""
        match = _LETTERED.fullmatch(text)
        option = self._by_letter.get(match[1].lower()) if match else None
        return option if match and (not match[2] or self.names.find(match[2]) == option) else None

    def spell(self, value: str) -> str:
        return LETTERS[self.options.index(value)]
