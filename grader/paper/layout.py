"""The columns of a table of answers: long, with a row per answer, or wide, with one per problem."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from grader.errors import InputError
from grader.paper.cells import RETYPE, are_cut_short, read_seed, uses_decimal_commas
from grader.problems import Exercise
from grader.quoting import did_you_mean, shorten
from grader.spreadsheets.rows import Row
from grader.spreadsheets.tables import Headings, Table, plain, refuse_twins

_HEADINGS = Headings(
    {
        "student": "student, login, username, student ID, email",
        "exercise": "exercise, exercise ID",
        "seed": "seed",
        "part": "part, part ID",
        "answer": "answer, answers, response",
        "name": "name, student name, full name",
    }
)
_REQUIRED = ("student", "exercise", "seed")


class Layout:
    """Where one table keeps things, and what the spreadsheet that saved it did to numbers."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._columns = _HEADINGS.columns(table.header)
        self._is_long = {"part", "answer"} <= self._columns.keys()
        self._part_columns: dict[Exercise, dict[str, int]] = {}
        self._rows: dict[Exercise, list[Row]] = {}
        taken = (*_REQUIRED, *("part", "answer") * self._is_long)
        self._taken = {self._columns[field] for field in taken}
        refuse_twins(table, self._taken)
        self._long_seeds_are_cut = are_cut_short(self.cell(row, "seed") for row in table.rows)
        self.decimal_commas = table.separator == ";" and uses_decimal_commas(
            cell for row in table.rows for cell in row.cells
        )

    def cell(self, row: Row, field: str) -> str:
        return row.cell(self._columns.get(field))

    def seed(self, row: Row) -> int:
        seed = read_seed(self.cell(row, "seed"))
        if self._long_seeds_are_cut and seed >= 10**15:
            raise InputError(f"A spreadsheet has kept only 15 digits of the seed {seed}. {RETYPE}")
        return seed

    def cells(self, row: Row, exercise: Exercise) -> Iterator[tuple[str, str]]:
        """Each part that the row answers, with the cell's text."""
        if self._is_long:
            yield _named_part(exercise, self.cell(row, "part")), self.cell(row, "answer")
            return
        if exercise not in self._part_columns:
            self._part_columns[exercise] = self._find_parts(exercise)
        if not self._part_columns[exercise]:
            raise InputError(
                "The table needs the columns “part” and “answer”, or a column for each part of "
                f"{exercise.id}: {', '.join(exercise.part_ids)}."
            )
        self._rows.setdefault(exercise, []).append(row)
        for part, column in self._part_columns[exercise].items():
            yield part, row.cell(column)

    def _find_parts(self, exercise: Exercise) -> dict[str, int]:
        found = [
            (part, column)
            for column, heading in enumerate(self._table.header)
            if column not in self._taken and (part := _part(exercise, heading))
        ]
        columns: dict[str, int] = {}
        for part, column in found:
            columns.setdefault(part, column)
        refuse_twins(self._table, [c for _, c in found if len(found) > len(columns)])
        return columns

    def notes(self) -> Iterator[str]:
        """Signs, in the rows of a wide table read so far, that answers were overlooked."""
        in_use = {column for columns in self._part_columns.values() for column in columns.values()}
        for exercise, rows in self._rows.items():
            own = self._part_columns[exercise]
            for part in exercise.part_ids:
                if part not in own:
                    yield f"No column is headed “{part}”, so that part of {exercise.id} is blank."
            for column in sorted(in_use - set(own.values())):
                for row in rows:
                    if row.cell(column) not in ("", "-"):
                        yield (
                            f"{self._table.place(row)}: “{self._table.header[column]}” is not "
                            f"a part of {exercise.id}, so that cell is ignored."
                        )


def recognise(cells: Sequence[str]) -> int:
    columns = _HEADINGS.columns(cells)
    return len(columns) if columns.keys() >= set(_REQUIRED) else 0


def no_header(table: Table) -> InputError:
    likeliest = max(table.rows[:20], key=lambda row: len(_HEADINGS.columns(row.cells)))
    missing = [field for field in _REQUIRED if field not in _HEADINGS.columns(likeliest.cells)]
    return InputError(
        f"No column is headed {' or '.join(f'“{field}”' for field in missing or _REQUIRED)}. "
        "The table needs the columns student, exercise and seed, and then either part and "
        "answer, or a column for each part."
    )


@lru_cache
def _loose_parts(exercise: Exercise) -> dict[str, str]:
    """Part ids by their plain spelling, where that is unambiguous."""
    plains = [plain(part) for part in exercise.part_ids]
    return {plain(part): part for part in exercise.part_ids if plains.count(plain(part)) == 1}


def _part(exercise: Exercise, written: str) -> str | None:
    return written if written in exercise.parts else _loose_parts(exercise).get(plain(written))


def _named_part(exercise: Exercise, written: str) -> str:
    if part := _part(exercise, written):
        return part
    if not written:
        raise InputError("The part is missing.")
    advice = did_you_mean(written, exercise.part_ids) or f"; it has {', '.join(exercise.part_ids)}."
    raise InputError(f"The exercise {exercise.id} has no part “{shorten(written)}”{advice}")
