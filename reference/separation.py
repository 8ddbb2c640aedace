"""d-separation with its reasons: paths, what opens or blocks them, and separators.

Each function takes a graph as (parent, child) pairs, with `nodes` for those that have no arrow.
`x`, `y` and `given` are each one name or several.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, islice, pairwise
from typing import Literal

from reference.arithmetic import within_limit
from reference.dag import DAG, MAX_COMPARED_NODES, Graph, Names, as_dag, members

MAX_PATHS = 1_000
MAX_PATH_STEPS = 50_000
MAX_CANDIDATES = 14

Route = tuple[int, ...]  # the positions in a DAG of a path's nodes


@dataclass(frozen=True)
class Junction:
    """An inner node of a path, and whether information passes it."""

    node: str
    kind: Literal["chain", "fork", "collider"]
    observed: bool
    observed_descendants: tuple[str, ...]  # listed for a collider only
    active: bool
    reason: str


@dataclass(frozen=True)
class Path:
    """A way from one node to another that follows arrows in either direction."""

    nodes: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]  # each as (parent, child)
    junctions: tuple[Junction, ...]
    active: bool
    text: str
    reason: str


def d_separated(
    edges: Graph, x: Names, y: Names, given: Names = (), nodes: Iterable[str] = ()
) -> bool:
    """Whether the evidence blocks every path between x and y, which makes them independent.

    An observed chain or fork blocks a path. A collider blocks it unless the collider or one of
    its descendants is observed.

    >>> collider = [("B", "E"), ("S", "E")]
    >>> d_separated(collider, "B", "S"), d_separated(collider, "B", "S", given=["E"])
    (True, False)
    """
    return as_dag(edges, nodes).d_separated(x, y, given)


def paths(
    edges: Graph, x: Names, y: Names, given: Names = (), nodes: Iterable[str] = ()
) -> list[Path]:
    """Every path between x and y, shortest first, with why it is active or blocked.

    >>> [path] = paths([("B", "E"), ("S", "E"), ("E", "D")], "B", "S", given=["D"])
    >>> path.text, path.active, path.reason
    ('B → E ← S', True, 'E is a collider and its descendant D is observed')
    """
    dag = as_dag(edges, nodes)
    return [_explain(dag, *found) for found in junctions_by_route(dag, x, y, given).items()]


def junctions_by_route(
    dag: DAG, x: Names, y: Names, given: Names
) -> dict[Route, tuple[Junction, ...]]:
    """What `paths` finds, before it is put into words."""
    xs, ys, zs = dag.roles(x, y, given)
    passages = _passages(dag, xs, ys)
    junctions = {each: _junction(dag, zs, *each) for each in set(chain(*passages.values()))}
    return {route: tuple(map(junctions.__getitem__, passages[route])) for route in passages}


def active_paths(
    edges: Graph, x: Names, y: Names, given: Names = (), nodes: Iterable[str] = ()
) -> list[Path]:
    """The paths that the evidence leaves open. There are none if x and y are d-separated."""
    return [path for path in paths(edges, x, y, given, nodes) if path.active]


def d_connected_nodes(
    edges: Graph, x: Names, given: Names = (), nodes: Iterable[str] = ()
) -> list[str]:
    """The unobserved nodes that an active path joins to x.

    >>> d_connected_nodes([("B", "E"), ("S", "E"), ("E", "D")], "B", given=["E"])
    ['S']
    """
    dag = as_dag(edges, nodes)
    within_limit(len(dag.nodes), MAX_COMPARED_NODES, "nodes")
    xs, zs = dag.encode(x), dag.encode(given)
    others = dag.decode(dag.encode(dag.nodes) & ~(xs | zs))
    return [y for y in others if not dag.d_separated(dag.decode(xs), y, dag.decode(zs))]


def is_minimal_separator(
    edges: Graph, x: Names, y: Names, given: Names, nodes: Iterable[str] = ()
) -> bool:
    """Whether `given` separates x from y, and no smaller part of it does.

    >>> chain = [("X", "A"), ("A", "B"), ("B", "Y")]
    >>> [is_minimal_separator(chain, "X", "Y", given) for given in (["A"], ["A", "B"])]
    [True, False]
    """
    dag = as_dag(edges, nodes)
    within_limit(len(dag.nodes), MAX_COMPARED_NODES, "nodes")
    xs, ys, zs = dag.roles(x, y, given)
    # If any smaller part separates, so does some part that lacks just one node.
    smaller = (zs ^ 1 << i for i in members(zs))
    return dag.separates(xs, ys, zs) and not any(dag.separates(xs, ys, z) for z in smaller)


def minimal_separators(
    edges: Graph, x: Names, y: Names, nodes: Iterable[str] = ()
) -> list[list[str]]:
    """Every minimal separator, smallest first. Neighbours have none.

    >>> arrows = [("A", "X"), ("A", "B"), ("B", "X"), ("C", "B"), ("C", "Y")]
    >>> minimal_separators(arrows, "X", "Y")
    [['C'], ['A', 'B']]
    """
    dag = as_dag(edges, nodes)
    xs, ys, _ = dag.roles(x, y, ())
    # A minimal separator holds only ancestors of the two sides.
    candidates = [1 << i for i in members(dag.with_ancestors(xs | ys) & ~(xs | ys))]
    within_limit(len(candidates) + (xs | ys).bit_count() - 2, MAX_CANDIDATES, "nodes to search")
    found: list[int] = []
    for size in range(len(candidates) + 1):
        for zs in map(sum, combinations(candidates, size)):
            if all(smaller & ~zs for smaller in found) and dag.separates(xs, ys, zs):
                found.append(zs)
    return [dag.decode(zs) for zs in found]


@lru_cache(maxsize=8)  # the same paths are often tried with one set of evidence after another
def _passages(dag: DAG, xs: int, ys: int) -> dict[Route, list[tuple[int, int]]]:
    """For each route, shortest first: its inner nodes, and how many of its arrows enter each."""
    routes = list(islice(_routes(dag, xs, ys), MAX_PATHS + 1))
    within_limit(len(routes), MAX_PATHS, "paths")
    within_limit(sum(map(len, routes)), MAX_PATH_STEPS, "steps along the paths")
    return {
        route: [
            (i, (dag.parent_sets[i] & (1 << before | 1 << after)).bit_count())
            for before, i, after in zip(route, route[1:], route[2:], strict=False)
        ]
        for route in sorted(routes, key=lambda route: (len(route), route))
    }


def _routes(dag: DAG, xs: int, ys: int) -> Iterator[Route]:
    """Paths that leave xs at once and end on first reaching ys."""
    unfinished: list[tuple[Route, int]] = [((i,), xs) for i in members(xs)]
    steps = 0
    while unfinished:
        route, visited = unfinished.pop()
        onward = members((dag.parent_sets[route[-1]] | dag.child_sets[route[-1]]) & ~visited)
        steps += len(onward) * (1 + len(route) // 20)
        within_limit(steps, MAX_PATH_STEPS, "steps in the search for paths")
        for i in onward:
            if ys >> i & 1:
                yield (*route, i)
            else:
                unfinished.append(((*route, i), visited | 1 << i))


def _explain(dag: DAG, route: Route, junctions: tuple[Junction, ...]) -> Path:
    nodes = dag.nodes
    steps = [(nodes[a], nodes[b], dag.child_sets[a] >> b & 1) for a, b in pairwise(route)]
    blocks = [j for j in junctions if not j.active]
    return Path(
        nodes=tuple([nodes[i] for i in route]),
        edges=tuple([(a, b) if ahead else (b, a) for a, b, ahead in steps]),
        junctions=junctions,
        active=not blocks,
        text=steps[0][0] + "".join([f" {'→' if ahead else '←'} {b}" for _, b, ahead in steps]),
        reason="; ".join([j.reason for j in blocks or junctions]) or "nothing can block one arrow",
    )


def _junction(dag: DAG, given: int, i: int, arrows_in: int) -> Junction:
    below = tuple(dag.decode(dag.descendant_sets[i] & given)) if arrows_in == 2 else ()
    return _judged(dag.nodes[i], arrows_in, bool(given >> i & 1), below)


@lru_cache(maxsize=256)
def _judged(node: str, arrows_in: int, observed: bool, below: tuple[str, ...]) -> Junction:
    if arrows_in < 2:
        kind: Literal["chain", "fork"] = "chain" if arrows_in else "fork"
        reason = f"{node} is the middle of a {kind} and is {'' if observed else 'not '}observed"
        return Junction(node, kind, observed, (), not observed, reason)
    if observed:
        why = "is observed"
    elif below:
        why = f"its descendant {below[0]} is observed"
    else:
        why = "neither it nor a descendant is observed"
    active = observed or bool(below)
    return Junction(node, "collider", observed, below, active, f"{node} is a collider and {why}")
