"""Numbers that are exact where they can be, and the checks that every module makes on them."""

import decimal
import math
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeGuard, TypeVar, get_args

import quicktions

from reference.errors import InvalidParameter, InvalidProbability, TooLarge

T = TypeVar("T")
Number = Fraction | float
Distribution = Sequence[Number] | Mapping[Any, Number]

# Python's own fractions, and the compiled ones that the grader uses for speed. They mix freely, and
# a caller who gives only Python's own gets only those back.
AnyFraction = Fraction | quicktions.Fraction
FRACTIONS = get_args(AnyFraction)
LISTS = (list, tuple)
FLOAT_NOISE = 1e-9
MAX_DIGITS = 20_000
# No formula here overflows a float while its arguments stay within this.
LARGEST = 10**100


def is_fraction(value: object) -> TypeGuard[Fraction]:
    return type(value) in FRACTIONS


def show(value: object) -> str:
    """A value for a message, kept short."""
    if isinstance(value, AnyFraction | float | int) and not isinstance(value, bool):
        huge = not isinstance(value, float) and not -1e300 < value < 1e300
        return "a huge number" if huge else f"{float(value):.10g}"
    return reprlib.repr(value)


def within_limit(amount: Number, limit: int, what: str) -> None:
    if amount > limit:
        raise TooLarge(f"too many {what}: the limit is {limit:,}")


def number(value: object, name: str = "a value") -> Number:
    """A finite number. An integer becomes a fraction, so that dividing it stays exact."""
    if is_fraction(value):
        if abs(value.numerator) <= LARGEST or abs(value) <= LARGEST:
            return value
    elif isinstance(value, int) or (type(value) is not float and isinstance(value, Integral)):
        return number(Fraction(int(value)), name)
    elif not isinstance(value, float | Real) or not math.isfinite(value):
        raise InvalidParameter(f"{name} must be a finite number, not {show(value)}")
    elif abs(float(value)) <= float(LARGEST):
        return float(value)
    raise TooLarge(f"{name} is too far from 0: the limit is 1e100")


def positive(value: object, name: str) -> Number:
    """A number that is safe to divide by."""
    checked = number(value, name)
    if checked * LARGEST < 1:
        least = "at least 1e-100" if checked > 0 else "above 0"
        raise InvalidParameter(f"{name} must be {least}, not {show(checked)}")
    return checked


def non_negative(value: object, name: str) -> Number:
    checked = number(value, name)
    if (checked if isinstance(checked, float) else checked.numerator) < 0:
        raise InvalidParameter(f"{name} must not be negative, but is {show(checked)}")
    return checked


def whole(value: object, name: str, least: int = 0) -> int:
    if type(value) is int and least <= value <= LARGEST:
        return value
    checked = number(value, name)
    if checked < least or checked != int(checked):
        raise InvalidParameter(f"{name} must be a whole number from {least} up, not {show(value)}")
    return int(checked)


def chance(value: object, name: str = "a probability") -> Number:
    """A number from 0 to 1. A float that rounding has pushed just outside is brought back."""
    p = number(value, name)
    if isinstance(p, float):
        if -FLOAT_NOISE <= p <= 1 + FLOAT_NOISE:
            return min(max(p, 0.0), 1.0)
    elif 0 <= p.numerator <= p.denominator:
        return p
    raise InvalidProbability(f"{name} must be from 0 to 1, not {show(p)}")


def in_order(low: Number, high: Number) -> None:
    if low > high:
        raise InvalidParameter(f"the interval from {show(low)} to {show(high)} runs backwards")


def close(a: Number, b: Number) -> bool:
    """Equality: exact for fractions, and up to rounding noise for floats."""
    if isinstance(a, float) or isinstance(b, float):
        return math.isclose(a, b, rel_tol=FLOAT_NOISE, abs_tol=1e-15)
    return a == b


def items(values: Iterable[T], name: str) -> list[T]:
    if not isinstance(values, LISTS) and (
        isinstance(values, str) or not isinstance(values, Iterable)
    ):
        raise InvalidParameter(f"{name} must be a list, not {show(values)}")
    return list(values)


def is_dict(values: object) -> TypeGuard[Mapping[Any, Any]]:
    """Most are lists, which are far quicker to recognise than a `Mapping`."""
    return not isinstance(values, LISTS) and isinstance(values, Mapping)


def cells(values: Distribution, name: str) -> list[Number]:
    """The numbers of a list, or the values of a dict."""
    return items(values.values() if is_dict(values) else values, name)


def shaped_like(model: Distribution, values: Iterable[Number]) -> Any:
    """The values as a dict with the keys of `model` if that is a dict, otherwise as a list."""
    return dict(zip(model, values, strict=True)) if is_dict(model) else list(values)


def aligned(model: Distribution, values: Distribution, name: str) -> list[Number]:
    """One of `values` for each cell of `model`: by key if both are dicts, otherwise by position."""
    if is_dict(model) and is_dict(values):
        if model.keys() != values.keys():
            raise InvalidParameter(f"{name} must have the keys {show(list(model))}")
        return [values[key] for key in model]
    found = cells(values, name)
    if len(found) != len(model):
        raise InvalidParameter(f"{name} must have {len(model)} values, not {len(found)}")
    return found


def distribution(values: Distribution, name: str = "the distribution") -> list[Number]:
    """Probabilities that sum to 1, or would have before each was rounded to two decimals.

    The slack lets a calculation go on from rounded results, as one on paper does.
    """
    checked = [chance(p, f"each value of {name}") for p in cells(values, name)]
    if abs(math.fsum(checked) - 1) > min(len(checked), 10) / 200 + FLOAT_NOISE:
        raise InvalidProbability(f"{name} must sum to 1, not {show(math.fsum(checked))}")
    return checked


def digits(values: Iterable[Number]) -> float:
    """About how many digits the exact product of these values has. Floats add none."""
    exact = (value for value in values if is_fraction(value))
    return sum(math.log10(max(abs(value.numerator), value.denominator)) for value in exact)


def common_digits(values: Iterable[Number]) -> float:
    """About how many digits these values have over a common denominator. Floats have none."""
    common = largest = 1
    for value in values:
        if is_fraction(value):
            largest = max(largest, abs(value.numerator) // value.denominator)
            if common % value.denominator:
                common = math.lcm(common, value.denominator)
                within_digits(math.log10(common))
    return math.log10(common * largest)


def within_digits(amount: float) -> None:
    within_limit(amount, MAX_DIGITS, "digits in an exact result")


@contextmanager
def without_underflow(exact: bool) -> Iterator[tuple[Callable[[Any], Any], Callable[[Any], Any]]]:
    """Conversions into and out of numbers in which a long product never reaches 0.

    Fractions are such numbers already. Floats become decimals, whose exponent has no floor.

    >>> with without_underflow(exact=False) as (widen, narrow):
    ...     narrow(widen(0.5) ** 5000 / widen(0.5) ** 4999)
    0.5
    """
    if exact:
        yield _as_fraction, _as_fraction
        return
    with decimal.localcontext(decimal.Context(prec=28, Emin=decimal.MIN_EMIN)) as context:
        yield lambda value: context.create_decimal_from_float(float(value)), float


def _as_fraction(value: Any) -> Fraction:
    return value if is_fraction(value) else Fraction(value)
