"""A table and a selection in a course, without JavaScript, and on the command line."""

import json

import pytest
from click.testing import CliRunner

from grader.cli import main

SPEC = r"""
title: A table and a selection
params:
  box: between(1000, 9999, 1)
  rows: >
    [[0.9, 0.1], [0.25, 0.75]]
statement: This is box {{ box }}.
parts:
  grid:
    ask: Fill it in.
    kind: table
    rows: {B: [0, 1]}
    columns: {E: [0, 1]}
    answer: rows
    given: >
      [(0, 0)]
    mistakes:
      transposed:
        answer: transpose(rows)
        say: This looks as if it was copied by columns.
  hold:
    ask: Which hold?
    kind: selection
    options:
      first: $A \perp B \mid C, D$
      second: $A \perp C$
      third: $B \perp C$
    shuffle: no
    answer: [first, third]
"""
RIGHT = {"grid": ["0,1", "1/4", "75%"], "hold": ["a", "c"]}


def test_a_student_fills_in_the_boxes_and_finds_them_filled_again(school, browse):
    item, student = school.assign(SPEC), school.enrol()
    browser = browse("student1")
    page = browser.press(school.path(item), "Submit", {"grid": ["0,1", "", "0.75"], "hold": ["a"]})
    boxes = page.tree.css("#part-grid input")
    assert [box.attributes["value"] or "" for box in boxes] == ["0,1", "", "0.75"]
    assert boxes[0].attributes["aria-label"] == "B = 0, E = 1"
    assert page.tree.css_first("#part-hold [checked]").attributes["aria-label"] == "A ⊥ B | C, D"
    assert float(school.points(student, item)) == pytest.approx(5 * 2 / 3 + 5 / 2, abs=0.01)


def test_insight_names_the_mistake_and_a_regrade_mends_the_keys(school, browse):
    item = school.assign(
        SPEC.replace("[first, third]", "[second]").replace("0.25, 0.75", "0.5, 0.5")
    )
    right, wrong = school.enrol("right"), school.enrol("wrong")
    browse("right").press(school.path(item), "Submit", RIGHT)
    school.submit(wrong, item, grid="0.25; 0.1; 0.75", hold="b")
    school.publish(SPEC)
    school.regrade(item, may_fall=True)
    assert school.points(right, item) == 10
    insight = browse("sample-instructor").get(f"/c/sample/staff/insight/{item.id}")
    assert "copied by columns" in insight.text


def test_the_commands_show_and_mark_them(tmp_path):
    (tmp_path / "sample.yaml").write_text(SPEC)
    answers = tmp_path / "answers.csv"
    answers.write_text('student,exercise,seed,grid,hold\ns1,sample,1,0.1; 0.25 0.75,"a, c"\n')

    def run(*arguments, **options):
        return (
            CliRunner().invoke(main, [*arguments, "--exercises", str(tmp_path)], **options).stdout
        )

    assert "0  0.9    ?" in run("show", "sample")
    assert "Score: 2 of 2" in run("practice", "sample", input="0.1; 0.25; 0.75\nac\nn\n")
    marks = json.loads(run("grade", str(answers), "--json"))
    assert [mark["verdict"] for mark in marks] == ["correct", "correct"]
