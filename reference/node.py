"""A node of a network: a variable, its parents and its conditional probability table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, product
from typing import Any, NamedTuple

from reference.arithmetic import LISTS, Number, chance, show, within_limit
from reference.errors import InvalidNetwork, ModelError, TooLarge
from reference.factors import Factor, State, distinct_states

MAX_PARENTS = 24
MAX_ENTRIES = 1_000_000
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


States = Mapping[str, Sequence[State]]
Row = tuple[Number, ...]


def states_of(nodes: Sequence[Node]) -> dict[str, tuple[State, ...]]:
    states: dict[str, tuple[State, ...]] = {}
    for node in nodes:
        if not isinstance(node, Node) or not isinstance(node.name, str):
            raise InvalidNetwork(f"expected Node(name, states, parents, rows), not {show(node)}")
        if node.name in states:
            raise InvalidNetwork(f"there are two nodes named {node.name}")
        states[node.name] = distinct_states(node.name, node.states)
    return states


def checked_nodes(nodes: Sequence[Node], states: States) -> dict[str, Node]:
    """The nodes by name, each with a complete table of rows that sum to 1."""
    checked, entries = {}, 0
    for node in nodes:
        own, count = states[node.name], row_count(node, states)
        entries += count * len(own)
        within_limit(entries, MAX_ENTRIES, "entries in the network's tables")
        rows = node.rows if isinstance(node.rows, LISTS) else _in_order(node, states)
        if len(rows) != count:
            raise InvalidNetwork(f"node {node.name} needs {count} rows, not {len(rows)}")
        table: list[Row] = []
        try:
            for row in rows:
                table.append(_row(row, len(own)))
        except ModelError as error:
            label = next(islice(labels(node, states), len(table), None))
            raise InvalidNetwork(f"{_where(node, label)}: {error}") from None
        checked[node.name] = Node(node.name, own, tuple(node.parents), tuple(table))
    return checked


def row_count(node: Node, states: States) -> int:
    """How many rows a node needs, once its parents are known to be nodes."""
    name, _, parents, _ = node
    if not isinstance(parents, LISTS):
        raise InvalidNetwork(f"the parents of {name} must be a list, not {show(parents)}")
    count = 1
    if len(parents) > MAX_PARENTS:
        raise TooLarge(f"too many parents of {name}: the limit is {MAX_PARENTS}")
    for parent in parents:
        if not isinstance(parent, str) or parent not in states:
            raise InvalidNetwork(f"node {name} has the parent {show(parent)}, which is not a node")
        if parents.count(parent) > 1:
            raise InvalidNetwork(f"node {name} has the parent {parent} twice")
        count *= len(states[parent])
    return count


def labels(node: Node, states: States) -> Iterator[tuple[State, ...]]:
    """The parents' states in each row."""
    return product(*(states[parent] for parent in node.parents))


def is_exact(node: Node) -> bool:
    return float not in map(type, chain(*node.rows))


def as_factor(node: Node, states: States) -> Factor:
    scope = {variable: states[variable] for variable in (*node.parents, node.name)}
    return Factor(scope, list(chain(*node.rows)))


def _in_order(node: Node, states: States) -> list[Any]:
    if not isinstance(node.rows, Mapping):
        raise InvalidNetwork(f"the rows of {node.name} must be a list or a dict")
    rows = {key if isinstance(key, tuple) else (key,): row for key, row in node.rows.items()}
    ordered = {label: rows.pop(label, None) for label in labels(node, states)}
    if rows:
        raise InvalidNetwork(f"{_where(node, next(iter(rows)))}: its parents have no such states")
    return list(ordered.values())


def _row(values: Sequence[Number] | None, size: int) -> Row:
    if not isinstance(values, LISTS) or len(values) != size:
        found = "the row is missing" if values is None else f"found {show(values)}"
        raise InvalidNetwork(f"expected {size} probabilities, but {found}")
    row = tuple(values)
    for p in row:
        if type(p) is not float or not 0.0 <= p <= 1.0:
            row = tuple(map(chance, row))
            break
    total = sum(row[1:], row[0])
    if total != 1 and (not isinstance(total, float) or abs(total - 1) > ROW_TOLERANCE):
        raise InvalidNetwork(f"the probabilities sum to {show(total)}, not 1")
    return row


def _where(node: Node, label: tuple[State, ...]) -> str:
    return f"node {node.name}, row ({', '.join(map(str, label))})" if label else f"node {node.name}"
