from fractions import Fraction as F

import pytest

import reference as r


def test_union_and_neither():
    a, b, both = F("0.5"), F("0.4"), F("0.1")
    assert r.union(a, b, both) == F("0.8")
    assert r.neither(a, b, both) == F("0.2")
    assert r.intersection(a, b, F("0.8")) == both
    assert r.disjoint_union([a, b]) == F("0.9")
    assert r.complement(b) == F("0.6")


@pytest.mark.parametrize(
    ("outcomes", "events", "broken"),
    [
        ([0.1] * 10, [([0, 1, 2], 0.3)], []),
        ([0.6, 0.6], [], ["normalization"]),
        ([1.2, -0.2], [], ["non-negativity"]),
        ([0.5, 0.5], [([0, 1], 0.9)], ["additivity"]),
        ([F(1, 3)] * 3, [([0, 0], F(1, 3))], []),
        ([F("0.3333333333333")] * 3, [], ["normalization"]),
        ([-1, 1], [([0], 1)], ["non-negativity", "normalization", "additivity"]),
    ],
)
def test_which_axiom_breaks(outcomes, events, broken):
    assert r.broken_axioms(outcomes, events) == broken


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.union(0.5, 0.4, 0.45),
        lambda: r.union(0.9, 0.8, 0.1),
        lambda: r.intersection(0.5, 0.4, 0.45),
        lambda: r.intersection(0.1, 0.1, 0.5),
        lambda: r.disjoint_union([0.6, 0.6]),
        lambda: r.complement(1.5),
    ],
)
def test_incoherent_probabilities_are_refused(call):
    with pytest.raises(r.InvalidProbability):
        call()


def test_float_noise_is_not_incoherence():
    assert r.disjoint_union([0.05] * 20) == 1
    assert r.union(0.3, 0.3, 0.1 + 0.2) == pytest.approx(0.3)


def test_an_event_of_unknown_outcomes_is_refused():
    with pytest.raises(r.UnknownName, match="'c'"):
        r.broken_axioms({"a": 0.5, "b": 0.5}, [(["c"], 0.5)])
