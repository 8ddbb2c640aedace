"""Values as JSON: exactly, to be stored, or plainly, to be shown."""

from collections.abc import Callable
from typing import Any

from quicktions import Fraction

from grader.marking import AnyOf
from grader.problems.errors import Fault
from grader.problems.language.budget import spend
from grader.problems.language.members import FIELDS
from grader.problems.language.values import Set, describe
from reference import DAG, Beta, Factor, Gaussian, Network, Node, Piece
from reference.arithmetic import FRACTIONS, AnyFraction

FORMAT = 1  # of a stored problem; one that has no number is of format 1


class Unstorable(Fault):
    """Such as a figure, which is drawn again from what it shows."""


# Each type as (the arguments that build it again, what takes them). A database may reorder the
# keys of an object and respell its numbers, so dicts are stored as pairs, and floats as text.
_SHAPES: dict[type, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    **dict.fromkeys(FRACTIONS, (lambda f: f.as_integer_ratio(), lambda a, b: Fraction(a, b))),
    float: (lambda x: [repr(x)], float),
    tuple: (list, lambda *items: items),
    Set: (list, lambda *items: Set(items)),
    dict: (lambda d: map(list, d.items()), lambda *pairs: dict(pairs)),
    DAG: (lambda dag: [dag.edges, dag.nodes], DAG),
    Network: (lambda net: [list(net.tables.values())], Network),
    Factor: (lambda factor: [dict(factor.states), factor.values], Factor),
    **{record: (list, record) for record in (Beta, Gaussian, Piece, Node)},
}
_BUILDERS = {kind.__name__: build for kind, (_, build) in _SHAPES.items()}
_LARGEST = 2**1023  # past this a float is infinite, which JSON cannot say


def encode(value: Any) -> Any:
    """
    >>> encode([Fraction(1, 3), ("A", 2)])
    [{'Fraction': [1, 3]}, {'tuple': ['A', 2]}]
    """
    if value is None or isinstance(value, int | str):
        return value
    if type(value) is list:
        return [encode(item) for item in value]
    if type(value) not in _SHAPES:
        raise Unstorable(f"{describe(value)} cannot be drawn; draw what it is made from first")
    return {type(value).__name__: [encode(item) for item in _SHAPES[type(value)][0](value)]}


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if isinstance(data, dict):
        ((kind, arguments),) = data.items()
        return _BUILDERS[kind](*map(decode, arguments))
    return data


def as_json(value: Any) -> Any:
    """
    >>> as_json({"p": Fraction(1, 4), (True, 2): Set("BA")})
    {'p': 0.25, 'True, 2': ['A', 'B']}
    """
    spend()
    if isinstance(value, AnyFraction | float):
        return float(value) if -_LARGEST < value < _LARGEST else str(value)
    if value is None or isinstance(value, int | str):
        return value
    if type(value) in FIELDS:
        return {name: as_json(getattr(value, name)) for name in FIELDS[type(value)]}
    if isinstance(value, dict):
        return {_json_key(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        return [as_json(item) for item in value]
    return as_json(value.answers) if isinstance(value, AnyOf) else str(value)


def _json_key(key: Any) -> str:
    return ", ".join(map(_json_key, key)) if isinstance(key, tuple | Set) else str(as_json(key))
