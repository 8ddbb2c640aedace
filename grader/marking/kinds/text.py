"""An explanation or a proof, typed or attached as photos or PDFs. Staff mark it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple, Self

from quicktions import Fraction

from grader.marking.fields import Field, Syntax
from grader.marking.kind import Kind
from grader.marking.marks import BadPart, Marker
from grader.marking.tolerance import Tolerance

MAX_RUBRIC_ITEMS = 30
MAX_RUBRIC_TEXT = 300  # characters
_ATTACHED = re.compile(r"^\[attached: ([0-9a-f]{24}\.[a-z]{3,4})\]$", re.MULTILINE)
_POINTS = re.compile(r"[-+]?\d{1,4}(\.\d{1,4})?")


class Written(NamedTuple):
    """An answer. Its raw text is what was typed, and then a line for each attached file."""

    typed: str
    files: Sequence[str] = ()  # their names

    @classmethod
    def of(cls, text: str) -> Self:
        text = text.replace("\r\n", "\n")
        return cls(_ATTACHED.sub("", text).strip(), _ATTACHED.findall(text))

    @property
    def lines(self) -> list[str]:
        return [self.typed, *(f"[attached: {name}]" for name in self.files)]

    def __str__(self) -> str:
        return "\n".join(self.lines).strip()


class Text(Kind[str]):
    name = "text"
    marked_by = Marker.STAFF
    max_length = 12_000
    answer_syntax = Syntax.TEXT
    fields: ClassVar[Mapping[str, Field]] = {
        "rubric": Field(
            Syntax.VERBATIM, help="For staff, a line each: `what to look for: points`."
        ),
        "out_of": Field(Syntax.VERBATIM, help="The rubric's points that make full marks."),
    }

    def __init__(
        self, options: Iterable[object] = (), tolerance: Tolerance | None = None, **fields: Any
    ) -> None:
        super().__init__(options, tolerance)
        read_rubric(fields)

    @property
    def rule(self) -> str:
        return "Explain in words, with TeX between dollar signs. Staff mark it."

    @property
    def advice(self) -> str:
        return ""

    def widget(self) -> dict[str, Any]:
        return {"is_written": True}

    @classmethod
    def join(cls, values: list[str]) -> str:
        return str(Written.of("\n".join(values)))

    @classmethod
    def split(cls, text: str) -> list[str]:
        return Written.of(text).lines

    def convert(self, value: Any) -> str:
        return str(value).strip()

    def convert_mistake(self, value: Any) -> str:
        raise BadPart("staff mark this part, so put its mistakes in the rubric")

    def parse(self, text: str) -> tuple[str, str]:
        return text.strip(), ""

    def spell(self, value: str) -> str:
        return value


def read_rubric(fields: Mapping[str, Any]) -> list[tuple[str, Fraction]]:
    """Each item of a spec's rubric, with the share of the part that it adds or takes.

    >>> read_rubric({"rubric": {"The idea": "3", "The sum": "1", "No reason": "-2"}})
    [('The idea', Fraction(3, 4)), ('The sum', Fraction(1, 4)), ('No reason', Fraction(-1, 2))]
    """
    items = _items(fields.get("rubric", {}))
    if len(items) > MAX_RUBRIC_ITEMS:
        raise BadPart(f"a rubric may have {MAX_RUBRIC_ITEMS} items")
    if any(len(text) > MAX_RUBRIC_TEXT for text, _ in items):
        raise BadPart(f"a rubric item may have {MAX_RUBRIC_TEXT} characters")
    added = sum(points for _, points in items if points > 0)
    taken = added - sum(points for _, points in items)
    out_of = _points(fields["out_of"], "out_of") if "out_of" in fields else added or taken or 1
    if out_of <= 0 or any(abs(points) > out_of for _, points in items):
        raise BadPart("no rubric item may be worth more than full marks; give a higher `out_of`")
    return [(text, points / out_of) for text, points in items]


def _items(rubric: Any) -> list[tuple[str, Fraction]]:
    """In a list, an item without points is worth one."""
    if isinstance(rubric, str):
        return [(" ".join(rubric.split()), Fraction(1))]
    if isinstance(rubric, list):
        return [item for each in rubric for item in _items(each)]
    if "points" in rubric and len(rubric) == 2:  # as in `- {text: The idea, points: 2}`
        (text,) = (value for name, value in rubric.items() if name != "points")
        rubric = {str(text): rubric["points"]}
    return [(text, _points(points, f"the rubric item “{text}”")) for text, points in rubric.items()]


def _points(written: Any, what: str) -> Fraction:
    if not _POINTS.fullmatch(text := str(written).replace("\N{MINUS SIGN}", "-")):
        raise BadPart(f"{what} needs a number of points, such as 2 or -0.5")
    return Fraction(Decimal(text))
