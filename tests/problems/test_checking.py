"""Each check can fail, and says where and on which seed."""

import json
from dataclasses import asdict

import pytest

from grader.problems import (
    SpecError,
    advice,
    check,
    checking,
    draw,
    is_fixed,
    parse_exercise,
    starter_spec,
)
from tests.problems.specs import PARAMS, PART, exercise

ANSWER, MISTAKE = "parts.a.answer", "parts.a.mistakes.m.answer"
THIRDS = "p: between(1, 299) / 300"
LONG_NAMES = PARAMS + "\nq: [letter * 99 for letter in 'abcdef']"

BROKEN = [
    ({"params": PARAMS + "\nq: 1 / between(0, 30)"}, "params.q", "division by zero"),
    ({"part": "kind: probability\nanswer: p * 1.1"}, ANSWER, "from 0 to 1"),
    ({"more": "solution: '{{ 1 / int(p * 10) }}'"}, "solution", "division by zero"),
    ({"part": PART + "\nhints: ['$\\oops$']"}, "parts.a.hints.1", "formula"),
    ({"params": LONG_NAMES, "part": "kind: set\nnames: q\nanswer: q"}, ANSWER, "model answer"),
    ({"part": PART + "\nmistakes:\n  m: {answer: p * 1.00001}"}, MISTAKE, "cannot be told"),
    ({"part": PART + "\nmistakes:\n  m: {answer: p + 1}"}, MISTAKE, "never recognised"),
    ({"more": "require: [p > 1]"}, "require.1", "rarely holds"),
    ({"more": "require: [p > 0, p > 0.96]"}, "require.2", "rarely holds"),
    ({"params": "p: between(0.1, 0.9, 0.1)"}, "params", "too few distinct"),
    ({"part": "kind: probability\nanswer: min(p, 0.7)"}, ANSWER, "guess 0.7 passes"),
    ({"part": "kind: number\nanswer: 100 + 4 * p"}, ANSWER, "constant guess"),
    ({"part": "kind: count\nanswer: floor(p * 3)"}, ANSWER, "constant guess"),
    *(
        ({"params": THIRDS, "statement": f"{{{{ {hole} }}}}"}, "statement", "fewer digits")
        for hole in (
            "percent(p, 1)",
            "round(p, 2)",
            "rounded(1 - p, 3)",
            "f'{p:.3f}'",
            "int(p * 100)",
            "table(['p'], [[p]], digits=2)",
        )
    ),
    ({"params": "p: sqrt(between(0.1, 0.9, 0.001))"}, "statement", "fewer digits"),
    ({"params": THIRDS + "\nq: round(p, 2)", "statement": "{{ q }}"}, "params.q", "fewer digits"),
    ({"params": THIRDS + "\nq: percent(p, 0)", "statement": "{{ q }}"}, "params.q", "fewer digits"),
]


@pytest.mark.parametrize(("fields", "field", "message"), BROKEN)
def test_a_broken_spec_fails(fields, field, message):
    report = check(exercise(**fields), seeds=120, strict=True)
    assert not report.passed
    [finding] = [found for found in report.findings if found.field == field]
    assert message in finding.message
    assert finding.line and finding.seed is not None


def test_the_seed_reproduces_the_fault():
    broken = exercise(params=PARAMS + "\nq: 1 / between(0, 30)")
    [finding] = check(broken, seeds=120).findings
    with pytest.raises(SpecError, match="division by zero"):
        draw(broken, finding.seed)


def test_a_slow_spec_is_reported_without_trying_every_seed(monkeypatch):
    monkeypatch.setattr(checking, "SLOWEST", 0.0001)
    monkeypatch.setattr(checking, "PATIENCE", 0.01)
    report = check(exercise(params=PARAMS + "\nq: sum(range(9999))"))
    assert report.seeds < 100
    assert "too slow to serve" in report.findings[0].message


@pytest.mark.parametrize(
    "fields",
    [
        {"params": THIRDS, "statement": "{{ p }}, which is about {{ percent(p, 0) }}"},
        {"params": "q: between(1, 299) / 300\np: round(q, 3)"},
        {"params": PARAMS + "\nq: 1 / 3", "statement": "{{ p }} {{ rounded(q) }}"},
        {"params": THIRDS, "more": "solution: '{{ rounded(p) }}'"},
    ],
)
def test_rounding_that_no_key_depends_on_is_sound(fields):
    assert check(exercise(**fields), seeds=100).findings == []


SPELT_OUT = r"""
title: Posterior after a positive test
topic: bayes
params:                                  # drawn in order
  prevalence: between(0.01, 0.20, 0.005) # low, high, step
  sensitivity: between(0.80, 0.99, 0.01)
  false_alarm: pick([0.04, 0.05, 0.08, 0.1, 0.12])
require:
  - false_alarm != 1 - sensitivity
statement: |
  {{ percent(prevalence) }} of the people screened have a disease. ...
parts:
  positive:
    ask: What is the probability that a test comes back positive?
    kind: probability
    answer: prevalence * sensitivity + (1 - prevalence) * false_alarm
  posterior:
    ask: A test is positive. What is the probability that this person has the disease?
    kind: probability
    answer: prevalence * sensitivity / positive   # names an earlier part
    mistakes:
      inverse:
        answer: sensitivity
        say: This looks like $P(+ \mid D)$. The question asks for $P(D \mid +)$.
solution: |
  ...
"""


