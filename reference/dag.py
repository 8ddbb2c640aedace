"""Directed acyclic graphs, and the d-separation verdict.

Inside, a set of nodes is an integer with one bit per node, so that a union is one operation.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from reference.arithmetic import LISTS, items, show, within_limit
from reference.errors import CyclicGraph, InvalidParameter, OverlappingSets, UnknownName

MAX_NODES = 10_000
MAX_EDGES = 100_000
MAX_COMPARED_NODES = 100  # for work that asks a question of every node, or of every pair
MAX_KEPT_EDGES = 100
Names = str | Iterable[str]

_BYTES = [tuple([i for i in range(8) if byte >> i & 1]) for byte in range(256)]


class DAG:
    """Arrows, as (parent, child) pairs, and any further nodes that have none.

    >>> dag = DAG([("B", "E"), ("S", "E"), ("E", "D")])
    >>> dag.parents("E"), dag.descendants("B")
    (['B', 'S'], ['E', 'D'])
    >>> dag.d_separated("B", "S"), dag.d_separated("B", "S", given=["D"])
    (True, False)
    """

    def __init__(self, edges: Iterable[Sequence[str]], nodes: Iterable[str] = ()) -> None:
        arrows = tuple(dict.fromkeys(map(_edge, items(edges, "the edges"))))
        self._connect(arrows, dict.fromkeys(chain(names(nodes), *arrows)))

    def _connect(self, edges: tuple[tuple[str, str], ...], nodes: Iterable[str]) -> None:
        self.edges, self.nodes = edges, tuple(nodes)
        within_limit(len(self.nodes), MAX_NODES, "nodes")
        within_limit(len(edges), MAX_EDGES, "arrows")
        self.index = index = {node: i for i, node in enumerate(self.nodes)}
        self.parent_sets = parents = [0] * len(index)
        self.child_sets = children = [0] * len(index)
        for parent, child in edges:
            i, j = index[parent], index[child]
            parents[j] |= 1 << i
            children[i] |= 1 << j
        self.order, self.ancestor_sets = self._from_the_roots()

    def __repr__(self) -> str:
        return f"DAG({list(self.edges)}, nodes={list(self.nodes)})"

    @cached_property
    def descendant_sets(self) -> list[int]:
        descendants = self.child_sets.copy()
        for i in reversed(self.order):
            descendants[i] |= gather(descendants, self.child_sets[i])
        return descendants

    def encode(self, nodes: Names) -> int:
        """One node or several, as a set of bits."""
        chosen = 0
        try:
            if isinstance(nodes, str):
                return 1 << self.index[nodes]
            for node in nodes:
                chosen |= 1 << self.index[node]
        except KeyError as error:
            message = f"there is no node {show(error.args[0])}; there are {show(list(self.nodes))}"
            raise UnknownName(message) from None
        except TypeError:
            raise InvalidParameter(f"expected names of nodes, not {show(nodes)}") from None
        return chosen

    def decode(self, chosen: int) -> list[str]:
        return [self.nodes[i] for i in members(chosen)]

    def parents(self, nodes: Names) -> list[str]:
        return self._related(self.parent_sets, nodes)

    def children(self, nodes: Names) -> list[str]:
        return self._related(self.child_sets, nodes)

    def ancestors(self, nodes: Names) -> list[str]:
        return self._related(self.ancestor_sets, nodes)

    def descendants(self, nodes: Names) -> list[str]:
        return self._related(self.descendant_sets, nodes)

    def d_separated(self, x: Names, y: Names, given: Names = ()) -> bool:
        """Whether the evidence blocks every path between the node or nodes x and y."""
        return self.separates(*self.roles(x, y, given))

    def roles(self, x: Names, y: Names, given: Names) -> tuple[int, int, int]:
        """The three sets of a question about independence, which must not overlap."""
        xs, ys, zs = self.encode(x), self.encode(y), self.encode(given)
        if shared := xs & ys or (xs | ys) & zs:
            where = "on both sides" if xs & ys else "both asked about and given"
            raise OverlappingSets(f"the sets overlap: {', '.join(self.decode(shared))} is {where}")
        if not (xs and ys):
            raise InvalidParameter("each side of the question needs at least one node")
        return xs, ys, zs

    def separates(self, xs: int, ys: int, zs: int) -> bool:
        return not self.bayes_ball(xs, zs, self.with_ancestors(xs | ys | zs), ys) & ys

    def with_ancestors(self, chosen: int) -> int:
        return chosen | gather(self.ancestor_sets, chosen)

    def bayes_ball(self, start: int, given: int, within: int, goal: int = 0) -> int:
        """The nodes whose tables bear on `start`, stopping early at a node of `goal`.

        `within` holds the question's nodes and their ancestors. Nothing else matters, and in it
        a ball passes an unobserved node in every direction. An observed node stops a ball from a
        child, and sends a ball from a parent back to all its parents.
        """
        parents, children, unobserved = self.parent_sets, self.child_sets, ~given
        reached = waiting = start
        while waiting and not reached & goal:
            i = waiting.bit_length() - 1
            node = 1 << i
            onward = parents[i] & unobserved
            if node & unobserved:
                onward |= children[i] & within
            waiting ^= node | onward & ~reached
            reached |= onward
        return reached

    def _related(self, relation: list[int], nodes: Names) -> list[str]:
        return self.decode(gather(relation, self.encode(nodes)))

    def _from_the_roots(self) -> tuple[list[int], list[int]]:
        """The nodes with parents before children, and each node's ancestors."""
        ancestors = self.parent_sets.copy()
        missing = list(map(int.bit_count, ancestors))
        order = [i for i, count in enumerate(missing) if not count]
        for i in order:
            for child in members(self.child_sets[i]):
                ancestors[child] |= ancestors[i]
                missing[child] -= 1
                if not missing[child]:
                    order.append(child)
        if len(order) < len(self.nodes):
            raise CyclicGraph(f"the arrows form a cycle: {' → '.join(self._cycle(missing))}")
        return order, ancestors

    def _cycle(self, missing: list[int]) -> list[str]:
        """Walk up from a node that could not be ordered, until a node comes round again."""
        walked: dict[int, int] = {}
        i = missing.index(max(missing))
        while i not in walked:
            walked[i] = len(walked)
            i = next(parent for parent in members(self.parent_sets[i]) if missing[parent])
        return [self.nodes[j] for j in reversed([*list(walked)[walked[i] :], i])]


