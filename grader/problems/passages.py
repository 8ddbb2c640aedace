"""A value in a spec, with the lines that it was written on."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate

from grader.problems.errors import Place


@dataclass(frozen=True, slots=True)
class Passage:
    """YAML joins and indents lines, but keeps what is not blank. So a position in the value is
    found in the file by counting the characters that are not blank."""

    text: str
    place: Place  # of its first line
    line_ends: tuple[int, ...] = ()  # how many such characters there are up to each line's end
    comment: str = ""  # what YAML dropped from the last line, with the spaces before the #
    skipped: int = 0  # how many come before the text

    def at(self, offset: int = 0) -> Place:
        """The line of the first character at or after this position."""
        before = self.skipped + _printed(self.text[: max(offset, 0)])
        number = bisect_right(self.line_ends, before, hi=max(len(self.line_ends) - 1, 0))
        return replace(self.place, line=(self.place.line or 1) + number)

    def slice(self, start: int, end: int | None = None) -> "Passage":
        return replace(
            self,
            text=self.text[start:end],
            comment=self.comment if end is None else "",
            skipped=self.skipped + _printed(self.text[:start]),
        )


def line_ends(lines: list[str]) -> tuple[int, ...]:
    return tuple(accumulate(map(_printed, lines)))


def _printed(text: str) -> int:
    return len("".join(text.split()))
