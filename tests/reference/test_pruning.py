import random
from fractions import Fraction as F
from itertools import combinations, product
from math import prod

import pytest

import reference as r
from reference.pruning import prune
from tests.reference.networks import random_graph


def sparse_network(seed, number):
    """Tables with so many zeros that states are often impossible."""
    rng = random.Random(seed)
    edges, names = random_graph(rng, 5, density=0.6)
    states = {name: "abc"[: rng.choice([1, 2, 2, 3, 3])] for name in names}

    def row(name):
        weights = [rng.choice([0, 0, 1, 2]) for _ in states[name]]
        weights[rng.randrange(len(weights))] += 1
        return [number(F(weight, sum(weights))) for weight in weights]

    def node(name):
        parents = [parent for parent, child in edges if child == name]
        rows = [row(name) for _ in product(*(states[parent] for parent in parents))]
        return r.Node(name, list(states[name]), parents, rows)

    return r.Network(map(node, names))


def pruned(network):
    return prune([network.tables[name] for name in r.causal_ordering(network)], network.states)


def every_world(network):
    """The joint distribution, by the chain rule."""
    worlds = [dict(zip(network.nodes, s, strict=True)) for s in product(*network.states.values())]
    return [(world, prod(r.chain_rule_terms(network, world).values())) for world in worlds]


def chance(worlds, event):
    return sum(p for world, p in worlds if event.items() <= world.items())


@pytest.mark.parametrize("number", [F, float])
def test_queries_on_sparse_networks_agree_with_the_joint_distribution(number):
    impossible = 0
    for seed in range(40):
        network, rng = sparse_network(seed, number), random.Random(seed)
        worlds = every_world(sparse_network(seed, F))
        for _ in range(4):
            x, y, *seen = rng.sample(network.nodes, 2 + rng.randint(0, 2))
            evidence = {name: rng.choice(network.states[name]) for name in seen}
            total = chance(worlds, evidence)
            assert network.probability(evidence) == pytest.approx(total, rel=1e-12, abs=0)
            if not total:
                impossible += 1
                with pytest.raises(r.ImpossibleEvidence):
                    network.posterior(x, evidence)
                continue
            cells = product(network.states[x], network.states[y])
            expected = [chance(worlds, {**evidence, x: a, y: b}) / total for a, b in cells]
            assert network.joint([x, y], evidence).values == pytest.approx(
                expected, rel=1e-12, abs=0
            )
            posterior = network.posterior(x, evidence)
            assert tuple(posterior) == network.states[x]
            assert set(map(type, posterior.values())) == {number}
    assert 10 < impossible < 150


def test_nothing_is_left_to_prune():
    for seed in range(100):
        network = sparse_network(seed, F)
        left = r.Network((network.tables | pruned(network)).values())
        assert pruned(left) == {}
        certain = [v for v in left.nodes if len(left.states[v]) == 1 < len(network.states[v])]
        assert left.parents(certain) == left.children(certain) == []


def test_a_certain_variable_loses_every_arrow():
    network = r.binary_network({"A": 0.3, "B": (["A"], [1, 1]), "C": (["B"], [0.2, 0.6])})
    assert pruned(network) == {
        "B": r.Node("B", (True,), (), ((1,),)),
        "C": r.Node("C", (False, True), (), ((0.4, 0.6),)),
    }


def test_the_network_itself_keeps_its_states_and_arrows():
    network = r.binary_network({"A": 1, "B": (["A"], [F(1, 2)] * 2)})
    assert network.posterior("A", {"B": True}) == {False: 0, True: 1}
    assert network.edges == (("A", "B"),)
    assert not network.d_separated("A", "B")
    assert len(network.factor("B").values) == 4


def test_a_tiny_probability_is_not_taken_for_zero():
    network = r.binary_network({"A": 1e-300, "B": (["A"], [0, 1e-300]), "C": (["B"], [0, 1e-300])})
    assert network.posterior("A", {"C": True}) == {False: 0, True: 1}


def test_a_query_that_only_certain_variables_make_large_is_answered():
    names = [f"x{i}" for i in range(40)]
    table = [0.1, 0.2, 0.3, 0.4]
    pairs = {f"{a}-{b}": ([a, b], table) for a, b in combinations(names, 2)}
    network = r.binary_network(dict.fromkeys(names, 1.0) | {"x0": 0.5} | pairs)
    posterior = network.posterior("x0", dict.fromkeys(pairs, True))
    assert posterior[False] == pytest.approx(1 / (1 + 2**39), rel=1e-12, abs=0)
