from fractions import Fraction

import pytest

from grader.rendering import (
    RenderError,
    cpt_table,
    factor_table,
    joint_table,
    table,
    three_way_table,
)
from tests.rendering.inert import inert


def cells(figure):
    return [[cell.text() for cell in row.iter()] for row in inert(figure).css("tr")]


def test_cells_are_text_and_numbers_exact():
    figure = table(["<b>", "*p*"], [["<script>", Fraction(1, 3)]], "<b>")
    assert cells(figure) == [["<b>", "*p*"], ["<script>", "1/3"]]
    assert [th.attributes["scope"] for th in inert(figure).css("th")] == ["col", "col", "row"]
    assert cells(table(["a", "p"], [["x", Fraction(1, 3)]], digits=2))[1] == ["x", "0.33"]


def test_a_hidden_cell_is_in_neither_form_but_counts_in_the_margins():
    figure = joint_table([[0.17, 0.2], [0.3, 0.33]], margins=True, hidden=[(0, 0)], marked=[(1, 1)])
    assert "0.17" not in figure.html + figure.plain
    assert cells(figure)[1] == ["X = 0", "?", "0.2", "0.37"]
    assert cells(figure)[3] == ["Total", "0.47", "0.53", "1"]
    assert inert(figure).css_first("mark").text() == "0.33"
    assert "[0.33]" in figure.plain


def test_the_last_variable_changes_fastest():
    parents = {"B": [False, True], "S": ["lo", "hi"]}
    assert cells(cpt_table("E", ["a", "b"], parents, [[n, -n] for n in range(4)]))[:3] == [
        ["B", "S", "E = a", "E = b"],
        ["false", "lo", "0", "0"],
        ["false", "hi", "1", "−1"],
    ]
    assert cells(factor_table(parents, [5, 6, 7, 8]))[3] == ["true", "lo", "7"]
    assert cells(three_way_table([[[1, 2], [3, 4]], [[5, 6], [7, 8]]]))[3] == ["1", "0", "5", "6"]


def test_a_node_without_parents():
    assert cells(cpt_table("B", [True], {}, [[0.01]])) == [["P(B = true)"], ["0.01"]]


def test_wide_characters_stay_aligned():
    assert table(["a", "b"], [["雨天", 1]]).plain.splitlines() == ["a     b", "────  ─", "雨天  1"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: table(["a"], [[1, 2]]), "Row 1"),
        (lambda: table(["a"], [[1]] * 5001), "at most"),
        (lambda: joint_table([[1], [1, 2]]), "equally long"),
        (lambda: joint_table([[1]], hidden=[(0, 1)]), "no cell"),
        (lambda: joint_table([[1]], x_states=["a", "b"]), "states of X"),
        (lambda: factor_table({"A": [0, 1]}, [1]), "2 rows"),
    ],
)
def test_a_misshapen_table_is_an_error(make, message):
    with pytest.raises(RenderError, match=message):
        make()
