"""CSV and xlsx files in which no cell runs as a formula or holds a control code."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from grader.spreadsheets.formulas import guard

Cell = str | int | float | None

CHUNK = 200  # lines
# What a terminal would obey or XML cannot hold. Tabs and line ends stay.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    r"|\r(?!\n)"
)
_PLAIN = re.compile(r"\w[\w .:/%*()+=@-]*")  # as most cells are, which need no further look
_NEEDS_QUOTES = re.compile(r'[,"\n]')


def csv_lines(rows: Iterable[Sequence[Cell]], *, bom: bool = True) -> Iterator[bytes]:
    return csv_file((",".join(map(csv_cell, row)) for row in rows), bom=bom)


def csv_file(lines: Iterable[str], *, bom: bool = True) -> Iterator[bytes]:
    """UTF-8, some whole lines at a time.

    Excel needs the byte-order mark to show accents; leave it out when writing to a pipe.
    """
    start, lines = "\ufeff" * bom, iter(lines)
    while some := list(islice(lines, CHUNK)):
        yield (start + "\r\n".join(some) + "\r\n").encode()
        start = ""


def csv_cell(cell: Cell) -> str:
    """`csv` can write only whole lines, and so would quote anew what many lines share.

    >>> print(*map(csv_cell, ["Sample, Zoë", "=1", -1.5]))
    "Sample, Zoë" '=1 -1.5
    """
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    if _PLAIN.fullmatch(cell):
        return cell
    text = guard(_printable(cell))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _printable(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)


def xlsx_bytes(rows: Iterable[Sequence[Cell]], title: str) -> bytes:
    """A workbook of one sheet, whose first row is the header.

    Every string, even an empty one, gets a text cell, so 2/13 typed there stays a fraction.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(_sheet_name(title))

    def cell(value: Cell, bold: bool) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _printable(value))
        text.data_type, text.number_format = "s", "@"
        if bold:
            text.font = Font(name="Calibri", size=11, bold=True)
        return text

    rows = iter(rows)
    top = list(islice(rows, 50))
    for column, values in enumerate(zip(*top, strict=False), 1):
        longest = max(len(str(value)) for value in values)
        sheet.column_dimensions[get_column_letter(column)].width = min(max(longest + 2, 12), 50)
    sheet.freeze_panes = "A2"
    for number, row in enumerate(chain(top, rows)):
        sheet.append([cell(value, bold=number == 0) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _sheet_name(title: str) -> str:
    """Excel refuses a workbook whose sheet has a long name, or one with certain signs."""
    return re.sub(r"[][\\/*?:'\s]+", " ", _CONTROL.sub("", title))[:31].strip() or "Sheet"
