"""Parts in symbols, as instructors write them."""

import pytest

from grader.problems import check
from tests.problems.specs import exercise, fault_in, problem, spec, verdicts

FORMULA = "kind: formula\nsymbols: {x: positive}\nanswer: >\n  "
DERIVATION = "kind: derivation\nnames: [A, B]\nof: P(A)\nanswer: sum_B P(B) P(A | B)\n"


@pytest.mark.parametrize(
    ("key", "typed"),
    [("2{{ p }} x", "10x"), ("{{ p }}{{ p }} x", "25x"), ("x {{ -p }} {{ 100 }}", "-500x")],
)
def test_a_hole_never_runs_into_the_number_before_it(key, typed):
    assert verdicts(problem(params="p: 5", part=FORMULA + key), a=typed) == ["correct"]


def test_a_rounded_number_cannot_get_into_a_key():
    assert "is rounded" in fault_in(spec(params="p: 5", part=FORMULA + "x {{ sqrt(p) }}")).message


@pytest.mark.parametrize("using", ["P(B), P(A | B)", "|\n  P(B)\n  P(A | B)"])
def test_the_allowed_terms_may_be_one_text(using):
    drawn = problem(part=f"{DERIVATION}using: {using}")
    assert verdicts(drawn, a="sum_B P(A | B) P(B)") == ["correct"]
    assert verdicts(drawn, a="sum_B P(A, B)") == ["unreadable"]


@pytest.mark.parametrize(
    ("part", "field"),
    [
        (FORMULA.replace("positive", "integer") + "x", "symbols"),
        (DERIVATION.replace("of: P(A)", "of: P(Z)"), "of"),
        (DERIVATION + "using: table", "using"),
        (DERIVATION + "states: 1", "states"),
        (DERIVATION + "graph: >\n  [('A', 'B'), ('B', 'A')]", "graph"),
        (DERIVATION + "graph: >\n  [('A', 'Z')]", "graph"),
    ],
)
def test_a_fault_is_reported_at_its_own_field(part, field):
    fault = fault_in(source := spec(part=part))
    assert fault.field == f"parts.a.{field}"
    assert abs(fault.line - source[: source.index(f"    {field}:")].count("\n") - 1) <= 1


def test_a_mistake_that_cannot_be_read_says_why():
    (finding,) = check(exercise(part=FORMULA + "2x\nmistakes:\n  other: 3y"), seeds=3).findings
    assert "“y” is not one of the symbols" in finding.message


def test_a_fixed_value_in_the_question_is_asked_for_and_not_marked_wrong():
    part = "kind: derivation\nnames: [A, B]\nof: P(A = true)\nanswer: sum_B P(A = 1, B)"
    assert "about A = 1" in problem(part=part).mark({"a": "sum_B P(A, B)"})["a"].feedback
