import random
from itertools import combinations, permutations

import networkx as nx
import pytest

import reference as r
from tests.reference.networks import SATELLITE, random_graph


def independences(dag):
    return {
        (x, y, given)
        for x, y in combinations(sorted(dag.nodes), 2)
        for n in range(len(dag.nodes) - 1)
        for given in combinations(sorted(set(dag.nodes) - {x, y}), n)
        if dag.d_separated(x, y, given)
    }


@pytest.mark.parametrize("seed", range(20))
def test_relatives_and_orderings_agree_with_networkx(seed):
    edges, nodes = random_graph(random.Random(seed), 5)
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(nodes)
    for v in nodes:
        assert set(r.parents(edges, v, nodes)) == set(graph.predecessors(v))
        assert set(r.children(edges, v, nodes)) == set(graph.successors(v))
        assert set(r.ancestors(edges, v, nodes)) == nx.ancestors(graph, v)
        assert set(r.descendants(edges, v, nodes)) == nx.descendants(graph, v)
        assert set(r.markov_blanket(edges, v, nodes)) == set(nx.moral_graph(graph)[v])
        if others := r.markov_condition(edges, v, nodes):
            assert nx.is_d_separator(graph, v, set(others), set(graph.predecessors(v)))
    orderings = sorted(nx.all_topological_sorts(graph))
    assert sorted(r.causal_orderings(edges, nodes)) == orderings
    assert r.causal_ordering(edges, nodes) in orderings
    every = map(list, permutations(sorted(nodes)))
    assert [order for order in every if r.is_causal_ordering(edges, order, nodes)] == orderings


@pytest.mark.parametrize("ordering", ["BSED", "BSEDCC", "BSEDX"])
def test_an_ordering_lists_every_node_once(ordering):
    assert not r.is_causal_ordering(SATELLITE, list(ordering))
    with pytest.raises(r.InvalidParameter, match="every node once"):
        r.minimal_parents(SATELLITE, list(ordering))


def test_the_satellite_in_two_orders():
    assert r.minimal_edges(SATELLITE, list("BSEDC")) == SATELLITE
    assert r.minimal_parents(SATELLITE, list("BSEDC")) == r.factorization(SATELLITE)
    backwards = {"C": [], "D": ["C"], "E": ["C", "D"], "S": ["E"], "B": ["E", "S"]}
    assert r.minimal_parents(SATELLITE, list("CDESB")) == backwards


@pytest.mark.parametrize("seed", range(20))
def test_minimal_parents_claim_nothing_false_and_keep_no_spare_arrow(seed):
    edges, order = random_graph(random.Random(seed), 5)
    true, built = independences(r.DAG(edges, order)), r.minimal_edges(edges, order)
    assert independences(r.DAG(built, order)) <= true
    for spare in built:
        assert not independences(r.DAG([e for e in built if e != spare], order)) <= true


def test_equivalent_graphs_are_those_with_the_same_independences():
    dags = {
        frozenset(arrows)
        for order in permutations("ABC")
        for n in range(4)
        for arrows in combinations(combinations(order, 2), n)
    }
    stated = {arrows: frozenset(independences(r.DAG(arrows, list("ABC")))) for arrows in dags}
    assert (len(dags), len(set(stated.values()))) == (25, 11)
    for a, b in combinations(dags, 2):
        assert r.markov_equivalent(a, b) == (stated[a] == stated[b])


@pytest.mark.parametrize(
    ("edges", "cycle"),
    [
        ([("A", "A")], "A → A"),
        ([("R", "A"), ("A", "B"), ("B", "C"), ("C", "A"), ("C", "Z")], "A → B → C → A"),
    ],
)
def test_a_cycle_is_named(edges, cycle):
    assert not r.is_acyclic(edges)
    with pytest.raises(r.CyclicGraph, match=f"cycle: {cycle}$"):
        r.DAG(edges)


@pytest.mark.parametrize("edge", ["AB", ("A",), ("A", "B", "C"), (1, 2)])
def test_an_arrow_is_a_pair_of_names(edge):
    with pytest.raises(r.InvalidParameter, match="pair of names"):
        r.DAG([edge])
