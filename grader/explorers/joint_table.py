"""A joint table, with its marginals and conditionals."""

import random
from itertools import pairwise, product

from quicktions import Fraction

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import MAX_DENOMINATOR, MAX_SIDE, Grid, Slider, listed
from grader.rendering import Cell, Figure, Output, Text, bar_chart, joint_table, table, working

Table = list[list[Fraction]]

STATES = (0, MAX_SIDE - 1), (0, MAX_SIDE - 1, 1)
ASKING = "Leave these empty to ask whether X and Y are independent."


def show(state: State) -> Result:
    weights: Table = state["joint"]
    width, total = len(weights[0]), sum(map(sum, weights))
    joint = in_rows(reference.normalize([cell for row in weights for cell in row]), width)
    x, y = reference.marginal(joint, 0), reference.marginal(joint, 1)
    apart = reference.independent_joint([x, y])
    if reference.is_independent(joint):
        headline, marked = say("X and Y are **independent**."), []
        why = say("Every cell is the product of its margins, so all rows have the same shape.")
    else:
        cells = product(range(len(x)), range(width))
        i, j = max(cells, key=lambda c: abs(joint[c[0]][c[1]] - apart[c[0]][c[1]]))
        headline, marked = say("X and Y are **dependent**."), [(i, j)]
        why = say(
            "One cell is enough to tell: $P(X = @, Y = @) @$, but $P(X = @) P(Y = @) @$.",
            *(i, j, working(joint[i][j]), i, j, working(apart[i][j])),
        )
    if None not in (cell := (state["row"], state["column"])):
        headline = conditional(joint, *cell)
    scaled = [say("The cells sum to @, so each is divided by that.", total)] if total != 1 else []
    sections: dict[str, list[Output]] = {
        "Joint table": [*scaled, joint_table(joint, margins=True, marked=marked, digits=4), why],
        "Marginal of X: sum each row": [marginal_chart("X", x)],
        "Marginal of Y: sum each column": [marginal_chart("Y", y)],
        "Conditionals: slice, then renormalise": [conditionals(joint, 0), conditionals(joint, 1)],
    }
    return Result(headline, sections, actions(state, weights, x, y))


def conditional(joint: Table, x: int, y: int) -> Text:
    if x >= len(joint) or y >= len(joint[0]):
        raise InputError(f"The table has no cell with X = {x} and Y = {y}.")
    return say(r"$P(X = @ \mid Y = @) @$", x, y, working(reference.condition(joint, {1: y})[x]))


def marginal_chart(name: str, masses: list[Fraction]) -> Figure:
    return bar_chart(dict(enumerate(masses)), x_label=name, y_label=f"P({name})")


def conditionals(joint: Table, axis: int) -> Figure:
    given, other = "XY"[axis], "YX"[axis]
    states = range(len(reference.marginal(joint, 1 - axis)))
    rows: list[list[Cell]] = [
        [
            f"{given} = {index}",
            *(reference.condition(joint, {axis: index}) if p else ["undefined" for _ in states]),
        ]
        for index, p in enumerate(reference.marginal(joint, axis))
    ]
    header = ["given", *(f"{other} = {index}" for index in states)]
    return table(header, rows, f"P({other} | {given})", digits=4)


def actions(state: State, weights: Table, x: list[Fraction], y: list[Fraction]) -> dict[str, str]:
    height, width, zero = len(x), len(y), Fraction(0)
    tables = {
        "Randomize": in_rows(hundredths(height * width), width),
        "Make independent": reference.independent_joint([typable(x), typable(y)]),
        "Add a row": [*weights, [zero] * width],
        "Remove a row": weights[:-1],
        "Add a column": [[*row, zero] for row in weights],
        "Remove a column": [row[:-1] for row in weights],
    }
    return {
        label: state.link(joint="; ".join(map(listed, rows)), row="", column="")
        for label, rows in tables.items()
        if 2 <= len(rows) <= MAX_SIDE and 2 <= len(rows[0]) <= MAX_SIDE
    }


def typable(marginal: list[Fraction]) -> list[Fraction]:
    """Rounded if products of these would have more digits than a cell takes."""
    if all(p.denominator**2 <= MAX_DENOMINATOR for p in marginal):
        return marginal
    totals = [Fraction(0), *(round(total, 4) for total in reference.cumulative(marginal))]
    return [after - before for before, after in pairwise(totals)]


def hundredths(cells: int) -> list[Fraction]:
    cuts = [0, *sorted(random.sample(range(1, 100), cells - 1)), 100]
    return [Fraction(after - before, 100) for before, after in pairwise(cuts)]


def in_rows(cells: list[Fraction], width: int) -> Table:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


EXPLORER = Explorer(
    title="A joint table",
    summary="Edit the cells, and see the marginals, the conditionals and independence change.",
    topics=["joint"],
    fields=[
        Grid(
            "joint",
            "P(X, Y)",
            "0.3, 0.1, 0.1; 0.1, 0.15, 0.25",
            hint="Probabilities or counts. They are scaled to sum to 1.",
        ),
        Slider("row", "Ask for P(X = x | Y = y): x", "", *STATES, whole=True, optional=True),
        Slider("column", "y", "", *STATES, whole=True, optional=True, hint=ASKING),
    ],
    show=show,
    examples={
        "X tells you Y": {"joint": "0.5, 0; 0, 0.5"},
        "The same marginals, but independent": {"joint": "0.25, 0.25; 0.25, 0.25"},
        "Evidence that cannot happen": {"joint": "0.4, 0.6; 0, 0"},
    },
)
