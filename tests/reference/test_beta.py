from fractions import Fraction as F

import pytest
from scipy import stats

import reference as r


def test_the_textbook_values():
    few, many = r.beta_update(1, 1, 7, 3), r.beta_update(1, 1, 70, 30)
    assert (few, r.beta_mean(*few), r.beta_variance(*few)) == ((8, 4), F(2, 3), F(2, 117))
    assert (many, r.beta_mean(*many)) == ((71, 31), F(71, 102))
    assert r.beta_mode(*few) == r.beta_mode(*many) == F(7, 10)
    assert r.next_heads(1, 1, 7, 3) == F(2, 3)
    assert r.beta_variance(*many) < r.beta_variance(*few)


@pytest.mark.parametrize("shape", [(1, 1), (8, 4), (0.5, 0.5), (2.5, 1), (0.2, 3), (7001, 3001)])
def test_agreement_with_scipy(shape):
    theirs = stats.beta(*shape)
    assert r.beta_mean(*shape) == pytest.approx(theirs.mean(), rel=1e-9)
    assert r.beta_variance(*shape) == pytest.approx(theirs.var(), rel=1e-9)
    for x in (-1, 0.001, 0.7, F(7, 10), 2):
        assert float(r.beta_pdf(x, *shape)) == pytest.approx(theirs.pdf(float(x)), rel=1e-9)


@pytest.mark.parametrize("bias", [0.0, 0.3, F(3, 10), 1])
@pytest.mark.parametrize(("heads", "flips"), [(0, 0), (0, 5), (5, 5), (6, 5), (1500, 5000)])
def test_the_binomial_agrees_with_scipy(heads, flips, bias):
    expected = stats.binom.pmf(heads, flips, float(bias))
    assert float(r.binomial(heads, flips, bias)) == pytest.approx(expected, rel=1e-9)


def test_the_ends():
    assert [r.beta_pdf(x, 1, 3) for x in (0, 1)] == [3, 0]
    assert [r.beta_mode(*shape) for shape in [(1, 3), (3, 1), (0.5, 1), (2, 0.5)]] == [0, 1, 0, 1]
    with pytest.raises(r.InvalidParameter, match="infinite"):
        r.beta_pdf(0, 0.5, 2)


@pytest.mark.parametrize("shape", [(1, 1), (0.5, 0.5), (0, 2), (2, -1)])
def test_no_mode_is_made_up(shape):
    with pytest.raises(r.InvalidParameter):
        r.beta_mode(*shape)
