"""What the readers of text and of workbooks yield, and how much of it they accept."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

from grader.errors import InputError

MEGABYTE = 1_000_000
MAX_COLUMNS = 2_000
CELLS_PER_ROW = 100  # on average, empty ones too: a few bytes can stand for thousands of them
NOT_CALCULATED = "#NOT CALCULATED!"
TOO_MANY_CELLS = "The workbook has too many cells. Save the table alone as CSV."


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # counted from 1, with title rows and empty rows
    cells: tuple[str, ...]
    fault: str = ""  # why the cells may not be the ones that were meant

    def cell(self, column: int | None) -> str:
        """The text in a column; empty if the table has no such column or the row ends early."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Limits:
    megabytes: int
    unpacked_megabytes: int
    rows: int

    @property
    def size(self) -> int:
        """In bytes."""
        return self.megabytes * MEGABYTE

    @property
    def cells(self) -> int:
        return self.rows * CELLS_PER_ROW + 2**21  # sheets are often formatted to their last row

    def read(self, file: IO[bytes]) -> bytes:
        """A file's bytes, without loading all of one that is too large."""
        data = file.read(self.size + 1)
        self.check_size(len(data))
        return data

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise InputError(f"The file is larger than {self.megabytes} MB. Split it.")

    def collect(self, rows: Iterable[Row], already: int = 0) -> list[Row]:
        """The rows that hold anything, refusing as soon as there are too many."""
        kept: list[Row] = []
        for row in rows:
            if any(row.cells[MAX_COLUMNS:]):
                raise InputError(f"Row {row.number} has more than {MAX_COLUMNS:,} columns.")
            if any(row.cells):
                kept.append(row)
            if already + len(kept) > self.rows:
                raise InputError(f"The file has more than {self.rows:,} rows. Split it.")
        return kept
