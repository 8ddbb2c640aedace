"""Evaluates arithmetic: exactly where it is rational, and in bounded time.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}
signed  = ("+" | "-") signed | power
power   = atom ["!"] ["%"] ["^" ["+" | "-"] power ["%"]]
atom    = numeral | "pi" | "e" | function atom | "(" sum ")"
"""

import math
import re
from collections.abc import Callable
from decimal import (
    Context,
    Decimal,
    DecimalException,
    Inexact,
    InvalidOperation,
    Overflow,
    Subnormal,
    Underflow,
)
from fractions import Fraction

from grader.marking.decimals import rounded, to_decimal
from grader.marking.marks import Unreadable
from grader.marking.reading.text import BRACKETS, quote

MAX_EXPONENT = 10_000  # of ten
MAX_BITS = math.floor(MAX_EXPONENT * math.log2(10))
MAX_FACTORIAL = 3000
MAX_DEPTH = 40
# Roots, logarithms and fractions too long to keep are worked to more digits than are trusted.
WORKING_DIGITS, TRUSTED_DIGITS = 50, 30

_CONSTANTS = {
    "pi": Fraction("3.1415926535897932384626433832795028841971693993751"),
    "e": Fraction("2.7182818284590452353602874713526624977572470937000"),
}
_FUNCTIONS = {"sqrt": Context.sqrt, "exp": Context.exp, "ln": Context.ln}
WORDS = {*_CONSTANTS, *_FUNCTIONS}
_SHARES = {"%": 100, "‰": 1000}
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\\?[^\W\d_]+|\S")
_TOO_LARGE = "This value is too large or too small to work out."
_UNDEFINED = "This has no value: check its roots, logarithms and powers."
_CAUSES = {
    ":": "A colon could mean odds or division. For division, type /.",
    "log": "“log” could have any base. For the natural logarithm, type ln.",
    **dict.fromkeys(["or", "and", ",", ";"], "This looks like more than one answer."),
    **dict.fromkeys([*"<>≤≥±", "to"], "This looks like a range or odds, not one value."),
    **dict.fromkeys(BRACKETS.values(), "A bracket is closed that was not opened."),
    "": "A number is missing at the end.",
}


def evaluate(text: str, *, exactly: bool = False) -> Fraction:
    """The value of lower-case arithmetic whose numerals have a decimal point and no groups.

    With `exactly`, a value with more whole digits than can be trusted is refused.

    >>> evaluate("(0.9)(0.01) / 5.85%"), evaluate("sqrt(2)^2 - 2")
    (Fraction(2, 13), Fraction(0, 1))
    """
    calculation = _Calculation(_TOKEN.findall(text))
    try:
        value = calculation.bounded(calculation.sum())
    except ZeroDivisionError:
        raise Unreadable("This divides by zero.") from None
    except DecimalException as error:
        out_of_range = isinstance(error, Overflow | Subnormal)
        raise Unreadable(_TOO_LARGE if out_of_range else _UNDEFINED) from None
    if calculation.next:
        raise _unexpected(calculation.next)
    if not calculation.inexact:
        return value
    if exactly and abs(value) >= 10**TRUSTED_DIGITS:
        raise Unreadable(_TOO_LARGE)
    return Fraction(rounded(value, TRUSTED_DIGITS))


