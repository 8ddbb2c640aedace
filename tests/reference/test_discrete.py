from fractions import Fraction as F

import pytest
from scipy import stats

import reference as r


def test_the_loaded_die():
    die = r.loaded_die(F("0.4"))
    assert die == [F("0.4")] + [F("0.12")] * 5
    assert r.is_distribution(die)
    assert r.mass_parameters(len(die)) == 5
    assert r.cumulative(die) == [F(k, 100) for k in (40, 52, 64, 76, 88, 100)]
    assert [r.discrete_cdf(die, x) for x in (0, F("2.5"), 6)] == [0, F("0.52"), 1]
    assert r.loaded_die(F(1, 2), face=F(3), sides=F(3)) == [F(1, 4), F(1, 4), F(1, 2)]


def test_moments_agree_with_scipy():
    masses = {-1: 0.2, 2: 0.5, 7: 0.3}
    theirs = stats.rv_discrete(values=(list(masses), list(masses.values())))
    assert r.discrete_mean(masses) == pytest.approx(theirs.mean())
    assert r.discrete_variance(masses) == pytest.approx(theirs.var())
    assert r.discrete_cdf(masses, 2) == pytest.approx(theirs.cdf(2))


def test_sums_of_copies():
    assert r.sum_distribution([F(1, 6)] * 6, 2) == {s: F(6 - abs(s - 7), 36) for s in range(2, 13)}
    heads = r.sum_distribution({0: 0.7, 1: 0.3}, 40)
    assert list(heads.values()) == pytest.approx(stats.binom(40, 0.3).pmf(range(41)), abs=1e-15)


def test_a_sum_of_dice_approaches_the_gaussian():
    die = [1 / 6] * 6
    limit = r.central_limit_sum(r.discrete_mean(die), r.discrete_variance(die), 30)
    exact = r.discrete_cdf(r.sum_distribution(die, 30), 115)
    assert exact == pytest.approx(r.gaussian_cdf(115.5, *limit), abs=1e-3)


def test_normalizing_needs_some_weight_and_none_negative():
    with pytest.raises(r.ImpossibleEvidence):
        r.normalize([0, 0.0])
    with pytest.raises(r.InvalidParameter, match="negative"):
        r.normalize([2, -1])


def test_a_rounded_distribution_can_be_worked_with_but_is_not_valid():
    thirds = [F("0.33")] * 3
    assert r.discrete_mean(thirds) == F("1.98")
    assert not r.is_distribution(thirds)
    with pytest.raises(r.InvalidProbability, match=r"sum to 1, not 0\.9"):
        r.discrete_mean([F("0.3")] * 3)
