"""Yes or no."""

import re
from numbers import Number
from typing import Any

from grader.marking.decimals import describe
from grader.marking.kind import Kind
from grader.marking.marks import BadPart, Unreadable
from grader.marking.reading.text import bare, tidy, unwrap

_WORDS = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "yeah", "yep", "✓", "✔", "✅"], True),
    **dict.fromkeys(["no", "n", "false", "f", "0", "nope", "✗", "✘", "❌"], False),
}


class Boolean(Kind[bool]):
    name = "boolean"
    guessable = True
    has_few_answers = True

    @property
    def rule(self) -> str:
        return "Answer yes or no."

    def convert(self, value: Any) -> bool:
        if isinstance(value, bool):
            return value
        # A spec's own `yes` arrives as text, and numpy's truth values print as Python's.
        word = "" if isinstance(value, Number) else str(value).lower()
        if word in ("yes", "no", "true", "false"):
            return _WORDS[word]
        raise BadPart(f"expected yes or no, not {describe(value)}")

    def parse(self, text: str) -> tuple[bool, str]:
        word = re.sub(r"^(?:answer ?[:=]|=) ?", "", bare(tidy(text)).casefold())
        value = _WORDS.get(unwrap(word.rstrip(" !")))
        if value is None:
            raise Unreadable("This is not a plain yes or no.")
        return value, self.spell(value)

    def spell(self, value: bool) -> str:
        return "yes" if value else "no"
