"""When a number matches, and when a wrong method could pass."""

from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context
from fractions import Fraction
from statistics import NormalDist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.marking import KINDS, AnyOf, BadPart, Tolerance
from tests.support.effort import repeats

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=repeats(150))
PROBABILITY, NUMBER = KINDS["probability"](), KINDS["number"]()
keys = st.one_of(st.fractions(0, 1, max_denominator=n) for n in (20, 1000, 10**6))


def roundings(key, fewest=2):
    return {
        Fraction(Context(digits, tie).divide(key.numerator, key.denominator))
        for digits in range(fewest, 20)
        for tie in (ROUND_HALF_UP, ROUND_HALF_DOWN)
    }


def oracle(value, key, is_probability):
    """The rule as the manual words it, with the decimal module doing the rounding."""
    if is_probability and value in (0, 1):
        return value == key
    scale = min(key, 1 - key) if is_probability else abs(key)
    return abs(value - key) <= scale / 100 or value in roundings(key)


def around(key):
    """Values on, and to either side of, every edge of the rule."""
    edges = {key + side * scale / 100 for side in (-1, 1) for scale in (key, 1 - key)}
    near = {edge + Fraction(step, 10**30) for edge in edges for step in (-1, 0, 1)}
    short = {round(key, n) + Fraction(step, 10**n) for n in range(6) for step in (-1, 0, 1)}
    return near | short | roundings(key, 1)


@seeded
@given(keys)
def test_probabilities_match_as_the_oracle_says(key):
    for value in around(key):
        if 0 <= value <= 1:
            assert PROBABILITY.matches(value, key) == oracle(value, key, True), value


@seeded
@given(keys, st.integers(-30, 30), st.sampled_from([-1, 1]))
def test_numbers_match_as_the_oracle_says(key, power, sign):
    scale = sign * Fraction(10) ** power
    for value in around(key):
        expected = oracle(value * scale, key * scale, False)
        assert NUMBER.matches(value * scale, key * scale) == expected, value


@seeded
@given(keys, st.sampled_from([-1, 1]), st.sampled_from([0, 0.01, 0.3]), st.sampled_from([0, 0.02]))
def test_a_mistake_is_named_wherever_a_key_would_match(key, sign, relative, absolute):
    for digits in (None, 1, 2):
        kind = KINDS["number"](tolerance=Tolerance(relative, absolute, digits))
        edges = {key * (1 + side * kind.tolerance.relative) for side in (-1, 1)}
        for value in edges | {key + kind.tolerance.absolute, *roundings(key, 1)}:
            is_named = kind.closest_mistake(sign * value, [("it", sign * key)]) == "it"
            assert is_named == kind.matches(sign * value, sign * key)


@seeded
@given(keys, st.integers(-120, 120))
def test_a_mistake_could_pass_exactly_when_some_answer_matches_both(key, thousandths):
    mistake = min(key * (1 + Fraction(thousandths, 1000)), Fraction(1))
    values = [value for value in around(key) | around(mistake) if 0 <= value <= 1]
    expected = any(oracle(value, key, True) and oracle(value, mistake, True) for value in values)
    assert PROBABILITY.could_pass(mistake, key) == expected


@pytest.mark.parametrize(
    ("kind", "mistake", "key", "expected"),
    [
        (NUMBER, Fraction(99), Fraction(101), True),  # 99.99 is just within 1% of both
        (NUMBER, Fraction(101, 10**400), Fraction(102, 10**400), True),
        (NUMBER, Fraction(101 * 10**400), Fraction(102 * 10**400), True),
        (NUMBER, Fraction(1, 10**400), Fraction(2, 10**400), False),
        (PROBABILITY, 0.1451, 0.1549, True),  # both round to 0.15
        (PROBABILITY, 0.99, 0.999, False),
        (PROBABILITY, 1.2, 1, False),
        (KINDS["number"](tolerance=Tolerance(absolute=0.5)), 0.1, -0.3, True),
        (KINDS["count"](), 2**100, 2**100 - 1, False),
        (KINDS["distribution"]("ab"), [0.301, 0.699], [0.3, 0.7], True),
        (KINDS["distribution"]("ab"), [0.3, 0.2], [0.3, 0.7], False),
        (KINDS["set"]("ABC"), ["C"], AnyOf((["A", "B"], ["C"])), True),
    ],
)
def test_could_pass(kind, mistake, key, expected):
    assert kind.could_pass(mistake, kind.key(key)) is expected


@pytest.mark.parametrize(
    ("tolerance", "accepted", "refused"),
    [
        (Tolerance(relative=0, digits=4), "0.1538", "0.154"),
        (Tolerance(digits=1), "0.2", "0.16"),
        (Tolerance(relative=0.001, digits=3), "0.154", "0.15"),
        (Tolerance(relative=0.001), "0.15", "0.153"),
        (Tolerance(relative=0.05), "0.16", "0.17"),
        (Tolerance(absolute=0.02), "0.17", "0.18"),
        (Tolerance(relative=0, absolute=0.0001, digits=None), "0.1539", "0.154"),
        (Tolerance(relative=0, digits=None), "2/13", "0.153846153846"),
    ],
)
def test_a_part_can_tighten_or_widen_the_rule(tolerance, accepted, refused):
    kind, key = KINDS["probability"](tolerance=tolerance), Fraction(2, 13)
    assert kind.mark(accepted, key).verdict == "correct"
    assert kind.mark(refused, key).verdict != "correct"
    assert kind.mark(kind.write(key), key).verdict == "correct"
    assert kind.rule != PROBABILITY.rule


def test_a_gaussian_part_can_accept_what_a_four_place_table_gives():
    kind, cdf = KINDS["probability"](tolerance=Tolerance(absolute=0.0001)), NormalDist().cdf
    for z in (hundredths / 100 for hundredths in range(-400, 401, 3)):
        assert kind.mark(f"{cdf(z):.4f}", cdf(z)).verdict == "correct"
        typed = f"{cdf(z + 0.5):.4f} - {cdf(z):.4f}"
        assert kind.mark(typed, cdf(z + 0.5) - cdf(z)).verdict == "correct"


@pytest.mark.parametrize("key", [1e-13, 1e-17, 7.619853e-24, 0.5**50, Fraction(1, 2**54), 5e-324])
def test_a_tiny_key_is_not_zero(key):
    assert NUMBER.mark("0", key).verdict == "incorrect"


@pytest.mark.parametrize(
    "settings", [{"relative": 5}, {"absolute": -1}, {"digits": 0}, {"digits": 2.5}]
)
def test_tolerances_that_make_no_sense(settings):
    with pytest.raises(BadPart):
        Tolerance(**settings)
