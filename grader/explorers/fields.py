"""The controls of an explorer's form, and reading what is typed into them."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from quicktions import Fraction

from grader.errors import InputError
from grader.explorers.names import read_nodes
from grader.marking import KINDS, Unreadable
from grader.marking.reading.cells import read_cells
from grader.marking.reading.names import Names
from grader.quoting import shorten
from grader.rendering import exact
from grader.rendering.numbers import rational

MAX_TEXT = 1_200
MAX_DENOMINATOR = 10**12
MAX_LISTED = 30
MAX_SIDE = 6  # of a table of numbers
NEXT_OBSERVATION = {"unobserved": "true", "true": "false", "false": "unobserved"}

_NUMBER = KINDS["number"]()
_SYNONYMS = {"yes": "true", "1": "true", "no": "false", "0": "false", "": "unobserved"}


@dataclass(frozen=True)
class Field:
    widget: ClassVar[str]  # names its macro in templates/explore/widgets.html

    name: str
    label: str
    default: str
    _: KW_ONLY
    hint: str = ""
    tabs: Sequence[str] = ()  # if given, it is used only while the field `kind` is one of these
    folded: bool = False  # put away under "Change the tables"

    def text(self, sent: Sequence[str]) -> str:
        return sent[-1][: MAX_TEXT + 1]

    def read(self, text: str, earlier: Mapping[str, Any]) -> Any:
        """`earlier` holds the values of the fields before this one, where they could be read."""
        if len(text) > MAX_TEXT:
            raise InputError(f"Use at most {MAX_TEXT:,} characters.")
        return self.parse(text)

    def parse(self, text: str) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Line(Field):
    """Text in a notation of its own."""

    widget = "line"
    reader: Callable[[str], Any]

    def parse(self, text: str) -> Any:
        return self.reader(text)


@dataclass(frozen=True)
class Lines(Line):
    widget = "lines"


@dataclass(frozen=True)
class Nodes(Field):
    """Some nodes of the graph in the field `edges`."""

    widget = "line"

    def read(self, text: str, earlier: Mapping[str, Any]) -> list[str]:
        text = super().read(text, earlier)
        return read_nodes(text, earlier["edges"]) if "edges" in earlier else []

    def parse(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class Slider(Field):
    """A number, by default a probability. Typing may go beyond where the slider reaches."""

    widget = "slider"
    limits: tuple[float, float] = (0, 1)
    reach: tuple[float, float, float] = (0, 1, 0.01)  # from, to, step
    whole: bool = False
    optional: bool = False

    def parse(self, text: str) -> Fraction | int | None:
        if self.optional and not text.strip():
            return None
        return count(text, *self.limits) if self.whole else number(text, *self.limits)


@dataclass(frozen=True)
class Choice(Field):
    widget = "choice"
    options: Mapping[str, str]  # value -> label

    def parse(self, text: str) -> str:
        typed = text.strip().lower()
        for value in self.options:
            if value.lower() == _SYNONYMS.get(typed, typed):
                return value
        raise InputError(f"Choose one of: {', '.join(self.options)}.")


@dataclass(frozen=True)
class Tabs(Choice):
    """A choice that decides which other fields there are. Its name is `kind`."""

    widget = "tabs"


@dataclass(frozen=True)
class Grid(Field):
    """A table of numbers: "1, 2; 3, 4". Its form sends each cell, and a ";" after each row."""

    widget = "grid"

    def text(self, sent: Sequence[str]) -> str:
        if len(sent) == 1:
            return super().text(sent)
        cells = (cell.strip() or "0" for cell in sent)
        return super().text([", ".join(cells).replace(", ;,", ";").removesuffix(", ;")])

    def cells(self, text: str) -> list[list[str]]:
        """No more than can be shown, even if the text is at fault."""
        rows = [split(row) for row in re.split(r"[;\n]", text) if row.strip()]
        return [row[: MAX_SIDE + 1] for row in rows[: MAX_SIDE + 1]]

    def parse(self, text: str) -> list[list[Fraction]]:
        rows = self.cells(text)
        if len({len(row) for row in rows}) > 1:
            raise InputError("Every row needs the same number of cells.")
        if not rows or not all(2 <= side <= MAX_SIDE for side in (len(rows), len(rows[0]))):
            raise InputError(f"Use 2 to {MAX_SIDE} rows and 2 to {MAX_SIDE} columns.")
        return [[number(cell, 0, 10**9) for cell in row] for row in rows]


def observation(name: str, label: str) -> Choice:
    """Evidence about a variable that is true or false."""
    return Choice(name, label, "unobserved", {each: each for each in NEXT_OBSERVATION})


def number(text: str, low: float = 0, high: float = 1) -> Fraction:
    """Read as a student's answer is: 0.25, 0,25, 1/4 and 25% are all the same."""
    try:
        value: Fraction = _NUMBER.read(text)
    except Unreadable:
        fault = f"“{shorten(text, 30)}” is not a number" if text.strip() else "This is empty"
        raise InputError(f"{fault}. Type a decimal, a fraction or a percentage.") from None
    if not rational(low) <= value <= rational(high):
        percentage = " For a percentage, add %." if high == 1 and 1 < value <= 100 else ""
        raise InputError(f"Use a number from {exact(low)} to {exact(high)}.{percentage}")
    if value.denominator > MAX_DENOMINATOR:
        raise InputError("Use at most 12 decimal places.")
    return value


def count(text: str, low: float, high: float) -> int:
    value = number(text, low, high)
    if value.denominator != 1:
        raise InputError("Use a whole number.")
    return int(value)


def split(text: str) -> list[str]:
    """The numbers of a list, cut where the marker would cut a distribution, or else at commas.

    >>> split("0.1,0.2"), split("0,1 0,2"), split("15 %, 1 in 3"), split("1, lots")
    (['0.1', '0.2'], ['0,1', '0,2'], ['15 %', '1 in 3'], ['1', 'lots'])
    """
    most = min(len(re.findall("[ ,;]+", text)) + 1, MAX_LISTED)
    for length in [*range(2, most + 1), 1]:  # 1 comes last, since "2,2" is also one number
        with suppress(Unreadable):
            places = [str(place) for place in range(length)]
            cells = read_cells(text, places, Names([]), lambda cell: (_NUMBER.read(cell), cell))
            return [typed for _, typed in cells]
    return [piece.strip() for piece in text.split(",") if piece.strip()]


def probabilities(least: int, most: int, optional: bool = False) -> Callable[[str], list[Fraction]]:
    def read(text: str) -> list[Fraction]:
        if optional and not text.strip():
            return []
        if not least <= len(pieces := split(text)) <= most:
            amount = most if least == most else f"{least} to {most}"
            raise InputError(f"Give {amount} probabilities, separated by commas.")
        return [number(piece) for piece in pieces]

    return read


def listed(numbers: Sequence[Fraction | float]) -> str:
    """The inverse of reading a list."""
    return ", ".join(exact(each).replace(",", "") for each in numbers)
