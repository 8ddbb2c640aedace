import random
from fractions import Fraction as F

import pytest
from scipy import integrate, stats

import reference as r

MIXTURE = [(F("0.3"), -2, 1), (F("0.7"), 3, 4)]


def relative(value):
    return pytest.approx(value, rel=1e-9, abs=0)


def test_the_textbook_values():
    assert round(r.gaussian_pdf(0, 0, F("0.01")), 6) == 3.989423
    assert round(r.gaussian_interval(3, 7, mean=5, variance=4), 6) == 0.682689
    assert f"{r.gaussian_tail(25, mean=5, variance=4):.6e}" == "7.619853e-24"
    assert round(r.mixture_pdf(0, MIXTURE), 7) == 0.0615284
    assert (r.mixture_mean(MIXTURE), r.mixture_variance(MIXTURE)) == (F("1.5"), F("8.35"))


def test_agreement_with_scipy_far_into_the_tails():
    rng = random.Random(0)
    for _ in range(100):
        mean, variance, z = rng.uniform(-9, 9), rng.uniform(0.01, 30), rng.uniform(-30, 30)
        x, shape = mean + z * variance**0.5, (mean, variance**0.5)
        assert r.gaussian_pdf(x, mean, variance) == relative(stats.norm.pdf(x, *shape))
        assert r.gaussian_cdf(x, mean, variance) == relative(stats.norm.cdf(x, *shape))
        assert r.gaussian_tail(x, mean, variance) == relative(stats.norm.sf(x, *shape))


def test_an_interval_far_out_keeps_its_digits():
    expected = relative(stats.norm.sf(10) - stats.norm.sf(11))
    assert r.gaussian_interval(10, 11) == expected
    assert r.gaussian_interval(-11, -10) == expected


def test_a_mixture_cdf_is_the_integral_of_its_density():
    area, _ = integrate.quad(r.mixture_pdf, -20, 1, args=(MIXTURE,))
    assert r.mixture_cdf(1, MIXTURE) == relative(area)


def test_sums_and_averages():
    assert r.independent_sum([(1, 4), (2, 9)]) == (3, 13)
    assert r.independent_sum([(1, 4), (2, 9)], [2, -1]) == (0, 25)
    assert r.central_limit_mean(F(7, 2), F(35, 12), 35) == (F(7, 2), F(1, 12))
    assert r.standard_deviation(2) == relative(2**0.5)


@pytest.mark.parametrize("variance", [0, -1, float("nan"), float("inf")])
def test_a_bad_variance_is_refused(variance):
    with pytest.raises(r.InvalidParameter, match="variance"):
        r.gaussian_pdf(0, 0, variance)


def test_mixture_weights_must_sum_to_one():
    with pytest.raises(r.InvalidProbability, match="weights"):
        r.mixture_mean([(0.5, 0, 1), (0.6, 1, 1)])
