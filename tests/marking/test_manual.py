"""The examples in docs/marking.md."""

import re
from pathlib import Path

from grader.marking import KINDS

MANUAL = (Path(__file__).parents[2] / "docs" / "marking.md").read_text(encoding="utf-8")


def table(first_heading):
    """The code in each cell of each row."""
    lines = MANUAL.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [[re.findall("`(.+?)`", cell) for cell in line.split("|")[1:-1]] for line in lines]


def test_what_can_be_typed():
    rows = table("kind")
    assert {name for (name,), *_ in rows} == set(KINDS)
    for (name,), (meaning,), readable, unreadable in rows:
        kind = KINDS[name]("ABC" if KINDS[name].has_options else ())
        value = kind.read(meaning)
        for typed in readable:
            assert kind.read(typed) == value, typed
        for typed in unreadable:
            assert kind.mark(typed, value).verdict == "unreadable", typed


def test_when_a_number_matches():
    kind, rows = KINDS["probability"](), table("probability key")
    assert rows
    for (key,), *columns in rows:
        for verdict, examples in zip(("correct", "imprecise", "incorrect"), columns, strict=True):
            assert {kind.mark(typed, kind.read(key)).verdict for typed in examples} == {verdict}
