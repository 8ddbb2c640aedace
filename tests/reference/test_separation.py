import random
from itertools import combinations

import networkx as nx
import pytest

import reference as r
from tests.reference.networks import SATELLITE, random_graph


def question(seed, size):
    rng = random.Random(seed)
    edges, nodes = random_graph(rng, size, rng.uniform(1, 4) / size)
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(nodes)
    chosen = iter(rng.sample(nodes, size))
    x, y, given = ({next(chosen) for _ in range(rng.choice(n))} for n in ([1, 2], [1, 2], range(4)))
    return r.DAG(edges, nodes), graph, x, y, given


@pytest.mark.parametrize(
    ("x", "y", "given", "separated"),
    [
        ("B", "S", [], True),
        ("B", "S", ["E"], False),
        ("B", "S", ["D"], False),
        ("B", "S", ["C"], False),
        ("D", "C", [], False),
        ("D", "C", ["E"], True),
        (["B", "S"], ["D", "C"], "E", True),
    ],
)
def test_the_satellite(x, y, given, separated):
    assert r.d_separated(SATELLITE, x, y, given) is separated


@pytest.mark.parametrize(("size", "seeds"), [(7, 1000), (60, 200)])
def test_the_verdict_agrees_with_networkx(size, seeds):
    verdicts = []
    for seed in range(seeds):
        dag, graph, x, y, given = question(seed, size)
        verdicts.append(r.d_separated(dag, x, y, given))
        assert verdicts[-1] == nx.is_d_separator(graph, x, y, given), seed
    assert 0.1 < sum(verdicts) / seeds < 0.9


def test_paths_are_all_there_and_explain_the_verdict():
    for seed in range(300):
        dag, graph, x, y, given = question(seed, 7)
        paths = r.paths(dag, x, y, given)
        every = (p for start in x for p in nx.all_simple_paths(graph.to_undirected(), start, y))
        expected = [tuple(p) for p in every if not (x | y) & set(p[1:-1])]
        assert sorted(path.nodes for path in paths) == sorted(expected)
        assert all(set(path.edges) <= set(dag.edges) for path in paths)
        assert bool(r.active_paths(dag, x, y, given)) != nx.is_d_separator(graph, x, y, given)


@pytest.mark.parametrize(
    ("x", "y", "given", "text", "active", "reason"),
    [
        ("B", "D", [], "B → E → D", True, "E is the middle of a chain and is not observed"),
        ("D", "B", ["E"], "D ← E ← B", False, "E is the middle of a chain and is observed"),
        ("D", "C", ["E"], "D ← E → C", False, "E is the middle of a fork and is observed"),
        ("B", "S", [], "B → E ← S", False, "E is a collider and neither it nor a descendant"),
        ("B", "S", ["E"], "B → E ← S", True, "E is a collider and is observed"),
        ("B", "S", ["C"], "B → E ← S", True, "E is a collider and its descendant C is observed"),
        ("B", "E", [], "B → E", True, "nothing can block one arrow"),
    ],
)
def test_each_reason(x, y, given, text, active, reason):
    [path] = r.paths(SATELLITE, x, y, given)
    assert (path.text, path.active) == (text, active)
    assert path.reason.startswith(reason)


def test_both_minimal_separators_count():
    arrows = [("A", "X"), ("A", "B"), ("B", "X"), ("C", "B"), ("C", "Y")]
    assert r.minimal_separators(arrows, "X", "Y") == [["C"], ["A", "B"]]
    assert r.is_minimal_separator(arrows, "X", "Y", {"C"})
    assert r.is_minimal_separator(arrows, "X", "Y", {"A", "B"})
    assert not r.is_minimal_separator(arrows, "X", "Y", {"B"})
    assert not r.is_minimal_separator(arrows, "X", "Y", {"A", "C"})


def test_minimal_separators_agree_with_the_definition():
    for seed in range(100):
        dag, graph, x, y, _ = question(seed, 7)
        rest = set(graph) - x - y
        subsets = [frozenset(z) for n in range(6) for z in combinations(rest, n)]
        separators = [z for z in subsets if nx.is_d_separator(graph, x, y, set(z))]
        minimal = {z for z in separators if not any(other < z for other in separators)}
        assert set(map(frozenset, r.minimal_separators(dag, x, y))) == minimal
        assert {z for z in subsets if r.is_minimal_separator(dag, x, y, z)} == minimal


def test_connected_nodes():
    assert r.d_connected_nodes(SATELLITE, "B") == ["E", "D", "C"]
    assert r.d_connected_nodes(SATELLITE, "B", iter(["D"])) == ["E", "S", "C"]


@pytest.mark.parametrize("ask", [r.d_separated, r.paths, r.is_minimal_separator])
def test_an_overlap_is_named(ask):
    with pytest.raises(r.OverlappingSets, match="A is both asked about and given"):
        ask([("A", "B")], "A", "B", ["A"])
    with pytest.raises(r.OverlappingSets, match="B is on both sides"):
        ask([("A", "B")], ["A", "B"], "B", [])


def test_a_name_is_never_taken_apart_or_made_up():
    assert r.d_separated([("rain", "wet"), ("wet", "slip")], "rain", "slip", given="wet")
    assert r.d_separated(SATELLITE, "B", "alone", nodes=["alone"])
    with pytest.raises(r.UnknownName, match="no node 'alone'"):
        r.d_separated(SATELLITE, "B", "alone")
    with pytest.raises(r.InvalidParameter):
        r.d_separated(SATELLITE, "B", [])
