"""The grammar of arithmetic, which numbers, formulas and derivations share.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}
signed  = ("+" | "-") signed | power
power   = atom ["!"] ["%"] ["^" ["+" | "-"] power ["%"]]
atom    = numeral | "pi" | "e" | function atom | "(" sum ")"

A subclass of `Parser` adds atoms, such as symbols.
"""

import re
from collections.abc import Callable
from decimal import Decimal

from quicktions import Fraction

from grader.marking.marks import Unreadable
from grader.marking.reading.text import BRACKETS, quote
from reference.calculator import CONSTANTS, FUNCTIONS, MAX_EXPONENT, OUT_OF_RANGE, SHARES
from reference.expressions import Expression, Numeral, Operation

MAX_DEPTH = 40
WORDS = {*CONSTANTS, *FUNCTIONS}

_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\\?[^\W\d_]+|\S")
_CAUSES = {
    ":": "A colon could mean odds or division. For division, type /.",
    **dict.fromkeys(["phi", "φ", "\\phi"], "For the Gaussian's area up to z, type Phi(z) or Φ(z)."),
    "log": "“log” could have any base. For the natural logarithm, type ln.",
    **dict.fromkeys(["or", "and", ",", ";"], "This looks like more than one answer."),
    **dict.fromkeys([*"<>≤≥±", "to"], "This looks like a range or odds, not one value."),
    **dict.fromkeys(BRACKETS.values(), "A bracket is closed that was not opened."),
}


class Parser:
    """Reads lower-case arithmetic whose numerals have a decimal point and no groups of digits."""

    operand = "A number"  # for messages
    whole = "a number"

    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text))]
        self.last = ""
        self.depth = 0

    def parse(self) -> Expression:
        """Raises `Unreadable`."""
        expression = self.sum()
        if self.next:
            raise self.unexpected(self.next)
        return expression

    @property
    def next(self) -> str:
        return self.tokens[-1]

    def take(self) -> str:
        if not self.next:
            raise self.unexpected("")
        self.last = self.tokens.pop()
        return self.last

    def sum(self) -> Expression:
        terms = [self.product()]
        while self.next in ("+", "-"):
            terms.append(self.product() if self.take() == "+" else Operation("-", self.product()))
        return Operation("+", *terms) if len(terms) > 1 else terms[0]

    def product(self) -> Expression:
        factors, divided = [self.signed()], False
        while self.next in ("*", "/") or self.at_factor():
            if self.next in ("*", "/"):
                divided = self.take() == "/"
            elif divided:
                raise Unreadable("It is not clear where the divisor ends. Type a/(b*c) or (a/b)*c.")
            factors.append(Operation("/", self.signed()) if divided else self.signed())
        return Operation("*", *factors) if len(factors) > 1 else factors[0]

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

    def signed(self) -> Expression:
        if self.next not in ("+", "-"):
            return self.power()
        sign, operand = self.take(), self.nested(self.signed)
        return operand if sign == "+" else Operation("-", operand)

    def power(self, *, is_exponent: bool = False) -> Expression:
        base = self.atom()
        if self.next == "!":
            base = Operation(self.take(), base)
        if not is_exponent:
            base = self.share(base)
        if self.next != "^":
            return base
        raised = Operation(self.take(), base, self.exponent())
        return raised if is_exponent else self.share(raised)  # 5*10^-3% is a percentage

    def exponent(self) -> Expression:
        sign = self.take() if self.next in ("+", "-") else "+"
        exponent = self.nested(lambda: self.power(is_exponent=True))
        return exponent if sign == "+" else Operation("-", exponent)

    def share(self, operand: Expression) -> Expression:
        return Operation(self.take(), operand) if self.next in SHARES else operand

    def atom(self) -> Expression:
        token = self.take()
        if _is_numeral(token):
            if abs(int(token.partition("e")[2] or 0)) > MAX_EXPONENT:
                raise Unreadable(OUT_OF_RANGE)
            return Numeral(Fraction(Decimal(token)), token)
        if token in CONSTANTS:
            return Operation(token)
        if token in FUNCTIONS:
            return self.call(token)
        if token not in BRACKETS:
            raise self.unexpected(token)
        inside = self.nested(self.sum)
        self.close(token)
        return inside

    def close(self, bracket: str) -> None:
        if self.next in ("", *BRACKETS.values()) and self.next != BRACKETS[bracket]:
            raise Unreadable(f"The bracket {bracket} is not closed.")
        if self.take() != BRACKETS[bracket]:
            raise self.unexpected(self.last)

    def call(self, function: str) -> Expression:
        bracketed = self.next in BRACKETS
        argument = self.nested(self.atom)
        if not bracketed and (self.next in ("^", "!", *SHARES) or self.at_factor()):
            raise Unreadable(f"It is not clear what {function} applies to. Type {function}(…).")
        return Operation(function, argument)

    def nested(self, rule: Callable[[], Expression]) -> Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"This is nested more than {MAX_DEPTH} deep.")
        expression = rule()
        self.depth -= 1
        return expression

    def unexpected(self, token: str) -> Unreadable:
        if not token:
            return Unreadable(f"{self.operand} is missing at the end.")
        if token in ("*", "/", "^", "!", *SHARES):
            return Unreadable(f"{self.operand} is missing next to {quote(token)}.")
        return Unreadable(_CAUSES.get(token) or f"{quote(token)} is not part of {self.whole}.")


def _is_numeral(token: str) -> bool:
    return token.lstrip(".")[:1].isdecimal()
