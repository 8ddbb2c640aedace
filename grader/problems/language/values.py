"""The values that expressions hold, and the gate that every new one passes."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from grader.marking import AnyOf
from grader.problems.errors import Fault
from grader.problems.language.budget import (
    MAX_DEPTH,
    allow_bits,
    allow_items,
    allow_text,
    spend,
)
from grader.rendering import Figure
from reference import DAG, Factor, Network, Path

Number = int | Fraction | float
NUMBERS = (int, Fraction, float)
_SCALARS = frozenset([*NUMBERS, bool])  # a test of exact types is far quicker than isinstance


class Set(frozenset[Any]):
    """A set that is walked in sorted order, so that no problem depends on hashing."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=_rank))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}"


def _rank(value: object) -> tuple[int, Any]:
    if isinstance(value, NUMBERS):
        return 0, value
    if isinstance(value, str):
        return 1, value
    if isinstance(value, tuple | Set):
        return 2 + isinstance(value, Set), [_rank(item) for item in value]
    if value is None:
        return 4, 0
    raise Fault(f"a set cannot hold {describe(value)}")


def describe(value: object) -> str:
    """The type of a value, in an author's words."""
    if type(value) in NUMBERS:
        return "a number"
    words = {bool: "yes or no", str: "text", Set: "a set", type(None): "None"}
    return words.get(type(value), f"a {type(value).__name__}")


def items_of(value: Any) -> Iterator[Any]:
    """Loop over a value, paying for each turn."""
    if not isinstance(value, list | tuple | Set | dict | str):
        raise Fault(f"expected a list, not {describe(value)}")
    for item in value:
        spend()
        yield item


def _bits(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _size_of_record(value: object) -> int:
    match value:
        case Network():
            return sum(len(node.rows) * len(node.states) for node in value.tables.values())
        case DAG() | Path():
            return len(value.nodes) + len(value.edges)
        case Factor():
            return len(value.table) + sum(_bits(Fraction(p)) // 64 for p in value.values)
        case Figure():
            return 100
    return 0


def admit_number(value: Any) -> Number:
    if type(value) is Fraction:
        top, bottom = value.as_integer_ratio()
        allow_bits((abs(top) | bottom).bit_length())
        return top if bottom == 1 else value
    if isinstance(value, int):
        allow_bits(value.bit_length())
        return value
    if isinstance(value, complex) or math.isnan(value):
        raise Fault("the result is not a real number")
    return float(value)


def admit(value: Any) -> Any:
    """The value in the language's own types, if it is within the limits.

    What appears twice in a value counts twice, so nothing grows by sharing its parts.
    """
    if type(value) in _SCALARS:
        spend()
        return admit_number(value)
    gate = _Gate()
    admitted = gate.admit(value, 0)
    spend(gate.items)
    return admitted


class _Gate:
    def __init__(self) -> None:
        self.items = 0
        self.denominators: set[int] = set()

    def admit(self, value: Any, depth: int) -> Any:
        self.items += 1
        if type(value) is str:
            allow_text(len(value))
            self.items += len(value) // 32
            return value
        if type(value) in (list, tuple):
            return type(value)(self._each(value, depth))
        if type(value) in _SCALARS or isinstance(value, NUMBERS):
            return self._number(admit_number(value))
        if isinstance(value, tuple):  # a record such as Beta(alpha, beta)
            return type(value)(*self._each(value, depth))
        if isinstance(value, Mapping):
            keys = self._each(value, depth)
            return dict(zip(items_of(keys), self._each(value.values(), depth), strict=True))
        if isinstance(value, set | frozenset):
            return Set(items_of(self._each(value, depth)))
        if isinstance(value, Iterator):
            return self._each(value, depth)
        if isinstance(value, AnyOf):
            return AnyOf(tuple(self._each(value.answers, depth)))
        allow_items(size := _size_of_record(value))
        self.items += size
        return value

    def _number(self, value: Number) -> Number:
        if not isinstance(value, float):
            top, bottom = value.as_integer_ratio()
            self.items += (abs(top) | bottom).bit_length() // 32
            # Exact sums grow with every new denominator, and a helper cannot be stopped midway.
            if bottom not in self.denominators:
                self.denominators.add(bottom)
                self.items += bottom.bit_length() // 2
        return value

    def _each(self, values: Iterable[Any], depth: int) -> list[Any]:
        if depth >= MAX_DEPTH:
            raise Fault(f"a value may be nested {MAX_DEPTH} levels deep")
        admitted = []
        for value in values:
            admitted.append(self.admit(value, depth + 1))
            allow_items(self.items - 1)
        return admitted
