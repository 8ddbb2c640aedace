"""d-separation as students get it wrong, and questions on which that shows."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from grader.problems.errors import Fault
from grader.problems.helpers.chance import Names, node_names, pick, random_dag, sample, shuffle
from grader.problems.language.budget import spend
from grader.quoting import did_you_mean
from reference import DAG, Junction, d_connected_nodes
from reference.dag import as_dag
from reference.separation import junctions_by_route

Paths = list[tuple[Junction, ...]]  # the junctions of each, shortest first

MAX_GRAPHS = 300
EFFECTS = {  # by whether the evidence blocks some path, and whether it opens one
    (False, False): "neither",
    (True, False): "blocks",
    (False, True): "opens",
    (True, True): "both",
}


def _paths(edges: Any, x: Any, y: Any, given: Any) -> Paths:
    return list(junctions_by_route(as_dag(edges), x, y, given).values())


def _is_active(path: tuple[Junction, ...]) -> bool:
    return all(junction.active for junction in path)


def _passing(collider_is_open: Callable[[Junction], bool]) -> Callable[[Paths], bool]:
    def passes(junction: Junction) -> bool:
        return collider_is_open(junction) if junction.kind == "collider" else junction.active

    return lambda found: any(all(map(passes, path)) for path in found)


# Whether a student who follows each method thinks that some path is open.
METHODS: dict[str, Callable[[Paths], bool]] = {
    "observed_collider_blocks": _passing(lambda j: j.active and not j.observed),
    "descendant_overlooked": _passing(lambda j: j.observed),
    "collider_open": _passing(lambda j: True),
    "one_path": lambda found: any(map(_is_active, found[:1])),
}


def d_separated_wrongly(method: str, edges: Any, x: Any, y: Any, given: Any = ()) -> bool:
    """The verdict of a student who follows a wrong method: "observed_collider_blocks",
    "descendant_overlooked", "collider_open" or "one_path" (only the shortest is checked)."""
    if method not in METHODS:
        advice = did_you_mean(method, METHODS) or f"; the methods are {', '.join(METHODS)}"
        raise Fault(f"unknown wrong method{advice}")
    found = _paths(edges, x, y, given)
    spend(10 * len(found))
    return not METHODS[method](found)


def d_connected_wrongly(method: str, edges: Any, x: Any, given: Any = ()) -> list[str] | None:
    """The nodes that such a student takes to be d-connected to x; None if the method makes no
    difference on this graph, so that the mistake does not apply."""
    dag = as_dag(edges)
    right = d_connected_nodes(dag, x, given)
    asked = dag.decode(dag.encode(x) | dag.encode(given))
    others = (node for node in dag.nodes if node not in asked)
    wrong = [y for y in others if not d_separated_wrongly(method, dag, x, y, given)]
    return None if wrong == right else wrong


def evidence_effect(edges: Any, x: Any, y: Any, given: Any) -> str:
    """What the evidence does to the paths between x and y: it "blocks" one that was active,
    "opens" one that was blocked, does "both", or does "neither"."""
    before_and_after = [
        ("collider" not in [junction.kind for junction in path], _is_active(path))
        for path in _paths(edges, x, y, given)
    ]
    spend(10 * sum(map(any, before_and_after)))
    return EFFECTS[(True, False) in before_and_after, (False, True) in before_and_after]


def random_separation(
    nodes: int | Names,
    arrows: int,
    separated: bool,
    exposing: str | None = None,
    effect: str | None = None,
) -> dict[str, Any]:
    """A dict of `edges`, `x`, `y` and `given` (up to two nodes), with x and y not neighbours, that
    has this verdict, and on which the wrong method `exposing` gives the other. `effect`, if
    given, is its `evidence_effect`."""
    if effect not in (None, *EFFECTS.values()):
        raise Fault(f"the effect is one of {', '.join(EFFECTS.values())}")
    names = node_names(nodes)
    for _ in range(MAX_GRAPHS):
        edges = random_dag(names, arrows)
        dag = DAG(edges)
        apart = [pair for pair in combinations(names, 2) if {pair, pair[::-1]}.isdisjoint(edges)]
        for pair in shuffle(apart)[:4]:
            x, y = shuffle(pair)
            rest = [node for node in names if node not in pair]
            given = sorted(sample(rest, min(pick([0, 1, 1, 1, 2, 2, 2]), len(rest))))
            if (
                dag.d_separated(x, y, given) == separated
                and (not exposing or d_separated_wrongly(exposing, dag, x, y, given) != separated)
                and (not effect or evidence_effect(dag, x, y, given) == effect)
            ):
                return {"edges": edges, "x": x, "y": y, "given": given}
    raise Fault('found no such question; only "collider_open" can go with separated=yes')


HELPERS = [d_separated_wrongly, d_connected_wrongly, evidence_effect]
