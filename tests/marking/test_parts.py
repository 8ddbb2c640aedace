"""Carrying from part to part, and parts with several right answers."""

from fractions import Fraction
from itertools import permutations
from random import Random

import networkx as nx
import pytest

from grader.marking import KINDS, AnyOf, BadPart, Marking, Question, Satisfying

PROBABILITY, NUMBER, COUNT = (KINDS[name]() for name in ("probability", "number", "count"))
PRIOR, HIT, FALSE_ALARM = Fraction("0.01"), Fraction("0.9"), Fraction("0.05")
POSITIVE_TEST = {
    "positive": Question(PROBABILITY, lambda _: PRIOR * HIT + (1 - PRIOR) * FALSE_ALARM),
    "posterior": Question(
        PROBABILITY,
        lambda parts: PRIOR * HIT / parts["positive"],
        {"inverse": lambda _: HIT, "complement": lambda parts: 1 - PRIOR * HIT / parts["positive"]},
    ),
    "odds": Question(
        NUMBER, lambda parts: (1 - parts["posterior"]) / parts["posterior"], uses=["posterior"]
    ),
}


def marked(questions, *typed, printed=(PRIOR, HIT, FALSE_ALARM)):
    answers = dict(zip(questions, typed, strict=False))
    return list(Marking(questions, printed).mark(answers).values())


def verdicts(questions, *typed, **options):
    return " ".join(mark.verdict for mark in marked(questions, *typed, **options)[: len(typed)])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("0.0585", "2/13", "5.5"), "correct correct correct"),
        (("0.0495", "0.182"), "incorrect carried"),
        (("0.0495", "0.154"), "incorrect correct"),
        (("0.0495", "0.3"), "incorrect incorrect"),
        (("0.061", "0.1475"), "imprecise carried"),
        # An earlier part with no value stands at its key.
        (("", "0.154"), "blank correct"),
        (("5.85", "0.0015"), "unreadable incorrect"),
        (("0.0495", "", "4.5"), "incorrect blank incorrect"),
        # Worked from an answer that was rounded, and accepted.
        (("", "0.15", "5.667"), "blank correct correct"),
        (("", "2/13", "5.667"), "blank correct imprecise"),
        # A chain, going on with the rounded answer or with all its digits.
        (("0.0675", "0.13", "6.69"), "incorrect carried carried"),
        (("0.0675", "0.13", "6.5"), "incorrect carried carried"),
        (("0.0585", "0.2", "4"), "correct imprecise carried"),
        # Not from 0, 1 or a printed number.
        (("0", "1"), "incorrect incorrect"),
        (("1", "0.009"), "incorrect incorrect"),
        (("1%", "0.9"), "incorrect incorrect"),
        # Not to 0, 1 or something impossible.
        (("0.009", "1"), "incorrect incorrect"),
        (("0.0045", "1"), "incorrect incorrect"),
        (("", "0.5", "1"), "blank incorrect incorrect"),
    ],
)
def test_carrying(typed, expected):
    assert verdicts(POSITIVE_TEST, *typed) == expected


def test_every_part_gets_a_mark_and_a_carried_one_scores_in_full():
    assert [mark.score for mark in marked(POSITIVE_TEST, "0.0495", "0.182")] == [0, 1, 0]


def test_a_mistake_is_named_on_the_true_numbers_and_on_the_students_own():
    assert marked(POSITIVE_TEST, "0.01", "0.9")[1].mistake == "inverse"
    assert marked(POSITIVE_TEST, "0.0495", "0.846")[1].mistake == "complement"
    assert marked(POSITIVE_TEST, "0.0495", "0.818")[1].mistake == "complement"


@pytest.mark.parametrize("uses", [None, ["a", "other"]])
def test_rounding_an_earlier_answer_does_not_excuse_a_named_mistake(uses):
    def problem(mistakes):
        return {
            "a": Question(NUMBER, lambda _: Fraction("10.4")),
            "other": Question(NUMBER, lambda _: 7),
            "b": Question(NUMBER, lambda parts: parts["a"] - 8, mistakes, uses),
        }

    assert verdicts(problem({}), "10", "9", "2") == "correct incorrect correct"
    assert verdicts(problem({"two": lambda _: 2}), "10", "9", "2") == "correct incorrect incorrect"
    assert "keep more digits" in marked(problem({"two": lambda _: 2}), "10", "9", "2")[2].feedback
    assert not marked(problem({"two": lambda _: 2}), "10.4", "9", "2")[2].feedback