Graph = DAG | Iterable[Sequence[str]]


def as_dag(edges: Graph, nodes: Iterable[str] = ()) -> DAG:
    if isinstance(edges, DAG):
        return DAG(edges.edges, [*edges.nodes, *names(nodes)]) if nodes else edges
    arrows = tuple(map(_edge, items(edges, "the edges")))
    return DAG(arrows, nodes) if nodes or len(arrows) > MAX_KEPT_EDGES else _kept_dag(arrows)


_kept_dag = lru_cache(maxsize=16)(DAG)  # one graph is usually asked many questions in a row


def names(nodes: Names) -> list[str]:
    """One name or several, as a list without repeats. A set is sorted, to be repeatable."""
    listed = [nodes] if isinstance(nodes, str) else items(nodes, "the names")
    for name in listed:
        if not isinstance(name, str):
            raise InvalidParameter(f"a name must be text, not {show(name)}")
    return sorted(listed) if isinstance(nodes, set | frozenset) else list(dict.fromkeys(listed))


def members(chosen: int) -> Sequence[int]:
    """The positions of the bits that are set.

    >>> list(members(0b1101))
    [0, 2, 3]
    """
    if chosen < 256:
        return _BYTES[chosen]
    found = []
    while chosen:
        i = chosen.bit_length() - 1
        found.append(i)
        chosen ^= 1 << i
    found.reverse()
    return found


def gather(relation: Sequence[int] | Mapping[int, int], chosen: int) -> int:
    """The union of the sets that a relation gives to each chosen node."""
    union = 0
    while chosen:
        i = chosen.bit_length() - 1
        union |= relation[i]
        chosen ^= 1 << i
    return union


def _edge(edge: Sequence[str]) -> tuple[str, str]:
    if isinstance(edge, LISTS) and len(edge) == 2:
        parent, child = edge
        if isinstance(parent, str) and isinstance(child, str):
            return parent, child
    raise InvalidParameter(f"an arrow is a pair of names (parent, child), not {show(edge)}")
