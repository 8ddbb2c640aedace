"""The examples in docs/marking.md."""

import re
from pathlib import Path

from grader.marking import KINDS, Marker, Syntax

MANUAL = (Path(__file__).parents[2] / "docs" / "marking.md").read_text(encoding="utf-8")


def table(first_heading):
    """The code in each cell of each row."""
    lines = MANUAL.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [[re.findall("`(.+?)`", cell) for cell in line.split("|")[1:-1]] for line in lines]


def test_what_can_be_typed():
    rows = table("kind")
    assert {name for (name,), *_ in rows} == {
        name for name, kind in KINDS.items() if kind.answer_syntax is Syntax.EXPRESSION
    } - {name for name, kind in KINDS.items() if kind.marked_by is not Marker.AT_ONCE}
    for (name,), (meaning,), readable, unreadable in rows:
        fields = {"key": [[1, 2], [3, 4]], "rows": ["a", "b"], "columns": ["x", "y"]}
        options = "ABC" if KINDS[name].has_options else ()
        kind = KINDS[name](options, **(fields if name == "table" else {}))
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
