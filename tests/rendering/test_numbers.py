from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.rendering import RenderError, equals, exact, fraction, percent, rounded, working

SEEDED = settings(derandomize=True, deadline=None, max_examples=150)


def read(text):
    return Fraction(text.replace(",", "").rstrip("%")) / (100 if "%" in text else 1)


@SEEDED
@given(st.fractions() | st.decimals(-(10**20), 10**20, places=9).map(Fraction))
def test_exact_forms_lose_nothing(number):
    assert read(exact(number)) == read(fraction(number)) == read(percent(number)) == number


@SEEDED
@given(st.fractions(), st.integers(1, 8))
def test_rounding_is_close_and_its_sign_is_true(number, digits):
    sign, shown = equals(number, digits).split()
    assert shown == rounded(number, digits)
    assert abs(read(shown) - number) <= abs(number) * Fraction(5, 10**digits)
    assert (sign == "=") == (read(shown) == number)


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (exact(Fraction(1, 3)), "1/3"),
        (exact(0.1 + 0.2), "0.3"),
        (exact(0), "0"),
        (exact(-0.0), "0"),
        (exact(1000), "1000"),
        (exact(2**100 - 1), "1,267,650,600,228,229,401,496,703,205,375"),
        (percent(0.07), "7%"),
        (percent(Fraction(1, 8), 0), "13%"),
        (rounded(Fraction(125, 1000), 2), "0.13"),
        (rounded(Fraction(99999, 100000), 2), "0.99999"),
        (rounded(12345.678), "12,346"),
        (rounded(2**100), "1.268e30"),
        (rounded(Fraction(1, 2**40000)), "6.312e-12042"),
        (working(Fraction(36, 47)), "= 36/47 ≈ 0.766"),
        (working(Fraction(12345, 99991)), "≈ 0.1235"),
    ],
)
def test_examples(shown, expected):
    assert shown == expected


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), "0.5", None, [1], 2**20000], ids=type)
def test_what_cannot_be_printed_is_an_error(bad):
    with pytest.raises(RenderError):
        exact(bad)


def test_digits_are_bounded():
    with pytest.raises(RenderError, match="digits"):
        percent(0.5, 10**9)


def test_a_negative_half_goes_away_from_zero():
    assert percent(Fraction("-0.125"), places=0) == "-13%"
