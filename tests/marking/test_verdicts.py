"""The verdict that each typed answer gets against a key."""

from fractions import Fraction

import pytest

from grader.marking import KINDS
from tests.problems.specs import evaluate

CASES = [
    (
        "probability",
        Fraction(2, 13),
        "correct",
        [
            "0.154",
            ".1538",
            "0.15",
            "0.153",
            "15.4%",
            "15,4 %",
            "15%",
            "2/13",
            "2 in 13",
            "0,154",
            "1.54e-1",
            "1.54×10^-1",
            "0.009/0.0585",
            "(0.9*0.01)/(0.9*0.01+0.05*0.99)",
            "≈0.154",
            "P(D|+) = 0.154",
            "0.154.",
            "０．１５４",
            "\\frac{2}{13}",
        ],
    ),
    ("probability", Fraction(2, 13), "imprecise", ["0.2", "0.16", "0.148"]),
    ("probability", Fraction(2, 13), "incorrect", ["0.9", "0.009", "0.154%", "0", "11/13"]),
    (
        "probability",
        Fraction(2, 13),
        "unreadable",
        [
            "15.4",
            "−0.154",
            "0.154 or 0.846",
            "2:11",
            "nan",
            "1/0",
            "9^9^9^9",
            "1e999999999",
            "(0.9*0.01",
            "no idea",
        ],
    ),
    ("probability", Fraction(11, 566), "correct", [".019", "1.9%"]),
    ("probability", Fraction(11, 566), "imprecise", ["0.02"]),
    ("probability", 0.999, "correct", ["99.9%", "1 - 0.001"]),
    ("probability", 0.999, "imprecise", ["0.99", "1"]),
    ("probability", 0.3, "correct", ["0.303", "0.297"]),
    ("probability", 0.125, "correct", ["0.12", "0.13"]),
    ("probability", 1e-20, "correct", ["1e-20"]),
    ("probability", 1e-20, "incorrect", ["0"]),
    ("probability", 0, "correct", ["0", "0%"]),
    ("probability", 0, "incorrect", ["0.001"]),
    ("probability", 0.5, "correct", ["½"]),
    ("number", evaluate("0.1 + 0.2 - 0.3"), "correct", ["0"]),
    ("number", -1.5, "correct", ["−1.5", "-1,5", "-3/2"]),
    ("number", -1.5, "incorrect", ["1.5"]),
    ("number", 1024, "unreadable", ["1,024"]),
    ("number", 3.989422804, "correct", ["1/sqrt(2*pi*0.01)"]),
    ("count", 1023, "correct", ["1023", "1,023", "1 023", "2^10 - 1", "2¹⁰−1", "1023.0"]),
    ("count", 1023, "incorrect", ["1024", "1000"]),
    ("count", 1023, "unreadable", ["1022.5"]),
    ("count", 2**100 - 1, "correct", ["2^100-1"]),
    ("count", 2**100 - 1, "incorrect", ["2^100"]),
    ("boolean", True, "correct", ["yes", "True", "Y"]),
    ("boolean", True, "incorrect", ["no"]),
    ("boolean", True, "unreadable", ["maybe"]),
]


@pytest.mark.parametrize(
    ("kind", "key", "typed", "verdict"),
    [(kind, key, typed, verdict) for kind, key, verdict, texts in CASES for typed in texts],
)
def test_verdict(kind, key, typed, verdict):
    mark = KINDS[kind]().mark(typed, key)
    assert mark.verdict == verdict
    assert mark.score == (verdict == "correct")


@pytest.mark.parametrize(
    "typed", ["", "  ", "\t\n", "\u00a0\u200b", "\ufeff", "\u3164", " " * 9999]
)
def test_nothing_to_see_is_blank(typed):
    assert KINDS["number"]().mark(typed, 0).verdict == "blank"


def test_the_closest_mistake_is_named():
    mistakes = {"far": 0.904, "near": 0.9001, "other": 0.5}
    mark = KINDS["number"]().mark("0.9", 0.2, mistakes)
    assert (mark.verdict, mark.mistake) == ("incorrect", "near")


def test_a_named_mistake_is_not_merely_imprecise():
    probability = KINDS["probability"]()
    assert probability.mark("0.16", Fraction(2, 13), {"slip": 0.16}).verdict == "incorrect"


def test_a_right_answer_is_right_even_if_a_mistake_gives_it_too():
    mark = KINDS["count"]().mark("8", 8, {"rows": 8})
    assert (mark.verdict, mark.mistake) == ("correct", None)


def test_a_mistake_that_cannot_be_typed_is_passed_over():
    mistakes = {"negative": -0.1, "endless": float("inf"), "prior": 0.01}
    assert KINDS["probability"]().mark("1%", 0.3, mistakes).mistake == "prior"


@pytest.mark.parametrize("typed", ["0.9", "0.16", "15.4", "what?", "1/0"])
def test_feedback_to_a_wrong_answer_does_not_depend_on_the_key(typed):
    probability = KINDS["probability"]()
    assert probability.mark(typed, 0.1538) == probability.mark(typed, 0.1541)
