"""Rows of an OpenDocument spreadsheet.

The format says "repeat this cell" and "repeat this row", so a tiny file can stand for billions of
cells. The libraries that read it expand those first; here they are counted first.
"""

import zipfile
from collections.abc import Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element

from grader.errors import InputError
from grader.spreadsheets.rows import MAX_COLUMNS, NOT_CALCULATED, TOO_MANY_CELLS, Limits, Row

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_BLANKS = {f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"}


def is_ods(archive: zipfile.ZipFile) -> bool:
    return "mimetype" in archive.namelist() and b".spreadsheet" in archive.read("mimetype")


def read_sheets(archive: zipfile.ZipFile, limits: Limits) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by its name."""
    from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped]

    document = fromstring(archive.read("content.xml"))
    hidden = {
        style.get(f"{_STYLE}name")
        for style in document.iter(f"{_STYLE}style")
        if style.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None
    }
    sheets: dict[str, list[Row]] = {}
    room, count = limits.cells, 0

    def rows(table: Element) -> Iterator[Row]:
        nonlocal room
        number = 1
        for row in table.iter(f"{_TABLE}table-row"):
            cells, times = _cells(row), int(row.get(f"{_TABLE}number-rows-repeated", "1"))
            for repeat in range(times if cells else 0):
                room -= len(cells)
                if room < 0:
                    raise InputError(TOO_MANY_CELLS)
                yield Row(number + repeat, cells)
            number += times

    for table in document.iterfind(f"*/{_OFFICE}spreadsheet/{_TABLE}table"):
        if table.get(f"{_TABLE}style-name", "") not in hidden:
            sheets[table.get(f"{_TABLE}name", "")] = kept = limits.collect(rows(table), count)
            count += len(kept)
    return sheets


def _cells(row: Element) -> tuple[str, ...]:
    """Up to the last that holds anything. One past the limit is enough to have the row refused."""
    cells: list[str] = []
    column = 0
    for cell in row:
        times = int(cell.get(f"{_TABLE}number-columns-repeated", "1"))
        if text := _text(cell):
            cells += [""] * (min(column, MAX_COLUMNS) - len(cells))
            cells += [text] * min(times, MAX_COLUMNS + 1 - len(cells))
        column += times
    return tuple(cells)


def _text(cell: Element) -> str:
    shown = "\n".join("".join(_pieces(line)) for line in cell.iterfind(f"{_TEXT}p")).strip()
    value = cell.get(f"{_OFFICE}value", "")
    match cell.get(f"{_OFFICE}value-type"):
        case _ if shown.startswith(("#", "Err:")) and not shown.startswith("###"):
            return shown
        case "percentage":
            return f"{Decimal(f'{float(value):.15G}').scaleb(2):f}%"
        case "float" | "currency":
            digits = f"{float(value):.15G}"
            return shown if shown.lstrip("0") == digits else digits  # a format may add zeros
        case "date":
            return cell.get(f"{_OFFICE}date-value", "")[:10]
        case "boolean":
            return cell.get(f"{_OFFICE}boolean-value", "").upper()
        case None if not shown and f"{_TABLE}formula" in cell.attrib and not len(cell):
            return NOT_CALCULATED
    return shown


def _pieces(element: Element) -> Iterator[str]:
    yield " " if element.tag in _BLANKS else element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
