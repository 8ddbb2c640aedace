"""The kind `text`, and how written text is shown."""

import json
import time
from fractions import Fraction

import pytest

from grader.marking import KINDS, BadPart, Verdict
from grader.marking.kinds.text import read_rubric
from grader.rendering.written import written_html
from tests.support.commands import grader
from tests.support.written import EXPLAIN

TEXT = KINDS["text"]()


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [(" \n", Verdict.BLANK), ("?", Verdict.PENDING), ("x" * 12_001, Verdict.UNREADABLE)],
    ids=["blank", "short", "long"],
)
def test_it_is_never_marked_at_once(typed, verdict):
    assert TEXT.mark(typed, "?").verdict is verdict


@pytest.mark.parametrize(
    ("fields", "shares"),
    [
        ({}, []),
        ({"rubric": ["a", {"b": "3"}]}, ["1/4", "3/4"]),
        ({"rubric": [{"text": "a", "points": "1.5"}], "out_of": "6"}, ["1/4"]),
        ({"rubric": {"a": "-1", "b": "−3"}}, ["-1/4", "-3/4"]),
    ],
)
def test_a_rubrics_points_become_shares(fields, shares):
    assert [share for _, share in read_rubric(fields)] == list(map(Fraction, shares))


@pytest.mark.parametrize("rubric", [{"a": "lots"}, {"a": ["1"]}, {"a": "1", "b": "-2"}, ["a"] * 31])
def test_a_bad_rubric_is_refused(rubric):
    with pytest.raises(BadPart, match="rubric"):
        KINDS["text"](rubric=rubric)


@pytest.mark.parametrize(
    "tex", ["$x$", "$ x $", "$$x$$", r"\(x\)", r"\[x\]", r"\begin{align*}x &= 1\end{align*}"]
)
def test_each_way_to_write_a_formula_is_typeset(tex):
    assert "<mi>x</mi>" in written_html(f"So {tex} it is.")


@pytest.mark.parametrize("text", ["a*b*c _d_", "It costs $5 or $6.", "From 5$ up to 6$ each."])
def test_other_text_stays_as_it_is(text):
    assert written_html(text) == text


@pytest.mark.parametrize("piece", ["$", "$ ", "$x", r"\[", r"\(", r"\begin{align}", "${", "$$\\"])
def test_unclosed_formulas_are_quick(piece):
    started = time.thread_time()
    written_html(piece * (TEXT.max_length // len(piece)))
    assert time.thread_time() - started < 1


def test_it_works_in_the_terminal(tmp_path):
    (spec := tmp_path / "explain.yaml").write_text(EXPLAIN)
    assert "independent, so $P(R_1, R_2) = P(R_1) P(R_2) = 0.1369$" in grader(
        "show", spec, "--solution"
    )
    said = grader("practice", spec, input="0.37\n0.1369\nBecause.\nn\n")
    assert "Score: 2 of 5, with 3 for you to judge" in said and "Try again" not in said
    grader("check", spec, "--seeds", 5)
    table = tmp_path / "answers.csv"
    table.write_text("student,exercise,seed,part,answer\na,explain,1,why,Because.\n")
    (row,) = json.loads(grader("grade", table, "--exercises", tmp_path, "--json"))
    assert (row["verdict"], row["score"]) == ("pending", None)
    grader("grade", table, "--exercises", tmp_path, "--totals", totals := tmp_path / "totals.csv")
    assert "waiting,waiting,1,waiting" in totals.read_text()
