"""What a number and a count share: a unit, or a noun for what was counted."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from grader.marking.fields import Field, Syntax
from grader.marking.kind import Kind, Value
from grader.marking.marks import BadPart, Unreadable
from grader.marking.reading.grammar import Parser
from grader.marking.reading.units import Wording
from grader.marking.spelling import tex
from grader.marking.tolerance import Tolerance

_SIGNS = {"=": "=", "≈": r"\approx"}


class Quantity(Kind[Value]):
    is_numeric = True
    needs: ClassVar[tuple[str, ...]] = ("ask",)
    fields: ClassVar[Mapping[str, Field]] = {
        "unit": Field(Syntax.TEXT, shown=True, help="Shown beside the box, such as kg.")
    }

    def __init__(
        self,
        options: Iterable[object] = (),
        tolerance: Tolerance | None = None,
        *,
        unit: Any = None,
        ask: str = "",
    ) -> None:
        """`unit` may be a list of spellings, of which the first is shown."""
        super().__init__(options, tolerance)
        units = unit if isinstance(unit, list) else [unit] if unit else []
        if not all(isinstance(each, str) for each in units):
            raise BadPart("a unit is a word such as kg, or a list of its spellings")
        self.wording = Wording(units, ask, nouns=not units)
        self.unit: str = units[0].strip() if units else ""

    @property
    def listing(self) -> list[str]:
        return [f"Unit: {self.unit}"] if self.unit else []

    def preview_tex(self, value: Value, read_as: str) -> str:
        """The working and its result. A plain decimal gains nothing from being typeset."""
        if re.fullmatch(r"-?[\d.]+", read_as):
            return ""
        pieces = re.split(" ([=≈]) ", read_as)
        try:
            return " ".join(_SIGNS.get(piece) or tex(Parser(piece).parse()) for piece in pieces)
        except Unreadable:  # a result whose exponent is too large to be typed
            return ""

    def widget(self) -> dict[str, Any]:
        return {"unit": self.unit} if self.unit else {}
