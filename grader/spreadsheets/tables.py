"""One reader for CSV, TSV, xlsx and ods, which finds the table by its header."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from grader.errors import InputError
from grader.spreadsheets import delimited, workbooks
from grader.spreadsheets.rows import MAX_COLUMNS, Limits, Row

HEADER_DEPTH = 100  # how far down the header is looked for
MAX_TITLES_OF_A_LIST = 1  # further down a single column, "sid" is someone's login, not a heading

# How well a row does as the header: 0 for not at all, otherwise the number of known headings.
Recognise = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]  # empty if no row was recognised; `rows` is then the whole sheet
    rows: list[Row]  # without the empty ones
    sheet: str = ""  # named only if the workbook has several
    separator: str = ""  # none in a workbook

    def place(self, row: Row) -> str:
        return f"Sheet “{self.sheet}”, row {row.number}" if self.sheet else f"Row {row.number}"


def read_tables(data: bytes, recognise: Recognise, limits: Limits) -> list[Table]:
    """A table for each sheet that holds anything; at least one."""
    limits.check_size(len(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "The file is an old Excel workbook (.xls), or has a password. "
            "Save it as xlsx without a password, or as CSV."
        )
    read = _workbook_tables if data.startswith(b"PK\x03\x04") else _text_tables
    tables = [table for table in read(data, recognise, limits) if table.header or table.rows]
    if not tables:
        raise InputError("The file is empty.")
    return tables


def plain(heading: str) -> str:
    """A heading without its case, accents, spaces and punctuation.

    >>> plain(" E-Mail_Address: "), plain("Prénom")
    ('emailaddress', 'prenom')
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading[:200]).casefold()))


class Headings:
    """The spellings of each field's heading, separated by commas, the likeliest first."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self._known = {
            plain(spelling): (rank, field)
            for field, listed in spellings.items()
            for rank, spelling in enumerate(listed.split(","))
        }

    def columns(self, header: Sequence[str]) -> dict[str, int]:
        """The column of each field that the header has."""
        found = [
            (known, column)
            for column, heading in enumerate(header[:MAX_COLUMNS])
            if (known := self._known.get(plain(heading)))
        ]
        return {field: column for (_, field), column in sorted(found, reverse=True)}


def refuse_twins(table: Table, columns: Iterable[int]) -> None:
    """Stop if a column in use has a namesake that holds something else."""
    headings = [plain(heading) for heading in table.header]
    for column in columns:
        for twin, heading in enumerate(headings):
            if (twin != column and heading == headings[column]) and any(
                row.cell(twin) not in ("", row.cell(column)) for row in table.rows
            ):
                raise InputError(
                    f"Two columns are headed “{table.header[column]}”, and they differ. "
                    "Rename or delete one."
                )


def _workbook_tables(data: bytes, recognise: Recognise, limits: Limits) -> list[Table]:
    sheets = {name: rows for name, rows in workbooks.read_sheets(data, limits).items() if rows}
    return [
        replace(_table(rows, recognise), sheet=name if len(sheets) > 1 else "")
        for name, rows in sheets.items()
    ]


def _text_tables(data: bytes, recognise: Recognise, limits: Limits) -> list[Table]:
    lines = delimited.lines_of(data)
    top = [line for line in lines[: 10 * HEADER_DEPTH] if line.strip()][:HEADER_DEPTH]

    def fit(separator: str) -> tuple[int, int]:
        rows = (row for line in top for row in delimited.split([line], separator))
        return max(((recognise(row.cells), len(row.cells)) for row in rows), default=(0, 0))

    separator = max(delimited.separators(lines), key=fit)
    table = _table(limits.collect(delimited.split(lines, separator)), recognise)
    return [replace(table, rows=_flag_overflow(table, separator), separator=separator)]


def _table(rows: list[Row], recognise: Recognise) -> Table:
    scores = [recognise(row.cells) for row in rows[:HEADER_DEPTH]]
    if not any(scores):
        return Table((), rows)
    at = scores.index(max(scores))
    if len(rows[at].cells) == 1 and at > MAX_TITLES_OF_A_LIST:
        return Table((), rows)
    header = rows[at].cells
    # Files that were joined repeat their header.
    return Table(header, [row for row in rows[at + 1 :] if row.cells != header])


def _flag_overflow(table: Table, separator: str) -> list[Row]:
    """Fault the rows in which an unquoted separator split a cell: `0,154` must not pass for 0."""
    width = len(table.header)
    if not width:
        return table.rows
    padded = all(len(row.cells) > width for row in table.rows)
    fault = f"it has more cells than the header; put a cell that holds {separator!r} in quotes"

    def overflows(cells: tuple[str, ...]) -> bool:
        # The split may have pushed nothing but an empty cell over the edge.
        return any(cells[width:]) or (not padded and _has_split_number(cells))

    return [
        replace(row, fault=row.fault or fault)
        if len(row.cells) > width and overflows(row.cells)
        else row
        for row in table.rows
    ]


def _has_split_number(cells: tuple[str, ...]) -> bool:
    return any(re.fullmatch(r"-?\d+,\d+ ?%?", f"{a},{b}") for a, b in pairwise(cells))
