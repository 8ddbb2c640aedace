"""A node of a network: a variable, its parents and its conditional probability table."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from reference.arithmetic import Number, chance, items, show, within_limit
from reference.dag import names
from reference.errors import InvalidNetwork, ModelError
from reference.factors import State, distinct_states

MAX_PARENTS = 24
MAX_ENTRIES = 2_000_000
# A row of floats may miss 1 by this much, as three times 0.33333 does. Fractions may not.
ROW_TOLERANCE = 1e-4


class Node(NamedTuple):
    """`rows` holds one distribution over `states` for each combination of the parents' states.

    It is a list in which the last parent changes fastest, or a dict keyed by those combinations.
    A network holds its nodes with tuples of rows.
    """

    name: str
    states: Sequence[State]
    parents: Sequence[str]
    rows: Any


def checked_nodes(nodes: Sequence[Node]) -> dict[str, Node]:
    """The nodes by name, each with a complete table of rows that sum to 1."""
    states: dict[str, tuple[State, ...]] = {}
    for node in nodes:
        if not isinstance(node, Node) or not isinstance(node.name, str):
            raise InvalidNetwork(f"expected Node(name, states, parents, rows), not {show(node)}")
        if node.name in states:
            raise InvalidNetwork(f"there are two nodes named {node.name}")
        states[node.name] = distinct_states(node.name, node.states)
    checked, entries = {}, 0
    for name, _, given, rows in nodes:
        parents = _parents(name, given, states)
        domains = [states[parent] for parent in parents]
        entries += prod(map(len, domains)) * len(states[name])
        within_limit(entries, MAX_ENTRIES, "entries in the network's tables")
        table = tuple(_table(Node(name, states[name], parents, rows), domains))
        checked[name] = Node(name, states[name], parents, table)
    return checked


def _parents(name: str, given: Sequence[str], states: Mapping[str, object]) -> tuple[str, ...]:
    if not isinstance(given, list | tuple) or len(names(given)) < len(given):
        raise InvalidNetwork(f"the parents of {name} must be a list that names each once")
    within_limit(len(given), MAX_PARENTS, f"parents of {name}")
    for parent in given:
        if parent not in states:
            raise InvalidNetwork(f"{name} has the parent {parent}, which is not a node")
    return tuple(given)


def _table(node: Node, domains: list[tuple[State, ...]]) -> Iterator[tuple[Number, ...]]:
    labels = list(product(*domains))
    if isinstance(node.rows, Mapping):
        rows = _in_order(node, labels)
    elif len(rows := items(node.rows, f"the rows of {node.name}")) != len(labels):
        raise InvalidNetwork(f"{node.name} needs {len(labels)} rows, not {len(rows)}")
    for label, row in zip(labels, rows, strict=True):
        try:
            yield _row(row, len(node.states))
        except ModelError as error:
            raise InvalidNetwork(f"{_where(node, label)}: {error}") from None


def _in_order(node: Node, labels: list[tuple[State, ...]]) -> list[Any]:
    rows = {key if isinstance(key, tuple) else (key,): row for key, row in node.rows.items()}
    known = set(labels)
    for label in rows:
        if label not in known:
            raise InvalidNetwork(f"{_where(node, label)}: its parents have no such states")
    for label in labels:
        if label not in rows:
            raise InvalidNetwork(f"{_where(node, label)}: the row is missing")
    return [rows[label] for label in labels]


def _row(values: Sequence[Number], size: int) -> tuple[Number, ...]:
    if not isinstance(values, list | tuple) or len(values) != size:
        raise InvalidNetwork(f"expected {size} probabilities, not {show(values)}")
    row = tuple([p if type(p) is float and 0 <= p <= 1 else chance(p) for p in values])
    total = sum(row)
    if total != 1 and (isinstance(total, Fraction) or abs(total - 1) > ROW_TOLERANCE):
        raise InvalidNetwork(f"the probabilities sum to {show(total)}, not 1")
    return row


def _where(node: Node, label: tuple[State, ...]) -> str:
    return f"node {node.name}, row ({', '.join(map(str, label))})" if label else f"node {node.name}"
