"""The value of typed arithmetic."""

from quicktions import Fraction

from grader.marking.decimals import rounded
from grader.marking.marks import Unreadable
from grader.marking.reading.grammar import Parser
from reference import ModelError
from reference.calculator import OUT_OF_RANGE, Calculator

TRUSTED_DIGITS = 30  # of a result that is not exact


def evaluate(text: str, *, exactly: bool = False) -> Fraction:
    """The value of lower-case arithmetic whose numerals have a decimal point and no groups.

    With `exactly`, a value with more whole digits than can be trusted is refused.

    >>> evaluate("(0.9)(0.01) / 5.85%"), evaluate("sqrt(2)^2 - 2")
    (Fraction(2, 13), Fraction(0, 1))
    """
    calculator = Calculator()
    try:
        value = calculator.evaluate(Parser(text).parse())
    except ModelError as error:
        raise Unreadable(str(error)) from None
    if not calculator.inexact:
        return value
    if exactly and abs(value) >= 10**TRUSTED_DIGITS:
        raise Unreadable(OUT_OF_RANGE)
    return Fraction(rounded(value, TRUSTED_DIGITS))
