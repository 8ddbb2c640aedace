"""Specs and problems from before format numbers. Release 586ffd2 wrote without_format.json."""

import json
from pathlib import Path

import pytest

from grader.paper.issued import Issued
from grader.problems import Library, SpecError, draw, parse_exercise, restore

WRITTEN = json.loads(Path(__file__).with_name("without_format.json").read_text("utf-8"))


def test_a_spec_gives_the_same_problem_for_the_same_seed():
    exercise = parse_exercise(WRITTEN["meant"]["source"], "meant")
    for seed, before in WRITTEN["meant"]["problems"].items():
        problem = draw(exercise, int(seed))
        assert problem.stored == before["stored"] | {"format": 1}
        assert (problem.statement.plain, problem.explore) == (
            before["statement"],
            before["explore"],
        )


@pytest.mark.parametrize("name", WRITTEN)
def test_an_issued_problem_opens_and_marks(name):
    exercise = parse_exercise(WRITTEN[name]["source"], name, published=True)
    for before in WRITTEN[name]["problems"].values():
        problem = restore(exercise, before["stored"])
        assert problem.statement.plain == before["statement"]
        assert all(mark.score == 1 for mark in problem.mark(before["answers"]).values())


def test_a_printed_spec_that_is_now_refused_still_marks_its_sheets(tmp_path):
    source, before = WRITTEN["misread"]["source"], WRITTEN["misread"]["problems"]["1"]
    (tmp_path / "misread.yaml").write_text(source, encoding="utf-8")
    with pytest.raises(SpecError):
        Library([tmp_path])["misread"]
    printed = {"specs": {"misread": source}, "stored": {"misread": {"1": before["stored"]}}}
    issued = Issued.load(json.dumps(printed).encode())
    for library in (Library(), Library([tmp_path])):
        problem = issued.problem("s1", issued.exercise("misread", library), 1)
        assert all(mark.score == 1 for mark in problem.mark(before["answers"]).values())
