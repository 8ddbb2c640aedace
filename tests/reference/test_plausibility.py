import random
from itertools import pairwise

import pytest

import reference as r


def test_a_circle_has_no_ranking():
    circle = [("A", "B"), ("B", "C"), ("C", "A")]
    assert r.transitivity_failure(circle) == ["A", "B", "C"]
    with pytest.raises(r.NoRanking, match="not transitive"):
        r.ranking(circle)


def test_a_gap_has_no_ranking():
    with pytest.raises(r.NoRanking, match="nothing compares B with C"):
        r.ranking([("A", "B"), ("A", "C")])
    assert r.incomparable_pairs([("A", "B")], ["A", "B", "C"]) == [("A", "C"), ("B", "C")]


@pytest.mark.parametrize("seed", range(20))
def test_neighbouring_comparisons_in_any_order_give_the_ranking(seed):
    rng = random.Random(seed)
    order = rng.sample("ABCDEFG", 7)
    stated = [rng.choice([(a, b), (a, "≻", b), (b, "<", a)]) for a, b in pairwise(order)]
    rng.shuffle(stated)
    assert r.ranking(stated) == order


def test_ties_are_consistent_until_one_is_also_strict():
    assert r.ranking([("A", "~", "B"), ("C", "B")]) == ["C", "A", "B"]
    assert r.transitivity_failure([("A", "=", "B"), ("B", "=", "C"), ("C", "=", "A")]) == []
    assert r.transitivity_failure([("A", "=", "B"), ("B", "=", "C"), ("C", "A")]) == list("ABC")


@pytest.mark.parametrize("comparison", [("A",), ("A", "?", "B"), "AB", (1, 2)])
def test_a_malformed_comparison_is_refused(comparison):
    with pytest.raises(r.InvalidParameter):
        r.ranking([comparison])
