"""The shape of a table that a student fills in: its headings, and where a spec's values go."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any, NamedTuple

from markupsafe import escape

from grader.marking.decimals import describe
from grader.marking.marks import BadPart
from grader.marking.named import items
from reference import Factor
from reference.truth import as_truth

MAX_CELLS = 64


class Heading(NamedTuple):
    plain: str
    html: str

    @classmethod
    def of(cls, value: Any) -> "Heading":
        """For rendered Markdown, or for a name or a state that a spec computed."""
        if hasattr(value, "inline"):
            return cls(value.plain, str(value.inline))
        if isinstance(value, bool | str):
            text = str(value).lower() if isinstance(value, bool) else value
        else:
            text = ", ".join(cls.of(v).plain for v in value) if _is_list(value) else describe(value)
        return cls(text, str(escape(text)))


Variables = Mapping[str, Sequence[Any]]  # each with its states


@dataclass(frozen=True)
class Grid:
    """Cells are counted from 0, row by row."""

    variables: list[Heading]  # above the headings of the rows
    rows: list[list[Heading]]  # one heading for each of `variables`
    columns: list[Heading]
    states: Variables = field(default_factory=dict)  # of a key that is a factor, the rows' first

    @classmethod
    def of(cls, key: Any, rows: Any, columns: Any) -> "Grid":
        """From a part's key and its fields `rows` and `columns`, each of which may be None."""
        if isinstance(key, Factor):
            return cls._of_factor(key, _names(rows, key), _names(columns, key))
        if isinstance(key, Mapping):
            if rows is not None or (columns is not None and isinstance(_first(key), Mapping)):
                raise BadPart("the key is a dict, whose own keys are the headings")
            rows = list(key)
            columns = list(_first(key)) if isinstance(_first(key), Mapping) else columns
        if rows is None and columns is None:
            raise BadPart("give the headings in rows and columns, or a key that is a factor")
        return cls._of_headings([""] if rows is None else rows, columns or ["Value"])

    @classmethod
    def _of_factor(cls, key: Factor, down: list[str], across: list[str]) -> "Grid":
        rest = [name for name in key.states if name not in down + across]
        down, across = (down, across + rest) if down else (rest, across)
        if len(down + across) != len(key.states):
            raise BadPart("rows and columns name a variable twice")
        rows, columns = ({name: key.states[name] for name in side} for side in (down, across))
        grid = cls._of_headings(rows or [""], columns or ["Value"])
        return cls(grid.variables, grid.rows, grid.columns, rows | columns)

    @classmethod
    def _of_headings(cls, rows: Any, columns: Any) -> "Grid":
        down, across = _variables(rows), _variables(columns)
        if not 0 < prod(map(len, [*down.values(), *across.values()])) <= MAX_CELLS:
            raise BadPart(f"a table has from 1 to {MAX_CELLS} cells")
        names = [Heading.of(name) for name in across]
        return cls(
            [Heading.of(name) for name in down],
            [list(row) for row in product(*down.values())],
            [_assignment(names, column) for column in product(*across.values())],
        )

    def __len__(self) -> int:
        return len(self.rows) * len(self.columns)

    def row_name(self, row: int) -> str:
        return _assignment(self.variables, self.rows[row]).plain

    def cell_name(self, place: int) -> str:
        row, column = divmod(place, len(self.columns))
        across = self.columns[column].plain if len(self.columns) > 1 else ""
        return ", ".join(filter(None, [self.row_name(row), across])) or self.columns[0].plain

    def place(self, cell: Any) -> int:
        """Where a spec's (row, column) is. In a table of one row or column, one number will do."""
        height, width = len(self.rows), len(self.columns)
        match cell:
            case (int(row), int(column)) if 0 <= row < height and 0 <= column < width:
                return row * width + column
            case int(place) if 1 in (height, width) and 0 <= place < len(self):
                return place
        raise BadPart(f"each given cell is (row, column), from (0, 0) to {(height - 1, width - 1)}")

    def flat(self, value: Any) -> list[Any]:
        """The cells of a factor, a dict, a list of rows or one flat list."""
        if isinstance(value, Factor):
            return self._of_states(value)
        if isinstance(value, Mapping):
            rows = _in_order(value, [row[0] for row in self.rows])
            value = [_in_order(r, self.columns) if isinstance(r, Mapping) else r for r in rows]
        cells = items(value, "rows")
        if all(map(_is_list, cells)) and {len(row) for row in cells} == {len(self.columns)}:
            cells = [cell for row in cells for cell in row]
        if len(cells) != len(self) or any(map(_is_list, cells)):
            raise BadPart(f"expected {len(self.rows)} rows of {len(self.columns)} numbers")
        return cells

    def _of_states(self, factor: Factor) -> list[Any]:
        own, other = ({n: set(s) for n, s in v.items()} for v in (self.states, factor.states))
        if own != other:
            raise BadPart("this factor does not have the variables and states of the key")
        return [factor.value(cell) for cell in self._assignments(self.states)]

    def shaped_like(self, key: Any, cells: list[Any]) -> Any:
        """The reverse of `flat`."""
        if isinstance(key, Factor):
            own = Factor(self.states, cells)
            return Factor(key.states, [own.value(cell) for cell in self._assignments(key.states)])
        width = len(self.columns)
        rows = [cells[start : start + width] for start in range(0, len(cells), width)]
        if isinstance(key, Mapping):
            return dict(zip(key, map(self._row_like, key.values(), rows), strict=True))
        return rows if _is_list(key[0]) else cells

    def _row_like(self, row: Any, cells: list[Any]) -> Any:
        if isinstance(row, Mapping):
            columns = list(map(_same_truth, self.columns))
            return {name: cells[columns.index(_same_truth(Heading.of(name)))] for name in row}
        return cells if _is_list(row) else cells[0]

    @staticmethod
    def _assignments(states: Variables) -> Iterable[dict[str, Any]]:
        return (dict(zip(states, cell, strict=True)) for cell in product(*states.values()))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _first(key: Mapping[Any, Any]) -> Any:
    return next(iter(key.values()), None)