class _Calculation:
    """A recursive descent that computes as it goes."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", *reversed(tokens)]
        self.last = ""
        self.depth = 0
        traps = [InvalidOperation, Overflow, Subnormal, Underflow]
        self.context = Context(
            WORKING_DIGITS, None, -MAX_EXPONENT, MAX_EXPONENT, flags=[], traps=traps
        )

    @property
    def inexact(self) -> bool:
        return self.context.flags[Inexact]

    @property
    def next(self) -> str:
        return self.tokens[-1]

    def take(self) -> str:
        if not self.next:
            raise _unexpected("")
        self.last = self.tokens.pop()
        return self.last

    def sum(self) -> Fraction:
        value = self.product()
        while self.next in ("+", "-"):
            term = self.product() if self.take() == "+" else -self.product()
            value = self.bounded(value + term)
            if self.inexact and abs(value) * 10 ** (WORKING_DIGITS - 5) < abs(term):
                value = Fraction(0)  # all that is left is rounding error
        return value

    def product(self) -> Fraction:
        value, divided = self.signed(), False
        while self.next in ("*", "/") or self.at_factor():
            if self.next in ("*", "/"):
                divided = self.take() == "/"
                value = value / self.signed() if divided else value * self.signed()
            elif divided:
                raise Unreadable("It is not clear where the divisor ends. Type a/(b*c) or (a/b)*c.")
            else:
                value *= self.signed()
            value = self.bounded(value)
        return value

    def at_factor(self) -> bool:
        """Whether a factor follows with no sign for times."""
        if _is_numeral(self.next):
            if self.last not in ("!", *BRACKETS.values()):
                raise Unreadable(
                    f"There is no sign between {quote(self.last)} and {quote(self.next)}."
                )
            return True
        if self.next == "e" and _is_numeral(self.last) and self.tokens[-2] != "^":
            raise Unreadable("Type a power of ten with no spaces, as in 7e-4, or type *e.")
        return self.next in BRACKETS or self.next in WORDS

    def signed(self) -> Fraction:
        if self.next not in ("+", "-"):
            return self.power()
        return self.nested(self.signed) if self.take() == "+" else -self.nested(self.signed)

    def power(self, *, is_exponent: bool = False) -> Fraction:
        value = self.atom()
        if self.next == "!":
            self.take()
            value = _factorial(value)
        if not is_exponent:
            value = self.share(value)
        if self.next != "^":
            return value
        self.take()
        sign = self.take() if self.next in ("+", "-") else "+"
        exponent = self.nested(lambda: self.power(is_exponent=True))
        value = self.raised(value, exponent if sign == "+" else -exponent)
        return value if is_exponent else self.share(value)  # 5*10^-3% is a percentage

    def share(self, value: Fraction) -> Fraction:
        return value / _SHARES[self.take()] if self.next in _SHARES else value

    def atom(self) -> Fraction:
        token = self.take()
        if _is_numeral(token):
            if abs(int(token.partition("e")[2] or 0)) > MAX_EXPONENT:
                raise Unreadable(_TOO_LARGE)
            return Fraction(token)
        if token in _CONSTANTS:
            self.context.flags[Inexact] = True
            return _CONSTANTS[token]
        if token in _FUNCTIONS:
            return self.call(token)
        if token not in BRACKETS:
            raise _unexpected(token)
        value = self.nested(self.sum)
        if self.next in ("", *BRACKETS.values()) and self.next != BRACKETS[token]:
            raise Unreadable(f"The bracket {token} is not closed.")
        if self.take() != BRACKETS[token]:
            raise _unexpected(self.last)
        return value

    def call(self, function: str) -> Fraction:
        bracketed = self.next in BRACKETS
        argument = self.nested(self.atom)
        if not bracketed and (self.next in ("^", "!", *_SHARES) or self.at_factor()):
            raise Unreadable(f"It is not clear what {function} applies to. Type {function}(…).")
        return _finite(_FUNCTIONS[function](self.context, self.decimal(argument)))

    def nested(self, rule: Callable[[], Fraction]) -> Fraction:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"This is nested more than {MAX_DEPTH} deep.")
        value = rule()
        self.depth -= 1
        return value

    def raised(self, base: Fraction, exponent: Fraction) -> Fraction:
        if exponent.denominator == 1 and abs(exponent) <= MAX_BITS / math.log2(
            max(_height(base), 2)
        ):
            return base**exponent.numerator
        return _finite(self.context.power(self.decimal(base), self.decimal(exponent)))

    def bounded(self, value: Fraction) -> Fraction:
        return Fraction(self.decimal(value)) if _height(value) >> MAX_BITS else value

    def decimal(self, value: Fraction) -> Decimal:
        return to_decimal(value, self.context)


def _is_numeral(token: str) -> bool:
    return token.lstrip(".")[:1].isdecimal()


def _height(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator)


def _finite(number: Decimal) -> Fraction:
    if not number.is_finite():
        raise Unreadable(_UNDEFINED)
    return Fraction(number)


def _factorial(value: Fraction) -> Fraction:
    if value.denominator != 1 or value < 0:
        raise Unreadable("Only a whole number has a factorial.")
    if value > MAX_FACTORIAL:
        raise Unreadable(_TOO_LARGE)
    return Fraction(math.factorial(value.numerator))


def _unexpected(token: str) -> Unreadable:
    if token in ("*", "/", "^", "!", *_SHARES):
        return Unreadable(f"A number is missing next to {quote(token)}.")
    return Unreadable(_CAUSES.get(token) or f"{quote(token)} is not part of a number.")
