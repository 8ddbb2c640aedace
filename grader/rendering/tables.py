"""Tables: any rows, and the ones that probability keeps needing."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import product
from math import prod

from grader.rendering.numbers import Number, exact, rounded, with_minus
from grader.rendering.output import Figure, RenderError, Text, scrolling
from grader.rendering.terminal import columns
from grader.rendering.tex import INLINE, formula_html
from grader.rendering.tex_plain import formula_plain

Cell = str | Number | Text | None
States = Mapping[str, Sequence[Cell]]

MAX_CELLS = 5_000
UNKNOWN = "?"
_FORMULA = re.compile(INLINE)


def table(
    header: Sequence[Cell],
    rows: Sequence[Sequence[Cell]],
    caption: str = "",
    *,
    labels: int = 1,
    digits: int | None = None,
) -> Figure:
    """The first `labels` columns head their rows. Numbers are exact unless `digits` is given.

    A string is plain text that may hold `$TeX$`.

    >>> print(table(["x", "$P(x)$"], [["rain", 0.25], ["sun", 0.75]]))
    x     P(x)
    ────  ────
    rain  0.25
    sun   0.75
    """
    return _Table(header, rows, caption, labels, digits).figure()


def joint_table(
    joint: Sequence[Sequence[Number]],
    x: str = "X",
    y: str = "Y",
    x_states: Sequence[Cell] | None = None,
    y_states: Sequence[Cell] | None = None,
    *,
    margins: bool = False,
    hidden: Collection[Sequence[int]] = (),
    marked: Collection[Sequence[int]] = (),
    caption: str = "",
    digits: int | None = None,
) -> Figure:
    """Rows are the states of `x` and columns those of `y`, counted from 0 unless named.

    `hidden` cells show a question mark and `marked` ones stand out. Both are given as
    (row, column), and the margins are the last row and column.

    >>> print(joint_table([[0.1, 0.2], [0.3, 0.4]], margins=True, hidden=[(0, 1)]))
           Y = 0  Y = 1  Total
    ─────  ─────  ─────  ─────
    X = 0    0.1      ?    0.3
    X = 1    0.3    0.4    0.7
    Total    0.4    0.6      1
    """
    if len({len(row) for row in joint}) != 1:
        raise RenderError("A joint table needs rows that are all equally long.")
    down, across = _headings(x, x_states, len(joint)), _headings(y, y_states, len(joint[0]))
    numbers = [list(row) for row in joint]
    if margins:
        numbers = [[*row, sum(row)] for row in numbers]
        numbers.append([sum(column) for column in zip(*numbers, strict=True)])
        down, across = [*down, "Total"], [*across, "Total"]
    rows: list[list[Cell]] = [[label, *row] for label, row in zip(down, numbers, strict=True)]
    for row, column in _places(hidden, numbers):
        rows[row][column] = UNKNOWN
    places = _places(marked, numbers)
    return _Table(["", *across], rows, caption, 1, digits, places, margins).figure()


def three_way_table(
    joint: Sequence[Sequence[Sequence[Number]]],
    names: Sequence[str] = ("X", "Y", "Z"),
    states: Sequence[Sequence[Cell]] | None = None,
    *,
    caption: str = "",
    digits: int | None = None,
) -> Figure:
    """`joint[x][y][z]`, with a row for each x and y and a column for each z."""
    rows = [row for layer in joint for row in layer]
    if len(names) != 3 or not rows or (states is not None and len(states) != 3):
        raise RenderError("A three-way table needs three variables.")
    x, y, z = states or [range(len(joint)), range(len(joint[0])), range(len(rows[0]))]
    header = [*names[:2], *_headings(names[2], z, len(rows[0]))]
    return _by_assignment([x, y], header, rows, caption, digits)


def cpt_table(
    variable: str,
    states: Sequence[Cell],
    parents: States,
    rows: Sequence[Sequence[Cell]],
    *,
    caption: str = "",
    digits: int | None = None,
) -> Figure:
    """A row for each assignment of the parents, the last parent changing fastest.

    To show only the chance of "true", give only that state and rows of one number.

    >>> print(cpt_table("D", ["true"], {"E": ["false", "true"]}, [[0.04], [0.97]]))
    E      P(D = true | E)
    ─────  ───────────────
    false             0.04
    true              0.97
    """
    given = f" | {', '.join(parents)}" if parents else ""
    header = [*parents, *(f"P({variable} = {_label(state)}{given})" for state in states)]
    if parents and len(states) > 1:  # the long headings would not fit a phone
        header = [*parents, *_headings(variable, states, len(states))]
        caption = caption or f"P({variable}{given})"
    return _by_assignment(list(parents.values()), header, rows, caption, digits)


def factor_table(
    variables: States,
    values: Sequence[Cell],
    name: str = "φ",
    *,
    caption: str = "",
    digits: int | None = None,
) -> Figure:
    """A value for each assignment of the variables, the last one changing fastest."""
    header = [*variables, f"{name}({', '.join(variables)})"]
    rows = [[value] for value in values]
    return _by_assignment(list(variables.values()), header, rows, caption, digits)


def _by_assignment(
    states: Sequence[Sequence[Cell]],
    header: Sequence[Cell],
    rows: Sequence[Sequence[Cell]],
    caption: str,
    digits: int | None,
) -> Figure:
    if (needed := prod(map(len, states))) != len(rows):
        raise RenderError(f"These states call for {needed} rows, but the table has {len(rows)}.")
    labelled = [[*labels, *row] for labels, row in zip(product(*states), rows, strict=True)]
    return table(header, labelled, caption, labels=len(states), digits=digits)


def _headings(variable: str, states: Sequence[Cell] | None, count: int) -> list[str]:
    if not isinstance(variable, str):
        raise RenderError("The names of the variables come before the lists of their states.")
    states = range(count) if states is None else states
    if len(states) != count:
        raise RenderError(f"The table needs {count} states of {variable}, not {len(states)}.")
    return [f"{variable} = {_label(state)}" if variable else _label(state) for state in states]


def _places(cells: Collection[Sequence[int]], grid: list[list[Number]]) -> set[tuple[int, int]]:
    """Where cells of the grid are in the table, whose first column holds the labels."""
    if any(len(cell) != 2 for cell in cells):
        raise RenderError("A cell is given as (row, column).")
    for row, column in cells:
        if row not in range(len(grid)) or column not in range(len(grid[0])):
            raise RenderError(f"The table has no cell ({row}, {column}); both count from 0.")
    return {(int(row), int(column) + 1) for row, column in cells}


def _label(cell: Cell, digits: int | None = None) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if cell is None or isinstance(cell, str | Text):
        return str(cell or "")
    return exact(cell) if digits is None else rounded(cell, digits)


def _html(cell: Cell, digits: int | None = None) -> str:
    if isinstance(cell, Text):
        return str(cell.inline)
    pieces = enumerate(_FORMULA.split(_label(cell, digits)))
    return "".join(formula_html(text) if n % 2 else escape(with_minus(text)) for n, text in pieces)


def _plain(cell: Cell, digits: int | None = None) -> str:
    return _FORMULA.sub(lambda formula: formula_plain(formula[1]), _label(cell, digits))


@dataclass(frozen=True)
class _Table:
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    caption: str
    labels: int
    digits: int | None
    marked: Collection[tuple[int, int]] = ()
    margins: bool = False

    def figure(self) -> Figure:
        if len(self.header) * len(self.rows) > MAX_CELLS:
            raise RenderError(f"A table can have at most {MAX_CELLS:,} cells.")
        for number, row in enumerate(self.rows, 1):
            if len(row) != len(self.header):
                raise RenderError(
                    f"Row {number} of the table has {len(row)} cells, "
                    f"but the header has {len(self.header)}."
                )
        return Figure(self.html, self.plain)

    def numeric_columns(self) -> set[int]:
        return {
            index
            for row in self.rows
            for index, cell in enumerate(row)
            if index >= self.labels and (isinstance(cell, Number) or cell == UNKNOWN)
        }

    def html(self) -> str:
        numeric = self.numeric_columns()

        def cell(content: Cell, row: int, column: int) -> str:
            html = _html(content, self.digits)
            if (row, column) in self.marked:
                html = f"<mark>{html}</mark>"
            align = ' class="fig-right"' if column in numeric else ""
            if html and (row < 0 or column < self.labels):
                return f'<th scope="{"col" if row < 0 else "row"}"{align}>{html}</th>'
            return f"<td{align}>{html}</td>"

        head, *body = (
            "<tr>" + "".join(cell(content, row, n) for n, content in enumerate(cells)) + "</tr>"
            for row, cells in enumerate([self.header, *self.rows], -1)
        )
        caption = f"<caption>{_html(self.caption)}</caption>" if self.caption else ""
        return scrolling(
            f"<table>{caption}<thead>{head}</thead><tbody>{''.join(body)}</tbody></table>",
            "fig-table fig-margins" if self.margins else "fig-table",
        )

    def plain(self) -> str:
        rows = [[_plain(cell, self.digits) for cell in row] for row in [self.header, *self.rows]]
        for row, column in self.marked:
            rows[row + 1][column] = f"[{rows[row + 1][column]}]"
        lines = columns(rows, self.numeric_columns(), rule=True)
        return "\n".join([_plain(self.caption), *lines] if self.caption else lines)
