"""The values that expressions hold, and the gate that every new one passes."""

import math
from collections.abc import Iterable, Iterator
from types import GeneratorType
from typing import Any

from quicktions import Fraction

from grader.marking import AnyOf
from grader.problems.errors import Fault
from grader.problems.language.budget import MAX_DEPTH, allow_bits, allow_items, allow_text, spend
from grader.rendering import Figure
from reference import DAG, Factor, Junction, Network, Path
from reference.arithmetic import FRACTIONS, AnyFraction

Number = int | AnyFraction | float
NUMBERS = (int, float, *FRACTIONS)
SCALARS = frozenset([*NUMBERS, bool])  # a test of exact types is far quicker than isinstance
CHARACTERS_AN_ITEM = 32  # a longer text counts as several items
FEW_ITEMS = 50  # so few that no helper takes long over them
_RECORDS = (Junction, Path, DAG, Factor, Figure)  # which pass the gate as they are


class Set(frozenset[Any]):
    """A set that is walked in sorted order, so that no problem depends on hashing."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=_rank))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}"


COLLECTIONS = (list, tuple, dict, str, Set)


def _rank(value: object) -> tuple[int, Any]:
    if isinstance(value, str):
        return 1, value
    if type(value) in SCALARS:
        return 0, value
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
    """Loop over a value, paying for each turn. A long loop pays as it goes, so that it can end."""
    if not isinstance(value, COLLECTIONS):
        raise Fault(f"expected a list, not {describe(value)}")
    if len(value) > FEW_ITEMS:
        return _paying(value)
    spend(len(value))
    return iter(value)


def _paying(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        spend()
        yield item


def _bits(top: int, bottom: int) -> int:
    return (abs(top) | bottom).bit_length()


def _size_of_record(value: object) -> int:
    match value:
        case Network():
            return sum(len(node.rows) * len(node.states) for node in value.tables.values())
        case DAG() | Path():
            return len(value.nodes) + len(value.edges)
        case Factor():
            return sum(1 + _bits(*p.as_integer_ratio()) // 64 for p in value.values)
        case Figure():
            return 100
    return 0


def admit_number(value: Any) -> Number:
    if type(value) in FRACTIONS:
        top, bottom = value.as_integer_ratio()
        allow_bits(_bits(top, bottom))
        return top if bottom == 1 else Fraction(value)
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
    kind = type(value)
    if kind is bool or (kind is str and len(value) < CHARACTERS_AN_ITEM):
        spend()
        return value
    if kind in SCALARS:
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
        kind = type(value)
        if kind is list or kind is GeneratorType:
            return self._each(value, depth)
        if kind is tuple:
            return tuple(self._each(value, depth))
        if kind in SCALARS:
            return self._number(admit_number(value))
        if kind is str:
            allow_text(len(value))
            self.items += len(value) // CHARACTERS_AN_ITEM
            return value
        return self._other(value, depth)

    def _other(self, value: Any, depth: int) -> Any:
        if isinstance(value, _RECORDS):
            allow_items(size := _size_of_record(value))
            self.items += size
            return value
        if isinstance(value, tuple):  # a record such as Beta(alpha, beta)
            return type(value)(*self._each(value, depth))
        if isinstance(value, dict):
            keys = self._each(value, depth)
            return dict(zip(items_of(keys), self._each(value.values(), depth), strict=True))
        if isinstance(value, set | frozenset):
            return Set(items_of(self._each(value, depth)))
        if isinstance(value, Iterator):
            return self._each(value, depth)
        if isinstance(value, AnyOf):
            return AnyOf(tuple(self._each(value.answers, depth)))
        if isinstance(value, NUMBERS):  # such as numpy's floats
            return self._number(admit_number(value))
        return value

    def _number(self, value: Number) -> Number:
        if not isinstance(value, float):
            top, bottom = value.as_integer_ratio()
            self.items += _bits(top, bottom) // 32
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
            if type(value) is bool or (type(value) is str and len(value) < CHARACTERS_AN_ITEM):
                self.items += 1
                admitted.append(value)
            else:
                admitted.append(self.admit(value, depth + 1))
            allow_items(self.items - 1)
        return admitted
