"""Evaluates arithmetic: exactly where it is rational, and in bounded time."""

import math
from collections.abc import Callable, Mapping, Sequence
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

from quicktions import Fraction

from reference.errors import ModelError, TooLarge
from reference.expressions import Expression, Numeral, Operation, Symbol

MAX_EXPONENT = 10_000  # of ten
MAX_BITS = math.floor(MAX_EXPONENT * math.log2(10))
MAX_FACTORIAL = 3000
# For roots, logarithms and fractions that are too long to keep.
WORKING_DIGITS = 50

CONSTANTS = {
    "pi": Fraction(Decimal("3.1415926535897932384626433832795028841971693993751")),
    "e": Fraction(Decimal("2.7182818284590452353602874713526624977572470937000")),
}


def _gaussian_cdf(context: Context, z: Decimal) -> Decimal:
    """Worked from the smaller tail, so that 1 − Φ(10) keeps its digits."""
    context.flags[Inexact] = True
    tail = Decimal(math.erfc(float(abs(z)) / math.sqrt(2)) / 2)
    return context.subtract(1, tail) if z > 0 else context.plus(tail)


FUNCTIONS: Mapping[str, Callable[[Context, Decimal], Decimal]] = {
    "sqrt": Context.sqrt,
    "exp": Context.exp,
    "ln": Context.ln,
    "Φ": _gaussian_cdf,
}
SHARES = {"%": 100, "‰": 1000}
OUT_OF_RANGE = "This value is too large or too small to work out."
_NO_VALUE = "This has no value: check its roots, logarithms and powers."
_TRAPS = [InvalidOperation, Overflow, Subnormal, Underflow]


class Undefined(ModelError):
    """An expression that has no value."""


class DivisionByZero(Undefined):
    def __init__(self) -> None:
        super().__init__("This divides by zero.")


class Calculator:
    """Evaluates expressions at one value of each symbol.

    >>> half = Operation("/", Numeral(Fraction(2), "2"))
    >>> calculator = Calculator({"p": Fraction(1, 3)})
    >>> calculator.evaluate(Operation("*", Symbol("p"), half)), calculator.inexact
    (Fraction(1, 6), False)
    """

    def __init__(self, values: Mapping[str, Fraction] | None = None) -> None:
        self.values = values or {}
        self.work = 0  # so far; a unit is about one operation on short fractions
        self.context = Context(
            WORKING_DIGITS, None, -MAX_EXPONENT, MAX_EXPONENT, flags=[], traps=_TRAPS
        )

    @property
    def inexact(self) -> bool:
        """Whether anything has been rounded so far."""
        return self.context.flags[Inexact]

    def evaluate(self, expression: Expression) -> Fraction:
        """Raises `Undefined` or `TooLarge`."""
        try:
            return self._value(expression)
        except ZeroDivisionError:
            raise DivisionByZero from None
        except (Overflow, Subnormal):
            raise TooLarge(OUT_OF_RANGE) from None
        except DecimalException:
            raise Undefined(_NO_VALUE) from None

    def approximate(self, value: Fraction) -> Fraction:
        """A value that has been rounded, or is about to be. A subclass may disturb it."""
        return value

    def _value(self, expression: Expression) -> Fraction:
        match expression:
            case Operation(operator, operands):
                return self._bounded(self._apply(operator, [*map(self._value, operands)]))
            case Symbol(name):
                return self.values[name]
            case Numeral(value):
                return self._bounded(value)
        raise Undefined("A probability or a sum over a variable has no value here.")

    def _apply(self, operator: str, values: Sequence[Fraction]) -> Fraction:
        if operator in _EXACT:
            return _EXACT[operator](*values)
        if operator == "+":
            return self._sum(values)
        if operator == "*":
            return self._product(values)
        if operator == "^":
            return self._power(*values)
        if operator in SHARES:
            return values[0] / SHARES[operator]
        if operator in CONSTANTS:
            self.context.flags[Inexact] = True
            return self.approximate(CONSTANTS[operator])
        return self._fraction(FUNCTIONS[operator](self.context, self._decimal(values[0])))

    def _sum(self, terms: Sequence[Fraction]) -> Fraction:
        total = terms[0]
        for term in terms[1:]:
            total = self._bounded(total + term)
            if self.inexact and abs(total) * 10 ** (WORKING_DIGITS - 5) < abs(term):
                total = self.approximate(term) - term  # 0, since only rounding error is left
        return total

    def _product(self, factors: Sequence[Fraction]) -> Fraction:
        product = factors[0]
        for factor in factors[1:]:
            product = self._bounded(product * factor)
        return product

    def _power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if exponent.denominator == 1 and abs(exponent) <= MAX_BITS / math.log2(
            max(abs(base.numerator), base.denominator, 2)
        ):
            return base**exponent.numerator
        # A whole exponent stays whole, or a negative base would have no power.
        power = to_decimal(exponent, self.context) if base < 0 else self._decimal(exponent)
        return self._fraction(self.context.power(self._decimal(base), power))

    def _bounded(self, value: Fraction) -> Fraction:
        size = bits(value)
        self.work += cost(size)
        return self._fraction(self._decimal(value)) if size > MAX_BITS else value

    def _decimal(self, value: Fraction) -> Decimal:
        return to_decimal(self.approximate(value), self.context)

    def _fraction(self, number: Decimal) -> Fraction:
        if not number.is_finite():
            raise Undefined(_NO_VALUE)
        self.work += 20
        return self.approximate(Fraction(number))


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def cost(size: int) -> int:
    """The work of one operation on fractions of so many bits, where a short one costs 1."""
    return 1 + size // 300 + (size // 1200) ** 2


def _whole(value: Fraction, message: str) -> int:
    if value.denominator != 1 or value < 0:
        raise Undefined(message)
    if value > MAX_FACTORIAL:
        raise TooLarge(OUT_OF_RANGE)
    return value.numerator


def _factorial(value: Fraction) -> Fraction:
    return Fraction(math.factorial(_whole(value, "Only a whole number has a factorial.")))


def _choose(n: Fraction, k: Fraction) -> Fraction:
    message = "A binomial coefficient needs two whole numbers."
    if k.denominator == 1 and k < 0:
        return Fraction(0)
    return Fraction(math.comb(_whole(n, message), _whole(k, message)))


_EXACT: Mapping[str, Callable[..., Fraction]] = {
    "-": lambda value: -value,
    "/": lambda value: 1 / value,
    "!": _factorial,
    "choose": _choose,
}


def to_decimal(value: Fraction, context: Context) -> Decimal:
    """The value, rounded as the context says."""
    top, bottom = value.as_integer_ratio()
    if max(abs(top), bottom).bit_length() < 1000:
        return context.divide(top, bottom)
    # Converting a long integer takes quadratic time, so divide first. A last digit of 1 stands
    # for any remainder, which keeps a value that is near a tie from becoming one.
    shift = context.prec + 1 - magnitude(value)
    leading, rest = divmod(abs(top) * 10 ** max(shift, 0), bottom * 10 ** max(-shift, 0))
    return context.create_decimal(f"{'-' * (top < 0)}{leading}{int(rest > 0)}e{-shift - 1}")


def magnitude(value: Fraction) -> int:
    """The power of ten of the leading digit of a value other than zero."""
    top, bottom = abs(value.numerator), value.denominator
    guess = round(math.log10(top) - math.log10(bottom))
    reached = bottom * 10 ** max(guess, 0) <= top * 10 ** max(-guess, 0)
    return guess if reached else guess - 1