def test_a_spec_with_its_formulas_spelt_out_passes():
    assert check(parse_exercise(SPELT_OUT, "spelt-out")).findings == []


def test_the_starter_passes_with_progress_and_a_report_in_json():
    ticks = []
    report = check(parse_exercise(starter_spec("no"), "no"), 200, lambda: ticks.append(1))
    assert len(ticks) == 200
    assert json.loads(json.dumps(asdict(report))).items() >= {"passed": True, "seeds": 200}.items()


def test_a_number_that_is_never_shown_gets_a_note():
    report = check(exercise(statement="It is { p }."), seeds=1)
    assert [(note.field, note.line) for note in report.notes] == [("params.p", 3)]
    assert check(exercise(), seeds=1).notes == []


FIXED = [
    {"params": "p: 0.3"},
    {"params": "p: pick([0.3])"},
    {"params": "p: 0.3\nq: between(1, 999)", "statement": "{{ p }} {{ q }}"},
    {"params": "q: between(1, 999)\np: q / (2 * q)", "statement": "{{ q }}"},
    {"params": "p: 0.3", "more": "stories: [{a: u}, {a: v}]", "statement": "{{ p }} {{ story.a }}"},
    {"part": "kind: choice\noptions: [u, v, w]\nanswer: u"},
]


@pytest.mark.parametrize("fields", FIXED)
def test_a_fixed_problem_passes_with_advice_unless_the_check_is_strict(fields):
    fixed = exercise(**fields)
    report = check(fixed, seeds=30)
    assert (report.passed, report.distinct, is_fixed(fixed)) == (True, 1, True)
    assert "same answers" in report.advice[0].message and "same answers" in advice(fixed)[0]
    assert check(fixed, seeds=30, strict=True).findings == report.advice


def test_a_param_that_no_key_depends_on_adds_no_variety():
    few = exercise(params="p: pick([0.1, 0.2, 0.3])\nq: between(1, 999)", statement="{{ [p, q] }}")
    report = check(few, seeds=100)
    assert (report.passed, report.distinct, is_fixed(few)) == (True, 3, False)
    assert [one.field for one in report.advice] == ["params", ANSWER]
    assert len(advice(few)) == 2 and advice(exercise()) == ()


def test_mistakes_that_coincide_on_fixed_numbers_only_get_a_note():
    report = check(exercise(params="p: 0.3", part=PART + "\nmistakes:\n  l: 0.8\n  m: 0.8"))
    assert report.passed and [note.field for note in report.notes] == ["parts.a.mistakes.m"]


RARE = PARAMS + "\nn: between(1, 150)"


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize(
    ("hole", "message"),
    [
        ("1 / (n - 7)", "division by zero"),
        (r"'$\oops$' if n == 7 else '$x$'", "formula"),
        ("percent(p, 0) if n == 7 else p", "fewer digits"),
    ],
)
def test_a_fault_in_one_problem_of_many_is_found(hole, message, processes):
    rare = exercise(params=RARE, statement=f"{{{{ {hole} }}}}")
    [finding] = check(rare, seeds=600, processes=processes).findings
    assert message in finding.message
    assert finding.seed > checking.FULLY_TRIED and draw(rare, finding.seed).params["n"] == 7


def test_several_processes_give_the_same_report():
    starter = parse_exercise(starter_spec("sample"), "sample")
    assert check(starter, seeds=200, processes=2) == check(starter, seeds=200)


@pytest.mark.parametrize(
    ("link", "line", "message"),
    [
        ("explore:\n  page: medical-test\n  prevalance: p", 13, "did you mean 'prevalence'"),
        (
            "explore:\n  page: medical-test\n  prevalence: p * 100",
            13,
            "explorer refuses prevalence",
        ),
        ("explore: >\n  medical-test(prevalence=p,\n  hit=p)", 13, "no field 'hit'"),
        ("explore: cpt-size(states=2, parent_states=[2], leak=p)", 11, "no field 'leak'"),
        ("explore: medical-test(sensitivity=0, false_alarm=0)", 11, "cannot show"),
    ],
)
def test_the_explorer_link_is_tried(link, line, message):
    [finding] = check(exercise(more=link), seeds=3).findings
    assert (finding.line, message in finding.message) == (line, True), finding


@pytest.mark.parametrize(
    ("link", "query"),
    [
        ("medical-test", "prevalence=0.1"),
        (
            'medical-test(sensitivity=(1 - p), results="-")',
            "prevalence=0.1&sensitivity=0.7&results=-",
        ),
        ("distributions(variance=4)", "variance=4"),  # and not p, which is for the die
        ("distributions", "p=0.3"),
        ("{page: medical-test, sensitivity: p}", "sensitivity=0.3"),
    ],
)
def test_an_explorer_named_on_one_line_takes_params_by_name(link, query):
    linked = exercise(params="p: 0.3\nprevalence: 0.1", more=f"explore: {link}")
    assert draw(linked, 0).explore.partition("?")[2] == query
    assert check(linked).findings == []
