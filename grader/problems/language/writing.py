"""Values as text: exact, unless the author asks for rounding."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any, TypeVar

from quicktions import Fraction

from grader import rendering
from grader.problems.errors import Fault
from grader.problems.language.budget import allow_text
from grader.problems.language.values import NUMBERS, Set, describe, items_of
from grader.quoting import shorten
from grader.rendering.numbers import rational

Result = TypeVar("Result")

_STYLE = re.compile(r"[<>^]?\+?\d{0,2},?(d|\.[0-2]?\d[efg%]?)?")
_roundings: ContextVar[list[tuple[Any, Any]]] = ContextVar("roundings")


@contextmanager
def watching_roundings() -> Iterator[list[tuple[Any, Any]]]:
    """Collect each value that is rounded, with what became of it, for `grader check`."""
    roundings: list[tuple[Any, Any]] = []
    token = _roundings.set(roundings)
    try:
        yield roundings
    finally:
        _roundings.reset(token)


def rounded_to(value: Any, result: Result) -> Result:
    if (roundings := _roundings.get(None)) is not None:
        roundings.append((value, result))
    return result


def exactly(value: Any) -> Fraction:
    if type(value) is Fraction:
        return value
    if not isinstance(value, NUMBERS):
        raise Fault(f"expected a number, not {describe(value)}")
    return rational(value)


def write(value: Any) -> str:
    """
    >>> write([Fraction(1, 8), Fraction(1, 3), 2**0.5, True])
    '0.125, 1/3, 1.41421, yes'
    """
    match value:
        case str():
            return value
        case bool():
            return "yes" if value else "no"
        case list() | tuple() | Set():
            return join(", ", value)
        case float():
            return rounded_to(value, rendering.rounded(value, 6))
    if isinstance(value, NUMBERS):
        return rendering.exact(value)
    raise Fault(f"{describe(value)} cannot be written as text")


def join(separator: str, values: Any) -> str:
    texts, length = [], -len(separator)
    for value in items_of(values):
        texts.append(write(value))
        length += len(texts[-1]) + len(separator)
        allow_text(length)
    return separator.join(texts)


def formatted(value: Any, style: str) -> str:
    """`{value:style}` in an f-string. A half is rounded away from zero, as on paper."""
    if not style:
        return write(value)
    if _STYLE.fullmatch(style):
        with suppress(ValueError):
            return _in_style(value, style)
    wanted = f"{describe(value)} cannot have the format {shorten(style)!r}"
    raise Fault(f"{wanted}; a number takes one such as .3f, .1% or .3g")


def _in_style(value: Any, style: str) -> str:
    if "." not in style:
        return (
            format(value, style) if type(value) is int else format(write(value), style.strip(","))
        )
    top, bottom = exactly(value).as_integer_ratio()
    with localcontext(prec=len(str(top)) + 60, rounding=ROUND_HALF_UP):
        return rounded_to(value, format(Decimal(top) / bottom, style))
