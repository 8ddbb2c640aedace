"""A kind is one module and one template, and nothing else needs to know of it."""

import re
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import grader
from grader.marking import KINDS, Field, Kind, Mark, Marker, Syntax, Verdict
from grader.problems import SpecError, check, draw, parse_exercise, restore

SOURCE = Path(grader.__file__).parent
TEMPLATES = SOURCE / "web/templates/kinds"


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_has_a_form_for_the_page_and_for_paper(name):
    template = (TEMPLATES / f"{name}.html").read_text("utf-8")
    assert "macro inputs(part, name)" in template
    assert "macro paper(part)" in template


def test_nothing_outside_a_kind_tests_its_name():
    names = "|".join(KINDS)
    comparison = re.compile(rf"""kind\S* (?:[=!]=|(?:not )?in) [(\[{{]?["'](?:{names})["']""")
    files = [*SOURCE.rglob("*.py"), *SOURCE.rglob("*.html")]
    found = [
        f"{path.relative_to(SOURCE)}: {match[0]}"
        for path in files
        if not {"explore", "explorers"} & set(path.parts)  # whose tabs are also called kinds
        for match in comparison.finditer(path.read_text("utf-8"))
    ]
    assert not found


class Words(Kind):
    """Its key is text with holes, and it has fields of its own."""

    name = "words"
    answer_syntax = Syntax.TEXT
    fields = {  # noqa: RUF012
        "allowed": Field(Syntax.TEXT, required=True),
        "caption": Field(Syntax.MARKDOWN, shown=True),
        "longest": Field(Syntax.EXPRESSION),
    }
    rule = "Type some words."

    def __init__(self, options=(), tolerance=None, **fields):
        super().__init__(options, tolerance)
        self.given = fields

    def convert(self, value):
        return value

    def parse(self, text):
        return text, text

    def spell(self, value):
        return value

    def tex(self, value):
        return rf"\text{{{value}}}"


class Multiplier(Words):
    """It is marked by a job, on inputs that are drawn for each case."""

    name = "multiplier"
    marked_by = Marker.JOB
    answer_syntax = Syntax.EXPRESSION
    fields = {"inputs": Field(Syntax.INPUTS), "model": Field(Syntax.VERBATIM)}  # noqa: RUF012

    def spell(self, value):
        return self.given["model"]

    def mark_slowly(self, text, key, mistakes, seed):
        random = Random(seed)
        cases = [self.given["inputs"](random) for _ in range(5)]
        for name, method in {None: key, **mistakes}.items():
            if all(method(case) == int(text) * case["y"] for case in cases):
                verdict = Verdict.INCORRECT if name else Verdict.CORRECT
                return Mark(verdict, Fraction(not name), mistake=name)
        return Mark(Verdict.INCORRECT, Fraction(0))


SPEC = """
title: New kinds
params:
  n: pick([2, 3, 4])
statement: There are {{ n }}.
parts:
  say:
    ask: Say it.
    kind: words
    allowed:
      - "{{ n }} cats"
    caption: "{{ n }} *cats*"
    longest: n + 1
    answer: "{{ n }} cats"
    mistakes:
      dogs:
        answer: "{{ n }} dogs"
  double:
    ask: Double it.
    kind: multiplier
    inputs:
      x: pick([1, 2, 3])
      y: x + n
    model: "2"
    answer: 2 * y
    mistakes:
      same:
        answer: y
"""


@pytest.fixture
def _new_kinds(monkeypatch):
    for kind in (Words, Multiplier):
        monkeypatch.setitem(KINDS, kind.name, kind)


@pytest.mark.usefixtures("_new_kinds")
def test_a_new_kind_gets_its_fields_and_its_key_as_text():
    problem = draw(parse_exercise(SPEC, "new"), 1)
    n, part = problem.params["n"], problem.parts["say"]
    assert (part.kind.given["allowed"], part.kind.given["longest"]) == ([f"{n} cats"], n + 1)
    assert part.kind.given["caption"].inline == f"{n} <em>cats</em>"
    assert part.answer == f"{n} cats"
    mark = restore(problem.exercise, problem.stored).mark({"say": f"{n} dogs"})["say"]
    assert mark.mistake == "dogs"
    assert "<math" in part.typeset(mark)


@pytest.mark.usefixtures("_new_kinds")
def test_a_slow_kind_is_pending_until_it_is_marked_fully():
    problem = draw(parse_exercise(SPEC, "new"), 1)
    assert problem.mark({"double": "2"})["double"].verdict is Verdict.PENDING
    assert problem.mark_fully({"double": "2"})["double"].verdict is Verdict.CORRECT
    assert problem.mark_fully({"double": "1"})["double"].mistake == "same"
    assert problem.mark_fully({})["double"].verdict is Verdict.BLANK


@pytest.mark.usefixtures("_new_kinds")
def test_a_check_marks_the_model_answer_of_a_slow_kind():
    assert check(parse_exercise(SPEC, "new"), seeds=2).passed
    broken = parse_exercise(SPEC.replace('model: "2"', 'model: "3"'), "new")
    assert "is marked incorrect" in check(broken, seeds=2).findings[0].message


@pytest.mark.usefixtures("_new_kinds")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("longest:", "longets:", "did you mean 'longest'"),
        ("longest:", "model:", "unknown field"),
        ('allowed:\n      - "{{ n }} cats"', "allowed:", "allowed: this field is required"),
        ("kind: words", "kind: wrods", "unknown kind"),
    ],
)
def test_a_kinds_fields_are_checked(old, new, message):
    with pytest.raises(SpecError, match=message):
        parse_exercise(SPEC.replace(old, new), "new")
