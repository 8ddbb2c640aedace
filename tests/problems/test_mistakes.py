"""Mistakes on one line, their titles, and the families that `diagnose` brings."""

import json
from inspect import signature

import pytest

from grader.problems import check, draw, mistake_id, mistake_title, parse_exercise, restore
from grader.problems.families import FAMILIES, wrong_helpers
from grader.problems.helpers import HELPERS
from grader.problems.mistakes import KNOWN, SYNONYMS
from tests.problems.specs import PART, exercise, fault_in, problem, spec, verdicts

JOINT = "[[0.1, 0.25], [0.35, 0.3]]"
NETWORK = "binary_network(dict(A=0.2, B=(['A'], [0.1, 0.7]), C=(['A'], [0.3, 0.5])))"
COLLIDER = "[('A', 'C'), ('B', 'C'), ('C', 'D')]"

# A call, the kind of its result, and for each mistake an answer worked out from its definition.
WORKED = [
    (
        "after_tests(0.15, 0.8, 0.3)",
        "probability",
        {
            "inverse": "0.8",
            "forgot_to_normalise": "0.12",
            "evidence_ignored": "0.15",
            "base_rate_ignored": "8/11",
            "evidence": "0.375",
            "complement": "0.68",
            "specificity": "0.12/0.715",
            "difference": "0.5",
            "one_minus_false_alarm": "0.7",
        },
    ),
    ("after_tests(0.15, 0.8, 0.3, '++')", "probability", {"evidence_left_out": "0.32"}),
    ("after_tests(0.15, 0.8, 0.3, '-')", "probability", {"inverse": "0.2", "evidence": "0.625"}),
    ("bayes(0.15, 0.8, 0.375)", "probability", {"base_rate_ignored": "8/11", "inverse": "0.8"}),
    (
        "update([0.2, 0.8], [0.9, 0.3])[0]",
        "probability",
        {
            "inverse": "0.9",
            "forgot_to_normalise": "0.18",
            "evidence_ignored": "0.2",
            "base_rate_ignored": "0.75",
        },
    ),
    (
        "update(dict(u=0.2, v=0.8), dict(v=0.3, u=0.9))",
        "distribution",
        {"inverse": "0.9; 0.3", "base_rate_ignored": "0.75; 0.25"},
    ),
    (
        "conditional(0.1, 0.4)",
        "probability",
        {"forgot_to_normalise": "0.1", "evidence": "0.4", "complement": "0.75"},
    ),
    (
        "total_probability([0.2, 0.8], [0.5, 0.3])",
        "probability",
        {
            "one_case_only": "0.24",
            "likelihoods_added": "0.8",
            "weights_ignored": "0.4",
            "weights_swapped": "0.46",
        },
    ),
    (
        "positive_rate(0.15, 0.8, 0.3)",
        "probability",
        {
            "true_positives_only": "0.12",
            "unweighted_false_alarms": "0.42",
            "specificity": "0.715",
            "sensitivity": "0.8",
        },
    ),
    (
        f"posterior({NETWORK}, 'A', dict(B=yes, C=yes))[yes]",
        "probability",
        {
            "inverse": "0.35",
            "forgot_to_normalise": "0.07",
            "evidence_ignored": "0.2",
            "base_rate_ignored": "35/38",
            "evidence_left_out": "14/22",
            "complement": "24/94",
        },
    ),
    (
        f"marginal({JOINT}, 0)",
        "distribution",
        {"other_axis": "0.45; 0.55", "slice": "0.25; 0.3", "conditional": "2/9; 7/9"},
    ),
    (f"marginal({JOINT}, 1)[0]", "probability", {"other_axis": "0.35", "slice": "0.1"}),
    (
        f"condition({JOINT}, {{1: 0}})[0]",
        "probability",
        {"forgot_to_normalise": "0.1", "evidence_ignored": "0.35", "inverse": "2/7"},
    ),
    (
        "condition([[[0.1, 0.1], [0.05, 0.2]], [[0.3, 0.05], [0.1, 0.1]]], {1: 0, 2: 0})[0]",
        "probability",
        {"evidence_left_out": "0.2/0.55"},
    ),
    (f"d_separated({COLLIDER}, 'A', 'B', ['C'])", "boolean", {"observed_collider_blocks": "yes"}),
    (f"d_separated({COLLIDER}, 'A', 'B', ['D'])", "boolean", {"descendant_overlooked": "yes"}),
    (f"d_connected_nodes({COLLIDER}, 'A')", "set\nnames: [B, C, D]", {"collider_open": "B, C, D"}),
    ("cpt_rows([3, 4])", "count", {"sizes_added": "7", "binary_parents": "4"}),
    (
        "cpt_entries(3, [3, 4])",
        "count",
        {"sizes_added": "21", "rows_only": "12", "free_only": "24"},
    ),
    (
        "cpt_parameters(3, [3, 4])",
        "count",
        {"every_cell": "36", "one_subtracted": "35", "sizes_added": "14", "rows_only": "12"},
    ),
    (
        "joint_parameters([3, 4, 5])",
        "count",
        {"every_cell": "60", "one_subtracted_from_each": "24", "sizes_added": "11"},
    ),
    (
        f"network_parameters({COLLIDER})",
        "count",
        {"every_cell": "16", "one_subtracted": "12", "priors_left_out": "6", "full_table": "15"},
    ),
    (f"free_parameters({NETWORK})", "count", {"every_cell": "10", "priors_left_out": "4"}),
]


def diagnosed(call, kind="probability", more=""):
    return f"kind: {kind}\nanswer: >\n  {call}\ndiagnose: yes\n{more}"


