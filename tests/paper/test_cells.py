import pytest

from grader.errors import InputError
from grader.marking import KINDS
from grader.paper.cells import are_cut_short, read_answer, read_seed, uses_decimal_commas


@pytest.mark.parametrize(
    "text",
    [
        "1234567",
        "1234567.0",
        "1.234567E+06",
        "1234567,00",
        "1,234,567",
        "1.234.567",
        "1 234 567",
        "'1234567",
    ],
)
def test_seeds_as_spreadsheets_format_them(text):
    assert read_seed(text) == 1234567


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "missing"),
        ("1.23457E+11", "rounded"),
        ("1,23457E+11", "rounded"),
        *((text, "whole number") for text in ["-1", "1.5", "7.000", "x", "9" * 5000]),
    ],
)
def test_a_seed_is_never_guessed(text, cause):
    with pytest.raises(InputError, match=cause):
        read_seed(text)


def test_long_seeds_that_lost_their_last_digits():
    assert are_cut_short(["7", "9223372036854770000"])
    assert not are_cut_short(["9223372036854770000", "9223372036854775807"])
    assert not are_cut_short([str(10**18), "1234567890123450"])


def test_a_table_shows_its_decimal_mark():
    assert uses_decimal_commas(["1,024", "0,154"])
    assert not uses_decimal_commas(["1,024"])
    assert not uses_decimal_commas(["1,024", "1,5", "1.5"])


def test_a_decimal_comma_is_settled_only_for_numbers():
    assert read_answer("1,024", KINDS["number"], decimal_commas=True) == "1.024"
    assert read_answer("1,024", KINDS["count"], decimal_commas=True) == "1,024"
    assert read_answer("1,024", KINDS["number"], decimal_commas=False) == "1,024"


def test_an_option_may_look_like_a_date():
    assert read_answer("1 May", KINDS["choice"], decimal_commas=False) == "1 May"


def test_a_rounded_count_is_not_marked_wrong():
    with pytest.raises(InputError, match="rounded"):
        read_answer("1.26765E+30", KINDS["count"], decimal_commas=False)
