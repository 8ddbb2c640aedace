"""A formula in a part's symbols, such as p s / (p s + (1 - p) f), marked by its value."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from quicktions import Fraction

from grader.marking import spelling
from grader.marking.decimals import describe
from grader.marking.fields import Field, Syntax
from grader.marking.kind import NO_CREDIT, Kind
from grader.marking.marks import BadPart, Unreadable, in_field
from grader.marking.reading.formulas import Symbols, canonical
from grader.marking.tolerance import Tolerance
from grader.quoting import did_you_mean
from reference import ModelError
from reference.expressions import Expression, Numeral, Symbol, walk
from reference.formulas import MAX_WORK, POINTS, RANGES, Sampler, is_close, same_formula

MAX_SYMBOLS = 16
_TRIAL_POINTS = 3  # at which an answer is tried when it is read

Ranges = tuple[tuple[str, str], ...]  # each symbol, and the name of its range


class Formula(Kind[Expression]):
    name = "formula"
    max_seconds = 1
    answer_syntax = Syntax.TEXT
    fields = {  # noqa: RUF012
        "symbols": Field(
            Syntax.TEXT,
            required=True,
            shown=True,
            help="Each symbol and its range: probability, count, positive or number.",
        )
    }

    def __init__(
        self,
        options: Iterable[object] = (),
        tolerance: Tolerance | None = None,
        symbols: Any = None,
    ) -> None:
        super().__init__(options, tolerance)
        with in_field("symbols"):
            self.ranges = _ranges(symbols)

    @property
    def rule(self) -> str:
        return f"Type a formula in {', '.join(name for name, _ in self.ranges)}. Do not round."

    @property
    def details(self) -> str:
        return (
            "Any equal formula is right. Symbols side by side are multiplied, ^ is a power, and a "
            "divisor of several factors needs brackets. You can also type sqrt, exp, ln, n!, "
            "C(n, k), a Greek letter's name, or TeX."
        )

    @classmethod
    def fill_hole(cls, written: str, before: str) -> str:
        """A hole stays in one piece: p / {{ 1 / 3 }} is not p / 1 / 3, nor is 2{{ 5 }} 25."""
        if re.fullmatch(r"-?\d[\d,]*(?:\.\d+)?", written):
            written = written.replace(",", "")
        follows_number = written[:1].isdigit() and re.search(r"\d ?$", before)
        is_one_piece = re.fullmatch(r"[\w.\\']+", written) and not follows_number
        return written if is_one_piece else f"({written})"

    def parse(self, text: str) -> tuple[Expression, str]:
        formula = _read(text, self.ranges, _TRIAL_POINTS)
        return formula, self.spell(formula)

    def convert(self, value: Any) -> Expression:
        return self._from_author(value, POINTS)

    def convert_mistake(self, value: Any) -> Expression:
        return self._from_author(value, 1)

    def _from_author(self, value: Any, points: int) -> Expression:
        if isinstance(value, Expression):
            return value
        try:
            return _read_once(str(value), self.ranges, points)
        except Unreadable as error:
            raise BadPart(f"{describe(value)} is not a formula. {error}") from None

    def spell(self, value: Expression) -> str:
        return spelling.typed(value)

    def tex(self, value: Expression) -> str:
        return spelling.tex(value)

    def equal(self, value: Expression, key: Expression) -> bool:
        return same_formula(value, key, dict(self.ranges))

    def shortfall(self, value: Expression, key: Expression) -> tuple[Fraction, str]:
        if self._is_constant(value) and not self._is_constant(key):
            return (
                NO_CREDIT,
                "This is one number. The formula must hold for all values of the symbols.",
            )
        if _decimals_in(value) - _decimals_in(key) and is_close(value, key, dict(self.ranges)):
            return NO_CREDIT, "This is close. If you rounded a number, type it as a fraction."
        return NO_CREDIT, ""

    def is_trivial(self, key: Expression) -> bool:
        """A number or a lone symbol takes no work to find."""
        return self._is_constant(key) or any(self.equal(Symbol(n), key) for n in _symbols_in(key))

    def is_effortless(self, value: Expression, key: Expression, printed: object) -> bool:
        return self.is_trivial(value)

    def is_slip(self, value: Expression, key: Expression, printed: object) -> bool:
        return _symbols_in(value) >= _symbols_in(key)

    def _is_constant(self, formula: Expression) -> bool:
        """By value, since p s / (p s) is as easy to hit as 1."""
        with suppress(ModelError):
            sampled = Sampler(dict(self.ranges), "trial").values(formula, _TRIAL_POINTS)
            return len({estimate.value for _, estimate in sampled}) == 1
        return False


def _ranges(symbols: Any) -> Ranges:
    if not isinstance(symbols, Mapping) or not symbols:
        raise BadPart("symbols needs lines of the form `p: probability`")
    if len(symbols) > MAX_SYMBOLS:
        raise BadPart(f"a part may have {MAX_SYMBOLS} symbols")
    ranges: dict[str, str] = {}
    for written, range in symbols.items():
        if not isinstance(range, str) or range not in RANGES:
            advice = did_you_mean(str(range), RANGES) or f"; the ranges are {', '.join(RANGES)}"
            raise BadPart(f"the symbol {written} has an unknown range{advice}")
        if (name := canonical(written)) in ranges:
            raise BadPart(f"the symbol {name} is listed twice")
        ranges[name] = range
    return tuple(ranges.items())


@lru_cache(maxsize=256)
def _symbols(ranges: Ranges) -> Symbols:
    return Symbols(name for name, _ in ranges)


def _read(text: str, ranges: Ranges, points: int) -> Expression:
    """A formula that has a value at so many points, and is not too much work to compare."""
    formula = _symbols(ranges).read(text)
    sampler = Sampler(dict(ranges), "trial", MAX_WORK // 2 if points == POINTS else MAX_WORK // 20)
    try:
        list(sampler.values(formula, points))
    except ModelError as error:
        raise Unreadable(str(error)) from None
    return formula


_read_once = lru_cache(maxsize=1024)(_read)  # keys and mistakes come again with every submission


def _decimals_in(formula: Expression) -> set[Fraction]:
    numbers = (part.value for part in walk(formula) if isinstance(part, Numeral))
    return {number for number in numbers if number.denominator > 1}


def _symbols_in(formula: Expression) -> set[str]:
    return {part.name for part in walk(formula) if isinstance(part, Symbol)}
