"""A grid to fill in: a conditional probability table, a joint table or a factor."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from quicktions import Fraction

from grader.marking.cellwise import KEY_ERROR, Cells, Cellwise, Group, total
from grader.marking.decimals import digits, exact, rounded
from grader.marking.fields import Field, Syntax
from grader.marking.grids import Grid
from grader.marking.kinds.number import Number
from grader.marking.kinds.probability import Probability
from grader.marking.labels import Labels
from grader.marking.marks import BadPart, in_field
from grader.marking.named import items
from grader.marking.reading.cells import read_grid, split_cells
from grader.marking.tolerance import Tolerance

CELL_KINDS: dict[str, type[Number]] = {"numbers": Number, "probabilities": Probability}
MOST_NAMED = 3  # wrong cells that the feedback points to


class _Asked(tuple[Fraction, ...]):
    """A key or a mistake that is converted already, and so lacks the given cells."""

    __slots__ = ()


class Table(Cellwise):
    """Its values hold only the cells that the student fills in, row by row."""

    name = "table"
    max_length = 4000
    needs = ("key",)
    fields = {  # noqa: RUF012
        "rows": Field(Syntax.MARKDOWN, shown=True, help="The headings of the rows."),
        "columns": Field(Syntax.MARKDOWN, shown=True, help="The headings of the columns."),
        "given": Field(
            Syntax.EXPRESSION, shown=True, help="The cells that are filled in, as (row, column)."
        ),
        "cells": Field(Syntax.VERBATIM, help="`probabilities` or `numbers`."),
    }

    def __init__(
        self,
        options: Iterable[object] = (),
        tolerance: Tolerance | None = None,
        *,
        key: Any,
        rows: Any = None,
        columns: Any = None,
        given: Any = (),
        cells: Any = None,
    ) -> None:
        super().__init__(options, tolerance)
        if cells is not None and str(cells) not in CELL_KINDS:
            raise BadPart(f"cells is either {' or '.join(CELL_KINDS)}")
        self.grid = Grid.of(key, rows, columns)
        whole = [exact(cell) for cell in self.grid.flat(key)]
        with in_field("given"):
            self.given = {n: whole[n] for n in map(self.grid.place, items(given, "cells"))}
        self.asked = [place for place in range(len(whole)) if place not in self.given]
        if not self.asked:
            raise BadPart("every cell is given, so there is nothing to fill in")
        self.groups = [] if cells == "numbers" else self._distributions(whole)
        usual = "probabilities" if self.groups else "numbers"
        self.cell = CELL_KINDS[cells or usual](tolerance=tolerance)

    def _distributions(self, whole: list[Fraction]) -> list[Group]:
        """The key's rows, its columns or the whole of it, whichever sum to 1."""
        grid, width = self.grid, len(self.grid.columns)
        places = range(len(whole))
        rows = [
            (f"The cells of the row {grid.row_name(n)}", places[n * width : (n + 1) * width])
            for n in range(len(grid.rows))
        ]
        columns = [
            (f"The cells of the column {heading.plain}", places[n::width])
            for n, heading in enumerate(grid.columns)
        ]
        for way in ([("The cells", places)], rows, columns):
            sums = (total(whole[place] for place in line) for _, line in way)
            if min(whole) >= 0 and all(abs(each - 1) <= KEY_ERROR for each in sums):
                return [self._group(subject, line) for subject, line in way]
        return []

    def _group(self, subject: str, line: range) -> Group:
        asked = [n for n, place in enumerate(self.asked) if place in line]
        return Group(subject, asked, total(map(self.given.get, line)))

    @property
    def rule(self) -> str:
        return f"A {self.cell.name} in each cell, {self.tolerance.briefly}."

    @property
    def advice(self) -> str:
        return f"Give one {self.cell.name}, such as 0.731 or 19/26, for each cell."

    @property
    def listing(self) -> list[str]:
        grid = self.grid
        lines = [[heading.plain for heading in grid.variables + grid.columns]]
        for headings, places in zip(grid.rows, self._rows(range(len(grid))), strict=True):
            cells = [self._shown(place) or "?" for place in places]
            lines.append([heading.plain for heading in headings] + cells)
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return [*table, "Give a number for each ?, row by row, with semicolons between them."]

    def widget(self) -> dict[str, Any]:
        grid = self.grid
        has_headings = any(heading.plain for heading in grid.rows[0])

        def cell(place: int) -> dict[str, Any]:
            if place in self.given:
                return {"given": self._shown(place)}
            return {"index": self.asked.index(place), "label": grid.cell_name(place)}

        rows = [
            {"headings": [h.html for h in headings] * has_headings, "cells": [*map(cell, places)]}
            for headings, places in zip(grid.rows, self._rows(range(len(grid))), strict=True)
        ]
        header = [heading.html for heading in grid.variables * has_headings + grid.columns]
        return {"grid": {"header": header, "rows": rows, "asked": len(self.asked)}}

    def _shown(self, place: int) -> str:
        """A given cell, exactly unless it came from a float."""
        if (value := self.given.get(place)) is None:
            return ""
        is_fraction = Fraction(rounded(value, 12)) != value and value.denominator < 10**9
        return str(value) if is_fraction else digits(value, 12)

    def _rows(self, places: Iterable[int]) -> list[list[int]]:
        return [list(row) for _, row in groupby(places, lambda n: n // len(self.grid.columns))]

    @classmethod
    def split(cls, text: str) -> list[str]:
        return split_cells(text)

    def to_spec(self, value: Cells, computed: Any, labels: Labels) -> Any:
        return self.grid.shaped_like(computed, self._whole(value))

    def key_to_spec(self, key: Cells, computed: Any, labels: Labels) -> Any:
        return computed

    def _whole(self, value: Cells) -> list[Fraction | None]:
        cells = dict(zip(self.asked, value, strict=True)) | self.given
        return [cells[place] for place in range(len(self.grid))]

    def convert(self, value: Any) -> Cells:
        if isinstance(value, _Asked):
            return value
        cells = self.grid.flat(value)
        return _Asked(self.cell.convert(cells[place]) for place in self.asked)

    def parse(self, text: str) -> tuple[Cells, str]:
        names = [list(map(self.grid.cell_name, row)) for row in self._rows(self.asked)]
        cells = read_grid(text, names, self.cell.parse)
        shown = self._by_rows(cell[1] if cell else "empty" for cell in cells)
        return tuple(cell[0] if cell else None for cell in cells), shown

    def spell(self, value: Cells) -> str:
        return self._by_rows(map(self.spell_cell, value))

    def _by_rows(self, texts: Iterable[str]) -> str:
        by_place = dict(zip(self.asked, texts, strict=True))
        rows = ["; ".join(by_place[place] for place in row) for row in self._rows(self.asked)]
        return ("; " if len(rows) == len(self.asked) else " | ").join(rows)

    def shortfall(self, value: Cells, key: Cells) -> tuple[Fraction, str]:
        score, feedback = super().shortfall(value, key)
        right = self.right_places(value, key)
        wrong = [p for n, p in enumerate(self.asked) if n not in right and value[n] is not None]
        if self._is_transposed(value, key):
            feedback += " This looks as if the rows and the columns were swapped."
        elif None not in value and self._is_not_normalised(value, key):
            feedback += " The proportions are right, but the numbers are not normalised."
        elif score and 0 < len(wrong) <= MOST_NAMED:
            feedback += f" Look again at {' and at '.join(map(self.grid.cell_name, wrong))}."
        return score, feedback.strip()

    def _is_transposed(self, value: Cells, key: Cells) -> bool:
        width, whole = len(self.grid.columns), self._whole(key)
        by_columns = [cell for column in range(width) for cell in whole[column::width]]
        return self.equal(value, tuple(by_columns[place] for place in self.asked))

    def _is_not_normalised(self, value: Cells, key: Cells) -> bool:
        rescaled = list(value)
        for group in self.groups:
            typed = total(value[place] for place in group.places)
            if len(group.places) == 1 or (group.places and not typed):
                return False
            for place in group.places:
                rescaled[place] = (value[place] or 0) * (1 - group.given) / typed
        return self.equal(tuple(rescaled), key) and not all(
            self.cell.is_near(group.total(value), Fraction(1)) for group in self.groups
        )
