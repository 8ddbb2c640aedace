import random
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest

import reference as r
from reference import arrays, exact
from tests.reference.networks import random_network, random_query, shipped, shipped_text
from tests.support.effort import repeats

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")
METHODS = [r.posterior, r.posterior_by_enumeration]


def outcome(posterior, *arguments):
    try:
        return posterior(*arguments)
    except r.ImpossibleEvidence:
        return None


def assert_agrees_with_pgmpy(ours, model, queries):
    from pgmpy.inference import VariableElimination

    engine, rng = VariableElimination(model), random.Random(0)
    for _ in range(queries):
        query, evidence = random_query(rng, ours, possible=True)
        theirs = engine.query([query], evidence, show_progress=False)
        expected = dict(zip(theirs.state_names[query], theirs.values, strict=True))
        assert ours.posterior(query, evidence) == pytest.approx(expected, rel=0, abs=1e-9)


@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize("safe_total", [arrays.SAFE_TOTAL, 2], ids=["plain", "logarithms"])
def test_elimination_agrees_with_enumeration(zeros, safe_total, monkeypatch):
    monkeypatch.setattr(arrays, "SAFE_TOTAL", safe_total)
    impossible = 0
    for seed in range(40):
        fractions, floats = (random_network(seed, 8, number, zeros) for number in (F, float))
        for k in range(3):
            asked = random_query(random.Random(3 * seed + k), fractions)
            expected = outcome(r.posterior_by_enumeration, fractions, *asked)
            assert outcome(r.posterior, fractions, *asked) == expected
            assert outcome(r.posterior, floats, *asked) == pytest.approx(expected, abs=1e-12)
            impossible += expected is None
    assert bool(impossible) == zeros


def as_pgmpy(ours):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    model = DiscreteBayesianNetwork(ours.edges)
    model.add_nodes_from(ours.nodes)
    for name, states, parents, rows in ours.tables.values():
        labels = {v: list(ours.states[v]) for v in (name, *parents)}
        sizes = [len(labels[parent]) for parent in parents]
        model.add_cpds(TabularCPD(name, len(states), np.transpose(rows), parents, sizes, labels))
    return model


@pytest.mark.parametrize("seed", range(8))
def test_random_networks_agree_with_pgmpy(seed):
    ours = random_network(seed, size=25, zeros=seed % 2, density=0.15)
    assert_agrees_with_pgmpy(ours, as_pgmpy(ours), queries=15)


def test_a_large_network_with_impossible_states_agrees_with_pgmpy():
    ours = r.Network.from_bif(shipped("water"))
    assert_agrees_with_pgmpy(ours, as_pgmpy(ours), queries=10)


@pytest.mark.parametrize(
    "name",
    ["asia", "survey", "sachs", "child", "alarm", "hepar2", "win95pts"][: repeats(7, 5)],
)
def test_standard_networks_agree_with_pgmpy(name):
    from pgmpy.readwrite import BIFReader

    model = BIFReader(string=shipped_text(name)).get_model()
    assert_agrees_with_pgmpy(r.Network.from_bif(shipped(name)), model, queries=repeats(25))


def test_asia():
    net = r.Network.from_bif(shipped("asia"))
    p = net.posterior("tub", {"asia": "yes", "dysp": "yes"})["yes"]
    assert (type(p), round(p, 6)) == (float, 0.087751)
    assert net.d_separated("tub", "smoke", given=["dysp"]) is False
    assert net.free_parameters == 18


@pytest.mark.parametrize("posterior", METHODS)
@pytest.mark.parametrize("number", [F, float])
def test_impossible_evidence_is_an_error_even_when_irrelevant(posterior, number):
    half, never, always = number(0.5), number(0), number(1)
    copy = [never, always]
    net = r.binary_network({"Q": half, "A": half, "B": (["A"], copy), "C": (["B"], copy)})
    with pytest.raises(r.ImpossibleEvidence):
        posterior(net, "Q", {"A": True, "C": False})
    with pytest.raises(r.ImpossibleEvidence):
        net.probability({"Q": True}, {"A": True, "C": False})
    assert net.probability({"A": True, "C": False}) == 0


@pytest.mark.parametrize("posterior", METHODS)
@pytest.mark.parametrize("number", [F, float])
def test_two_thousand_observations_do_not_underflow(posterior, number):
    sensor = (["H"], [number("0.1"), number("0.9")])
    evidence = {f"e{i}": i <= 1000 for i in range(2001)}
    net = r.binary_network({"H": number("0.5"), **dict.fromkeys(evidence, sensor)})
    assert posterior(net, "H", evidence)[True] == pytest.approx(0.9, abs=1e-9)


def test_a_long_hidden_chain_agrees_with_filtering():
    rng, tables, evidence, belief = random.Random(0), {"x0": 0.5}, {}, 0.5
    for t in range(1, 1500):
        tables |= {f"x{t}": ([f"x{t - 1}"], [0.2, 0.7]), f"y{t}": ([f"x{t}"], [0.1, 0.6])}
        evidence[f"y{t}"] = seen = rng.random() < 0.5
        prior, (hit, miss) = 0.2 + 0.5 * belief, (0.6, 0.1) if seen else (0.4, 0.9)
        belief = prior * hit / (prior * hit + (1 - prior) * miss)
    net = r.binary_network(tables)
    assert net.posterior("x1499", evidence)[True] == pytest.approx(belief, abs=1e-9)
    assert net.probability({"x1499": True}, evidence) == pytest.approx(belief, abs=1e-9)


