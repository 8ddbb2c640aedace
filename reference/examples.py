"""Networks of true-or-false variables, and the ones that the textbook uses."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from reference.arithmetic import Number, chance, show
from reference.dag import names
from reference.errors import InvalidNetwork
from reference.network import Network
from reference.node import Node


def binary_network(tables: Mapping[str, Any]) -> Network:
    """A network whose states are False and True, from each node's probability of being True.

    A root has one probability. Any other node has its parents and one probability per row,
    counting up from all False to all True with the last parent changing fastest.

    >>> net = binary_network({"Rain": 0.25, "Wet": (["Rain"], [0.25, 0.75])})
    >>> net.posterior("Rain", {"Wet": True})
    {False: 0.5, True: 0.5}
    """
    if not isinstance(tables, Mapping):
        raise InvalidNetwork(f"expected a dict from names to tables, not {show(tables)}")
    return Network([_binary_node(name, table) for name, table in tables.items()])


def satellite() -> Network:
    """Battery (B) or solar panel (S) failure causes electrical failure (E), which causes
    trajectory deviation (D) and communication loss (C).

    >>> float(satellite().probability({"E": True}))
    0.125536
    """
    return binary_network(
        {
            "B": Fraction("0.01"),
            "S": Fraction("0.02"),
            "E": (["B", "S"], [Fraction(p) for p in ("0.10", "0.96", "0.95", "0.99")]),
            "D": (["E"], [Fraction("0.04"), Fraction("0.97")]),
            "C": (["E"], [Fraction("0.02"), Fraction("0.99")]),
        }
    )


def chain_network(x: Number, y_given_x: Sequence[Number], z_given_y: Sequence[Number]) -> Network:
    """X → Y → Z. Each list is P(True) when the parent is False, then when it is True."""
    return binary_network({"X": x, "Y": (["X"], y_given_x), "Z": (["Y"], z_given_y)})


def fork_network(y: Number, x_given_y: Sequence[Number], z_given_y: Sequence[Number]) -> Network:
    """X ← Y → Z. Each list is P(True) when Y is False, then when it is True."""
    return binary_network({"X": (["Y"], x_given_y), "Y": y, "Z": (["Y"], z_given_y)})


def collider_network(x: Number, z: Number, y_given_xz: Sequence[Number]) -> Network:
    """X → Y ← Z. The list is P(Y) given neither, only Z, only X, and both."""
    return binary_network({"X": x, "Y": (["X", "Z"], y_given_xz), "Z": z})


def _binary_node(name: str, table: Any) -> Node:
    def row(p: Number) -> tuple[Number, Number]:
        true = chance(p, f"the probability of {name}")
        return 1 - true, true

    match table:
        case [parents, Mapping() as trues]:
            return Node(name, (False, True), names(parents), {k: row(trues[k]) for k in trues})
        case [parents, [*trues]]:
            return Node(name, (False, True), names(parents), [row(p) for p in trues])
    return Node(name, (False, True), (), [row(table)])