def _headings(values: Any) -> list[Heading]:
    return [Heading.of(value) for value in (values if _is_list(values) else [values])]


def _variables(side: Any) -> dict[str, list[Heading]]:
    """A plain list of headings counts as the states of one variable that has no name."""
    named = side if isinstance(side, Mapping) else {"": side}
    return {name: _headings(states) for name, states in named.items()}


def _names(side: Any, key: Factor) -> list[str]:
    names = [] if side is None else [heading.plain for heading in _headings(side)]
    if isinstance(side, Mapping) or not set(names) <= set(key.states):
        known = ", ".join(key.states)
        raise BadPart(f"the key is a factor, so rows and columns list its variables: {known}")
    return names


def _assignment(variables: Sequence[Heading], states: Sequence[Heading]) -> Heading:
    """Such as "B = 0, S = 1"."""
    pairs = list(zip(variables, states, strict=True))
    return Heading(
        ", ".join(f"{name.plain} = {s.plain}" if name.plain else s.plain for name, s in pairs),
        ", ".join(f"{name.html} = {s.html}" if name.plain else s.html for name, s in pairs),
    )


def _same_truth(heading: Heading) -> str:
    """The heading's text, with one spelling for yes and true, and one for no and false."""
    truth = as_truth(heading.plain)
    return heading.plain if truth is None else str(truth).lower()


def _in_order(values: Mapping[Any, Any], headings: list[Heading]) -> list[Any]:
    by_heading = {_same_truth(Heading.of(key)): value for key, value in values.items()}
    wanted = list(map(_same_truth, headings))
    if sorted(by_heading) != sorted(wanted):
        raise BadPart(f"expected a value for each of {', '.join(wanted)}")
    return [by_heading[name] for name in wanted]
