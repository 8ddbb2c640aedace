"""The `tolerance` of a part, as an author writes it."""

import re
from fractions import Fraction

from grader.marking import Tolerance
from grader.problems.errors import Fault
from grader.quoting import did_you_mean

_FIELDS = ("relative", "absolute", "digits")
_AMOUNT = re.compile(r"([0-9]*\.?[0-9]{1,30}(?:e-?[0-9]{1,2})?) *(%?)")


def read_tolerance(written: object) -> Tolerance:
    """Whatever is not mentioned stays as usual, unless it would undo a tightening.

    >>> read_tolerance("0.1%").phrase, read_tolerance({"digits": "4"}).phrase
    ('within 0.1%', 'to at least 4 significant digits')
    """
    if written == "exact":
        written = {"relative": "0"}
    elif isinstance(written, str) and written.endswith("%"):
        written = {"relative": written}
    if not isinstance(written, dict):
        raise Fault("write a percentage such as 5%, or exact, or {absolute: 0.001} or {digits: 4}")
    for name in written:
        if name not in _FIELDS:
            advice = did_you_mean(name, _FIELDS) or f"; use {', '.join(_FIELDS)}"
            raise Fault(f"unknown field {name!r}{advice}")
    usual, amounts = Tolerance(), {name: _amount(text) for name, text in written.items()}
    relative = amounts.get("relative", usual.relative if amounts.get("digits", 0) <= 2 else 0)
    digits = amounts.get("digits", Fraction(usual.digits or 0) * (relative >= usual.relative))
    if digits.denominator != 1:
        raise Fault("digits must be a whole number")
    return Tolerance(Fraction(relative), amounts.get("absolute", Fraction(0)), int(digits) or None)


def _amount(text: object) -> Fraction:
    if not isinstance(text, str) or not (match := _AMOUNT.fullmatch(text[:80])):
        raise Fault("expected a number such as 0.001 or 2%")
    return Fraction(match[1]) / (100 if match[2] else 1)
