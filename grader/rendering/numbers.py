"""Numbers as people write them. Only `rounded`, and `percent` when told to, drop digits."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from quicktions import Fraction

from grader.rendering.output import RenderError
from reference.arithmetic import AnyFraction

Number = int | float | AnyFraction

MAX_BITS = 10_000  # about 3,000 digits; Python refuses to print much longer integers
_UNROUNDED = Context(prec=4 * MAX_BITS)
_SIGN = re.compile(r"(?<![^\s(\[{])-(?=\d)")


def exact(number: Number) -> str:
    """Every digit: a decimal if there is one, and otherwise a fraction.

    >>> exact(Fraction(117, 2000)), exact(Fraction(1, 3)), exact(1048575), exact(2.0)
    ('0.0585', '1/3', '1,048,575', '2')
    """
    value = _printable(number)
    return _in_full(*value.as_integer_ratio()) or str(value)


def fraction(number: Number) -> str:
    """In lowest terms.

    >>> fraction(0.25), fraction(3)
    ('1/4', '3')
    """
    return str(_printable(number))


def percent(number: Number, places: int | None = None) -> str:
    """An exact percentage, or a fraction if there is none; or one rounded to `places`.

    >>> percent(0.155), percent(Fraction(1, 3)), percent(Fraction(1, 3), places=1)
    ('15.5%', '1/3', '33.3%')
    """
    value = rational(number)
    if places is not None:
        value = to_places(value, _digits(places, least=0) + 2)
    decimal = _in_full(*_printable(value * 100).as_integer_ratio())
    return f"{decimal}%" if decimal else fraction(value)


def rounded(number: Number, digits: int = 4) -> str:
    """To `digits` significant digits, but never a near certainty to 1, nor 12,345 to 12,350.

    >>> rounded(Fraction(2, 13)), rounded(0.5), rounded(0.999972), rounded(7.619853e-24)
    ('0.1538', '0.5', '0.99997', '7.62e-24')
    """
    return _write(_round(rational(number), _digits(digits, least=1)))


def equals(number: Number, digits: int = 4) -> str:
    """The end of a line of working, with the sign that is true.

    >>> equals(Fraction(117, 2000)), equals(Fraction(2, 13))
    ('= 0.0585', '≈ 0.1538')
    """
    value = rational(number)
    shown = _round(value, _digits(digits, least=1))
    return f"{'=' if shown == value else '≈'} {_write(shown)}"


def working(number: Number, digits: int = 4) -> str:
    """A result: its short decimal, or else its short fraction and about how much that is.

    >>> working(Fraction(117, 2000)), working(Fraction(2, 13)), working(math.pi)
    ('= 0.0585', '= 2/13 ≈ 0.1538', '≈ 3.142')
    """
    value = rational(number)
    if not isinstance(number, float):
        if _round(value, 6) == value:
            return f"= {exact(value)}"
        if value.denominator < 10_000:
            return f"= {exact(value)} {equals(value, digits)}"
    return equals(value, digits)


def with_minus(text: str) -> str:
    """For a page, where a hyphen is too short for a sign and lets the line break after it.

    >>> with_minus("-2, X = -1e-9, (-3), 1-2")
    '−2, X = −1e-9, (−3), 1-2'
    """
    return _SIGN.sub("−", text) if "-" in text else text


def to_places(number: Number, places: int) -> Fraction:
    """Rounded to so many decimal places; a half goes away from zero, as on paper."""
    unit = Fraction(10) ** -places
    size = math.floor(abs(rational(number)) / unit + Fraction(1, 2)) * unit
    return size if number >= 0 else -size


def rational(number: Number) -> Fraction:
    """A number as a fraction; a float is taken without the noise in its last digits."""
    if type(number) is Fraction:
        return number
    if isinstance(number, int | AnyFraction):
        return Fraction(number)
    if isinstance(number, float) and math.isfinite(number):
        # Fifteen digits are what a float is sure of: 0.1 + 0.2 is shown as 0.3.
        return Fraction(Decimal(f"{number:.15g}"))
    raise RenderError(f"Expected a number, but got {number!r:.40}.")


def _printable(number: Number) -> Fraction:
    value = rational(number)
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        raise RenderError("This number has too many digits to print. Show it with rounded().")
    return value


def _digits(count: int, least: int) -> int:
    if count not in range(least, 31):
        raise RenderError(f"The number of digits must be a whole number from {least} to 30.")
    return int(count)


@lru_cache(maxsize=1024)  # problems print the same few numbers again and again
def _in_full(top: int, bottom: int) -> str | None:
    """A fraction as a decimal. None unless its denominator divides a power of ten."""
    places = bottom.bit_length()
    digits, rest = divmod(top * 10**places, bottom)
    return None if rest else _write(_UNROUNDED.scaleb(digits, -places))


def _round(value: Fraction, digits: int) -> Decimal:
    def to(precision: int) -> Decimal:
        return Context(precision, ROUND_HALF_UP).divide(value.numerator, value.denominator)

    result = to(digits)
    if digits <= result.adjusted() < 15:
        return to(result.adjusted() + 1)
    while result == 1 and value < 1 and digits < 12:
        digits += 1
        result = to(digits)
    return result


def _write(decimal: Decimal) -> str:
    short = decimal.normalize(_UNROUNDED)
    # An exponent on a large number stands only for digits that rounding dropped.
    dropped = short.adjusted() >= max(15, len(decimal.as_tuple().digits))
    if short.adjusted() < -6 or dropped:
        return f"{short:e}".replace("e+", "e")
    return f"{short:,f}" if short.adjusted() >= 4 else f"{short:f}"
