import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.marking import Tolerance
from grader.problems import SpecError, draw, parse_exercise, starter_spec
from tests.problems.specs import PARAMS, PART, exercise, fault_in, problem, spec, use_fully
from tests.support.effort import repeats

GOOD = spec()


@pytest.mark.parametrize(
    ("source", "line", "field", "message"),
    [
        ("", 1, "", "empty"),
        ("just words", 1, "", "expected fields"),
        (GOOD.replace("title: Sample\n", ""), 1, "title", "required"),
        (GOOD.replace("statement", "statment"), 4, "statment", "did you mean 'statement'"),
        (GOOD.replace("answer", "anwser"), 10, "parts.a.anwser", "did you mean 'answer'"),
        (GOOD.replace("    answer: p\n", ""), 7, "parts.a.answer", "required"),
        (GOOD.replace("answer: p", "answer:"), 10, "parts.a.answer", "expression is needed"),
        (GOOD.replace("probability", "probabilty"), 9, "parts.a.kind", "mean 'probability'"),
        (GOOD.replace("What?", "Note: what?"), 8, "parts.a.ask", "after >"),
        (GOOD.replace("What?", "{{ p }} or not?"), 8, "parts.a.ask", "after >"),
        (GOOD.replace("What?", r'"$a \times b$"'), 8, "parts.a.ask", "single quotes"),
        (GOOD.replace("    kind", "\tkind"), 9, "parts.a.ask", "not tabs"),
        (GOOD.replace("What?", "Wh\0at?"), 8, "", "not text"),
        (GOOD.replace("  a:", "  csrf_token:"), 7, "parts.csrf_token", "another name"),
        (GOOD.replace("  a:", "  p:"), 7, "parts.p", "already a param"),
        (GOOD.replace("  a:", "  a-b:"), 7, "parts.a-b", "a name is"),
        (GOOD.replace("title: ", "title:\xa0"), 1, "", "no-break"),
        (f"```yaml\n{GOOD}```", 1, "", "remove the ```"),
        (GOOD + "title: Again", 12, "title", "first is on line 1"),
        (GOOD + "---\ntitle: Again", 13, "", "one spec"),
        (GOOD + "difficulty: tough", 12, "difficulty", "'easy'"),
        (GOOD + "explore: {p: p}", 12, "explore.page", "explorer"),
        (GOOD + "require:\n  - p", 13, "require.1", "expected a condition"),
        (GOOD + "stories:\n  - {a: x}\n  - {b: x}", 14, "stories.2", "lacks the field 'a'"),
        (GOOD + "explore: {page: medical}", 12, "explore.page", "did you mean 'medical-test'"),
        (GOOD.replace("What?", "Is ball #1 red?"), 8, "parts.a.ask", "for a comment"),
        (GOOD.replace("Sample", "Quiz #2"), 1, "title", "for a comment"),
        (GOOD.replace("Sample", "Urn {{ p }}"), 1, "title", "plain text"),
        (GOOD.replace("What?", r'"$a \mid b$"'), 8, "parts.a.ask", "single quotes"),
        (spec(params="p: 1\nq = 2\nr: 3"), 4, "params.p", "name: value"),
        (spec(params='p: [("A", "B"), ("B", "C")]'), 3, "params.p.2", "after >"),
        (spec(statement="{{ joint_table([[1]], ['a']) }}"), 5, "statement", "names of the"),
        *(
            (spec(params=f"p: 1\nq: {slip}"), 4, "params.q", advice)
            for slip, advice in {
                "{{ p }}": "needs no {{ }}",
                "between(10%, 90%, 5%)": "as a decimal",
                "1 − p": "as on a keyboard",
                "p ≠ 2": "comparisons are",
                "p > 1 && p < 3": "words and, or",
                "A -> B": "is a pair",
                "1..9": "between(",
                "p:.2f": "decimals(",
                "p = 2": "== to compare",
                "(1 - p) p": "* or a comma",
                "2p": "* or a comma",
                "p(1 - p)": "is a * missing",
                "max(1e-3 if p else 2": "never closed",
                "randint(1, 9)": "'between'",
                "dag(5)": "cannot take a number",
            }.items()
        ),
        (spec(params="p: q\nq: 1"), 3, "params.p", "defined above"),
        (spec(statement="One.\n\nTwo {{ q }}."), 7, "statement", "unknown name 'q'"),
        (spec(statement="{{ p }"), 5, "statement", "no closing"),
        (spec(statement="{{ a }}"), 5, "statement", "given away"),
        (
            GOOD + "  b: {ask: x, kind: count, answer: 1, hints: ['{{ a }}']}",
            12,
            "parts.b.hints.1",
            "given away",
        ),
        (spec(statement="{{ {1: 2} }}"), 5, "statement", "cannot be written"),
        (spec(statement=r"$\frc{1}{2}$"), 5, "statement", "formula"),
        (spec(part="kind: number\nanswer: a"), 10, "parts.a.answer", "not an earlier part"),
        (spec(part="kind: number\nanswer: flip()"), 10, "parts.a.answer", "belongs in params"),
        (spec(part="kind: number\nanswer: 0,25"), 10, "parts.a.answer", "separate numbers"),
        (spec(part="kind: choice\nanswer: p"), 7, "parts.a.options", "required"),
        (spec(part="kind: choice\noptions: [u, v]\nanswer: p"), 11, "parts.a.answer", "not among"),
        (spec(part=PART + "\nnames: [A]"), 11, "parts.a.names", "takes no names"),
        (spec(part=PART + "\nweight: 0"), 11, "parts.a.weight", "greater than"),
        (spec(part=PART + "\nhints: {a: b}"), 11, "parts.a.hints", "expected a list"),
        (spec(part=PART + "\ntolerance: 0.1"), 11, "parts.a.tolerance", "absolute"),
        (spec(part=PART + "\ntolerance: {abslute: 1}"), 11, "parts.a.tolerance", "'absolute'"),
        (
            spec(part=PART + "\nmistakes:\n  m: {answer: p, sey: x}"),
            12,
            "parts.a.mistakes.m.sey",
            "'say'",
        ),
    ],
)
def test_a_fault_has_its_file_line_and_field(source, line, field, message):
    error = fault_in(source)
    assert (error.file, error.line, error.field) == ("sample.yaml", line, field)
    assert message in error.message


