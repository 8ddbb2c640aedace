"""The `tolerance` of a part, as an author writes it."""

from quicktions import Fraction

from grader.marking import Tolerance
from grader.problems.errors import Fault
from grader.problems.helpers.basics import number
from grader.quoting import did_you_mean

_FIELDS = ("relative", "absolute", "digits")
_USUAL = Tolerance()


def read_tolerance(written: object, usual: Tolerance = _USUAL) -> Tolerance:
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
    amounts = {name: number(text) for name, text in written.items()}
    relative = amounts.get("relative", usual.relative if amounts.get("digits", 0) <= 2 else 0)
    digits = amounts.get("digits", Fraction(usual.digits or 0) * (relative >= usual.relative))
    if digits.denominator != 1:
        raise Fault("digits must be a whole number")
    absolute = amounts.get("absolute", usual.absolute)
    return Tolerance(Fraction(relative), absolute, int(digits) or None)
