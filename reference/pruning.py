"""Removes a network's impossible states, so that elimination has less to multiply.

Real networks hold many zeros, such as for a valve that always starts closed. A state is impossible
if its probability is 0 in every row of its table. The rows that it selects in the children's tables
can then go too, which may make more states impossible. A variable that is left with one state is
certain: it is independent of all the others, so it loses its arrows.

What is left has the same joint distribution, whatever the query and the evidence.
"""

from collections.abc import Iterable
from itertools import product

from reference.arithmetic import Number
from reference.dag import DAG, members
from reference.inference import Inference, Seen
from reference.node import Node, States, labels


def prune(nodes: Iterable[Node], states: States) -> dict[str, Node]:
    """The nodes whose tables shrink, by name. Parents must come before their children.

    >>> valve = Node("valve", ("open", "closed"), (), [(0, 1)])
    >>> flow = Node("flow", ("high", "low", "none"), ["valve"], [(0.9, 0.1, 0), (0, 0.2, 0.8)])
    >>> prune([valve, flow], {"valve": valve.states, "flow": flow.states})["flow"]
    Node(name='flow', states=('low', 'none'), parents=(), rows=((0.2, 0.8),))
    """
    pruned: dict[str, Node] = {}
    possible = dict(states)
    for node in nodes:
        if all(node.rows[0]) and pruned.keys().isdisjoint(node.parents):
            continue  # its first row can occur, and shows that every state is possible
        if (part := _possible_part(node, states, possible)) != node:
            pruned[node.name], possible[node.name] = part, part.states
    return pruned


def _possible_part(node: Node, states: States, possible: States) -> Node:
    table = dict(zip(labels(node, states), node.rows, strict=True))
    rows = [table[label] for label in labels(node, possible)]
    columns = zip(node.states, zip(*rows, strict=True), strict=True)
    kept = {state: column for state, column in columns if any(column)}
    if len(kept) == 1:
        return Node(node.name, tuple(kept), (), ((1,),))
    parents = tuple([parent for parent in node.parents if len(possible[parent]) > 1])
    return Node(node.name, tuple(kept), parents, tuple(zip(*kept.values(), strict=True)))


class PrunedInference:
    """Answers queries about a network by inference on what pruning leaves of it."""

    def __init__(self, kind: type[Inference], nodes: list[Node], pruned: dict[str, Node]) -> None:
        left = [pruned.get(node.name, node) for node in nodes]
        self.states, self.possible = ([node.states for node in each] for each in (nodes, left))
        self.shrunk = sum(1 << v for v, own in enumerate(self.states) if own != self.possible[v])
        arrows = [(parent, node.name) for node in left for parent in node.parents]
        self.dag = DAG(arrows, [node.name for node in left])
        self.inference = kind(self.dag, left)

    def weights(self, _: DAG, query: int, given: int, seen: Seen) -> list[Number]:
        """As `Inference.weights`, with the weight 0 wherever a state is impossible."""
        if not (query | given) & self.shrunk:
            return self.inference.weights(self.dag, query, given, seen)
        asked, found = members(query), {}
        observed = {v: self.states[v][k] for v, k in seen.items()}
        if all(state in self.possible[v] for v, state in observed.items()):
            seen = {v: self.possible[v].index(state) for v, state in observed.items()}
            weights = self.inference.weights(self.dag, query, given, seen)
            found = dict(zip(product(*[self.possible[v] for v in asked]), weights, strict=True))
        return [found.get(cell, 0) for cell in product(*[self.states[v] for v in asked])]
