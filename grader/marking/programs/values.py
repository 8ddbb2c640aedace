"""A spec's values as plain Python, and whether a function's result means the same as one."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from textwrap import indent
from typing import Any

from grader.marking.keys import AnyOf
from grader.marking.marks import BadPart
from grader.marking.tolerance import Tolerance
from grader.sandbox.python.results import Other, ReturnedDict, ReturnedSet
from reference import DAG, Factor, Network
from reference.arithmetic import AnyFraction, is_fraction
from reference.node import labels

MAX_SHOWN = 2_000  # characters of one value
WIDTH = 76  # a longer dict gets a line for each entry
_SCALARS = (int, str, float, type(None))
_MAX_HASHED = 1_000  # items in a set or dict that a part's `accept` is asked about


def plain(value: Any, hashable: bool = False) -> Any:
    """A fresh copy in Python's own types, which is what a student's function is given.

    >>> from fractions import Fraction
    >>> plain({"p": Fraction(1, 4), "f": Factor({"A": [0, 1]}, [2, 3])})
    {'p': 0.25, 'f': {'variables': ['A'], 'table': {(0,): 2, (1,): 3}}}
    """
    if isinstance(value, _SCALARS):
        return value
    if is_fraction(value):
        return value.numerator if value.denominator == 1 else float(value)
    match value:
        case dict():
            return {plain(key, True): plain(item) for key, item in value.items()}
        case list():
            return [plain(item) for item in value]
        case tuple():
            return tuple([plain(item, hashable) for item in value])
        case frozenset():
            return (frozenset if hashable else set)(plain(item, True) for item in value)
        case AnyOf():
            return plain(value.answers[0])
    return plain(_as_dict(value))


def _as_dict(value: object) -> dict[Any, Any]:
    match value:
        case Factor():
            return {"variables": value.variables, "table": dict(value.table)}
        case Network():
            return {name: _node(value, name) for name in value.nodes}
        case DAG():
            return {name: list(value.parents(name)) for name in value.nodes}
    raise BadPart(f"a {type(value).__name__} cannot be given to a function, or expected from one")


def _node(network: Network, name: str) -> dict[str, Any]:
    node = network.tables[name]
    rows = zip(labels(node, network.states), node.rows, strict=True)
    table = {label: dict(zip(node.states, row, strict=True)) for label, row in rows}
    return {"states": list(node.states), "parents": list(node.parents), "table": table}


class Comparison:
    """Compares a result from the sandbox with a spec's value."""

    def __init__(self, tolerance: Tolerance) -> None:
        self._relative, self._absolute = float(tolerance.relative), float(tolerance.absolute)
        self._digits = tolerance.digits

    def same(self, result: Any, expected: Any) -> bool:
        match expected:
            case bool():
                return type(result) in (bool, int) and result == expected
            case _ if isinstance(expected, int | float | AnyFraction):
                return type(result) in (int, float) and self._close(result, expected)
            case None | str():
                return bool(result == expected)
            case list() | tuple():
                return isinstance(result, list | tuple) and self._in_order(result, expected)
            case AnyOf():
                return any(self.same(result, answer) for answer in expected.answers)
        return self._same_collection(result, expected)

    def _same_collection(self, result: Any, expected: Any) -> bool:
        if isinstance(expected, frozenset):  # a list of the members, each once, says the same
            items = result.items if isinstance(result, ReturnedSet) else result
            return isinstance(items, list | tuple) and self._in_any_order(
                [(item, None) for item in items], dict.fromkeys(expected)
            )
        if not isinstance(result, ReturnedDict):
            return False
        if isinstance(expected, Factor):
            expected = _in_order_of(result, expected)
        elif isinstance(expected, DAG) and not isinstance(expected, Network):
            expected = {name: frozenset(expected.parents(name)) for name in expected.nodes}
        entries = expected if isinstance(expected, dict) else _as_dict(expected)
        return self._in_any_order(result.pairs, entries)

    def _close(self, result: float, expected: float | AnyFraction) -> bool:
        if result == expected:
            return True
        if type(result) is int and type(expected) is int:  # a count is exact, however large
            return False
        try:
            result, expected = float(result), float(expected)
        except OverflowError:
            return False
        if self._digits and f"{result:.{self._digits}g}" == f"{expected:.{self._digits}g}":
            return True
        margin = max(self._relative * abs(expected), self._absolute)
        return abs(result - expected) <= margin < float("inf")

    def _in_order(self, results: Sequence[Any], expected: Sequence[Any]) -> bool:
        return len(results) == len(expected) and all(map(self.same, results, expected))

    def _in_any_order(self, pairs: Sequence[tuple[Any, Any]], expected: Mapping[Any, Any]) -> bool:
        if len(pairs) != len(expected):
            return False
        left = dict(expected)
        for key, value in pairs:
            found = self._find(key, left)
            if not found or not self.same(value, left.pop(found[0])):
                return False
        return True

    def _find(self, key: Any, entries: Mapping[Any, Any]) -> list[Any]:
        """The entry's key, if there is one. Hashing finds most, but not 0.1 + 0.2 for 0.3."""
        with suppress(TypeError):
            if key in entries:
                return [key]
        return next(([other] for other in entries if self.same(key, other)), [])


