import pytest

from grader.spreadsheets.damage import is_date, is_error, is_rounded


@pytest.mark.parametrize(
    "text",
    [
        *("2-Jan", "13.Feb", "02. Mrz", "13-févr.", "3-dic", "13.фев", "Feb-13", "Jan-32"),
        *("13-Feb-27", "Feb 13, 2027", "2/13/2027", "13.02.2027", "02/13/27", "2027-02-13"),
        *("2027-02-13 00:00:00", "2月13日"),
    ],
)
def test_dates(text):
    assert is_date(text)


@pytest.mark.parametrize(
    "text", ["2/13", "1/2/3", "24/2/12", "2 in 13", "1.5", "1-0.5-0.25", "maybe", "May", "1 1/2"]
)
def test_answers_that_are_not_dates(text):
    assert not is_date(text)


@pytest.mark.parametrize("text", ["#NAME?", "#VALUE!", "#WERT!", "#¡DIV/0!", "#N/A", "Err:502"])
def test_errors(text):
    assert is_error(text)


def test_only_long_whole_numbers_count_as_rounded():
    assert is_rounded("1,23457E+11")
    assert not any(map(is_rounded, ["1.54E-11", "1E+10", "123456789012"]))
