"""What a graph's shape says: relatives, orderings, the Markov condition and equivalence.

Each function takes a graph as (parent, child) pairs, with `nodes` for those that have no arrow.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

from reference.arithmetic import items, within_limit
from reference.dag import DAG, MAX_COMPARED_NODES, Graph, Names, as_dag, gather, names
from reference.errors import CyclicGraph, InvalidParameter

MAX_ORDERINGS = 5_040


def is_acyclic(edges: Graph) -> bool:
    """Whether no arrows lead back to where they started.

    >>> is_acyclic([("A", "B"), ("B", "A")])
    False
    """
    try:
        as_dag(edges)
    except CyclicGraph:
        return False
    return True


def parents(edges: Graph, node: Names, nodes: Iterable[str] = ()) -> list[str]:
    """The nodes with an arrow into this one."""
    return as_dag(edges, nodes).parents(node)


def children(edges: Graph, node: Names, nodes: Iterable[str] = ()) -> list[str]:
    """The nodes with an arrow from this one."""
    return as_dag(edges, nodes).children(node)


def ancestors(edges: Graph, node: Names, nodes: Iterable[str] = ()) -> list[str]:
    """The nodes from which arrows lead to this one."""
    return as_dag(edges, nodes).ancestors(node)


def descendants(edges: Graph, node: Names, nodes: Iterable[str] = ()) -> list[str]:
    """The nodes to which arrows lead from this one."""
    return as_dag(edges, nodes).descendants(node)


def factorization(edges: Graph, nodes: Iterable[str] = ()) -> dict[str, list[str]]:
    """Each node with its parents, parents first: the factors of Π P(node | parents).

    >>> factorization([("B", "E"), ("S", "E")])
    {'B': [], 'S': [], 'E': ['B', 'S']}
    """
    dag = as_dag(edges, nodes)
    return {node: dag.parents(node) for node in causal_ordering(dag)}


def markov_condition(edges: Graph, node: str, nodes: Iterable[str] = ()) -> list[str]:
    """What a node is independent of given its parents: its other non-descendants.

    >>> markov_condition([("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")], "D")
    ['B', 'S', 'C']
    """
    dag = as_dag(edges, nodes)
    related = {*dag.parents([node]), *dag.descendants(node), node}
    return [other for other in dag.nodes if other not in related]


def markov_blanket(edges: Graph, node: str, nodes: Iterable[str] = ()) -> list[str]:
    """Parents, children and the children's other parents, which screen off everything else.

    >>> markov_blanket([("B", "E"), ("S", "E"), ("E", "D")], "B")
    ['E', 'S']
    """
    dag = as_dag(edges, nodes)
    own = dag.encode(node)
    family = own | gather(dag.child_sets, own)
    return dag.decode((family | gather(dag.parent_sets, family)) & ~own)


def v_structures(edges: Graph) -> list[tuple[str, str, str]]:
    """The colliders a → c ← b whose parents are not neighbours, as (a, c, b).

    >>> v_structures([("B", "E"), ("S", "E"), ("E", "D")])
    [('B', 'E', 'S')]
    """
    dag = _small(edges)
    neighbours = _skeleton(dag)
    return [
        (a, c, b)
        for c in dag.nodes
        for a, b in combinations(sorted(dag.parents(c)), 2)
        if frozenset((a, b)) not in neighbours
    ]


def markov_equivalent(first: Graph, second: Graph) -> bool:
    """Whether two graphs state the same independences: same skeleton, same v-structures.

    >>> chain, fork = [("A", "B"), ("B", "C")], [("B", "A"), ("B", "C")]
    >>> markov_equivalent(chain, fork), markov_equivalent(chain, [("A", "B"), ("C", "B")])
    (True, False)
    """
    a, b = as_dag(first), as_dag(second)
    return _skeleton(a) == _skeleton(b) and set(v_structures(a)) == set(v_structures(b))


def causal_ordering(edges: Graph, nodes: Iterable[str] = ()) -> list[str]:
    """One order in which every cause comes before its effects."""
    dag = as_dag(edges, nodes)
    return [dag.nodes[i] for i in dag.order]


def causal_orderings(edges: Graph, nodes: Iterable[str] = ()) -> list[list[str]]:
    """Every order in which each cause comes before its effects.

    >>> causal_orderings([("B", "E"), ("S", "E")])
    [['B', 'S', 'E'], ['S', 'B', 'E']]
    """
    dag = _small(edges, nodes)
    orderings: list[list[str]] = [[]]
    # Each beginning can be finished, so there are never more beginnings than orderings.
    placed = [0]
    for _ in dag.nodes:
        ready = {done: _ready(dag, done) for done in set(placed)}
        within_limit(sum(len(ready[done]) for done in placed), MAX_ORDERINGS, "orderings")
        pairs = zip(orderings, placed, strict=True)
        orderings = [[*start, dag.nodes[i]] for start, done in pairs for i in ready[done]]
        placed = [done | 1 << i for done in placed for i in ready[done]]
    return orderings


def is_causal_ordering(edges: Graph, ordering: Sequence[str], nodes: Iterable[str] = ()) -> bool:
    """Whether an ordering lists every node once, each after its parents.

    >>> is_causal_ordering([("B", "E"), ("S", "E")], ["B", "E", "S"])
    False
    """
    dag, listed = as_dag(edges, nodes), items(ordering, "the ordering")
    place = {node: i for i, node in enumerate(names(listed))}
    return sorted(listed) == sorted(dag.nodes) and all(place[a] < place[b] for a, b in dag.edges)


def minimal_parents(edges: Graph, ordering: Sequence[str]) -> dict[str, list[str]]:
    """The parents that each node needs when a network is built in this order.

    `edges` is the true graph. An earlier node is needed unless the other earlier nodes make it
    irrelevant. An order against the causes costs arrows:

    >>> minimal_parents([("B", "E"), ("S", "E")], ["E", "B", "S"])
    {'E': [], 'B': ['E'], 'S': ['E', 'B']}
    """
    order = items(ordering, "the ordering")
    dag = _small(edges, order)
    if sorted(order) != sorted(dag.nodes):
        raise InvalidParameter("the ordering must list every node once")
    needed = {}
    for k, node in enumerate(order):
        own, earlier = dag.encode(node), dag.encode(order[:k])
        needed[node] = [
            p for p in order[:k] if not dag.separates(own, dag.encode(p), earlier ^ dag.encode(p))
        ]
    return needed


def minimal_edges(edges: Graph, ordering: Sequence[str]) -> list[tuple[str, str]]:
    """The arrows of `minimal_parents`, as (parent, child) pairs."""
    needed = minimal_parents(edges, ordering)
    return [(parent, node) for node in needed for parent in needed[node]]


def elimination_scopes(edges: Graph, order: Sequence[str]) -> list[list[str]]:
    """The variables of the product that each step of variable elimination makes, in this order.

    A step multiplies the factors that mention its variable, and leaves one factor over the others.

    >>> elimination_scopes([("A", "B"), ("B", "C"), ("B", "D")], ["B", "A"])
    [['A', 'B', 'C', 'D'], ['A', 'C', 'D']]
    """
    dag, listed = _small(edges), names(items(order, "the order"))
    if len(set(listed)) < len(listed) or not set(listed) <= set(dag.nodes):
        raise InvalidParameter("the order must list nodes of the graph, each at most once")
    factors, scopes = [{node, *dag.parents([node])} for node in dag.nodes], []
    for node in listed:
        product = set[str]().union(*(factor for factor in factors if node in factor))
        factors = [factor for factor in factors if node not in factor] + [product - {node}]
        scopes.append([other for other in dag.nodes if other in product])
    return scopes


def _small(edges: Graph, nodes: Iterable[str] = ()) -> DAG:
    dag = as_dag(edges, nodes)
    within_limit(len(dag.nodes), MAX_COMPARED_NODES, "nodes")
    return dag


def _skeleton(dag: DAG) -> set[frozenset[str]]:
    return {frozenset(edge) for edge in dag.edges}


def _ready(dag: DAG, done: int) -> list[int]:
    return [i for i, above in enumerate(dag.parent_sets) if not (done >> i & 1 or above & ~done)]