def _in_order_of(result: ReturnedDict, factor: Factor) -> Factor:
    """The same factor, with its variables in the order that the student chose."""
    for key, order in result.pairs:
        is_order = key == "variables" and isinstance(order, list | tuple)
        if is_order and len(order) == len(factor.variables):
            if all(name in order for name in factor.variables):
                return factor.marginal(list(order))
            break
    return factor


def as_result(value: Any) -> Any:
    """A plain value, as it would come back from the sandbox."""
    match value:
        case list() | tuple():
            return type(value)(map(as_result, value))
        case set() | frozenset():
            return ReturnedSet(tuple(map(as_result, value)))
        case dict():
            return ReturnedDict(tuple(map(as_result, value.items())))
    return value


def native(result: Any) -> Any:
    """A result with real sets and dicts. Raises `TypeError` if it cannot be a spec's value."""
    match result:
        case list() | tuple():
            return type(result)(map(native, result))
        case ReturnedSet(items) if len(items) <= _MAX_HASHED:
            return frozenset(map(native, items))
        case ReturnedDict(pairs) if len(pairs) <= _MAX_HASHED:
            return dict(map(native, pairs))
        case ReturnedSet() | ReturnedDict() | Other():
            raise TypeError("not a value")
    return result


def shown(value: Any) -> str:
    """A plain value or a result, as Python would write it, but with a set's members in order.

    >>> shown([ReturnedDict((((1,), ReturnedSet(("b", "a"))),)), set()])
    "[{(1,): {'a', 'b'}}, set()]"
    """
    text = _laid_out(value)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}…"


def _laid_out(value: Any, levels: int = 3) -> str:
    line = _written(value)
    if len(line) <= WIDTH or not levels or not isinstance(value, dict | ReturnedDict):
        return line
    pairs = value.items() if isinstance(value, dict) else value.pairs
    entries = "".join(f"{_written(key)}: {_laid_out(item, levels - 1)},\n" for key, item in pairs)
    return f"{{\n{indent(entries, '  ')}}}"


def _written(value: Any) -> str:
    match value:
        case list():
            return f"[{', '.join(map(_written, value))}]"
        case tuple():
            return f"({', '.join(map(_written, value))}{',' * (len(value) == 1)})"
        case set(items) | frozenset(items) | ReturnedSet(items):
            return f"{{{', '.join(sorted(map(_written, items)))}}}" if items else "set()"
        case dict():
            return _written_pairs(value.items())
        case ReturnedDict(pairs):
            return _written_pairs(pairs)
        case Other(description):
            return description
    return repr(value)


def _written_pairs(pairs: Iterable[tuple[Any, Any]]) -> str:
    return f"{{{', '.join(f'{_written(key)}: {_written(item)}' for key, item in pairs)}}}"