def test_one_earlier_answer_may_be_used_rounded_and_another_not():
    questions = {
        "a": Question(NUMBER, lambda _: Fraction("14.4")),
        "b": Question(NUMBER, lambda _: Fraction("11.3")),
        "gap": Question(NUMBER, lambda parts: parts["a"] - parts["b"]),
    }
    for gap in ("3.1", "3", "2.7", "3.4"):
        assert verdicts(questions, "14", "11", gap) == "correct correct correct"


def test_a_formula_that_fails_is_the_specs_fault_only_on_the_true_values():
    def problem(a):
        return {
            "a": Question(COUNT, lambda _: a),
            "b": Question(NUMBER, lambda parts: Fraction(1, parts["a"] - 4)),
        }

    assert verdicts(problem(6), "4", "7") == "incorrect incorrect"
    with pytest.raises(ZeroDivisionError):
        marked(problem(4), "4", "7")


def test_counts_carry():
    questions = {
        "rows": Question(COUNT, lambda _: 8),
        "free": Question(COUNT, lambda parts: 2 * parts["rows"]),
    }
    assert verdicts(questions, "6", "12", printed=[2, 3, 4]) == "incorrect carried"
    assert verdicts(questions, "4", "8", printed=[2, 3, 4]) == "incorrect incorrect"


def mean(parts):
    if sum(parts["x"]) != 1:
        raise ValueError("not a distribution")
    return sum(value * cell for value, cell in zip((-30, 0, 33), parts["x"], strict=True))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("0.2; 0.3; 0.5", "10.5"), "incorrect carried"),
        (("0.2; 0.3; 0.6", "13.8"), "incorrect incorrect"),
        (("0; 0; 1", "33"), "incorrect incorrect"),
        (("0.05; 0.05; 0.9", "28.2"), "incorrect incorrect"),
        (("0.29; 0.43; 0.29", "0.87"), "correct correct"),
        (("0.17; 0.17; 0.67", "16.8"), "incorrect carried"),
    ],
)
def test_carrying_from_a_distribution(typed, expected):
    sevenths = [Fraction(2, 7), Fraction(3, 7), Fraction(2, 7)]
    questions = {
        "x": Question(KINDS["distribution"]("abc"), lambda _: sevenths),
        "mean": Question(NUMBER, mean),
    }
    assert verdicts(questions, *typed) == expected


def test_carrying_into_a_distribution_counts_cell_by_cell():
    questions = {
        "p": Question(PROBABILITY, lambda _: 0.3),
        "x": Question(KINDS["distribution"]("ab"), lambda parts: [parts["p"], 1 - parts["p"]]),
    }
    assert verdicts(questions, "0.4", "0.4; 0.6") == "incorrect carried"
    assert marked(questions, "0.4", "0.4; 0.5")[1].score == Fraction(1, 2)


def test_carrying_from_a_graph():
    questions = {
        "graph": Question(KINDS["graph"]("ABC"), lambda _: [("A", "B"), ("B", "C")]),
        "product": Question(KINDS["factorization"]("ABC"), lambda parts: parts["graph"]),
    }
    assert verdicts(questions, "A->B, A->C", "P(A)P(B|A)P(C|A)") == "incorrect carried"
    assert verdicts(questions, "none", "P(A)P(B)P(C)") == "incorrect incorrect"


DAG = nx.DiGraph([("A", "X"), ("A", "B"), ("B", "X"), ("C", "B"), ("C", "Y")])


def is_minimal_separator(names):
    if names & {"X", "Y"}:
        raise ValueError("the sets overlap")
    return nx.is_minimal_d_separator(DAG, "X", "Y", set(names))


@pytest.mark.parametrize(
    "key", [AnyOf(({"C"}, {"A", "B"})), Satisfying(is_minimal_separator, {"C"})]
)
def test_any_minimal_separator(key):
    kind = KINDS["set"](DAG)
    typed = ["C", "{A, B}", "B", "A, C", "A, B, C", "none", "X"]
    assert [text for text in typed if kind.mark(text, key).score] == ["C", "{A, B}"]
    assert kind.write(kind.key(key)) == "C"


def test_any_causal_order():
    kind = KINDS["ordering"](DAG)
    key = Satisfying(
        lambda order: all(order.index(a) < order.index(b) for a, b in DAG.edges), "ACBXY"
    )
    right = {order for order in permutations(DAG) if kind.mark(" ".join(order), key).score}
    assert right == set(map(tuple, nx.all_topological_sorts(DAG)))


