from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest

import reference as r
from tests.reference.networks import SATELLITE, random_network

ROOT = r.Node("A", ["a", "b"], [], [[0.5, 0.5]])


def test_the_satellite():
    net = r.satellite()
    world = {"B": False, "S": False, "E": False, "D": True, "C": False}
    assert r.network_edges(net) == SATELLITE
    assert r.free_parameters(net) == 10
    assert r.probability(net, world) == F("0.034228656")
    assert prod(r.chain_rule_terms(net, world).values()) == F("0.034228656")
    assert r.probability(net, {"E": True}) == F("0.125536")


@pytest.mark.parametrize("posterior", [r.posterior, r.posterior_by_enumeration])
@pytest.mark.parametrize(("seen", "p"), [("DC", 0.0753055), ("E", 0.0757392), ("ES", 0.0103093)])
def test_explaining_away(posterior, seen, p):
    found = posterior(r.satellite(), "B", dict.fromkeys(seen, True))[True]
    assert type(found) is F
    assert round(float(found), 7) == p


@pytest.mark.parametrize(
    ("net", "collider"),
    [
        (r.chain_network(F("0.3"), [F("0.2"), F("0.9")], [F("0.1"), F("0.6")]), False),
        (r.fork_network(F("0.3"), [F("0.2"), F("0.9")], [F("0.1"), F("0.6")]), False),
        (r.collider_network(F("0.3"), F("0.4"), [F("0.1"), F("0.6"), F("0.7"), F("0.9")]), True),
    ],
)
def test_the_three_structures_by_graph_and_by_numbers(net, collider):
    table = r.joint_table(net, ["X", "Z", "Y"])
    assert net.d_separated("X", "Z") == r.is_independent(table) == collider
    assert net.d_separated("X", "Z", ["Y"]) == r.is_independent(table, given=2) != collider


@pytest.mark.parametrize("number", [F, float])
def test_the_joint_is_the_product_of_the_factors(number):
    net = random_network(3, size=5, number=number)
    whole = r.factor_product(r.network_factor(net, node) for node in net.nodes)
    first, *_, seen, last = net.nodes
    expected = whole.condition({seen: "s0"}).marginal([last, first]).normalize()
    found = r.joint_posterior(net, [last, first], {seen: "s0"})
    assert found.table == pytest.approx(expected.table)
    for (a, b), p in expected.table.items():
        assert net.probability({last: a, first: b}, {seen: "s0"}) == pytest.approx(p)


def test_completions_sum_to_the_probability():
    net, event = r.satellite(), {"D": True, "B": False}
    terms = [prod(r.chain_rule_terms(net, world).values()) for world in r.completions(net, event)]
    assert (len(terms), sum(terms)) == (4, net.probability(event))
    with pytest.raises(r.InvalidParameter, match="no state for"):
        r.chain_rule_terms(net, event)


def test_an_event_may_repeat_or_contradict_the_evidence():
    net = r.satellite()
    assert net.probability({}) == net.probability({"B": True}, {"B": True}) == 1
    assert net.probability({"B": False}, {"B": True}) == 0


def test_one_float_makes_every_result_a_float():
    net = r.binary_network({"A": F(1, 4), "B": (["A"], {True: 0.5, False: 1})})
    assert [type(p) for p in net.posterior("A").values()] == [float, float]
    assert net.probability({"B": True}) == 0.875


def test_samples_follow_the_joint_and_repeat_with_the_seed():
    net = random_network(11, size=4, number=F, zeros=True, density=0.7)
    samples = r.sample(net, 20_000, seed=1)
    counts = Counter(tuple(sample.values()) for sample in samples)
    for world in product(*net.states.values()):
        p = net.probability(dict(zip(net.nodes, world, strict=True)))
        assert abs(counts[world] - 20_000 * p) <= 4.5 * (20_000 * p * (1 - p)) ** 0.5
    assert net.sample(50, seed=2) == net.sample(50, seed=2) != net.sample(50, seed=3)


@pytest.mark.parametrize(
    ("parents", "rows", "message"),
    [
        (["A"], [[0.5, 0.5], [0.6, 0.6]], r"node B, row \(b\): the probabilities sum to 1.2"),
        ([], [[F("0.333333"), F("0.666666")]], "sum to 0.999999"),
        ([], [[1.5, -0.5]], "from 0 to 1"),
        ([], [[float("nan"), 1.0]], "finite"),
        ([], [[1.0]], "expected 2 probabilities"),
        (["A"], [[0.5, 0.5]], "needs 2 rows, not 1"),
        (["A"], {"a": [0.5, 0.5]}, r"row \(b\).*missing"),
        (["A"], {"a": [1, 0], "b": [1, 0], "c": [1, 0]}, r"row \(c\).*no such states"),
        (["Z"], [], "not a node"),
        (["A", "A"], [], "twice"),
        (["B"], [[1, 0], [0, 1]], "cycle: B → B"),
    ],
)
def test_a_bad_table_is_refused(parents, rows, message):
    with pytest.raises(r.ModelError, match=message):
        r.Network([ROOT, r.Node("B", ["x", "y"], parents, rows)])


def test_two_nodes_cannot_share_a_name():
    with pytest.raises(r.InvalidNetwork, match="two nodes named A"):
        r.Network([ROOT, ROOT])


@pytest.mark.parametrize("posterior", [r.posterior, r.posterior_by_enumeration])
@pytest.mark.parametrize(
    ("query", "evidence", "error", "message"),
    [
        ("Z", {}, r.UnknownName, "no node 'Z'"),
        ("B", {"Z": True}, r.UnknownName, "no node 'Z'"),
        ("B", {"S": "on"}, r.UnknownName, "'S' has no state 'on'"),
        ("B", {"B": True}, r.OverlappingSets, "B is both"),
        ("B", ["E"], r.InvalidParameter, "dict"),
        (["B", "S"], {}, r.InvalidParameter, "name"),
    ],
)
def test_a_bad_query_is_refused(posterior, query, evidence, error, message):
    with pytest.raises(error, match=message):
        posterior(r.satellite(), query, evidence)


@pytest.mark.parametrize(
    "function",
    [
        lambda net, seen: r.posterior(net, "E", seen),
        lambda net, seen: r.posterior_by_enumeration(net, "E", seen),
        r.probability,
        r.chain_rule_terms,
        r.completions,
    ],
)
def test_yes_and_no_name_the_states_true_and_false(function):
    net = r.satellite()
    assert function(net, {"S": "yes", "B": "No"}) == function(net, {"S": True, "B": False})
