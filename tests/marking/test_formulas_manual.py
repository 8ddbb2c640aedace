"""The examples in docs/formulas.md."""

import re
from pathlib import Path

import pytest

from grader.marking import KINDS
from grader.problems import check, parse_exercise

MANUAL = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
CHAIN = [("A", "B"), ("B", "C")]


def table(first_heading):
    """The code in each cell of each row."""
    lines = MANUAL.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [[re.findall("`(.+?)`", cell) for cell in line.split(" | ")] for line in lines]


def assert_reads(kind, meaning, readable, unreadable):
    verdicts = {typed: kind.mark(typed, meaning).verdict for typed in readable + unreadable}
    assert verdicts == dict.fromkeys(readable, "correct") | dict.fromkeys(unreadable, "unreadable")


@pytest.mark.parametrize("row", table("formula"), ids=str)
def test_typing_a_formula(row):
    symbols = dict.fromkeys(["p", "s", "θ", "q_1"], "probability") | dict.fromkeys("nk", "count")
    assert_reads(KINDS["formula"](symbols=symbols), row[0][0], *row[1:])


@pytest.mark.parametrize("row", table("expression"), ids=str)
def test_typing_a_derivation(row):
    (meaning,), *rest = row
    assert_reads(KINDS["derivation"]("ABC", of=f"1 * {meaning}"), meaning, *rest)


def test_the_working():
    (working,) = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)
    kind = KINDS["derivation"]("ABC", of="P(C | A)", graph=CHAIN, using="tables")
    assert kind.mark(working, "sum_B P(B | A) P(C | B)").verdict == "correct"


def test_each_cause_is_found():
    causes = ["unsummed", "normalisation", "A ⊥ B|B ⊥ A", "wrong way round", "should depend on A"]
    for (*_, (working,)), cause in zip(table("cause"), causes, strict=True):
        of = working.partition(" = ")[0]
        kind = KINDS["derivation"]("ABC", of=of, graph=CHAIN, using=[of, "P(B)", "tables"])
        assert re.search(cause, kind.mark(working, of).feedback), working


@pytest.mark.parametrize("source", re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL), ids=len)
def test_the_specs_pass_their_check(source):
    assert check(parse_exercise(source, "sample"), seeds=10).findings == []
