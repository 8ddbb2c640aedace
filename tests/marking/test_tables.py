"""The kinds table and selection, from a spec to a mark."""

import json
from fractions import Fraction
from itertools import combinations
from textwrap import indent

import pytest

from grader.marking import KINDS, join_answer, split_answer
from grader.problems import SpecError, check, draw, parse_exercise, restore


def problem(part, more="", seed=0):
    source = (
        "title: Sample\nparams:\n  p: between(0.11, 0.39, 0.01)\n"
        "  joint: >\n    Factor(dict(X=[0, 1], Y=[0, 1, 2]), [0.05, 0.1, 0.25, 0.3, 0.18, 0.12])\n"
        f"statement: It is {{{{ p }}}}.\nparts:\n  t:\n    ask: Answer.\n{indent(part, '    ')}\n"
    )
    drawn = draw(parse_exercise(source + indent(more, "  "), "sample"), seed)
    return restore(drawn.exercise, json.loads(json.dumps(drawn.stored)))


def mark(part, text):
    return problem(part).mark({"t": text})["t"]


CPT = """kind: table
rows: {B: [0, 1]}
columns: [$e^0$, $e^1$]
answer: "[[0.9, 0.1], [0.25, 0.75]]"
"""
JOINT = "kind: table\ncolumns: Y\nanswer: joint\n"


@pytest.mark.parametrize(
    "typed",
    [
        "0.9; 0.1; 0.25; 0.75",
        "0.9; 0.1 | 0.25; 0.75",
        "0,9 0,1\n0,25 0,75\n",
        "0.9\t0.1\r\n0.25\t0.75",
        "0.9, 0.1; 1/4, 3/4;",
        "[[0.9, 0.1], [0.25, 0.75]]",
        "(90%, 10%) (25%, 75%)",
        "0.9 0.1 0.25 0.75",
        "0.9,0.1,0.25,0.75",
        "P(e | b) = 0.9; 1 - 0.9; (1/2)(1/2); 3 in 4",
    ],
)
def test_a_table_can_be_typed(typed):
    assert mark(CPT, typed).verdict == "correct"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("0.9; 0.1; 0.25", "4 numbers"),
        ("0.9 0.1 0.25; 0.75", "4 numbers"),
        ("0.9; x; 0.25; 0.75", "For B = 0, e"),
        ("0.9; 10; 0.25; 0.75", "did you mean 10%"),
        ("?; ?; ?; ?", "no numbers"),
        (f"0.{'9' * 600}; 0.1; 0.25; 0.75", "500 characters"),
    ],
)
def test_an_unreadable_table_says_why(typed, cause):
    marked = mark(CPT, typed)
    assert marked.verdict == "unreadable"
    assert cause in marked.feedback


@pytest.mark.parametrize(
    ("typed", "score", "said"),
    [
        ("0.9; 0.1; 0.4; 0.6", "1/2", "2 of the 4 cells are right. Look again at B = 1"),
        ("0.9; 0.1; 0.25; 0.65", "3/4", "The cells of the row B = 1 sum to 0.9, not 1."),
        ("0.9; 0.1; 0.25; ", "3/4", "empty"),
        ("0.9; 0.1; 0.25; 0.25", "1/2", "sum to 0.5"),
        ("0.9; 0.25; 0.1; 0.75", "1/2", "rows and the columns were swapped"),
        ("0.45; 0.05; 0.1; 0.3", "0", "not normalised"),
        ("0; 0; 0; 0", "0", "sum to 0"),
    ],
)
def test_each_right_cell_earns_its_share(typed, score, said):
    marked = mark(CPT, typed)
    assert (marked.verdict, marked.score) == ("incorrect", Fraction(score))
    assert said in marked.feedback


def test_given_cells_are_shown_and_the_others_are_not():
    part = JOINT + "given: >\n  [(0, 0), (1, 2)]"
    sheet = problem(part).sheet()["parts"][0]
    assert sheet["grid"]["header"] == ["X", "Y = 0", "Y = 1", "Y = 2"]
    cells = [cell.get("given") for row in sheet["grid"]["rows"] for cell in row["cells"]]
    assert cells == ["0.05", None, None, None, None, "0.12"]
    assert "0.18" not in json.dumps(sheet) + "".join(problem(part).parts["t"].kind.listing)
    assert mark(part, "0.1; 0.25; 0.3; 0.18").verdict == "correct"
    assert "sum to 1.1," in mark(part, "0.1; 0.25; 0.3; 0.28").feedback


@pytest.mark.parametrize(
    ("fields", "answer"),
    [
        ("answer: joint", "0.05; 0.1; 0.25; 0.3; 0.18; 0.12"),
        ("answer: joint\nrows: Y", "0.05; 0.3 | 0.1; 0.18 | 0.25; 0.12"),
        ("answer: joint\nrows: [Y, X]", "0.05; 0.3; 0.1; 0.18; 0.25; 0.12"),
        ("answer: dict(a=dict(x=1, y=2), b=dict(y=4, x=3))", "1; 2 | 3; 4"),
        ("answer: dict(a=5, b=-2)\ncolumns: Gain", "5; -2"),
        ("answer: [3, 4, 5]\ncolumns: [a, b, c]", "3; 4; 5"),
    ],
)
def test_keys_of_every_shape_come_back_as_they_were_given(fields, answer):
    part = problem(f"kind: table\n{fields}").parts["t"]
    assert part.answer == answer
    assert part.in_expressions(part.kind.read(answer)) == part.value
    values = split_answer("table", answer)
    assert part.kind.read(join_answer("table", values)) == part.key


