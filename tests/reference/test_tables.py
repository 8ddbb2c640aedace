from fractions import Fraction as F

import numpy as np
import pytest

import reference as r

CUBE = np.random.default_rng(0).dirichlet(np.ones(24)).reshape(2, 3, 4)
JOINT = [[F("0.1"), F("0.2"), 0], [F("0.3"), F("0.4"), 0]]


@pytest.mark.parametrize("keep", [[], [0], [2], [0, 2], [2, 0], [1, 2, 0]])
def test_marginals_over_any_subset_agree_with_numpy(keep):
    np.testing.assert_allclose(r.marginal(CUBE.tolist(), keep), np.einsum(CUBE, [0, 1, 2], keep))


def test_conditioning_is_slicing_and_renormalizing():
    np.testing.assert_allclose(r.condition(CUBE.tolist(), {1: 2}), CUBE[:, 2] / CUBE[:, 2].sum())
    assert r.table_slice(JOINT, {F(1): F(0)}) == [F("0.1"), F("0.3")]
    assert r.condition(JOINT, {1: 0}) == [F(1, 4), F(3, 4)]
    with pytest.raises(r.ImpossibleEvidence):
        r.condition(JOINT, {1: 2})


def test_the_chain_rule_rebuilds_the_table():
    rows = [r.condition(JOINT, {0: x}) for x in range(2)]
    assert r.chain_joint(r.marginal(JOINT, 0), rows) == JOINT


def test_the_product_of_marginals_is_independent():
    product = r.independent_joint([r.marginal(JOINT, 0), r.marginal(JOINT, 1)])
    assert product == [[F("0.12"), F("0.18"), 0], [F("0.28"), F("0.42"), 0]]
    assert r.is_independent(product)
    assert not r.is_independent(JOINT)
    assert r.is_independent(r.independent_joint([[0.1, 0.9], [0.3, 0.7], [0.6, 0.4]]), [0, 2], 1)


def test_pairwise_independence_is_not_conditional_independence():
    exclusive_or = [[[F(z == x ^ y, 4) for z in (0, 1)] for y in (0, 1)] for x in (0, 1)]
    assert r.is_independent(exclusive_or, 0, 1)
    assert not r.is_independent(exclusive_or, 0, 1, given=2)
    with pytest.raises(r.OverlappingSets):
        r.is_independent(exclusive_or, 0, 1, given=0)


@pytest.mark.parametrize(
    ("joint", "axis", "message"),
    [
        ([[0.5, 0.25], [0.25]], 0, "2 × 2"),
        ([[0.25, 0.25], [0.25, 0.24]], 0, "sum to 1, not 0.99"),
        ([[1.5, -0.5]], 0, "negative"),
        ([], 0, "list of lists"),
        (JOINT, 2, "from 0 to 1"),
        (JOINT, [0, 0], "once"),
    ],
)
def test_bad_tables_are_refused(joint, axis, message):
    with pytest.raises(r.ModelError, match=message):
        r.marginal(joint, axis)
