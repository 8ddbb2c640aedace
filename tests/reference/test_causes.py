from fractions import Fraction as F

import pytest

import reference as r

Q = [F("0.6"), F("0.2"), F("0.1")]


def test_the_textbook_value():
    assert r.noisy_or(Q) == F("0.988")
    assert r.noisy_or(Q, [False] * 3) == 0
    assert r.noisy_or(Q, [False] * 3, leak=F("0.05")) == F("0.05")
    assert (r.noisy_or_parameters(3), len(r.noisy_or_table(Q))) == (3, 8)


def test_the_table_is_that_of_a_network_with_explicit_inhibitors():
    leak = F("0.05")
    tables = {"leak": leak, "effect": (["leak", "a!", "b!", "c!"], [0] + [1] * 15)}
    for cause, q in zip("abc", Q, strict=True):
        tables |= {cause: F(1, 2), f"{cause}!": ([cause], [0, 1 - q])}
    network = r.binary_network(tables)
    for active, p in r.noisy_or_table(Q, leak).items():
        assert network.posterior("effect", dict(zip("abc", active, strict=True)))[True] == p


@pytest.mark.parametrize("active", [[True], [0, 1, 2], ["yes", "no", "no"]])
def test_each_cause_is_on_or_off(active):
    with pytest.raises(r.InvalidParameter):
        r.noisy_or(Q, active)