def test_a_table_names_mistakes_and_carries_into_later_parts():
    part = JOINT + "mistakes:\n  halved:\n    answer: >\n      [v / 2 for v in joint.values]"
    later = "m:\n  ask: X?\n  kind: probability\n  answer: t.marginal('X').values[0]"
    drawn = problem(part, later)
    marks = drawn.mark({"t": "0.025; 0.05; 0.125; 0.15; 0.09; 0.06", "m": "0.2"})
    assert (marks["t"].mistake, marks["m"].verdict) == ("halved", "carried")
    assert drawn.mark({"t": ".05; .1; .3; .25; .18; .12", "m": "0.45"})["m"].verdict == "carried"
    assert drawn.mark({"t": ".05; .1; .3; ; ; ", "m": "0.45"})["m"].verdict == "incorrect"


def test_an_earlier_slip_carries_into_a_table():
    later = 'u:\n  ask: Fill.\n  kind: table\n  columns: [a, b]\n  answer: "[t, 1 - t]"'
    marks = problem("kind: probability\nanswer: 2 * p", later).mark({"t": ".9", "u": ".9; .1"})
    assert marks["u"].verdict == "carried"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("answer: [1, 2]", "give the headings"),
        ("answer: [1, 2]\nrows: [a, b, c]", "expected 3 rows of 1"),
        ('answer: "[[1, 2, 3], [4, 5, 6]]"\nrows: [a, b, c]\ncolumns: [x, y]', "3 rows of 2"),
        ("answer: joint\nrows: [0, 1]", "list its variables: X, Y"),
        ("answer: joint\nrows: X\ncolumns: X", "twice"),
        ("answer: joint\ngiven: [9]", "each given cell"),
        ("answer: joint\ngiven: range(6)", "nothing to fill in"),
        ("answer: joint\ncells: counts", "numbers or probabilities"),
        ("answer: [1, 2]\nrows: [a, b]\ncells: probabilities", "from 0 to 1"),
        ("answer: '{n: n for n in range(65)}'", "64 cells"),
    ],
)
def test_a_table_that_makes_no_sense_is_refused(fields, message):
    with pytest.raises(SpecError, match=message):
        problem(f"kind: table\n{fields}")


SELECTION = r"""kind: selection
options:
  one: $A \perp B \mid C, D$
  two: Rain, and then sun
  three: $P(A, D) = P(A) P(D)$
  four: A
shuffle: no
answer: [one, three]
"""


@pytest.mark.parametrize(
    "typed",
    ["a, c", "c,a", "a c", "ac", "(a) and (c)", "{a, c}", "a; c.", "Options a & C", "a) c)"],
)
def test_a_selection_can_be_typed(typed):
    assert mark(SELECTION, typed).verdict == "correct"


def test_options_can_be_given_by_their_text():
    kind = problem(SELECTION).parts["t"].kind
    assert kind.spell(kind.read("rain, and then sun; P(A, D) = P(A) P(D)")) == "b, c"
    assert kind.spell(kind.read("all")) == "a, b, c, d"
    assert kind.spell(kind.read("∅")) == "none"


@pytest.mark.parametrize("typed", ["a or c", "a, z", "a, none", "A, C", "a-c", "bad", "not a", ","])
def test_an_unreadable_selection(typed):
    assert mark(SELECTION, typed).verdict == "unreadable"


def test_a_selection_scores_right_ticks_less_wrong_ones():
    subsets = [set(chosen) for size in range(6) for chosen in combinations("abcde", size)]
    kind = KINDS["selection"]("abcde")
    for key in subsets:
        for ticked in subsets:
            expected = float(ticked == key)
            if 0 < len(key) < 5:
                expected = max(0, len(ticked & key) / len(key) - len(ticked - key) / (5 - len(key)))
            text = join_answer("selection", sorted(ticked) or ["none"])
            assert kind.mark(text, key).score == pytest.approx(expected)


def test_a_selection_may_give_a_condition_for_each_option():
    part = (
        "kind: selection\noptions: {low: Low, mid: Middling, high: High}\n"
        "answer:\n  low: p < 0.2\n  mid: p < 0.3\n  high: p < 0.5\n"
        "mistakes:\n  only_high:\n    answer: [high]"
    )
    drawn = [problem(part, seed=seed) for seed in range(30)]
    assert all(each.params["p"] < 0.3 for each in drawn)  # or the mistake would be right
    assert len({tuple(each.parts["t"].options) for each in drawn}) > 1
    for each in drawn:
        assert each.parts["t"].value == {"mid", "high"} | (
            {"low"} if each.params["p"] < 0.2 else set()
        )
    with pytest.raises(SpecError, match="a condition for the option 'High'"):
        problem(part.replace("  high: p < 0.5\n", ""))


@pytest.mark.parametrize("part", [CPT, JOINT, SELECTION])
def test_both_kinds_pass_a_check(part):
    assert check(problem(part).exercise, seeds=6).passed


def test_signs_are_headings_and_options_like_any_other():
    signs = ["+", "-", "> 5", "# heads", "1.", "*"]
    table = problem(f"kind: table\nrows: {json.dumps(signs)}\nanswer: range(6)").parts["t"]
    assert [heading.plain for (heading,) in table.kind.grid.rows] == signs
    part = f"kind: selection\noptions: {json.dumps(signs)}\nshuffle: no\nanswer: range(0)"
    assert problem(part).parts["t"].kind.options == signs


def test_labelled_rows_in_another_order_are_not_marked_by_their_place():
    part = CPT.replace("{B: [0, 1]}", "[wet, dry]")
    assert mark(part, "wet: 0.9 0.1; dry: 0.25 0.75").verdict == "correct"
    assert mark(part, "dry: 0.9 0.1; wet: 0.25 0.75").verdict == "unreadable"
