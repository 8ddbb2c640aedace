import random
from fractions import Fraction as F

import numpy as np
import pytest
from scipy import integrate, stats

import reference as r
from reference.polynomials import never_negative


def test_a_density_may_exceed_one():
    uniform = r.uniform_density(0, F("0.25"))
    assert r.is_density(uniform)
    assert [r.density_at(uniform, x) for x in (F("0.1"), 1, -1)] == [4, 0, 0]
    assert r.interval_probability(uniform, F("0.1"), 5) == F("0.6")
    assert r.interval_probability(uniform, F("0.1"), F("0.1")) == 0


@pytest.mark.parametrize("peak", [1, 2.5, 5])
def test_a_triangle_agrees_with_scipy(peak):
    ours, theirs = r.triangular_density(1, peak, 5), stats.triang((peak - 1) / 4, 1, 4)
    assert r.is_density(ours)
    assert r.density_mean(ours) == pytest.approx(theirs.mean())
    assert r.cdf_faults(r.cdf_curve(ours)) == []
    for x in (0, 1.5, 2.5, 4.9, 6):
        assert r.density_at(ours, x) == pytest.approx(theirs.pdf(x))
        assert r.density_cdf(ours, x) == pytest.approx(theirs.cdf(x))


def test_the_constant_makes_a_density():
    assert r.normalizing_constant([(0, 1, [0, 0, 1, -1])]) == 12
    density = [(0, 1, [0, 0, 12, -12])]
    assert r.density_cdf(density, 0.3) == pytest.approx(stats.beta(3, 2).cdf(0.3))


def test_a_cdf_stays_level_across_a_gap():
    cdf = r.cdf_curve([(2, 3, [F(1, 2)]), (0, 1, [F(1, 2)])])
    assert [r.density_at(cdf, x) for x in (F(1, 2), F(3, 2), F(5, 2))] == [0.25, 0.5, 0.75]


@pytest.mark.parametrize(
    ("curve", "faults"),
    [
        ([(0, 1, [0.5, 0.5])], ["does not start at 0"]),
        ([(0, 1, [0, 2])], ["does not end at 1"]),
        ([(0, 1, [0, 0.25]), (1, 2, [0, 0.5])], ["jumps"]),
        ([(0, 1, [0, 0.75]), (1, 2, [0, 0.5])], ["decreases", "jumps"]),
    ],
)
def test_faults_of_a_cdf(curve, faults):
    assert r.cdf_faults(curve) == faults


def test_marginals_of_a_joint_density_agree_with_quadrature():
    joint = [[0, 0, F(1, 8)], [F(1, 3)]]
    x, y = (r.marginal_density(joint, (0, 1), (0, 2), keep) for keep in (0, 1))
    assert r.area(x) == r.area(y) == F(2, 3)
    assert r.density_at(x, 0.3) == pytest.approx(integrate.quad(lambda t: t * t / 8 + 0.1, 0, 2)[0])
    assert r.density_at(y, 2) == pytest.approx(integrate.quad(lambda t: 0.5 + t / 3, 0, 1)[0])


def test_a_dip_below_zero_is_found_wherever_it_is():
    rng = random.Random(0)
    for _ in range(200):
        f = [rng.randint(-2, 6) for _ in range(rng.randint(1, 7))]
        least = np.polynomial.Polynomial(f)(np.linspace(-1, 1.5, 5001)).min()
        assert never_negative(f, -1, 1.5) == (least > -1e-9), f


def test_work_goes_on_from_a_rounded_constant_but_not_a_wrong_one():
    assert r.density_cdf([(0, 3, [F("0.33")])], 1) == F("0.33")
    with pytest.raises(r.InvalidProbability, match="area"):
        r.density_cdf([(0, 3, [1])], 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.normalizing_constant([(-1, 2, [0, 1])]), "negative"),
        (lambda: r.area([(0, 2, [1]), (1, 3, [1])]), "overlap"),
        (lambda: r.area([(0, 1)]), "a piece is"),
        (lambda: r.uniform_density(1, 1), "width"),
        (lambda: r.interval_probability([(0, 1, [1])], 1, 0), "backwards"),
        (lambda: r.cdf_faults([(0, 1, [0]), (2, 3, [1])]), "gap"),
    ],
)
def test_bad_curves_are_refused(call, message):
    with pytest.raises(r.ModelError, match=message):
        call()