def test_very_unlikely_irrelevant_evidence_is_not_called_impossible():
    evidence = {f"e{i}": True for i in range(100)}
    net = r.binary_network({"Q": 0.25, "H": 0.5, **dict.fromkeys(evidence, (["H"], [0, 1e-9]))})
    assert net.posterior("Q", evidence)[True] == pytest.approx(0.25)


@pytest.mark.parametrize("posterior", METHODS)
@pytest.mark.parametrize("number", [F, float])
def test_an_oversized_query_is_refused_before_any_table_is_built(posterior, number, monkeypatch):
    p = number("0.5")
    pairs = {f"{a}-{b}": ([f"{a}", f"{b}"], [p] * 4) for a in range(40) for b in range(a)}
    net = r.binary_network({f"{a}": p for a in range(40)} | pairs)
    assert posterior(net, "0", {"1-0": True})[True] == p
    monkeypatch.delattr(np, "einsum")
    monkeypatch.delattr(exact.ExactInference, "_sum_product")
    with pytest.raises(r.TooLarge, match="the limit is"):
        posterior(net, "0", dict.fromkeys(pairs, True))


def test_a_grid_that_defeats_the_greedy_order_is_still_answered():
    """Each node copies its left or upper neighbour at random, so all share the corner's chance."""
    tables = {"0,0": 0.3}
    for i, j in list(product(range(15), repeat=2))[1:]:
        parents = [f"{a},{b}" for a, b in [(i - 1, j), (i, j - 1)] if min(a, b) >= 0]
        tables[f"{i},{j}"] = (parents, [0, 1] if len(parents) == 1 else [0, 0.5, 0.5, 1])
    assert r.binary_network(tables).posterior("14,14")[True] == pytest.approx(0.3)


@pytest.mark.parametrize("small", [0, 100])
@pytest.mark.parametrize("matrix_cells", [0, 10**9], ids=["matrices", "pairs"])
def test_the_methods_for_large_products_agree_with_fractions(small, matrix_cells, monkeypatch):
    monkeypatch.setattr(arrays, "_REORDER_CELLS", 0)
    monkeypatch.setattr(arrays, "_PAIRWISE_CELLS", 0)
    monkeypatch.setattr(arrays, "_MATRIX_CELLS", matrix_cells)
    monkeypatch.setattr(arrays.FloatInference, "small", small)
    for seed in range(30):
        fractions, floats = (random_network(seed, 9, number, seed % 2) for number in (F, float))
        query, evidence = random_query(random.Random(seed), fractions, possible=True)
        asked = [query, *[name for name in floats.nodes if name not in evidence][:2]]
        expected = fractions.joint(asked, evidence).values
        assert floats.joint(asked, evidence).values == pytest.approx(expected, abs=1e-12)


def test_large_products_agree_with_enumeration(monkeypatch):
    monkeypatch.setattr(arrays, "_PAIRWISE_CELLS", 0)
    monkeypatch.setattr(arrays, "_MATRIX_CELLS", 0)
    monkeypatch.setattr(arrays.FloatInference, "small", 0)
    net, rng = r.Network.from_bif(shipped("sachs")), random.Random(0)
    for world in net.sample(20, seed=0):
        query, *seen = rng.sample(net.nodes, 6)
        evidence = {name: world[name] for name in seen}
        expected = r.posterior_by_enumeration(net, query, evidence)
        assert net.posterior(query, evidence) == pytest.approx(expected, abs=1e-6)


def test_a_costly_plan_gives_way_to_a_cheaper_one(monkeypatch):
    def cells(network, asked, cheap):
        monkeypatch.setattr(arrays.FloatInference, "cheap", cheap)
        network.posterior(*asked)
        return sum(step.cells for step in plans.pop())

    def record(self, steps, tables, seen):
        plans.append(steps)
        return carry_out(self, steps, tables, seen)

    plans, carry_out, savings = [], arrays.FloatInference.carry_out, []
    monkeypatch.setattr(arrays.FloatInference, "carry_out", record)
    for seed in range(10):
        network = random_network(seed, size=25, density=0.15)
        asked = random_query(random.Random(seed), network, most=8)
        savings.append(cells(network, asked, cheap=10**9) - cells(network, asked, cheap=0))
    assert 0 <= min(savings) < max(savings)


def test_a_hidden_variable_with_thousands_of_hidden_children():
    tables, evidence = {"hub": 0.5, "query": (["hub"], [0.2, 0.6])}, {}
    for i in range(2001):
        tables |= {f"x{i}": (["hub"], [0.25, 0.75]), f"y{i}": ([f"x{i}"], [0.25, 0.75])}
        evidence[f"y{i}"] = i % 2 == 0
    belief = 0.75**2 + 0.25**2  # the observations cancel in pairs, and one is left
    posterior = r.binary_network(tables).posterior("query", evidence)
    assert posterior[True] == pytest.approx(0.2 + 0.4 * belief)
