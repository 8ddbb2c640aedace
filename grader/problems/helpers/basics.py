"""Numbers and lists. A trailing underscore keeps a name from hiding Python's; specs omit it."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

from quicktions import Fraction

from grader.marking import KINDS, AnyOf, Unreadable
from grader.problems.errors import Fault
from grader.problems.language.budget import allow_bits, allow_items
from grader.problems.language.operators import add, is_true, multiply
from grader.problems.language.values import COLLECTIONS, Number, Set, admit, describe, items_of
from grader.problems.language.writing import exactly, rounded_to
from grader.quoting import shorten
from grader.rendering.numbers import to_places

_NUMBER = KINDS["number"]()


def whole(value: Any, what: str, least: int = 0, most: int = 10**9) -> int:
    if type(value) is not int or not least <= value <= most:
        raise Fault(f"{what} must be a whole number from {least} to {most:,}")
    return value


def _listed(values: tuple[Any, ...]) -> list[Any]:
    listed = list(items_of(values[0] if len(values) == 1 else values))
    if not listed:
        raise Fault("the list is empty")
    return listed


def abs_(x: Number) -> Number:
    """The size of a number."""
    return -x if exactly(x) < 0 else x


def min_(*values: Any) -> Any:
    """The least of a list, or of several values."""
    return min(_listed(values))


def max_(*values: Any) -> Any:
    """The greatest of a list, or of several values."""
    return max(_listed(values))


def argmax(values: Any) -> Any:
    """The key (of a dict) or position (in a list) of the greatest value; the first, on a tie."""
    listed = _listed((values,))
    pairs = values.items() if isinstance(values, dict) else enumerate(listed)
    return max(pairs, key=lambda pair: pair[1])[0]


def sum_(values: Any) -> Any:
    """The total of a list."""
    return reduce(add, items_of(values), 0)


def prod(values: Any) -> Any:
    """The product of a list."""
    return reduce(multiply, items_of(values), 1)


def round_(x: Number, places: int = 0) -> Fraction:
    """An exact number with so many decimal places; a half goes away from zero."""
    return rounded_to(x, to_places(exactly(x), whole(places, "places", -30, 30)))


def int_(x: Number) -> int:
    """The whole part of a number; 1 for yes and 0 for no."""
    return rounded_to(x, int(exactly(x)))


def floor(x: Number) -> int:
    """The nearest whole number at or below x."""
    return rounded_to(x, math.floor(exactly(x)))


def ceil(x: Number) -> int:
    """The nearest whole number at or above x."""
    return rounded_to(x, math.ceil(exactly(x)))


def sqrt(x: Number) -> Number:
    """The square root; exact if x is the square of a fraction."""
    square = exactly(x)
    if square < 0:
        raise Fault("a negative number has no square root")
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return root if root**2 == x else math.sqrt(x)


def exp(x: Number) -> float:
    """e to the power x."""
    return math.exp(x)


def log(x: Number, base: Number = math.e) -> float:
    """The logarithm, natural unless a base is given."""
    if exactly(x) <= 0:
        raise Fault("only a positive number has a logarithm")
    try:
        return math.log(x, base)
    except (ValueError, ZeroDivisionError):
        raise Fault("the number is too close to 0, or the base is 1 or not positive") from None


def factorial(n: int) -> int:
    """n!"""
    return math.factorial(whole(n, "n", 0, 1_000))


def comb(n: int, k: int) -> int:
    """The number of ways to choose k of n."""
    allow_bits(min(whole(n, "n"), whole(k, "k") * n.bit_length()))
    return math.comb(n, k)


def number(text: object) -> Fraction:
    """The number in a story's field, such as 0.05, 5% or 1/20."""
    if isinstance(text, str):
        with suppress(Unreadable):
            return Fraction(_NUMBER.read(text))
    raise Fault(f"{shorten(str(text))!r} is not the text of a number")


def len_(values: Any) -> int:
    """How many items there are."""
    if not isinstance(values, COLLECTIONS):
        raise Fault(f"{describe(values)} has no length")
    return len(values)


def range_(*bounds: int) -> list[int]:
    """Whole numbers, as in Python: `range(stop)` or `range(start, stop, step)`."""
    numbers = range(*(whole(bound, "a bound of range", -(10**9)) for bound in bounds))
    allow_items(len(numbers))
    return list(numbers)


def list_(values: Any) -> list[Any]:
    """The items as a list; of a dict its keys, and of a text its letters."""
    return list(items_of(values))


def tuple_(values: Any) -> tuple[Any, ...]:
    """The items as a tuple, which can be a dict's key."""
    return tuple(items_of(values))


def set_(values: Any = ()) -> Set:
    """The distinct items. A set is always walked in sorted order."""
    return Set(items_of(values))


def dict_(pairs: Any = (), **entries: Any) -> dict[Any, Any]:
    """A dict from (key, value) pairs, or from keywords."""
    return dict(pairs if isinstance(pairs, dict) else items_of(pairs), **entries)


def sorted_(values: Any, reverse: bool = False) -> list[Any]:
    """The items in rising order."""
    return sorted(items_of(values), reverse=bool(reverse))


def reversed_(values: Any) -> list[Any]:
    """The items from last to first."""
    return list_(values)[::-1]


def zip_(*lists: Any) -> Iterator[tuple[Any, ...]]:
    """Tuples of the first items, the second items, and so on. The lists must be equally long."""
    return zip(*map(items_of, lists), strict=True)


def enumerate_(values: Any, start: int = 0) -> Iterator[tuple[int, Any]]:
    """(position, item) pairs."""
    return enumerate(items_of(values), start)


def all_(conditions: Any) -> bool:
    """Whether every condition holds."""
    return all(map(is_true, items_of(conditions)))


def any_(conditions: Any) -> bool:
    """Whether at least one condition holds."""
    return any(map(is_true, items_of(conditions)))


def distinct(values: Any) -> bool:
    """Whether no two items are equal."""
    seen: list[Any] = []
    for value in items_of(values):
        if value in seen:
            return False
        seen.append(value)
    return True


def flatten(values: Any) -> Iterator[Any]:
    """The cells of nested lists, in reading order."""
    for value in items_of(values):
        yield from flatten(value) if isinstance(value, list | tuple) else [value]


def transpose(rows: Any) -> Iterator[list[Any]]:
    """The columns of a table."""
    return map(list, zip_(*items_of(rows)))


def combinations(values: Any, k: int) -> Iterator[list[Any]]:
    """Every choice of k of the items."""
    return map(list, itertools.combinations(items_of(values), whole(k, "k", 0, 1_000)))


def assignments(*lists: Any) -> Iterator[tuple[Any, ...]]:
    """Every way to take one item from each list, the last changing fastest."""
    return itertools.product(*map(items_of, admit(lists)))


def any_of(answers: Any) -> AnyOf:
    """A key for which each of these answers is right. The first is the model answer."""
    return AnyOf(tuple_(answers))


# These only hand a spec's values to Python, so what Python refuses in them is the spec's fault.
PYTHONS = (min_, max_, argmax, set_, dict_, sorted_)
HELPERS = [
    *(abs_, min_, max_, argmax, sum_, prod, round_, int_, floor, ceil, sqrt, exp, log),
    *(factorial, comb, number, len_, range_, list_, tuple_, set_, dict_, sorted_, reversed_),
    *(zip_, enumerate_, all_, any_, distinct, flatten, transpose, combinations, assignments),
    any_of,
]