def test_an_error_reads_as_one_line_and_crosses_processes():
    error = pickle.loads(pickle.dumps(fault_in(spec(params="p: 1 / 0"))))
    assert str(error) == "sample.yaml, line 3, params.p: division by zero (seed 0)"


def test_scalars_keep_their_spelling():
    stories = "stories:\n  - {a: no, b: 1e-3, c: 010, d: null}"
    drawn = problem(statement="{{ list(story.values()) }}", more=stories)
    assert drawn.statement.plain == "no, 1e-3, 010, null"


def test_yaml_collections_are_expressions():
    params = """
        p: 0.5
        flow: [p, max(1, 2), "é"]
        block:
          first: p * 2
          rest:
            - pick([3])
    """
    assert problem(params=params).params == {
        "p": 0.5,
        "flow": [0.5, 2, "é"],
        "block": {"first": 1, "rest": [3]},
    }


def test_a_lone_hole_is_text_and_blank_optional_fields_are_left_out():
    source = spec(params="p: 0.5", part=PART + "\nhints:", more="require:\nsolution:\n---")
    drawn = draw(parse_exercise(source.replace("What?", "{{ p }}"), "sample"), 0)
    assert (drawn.parts["a"].ask.plain, drawn.solution) == ("0.5", None)


@pytest.mark.parametrize(
    ("written", "relative", "absolute", "digits"),
    [
        ("5%", "0.05", 0, 2),
        ("0.1 %", "0.001", 0, None),
        ("exact", 0, 0, None),
        ("{absolute: 2e-4}", "0.01", "0.0002", 2),
        ("{digits: 4}", 0, 0, 4),
        ("{relative: 0, absolute: .5}", 0, "0.5", None),
    ],
)
def test_tolerances(written, relative, absolute, digits):
    part = exercise(part=f"{PART}\ntolerance: {written}").parts["a"]
    assert part.tolerance == Tolerance(Fraction(relative), Fraction(absolute), digits)


def test_a_spec_is_parsed_once():
    assert exercise(params=PARAMS) is exercise()


STARTER = starter_spec("sample")
SCRAPS = st.sampled_from([*"[]{}:,-#&*!|>'\"\\\t\n $", "{{", "}}", ": ", "\n  ", "?", "---", ""])


@settings(derandomize=True, deadline=None, max_examples=repeats(300))
@given(st.integers(0, len(STARTER)), st.integers(0, 30), SCRAPS | st.text(max_size=4))
def test_a_damaged_spec_works_or_gets_a_placed_error(start, length, scrap):
    try:
        marks = use_fully(STARTER[:start] + scrap + STARTER[start + length :])
    except SpecError as error:
        assert error.line and str(error).isprintable()
    else:
        assert all(mark.score == 1 for mark in marks.values())


def test_a_comment_may_follow_a_sentence_and_a_topic_may_have_capitals():
    source = GOOD.replace("What?", "What? # easy") + "topic: Bayes"
    assert parse_exercise(source, "sample").topic == "bayes"