@pytest.mark.parametrize(("call", "kind", "wrong"), WORKED, ids=[row[0][:24] for row in WORKED])
def test_a_family_names_each_wrong_answer(call, kind, wrong):
    drawn = problem(params="p: 1", part=diagnosed(call, kind))
    assert {drawn.mark({"a": typed})["a"].mistake: typed for typed in wrong.values()} == wrong
    assert check(drawn.exercise).findings == []


@pytest.mark.parametrize("helper", FAMILIES)
def test_a_family_takes_its_helpers_arguments_and_has_titles(helper):
    assert list(signature(FAMILIES[helper]).parameters) == list(
        signature(HELPERS[helper]).parameters
    )
    assert wrong_helpers(helper).keys() <= KNOWN.keys()
    assert any(call.startswith(f"{helper}(") for call, _, _ in WORKED)


def test_one_mistake_has_one_id_and_one_title():
    titles = [named.title for named in KNOWN.values()]
    assert len(set(titles)) == len(titles)
    assert SYNONYMS.keys().isdisjoint(SYNONYMS.values()) and not SYNONYMS.keys() & KNOWN.keys()
    assert mistake_id("joint") == mistake_id("not_renormalized") == "forgot_to_normalise"
    assert mistake_title("joint") == "Joint probability for a conditional one"


def test_numbers_on_which_a_familys_mistake_works_are_not_issued():
    fields = {
        "params": "p: pick([0.1, 0.2, 0.3, 0.5])",
        "part": diagnosed("after_tests(p, 0.9, 0.25)"),
    }
    # At 0.5 the base rate does not matter
    assert {problem(seed, **fields).params["p"] for seed in range(40)} == {0.1, 0.2, 0.3}


@pytest.mark.parametrize("params", ["p: 0.25", "p: between(0.1, 0.4, 0.01)"])
def test_a_mistake_that_suits_none_of_the_numbers_is_ignored(params):
    drawn = problem(params=params, part=diagnosed("after_tests(0.5, 0.9, p)"))
    assert drawn.ignored == {("a", "base_rate_ignored")}
    restored = restore(drawn.exercise, json.loads(json.dumps(drawn.stored)))
    assert restored.ignored == drawn.ignored
    assert verdicts(restored, a=drawn.parts["a"].answer) == ["correct"]


def test_a_family_never_fails_a_student_who_works_on_from_a_rounded_answer():
    # From 0.50 for 0.504 a student gets 0.2, which is also the likelihood.
    second = "  b:\n    ask: And?\n    kind: probability\n    answer: bayes(0.5, 0.2, a)\n"
    source = spec(params="p: 0.5049", part=PART) + second + "    diagnose: yes"
    drawn = draw(parse_exercise(source, "sample"), 0)
    assert verdicts(drawn, a="0.50", b="0.200") == ["correct", "correct"]


def test_a_spec_may_reword_replace_or_remove_a_familys_mistake():
    own = "mistakes:\n  inverse: => Not {{ p }}.\n  evidence: None\n  joint: 0.11\n  other: 0.9"
    drawn = problem(params="p: 0.8", part=diagnosed("bayes(0.15, p, 0.375)", more=own))
    found = [drawn.mark({"a": typed})["a"].mistake for typed in ("0.8", "0.375", "0.12", "0.11")]
    assert found == ["inverse", None, None, "joint"]
    assert drawn.parts["a"].say("inverse").plain == "Not 0.8."


def test_diagnose_may_spell_the_answer_another_way_but_must_agree_with_it():
    def findings(call):
        part = f"kind: probability\nanswer: 12 / 29\ndiagnose: {call}"
        return check(exercise(params="p: 1", part=part)).findings

    assert findings("after_tests(0.15, 0.8, 0.2)") == []
    [finding] = findings("after_tests(0.8, 0.15, 0.2)")
    assert (finding.field, finding.line) == ("parts.a.diagnose", 11)
    assert "but the key is" in finding.message


def test_diagnose_needs_a_helper_with_a_family():
    error = fault_in(spec(part=PART + "\ndiagnose: yes"))
    assert (error.line, error.field) == (11, "parts.a.diagnose")
    assert "after_tests" in error.message


@pytest.mark.parametrize(
    ("line", "say"),
    [
        ("complement: 1 - p", KNOWN["complement"].say),
        ("m: 1 - p => Not {{ p }}, when asked.", "Not 0.3, when asked."),
        ("m: 1 - p when p < 0.5 => No.", "No."),
        ("m: 1 - p when p < 0.5", "This looks like a common mistake: m."),
        ("m: >\n    1 - p =>\n    Think: again.", "Think: again."),
    ],
)
def test_a_mistake_on_one_line(line, say):
    drawn = problem(params="p: 0.3", part=f"{PART}\nmistakes:\n  {line}")
    assert drawn.parts["a"].say(drawn.mark({"a": "0.7"})["a"].mistake).plain == say


def test_a_one_line_mistake_keeps_its_condition_and_may_be_a_list():
    drawn = problem(params="p: 0.5", part=f"{PART}\nmistakes:\n  m: 1 - p when p != 0.5")
    assert drawn.parts["a"].mistaken_answers() == {}
    drawn = problem(part="kind: ordering\nnames: [A, B]\nanswer: [A, B]\nmistakes:\n  m: [B, A]")
    assert drawn.mark({"a": "B, A"})["a"].mistake == "m"


@pytest.mark.parametrize("line", ["m: q => No.", "m: 1 when q", "m: 1 => {{ q }}"])
def test_a_fault_in_a_one_line_mistake_is_placed(line):
    error = fault_in(spec(part=f"{PART}\nmistakes:\n  {line}"))
    assert (error.line, "unknown name 'q'" in error.message) == (12, True)
    assert error.field.startswith("parts.a.mistakes.m")
