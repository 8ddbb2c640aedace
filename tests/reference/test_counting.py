from fractions import Fraction as F

import pytest

import reference as r
from tests.reference.networks import SATELLITE, random_network


def test_a_joint_table_against_independence():
    assert (r.joint_parameters(20), r.independent_parameters(20)) == (1_048_575, 20)
    assert r.joint_parameters(F(100)) == 1_267_650_600_228_229_401_496_703_205_375


@pytest.mark.parametrize("k", [1, 2, 3, 7])
def test_three_four_valued_parents(k):
    assert r.cpt_entries(k, [4, 4, 4]) == 64 * k
    assert r.cpt_parameters(k, [4, 4, 4]) == 64 * (k - 1)


def test_the_satellite_against_its_joint_table():
    assert r.network_parameters(SATELLITE) == r.satellite().free_parameters == 10
    assert r.joint_parameters(5) == 31


@pytest.mark.parametrize("seed", range(5))
def test_the_count_is_what_the_tables_hold(seed):
    network = random_network(seed)
    sizes = {node: len(states) for node, states in network.states.items()}
    assert r.network_parameters(network.edges, sizes) == network.free_parameters


@pytest.mark.parametrize(("states", "parents"), [(0, []), (2.5, []), (2, [0]), (2, "22")])
def test_sizes_are_whole_and_positive(states, parents):
    with pytest.raises(r.InvalidParameter):
        r.cpt_entries(states, parents)