def test_a_later_part_is_about_the_right_answer_that_the_student_chose():
    questions = {
        "separator": Question(KINDS["set"](DAG), lambda _: AnyOf(({"C"}, {"A", "B"}))),
        "size": Question(COUNT, lambda parts: len(parts["separator"])),
    }
    assert verdicts(questions, "A, B", "2") == "correct correct"
    assert verdicts(questions, "A, B", "1") == "correct incorrect"
    assert verdicts(questions, "", "1") == "blank correct"


@pytest.mark.parametrize("key", [AnyOf(()), Satisfying(is_minimal_separator, {"B"})])
def test_a_key_needs_one_right_answer(key):
    with pytest.raises(BadPart):
        KINDS["set"](DAG).key(key)


def test_a_student_may_round_one_step_and_keep_the_digits_of_the_next():
    questions = {
        "a": Question(NUMBER, lambda _: Fraction("1.04")),
        "b": Question(NUMBER, lambda parts: 50 + parts["a"] / 3, uses=["a"]),
        "c": Question(NUMBER, lambda parts: parts["b"] - 50, uses=["b"]),
    }
    assert verdicts(questions, "1.0", "50", "0.3333") == "correct correct correct"
    assert verdicts(questions, "1.04", "50", "0.3333") == "correct correct imprecise"


def carried_from(kind, key, typed, printed=(), mistakes=None):
    """Whether a later part that magnifies any error in this one is carried."""
    questions = {
        "first": Question(kind, lambda _: Fraction(key), mistakes or {}),
        "second": Question(NUMBER, lambda parts: 3 * (parts["first"] - Fraction(key)) * 10**9 + 7),
    }
    second = 3 * (kind.read(typed) - Fraction(key)) * 10**9 + 7
    return verdicts(questions, typed, str(second), printed=printed).endswith("carried")


@pytest.mark.parametrize(
    ("kind", "key", "printed", "slips", "others"),
    [
        (NUMBER, "15", [9, 20], ["1500", "0.15", "-15", "-1499"], ["1501", "0.149", "1e30"]),
        (COUNT, "4096", [12], ["41", "409600"], ["40", "409601"]),
        (PROBABILITY, "0.5", [], ["100/101", "1/101"], ["0.991", "0.009"]),
        (PROBABILITY, "0.9999", [], ["0.991", "0.999999 - 1e-8"], ["0.9", "1 - 1e-7"]),
        (NUMBER, "0", [0.2, -30], ["7", "-2000", "0.01"], ["4000", "1e-9"]),
        (NUMBER, "0.01", [0.2, -30], ["7", "0.0002"], ["4000", "1e-9"]),
        (PROBABILITY, "0", [0.001], ["0.3", "0.0001"], ["1e-9", "0.999"]),
    ],
)
def test_only_a_value_within_a_factor_of_100_carries(kind, key, printed, slips, others):
    assert [text for text in slips + others if carried_from(kind, key, text, printed)] == slips


def test_a_named_mistake_carries_however_far_off_it_is():
    assert carried_from(NUMBER, "15", "1e6", mistakes={"far": lambda _: 10**6})


def test_a_slip_that_grows_goes_on_carrying():
    questions = {
        "side": Question(NUMBER, lambda _: 3),
        "cube": Question(NUMBER, lambda parts: parts["side"] ** 3),
        "half": Question(NUMBER, lambda parts: parts["cube"] / 2),
    }
    assert verdicts(questions, "30", "27000", "13500") == "incorrect carried carried"


def test_a_copy_of_a_wrong_answer_is_carried_only_if_the_keys_are_equal_too():
    def problem(more):
        return {
            "a": Question(NUMBER, lambda _: 15),
            "b": Question(NUMBER, lambda parts: parts["a"] + more),
        }

    assert verdicts(problem(5), "1000", "1005") == "incorrect carried"
    assert verdicts(problem(5), "1000", "1000") == "incorrect incorrect"
    assert verdicts(problem(0), "1000", "1000") == "incorrect carried"


def test_earlier_submissions_leave_no_trace_in_later_marks():
    random, printed = Random(1), (PRIOR, HIT, FALSE_ALARM)
    texts = ["", "?", "0.0585", "0.059", "0.09", "0.1", "2/13", "0.15", "0.9", "5.5", "5.7", "9"]
    marking = Marking(POSITIVE_TEST, printed)
    for _ in range(500):
        answers = {part: random.choice(texts) for part in POSITIVE_TEST}
        assert marking.mark(answers) == Marking(POSITIVE_TEST, printed).mark(answers)
