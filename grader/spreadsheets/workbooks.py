"""Rows of an xlsx or ods workbook, each cell as the text that was typed into it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import repeat
from typing import Any

from grader.errors import InputError
from grader.spreadsheets import ods
from grader.spreadsheets.rows import MEGABYTE, NOT_CALCULATED, TOO_MANY_CELLS, Limits, Row

EXCEL_DIGITS = 15  # a number cell keeps no more
ELEMENTS_PER_MEGABYTE = 40_000  # of the unpacked limit; a cell takes two or three

_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >/]")
_ARITHMETIC = re.compile(r"=[-+*/^%().\d ]+")
_QUOTED = re.compile(r'"[^"]*"|\\.')


def read_sheets(data: bytes, limits: Limits) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by its name."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about features that it drops
            return _read_sheets(data, limits)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets every kind of error out of a damaged file
        raise InputError(
            "The file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


def _read_sheets(data: bytes, limits: Limits) -> dict[str, list[Row]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_archive(archive, limits)
        has_formulas = _survey(archive, limits)
        if ods.is_ods(archive):
            return ods.read_sheets(archive, limits)
    # openpyxl gives either the stored results or the formulas, so having both takes two passes.
    results = _open(data, data_only=True)
    formulas = _open(data, data_only=False) if has_formulas else {}
    sheets: dict[str, list[Row]] = {}
    room = limits.cells

    def rows(name: str) -> Iterator[Row]:
        nonlocal room
        written = formulas[name].values if formulas else repeat(())
        for number, (cells, sources) in enumerate(zip(results[name], written, strict=False), 1):
            room -= len(cells) + 1
            if room < 0:
                raise InputError(TOO_MANY_CELLS)
            if cells:
                yield Row(number, tuple(map(_text, cells, sources or repeat(None))))

    for name in results:
        sheets[name] = limits.collect(rows(name), already=sum(map(len, sheets.values())))
    return sheets


def _check_archive(archive: zipfile.ZipFile, limits: Limits) -> None:
    # zipfile reads no further than the size that an entry declares.
    if sum(entry.file_size for entry in archive.infolist()) > limits.unpacked_megabytes * MEGABYTE:
        raise InputError(
            f"The workbook unpacks to more than {limits.unpacked_megabytes} MB. "
            "Save the table alone as CSV."
        )
    if "xl/workbook.xml" not in archive.namelist() and not ods.is_ods(archive):
        raise InputError(
            "The file is not an xlsx or ods workbook (it may be Numbers or a zip archive). "
            "Save the table as xlsx or CSV."
        )


def _survey(archive: zipfile.ZipFile, limits: Limits) -> bool:
    """Whether there are formulas. Refuses XML too dense to parse in reasonable memory."""
    has_formulas, elements = False, 0
    for entry in archive.infolist():
        content = archive.read(entry)
        elements += content.count(b"<") - content.count(b"</")
        if "worksheets/" in entry.filename and _FORMULA_TAG.search(content):
            has_formulas = True
    if elements > limits.unpacked_megabytes * ELEMENTS_PER_MEGABYTE:
        raise InputError(TOO_MANY_CELLS)
    return has_formulas


def _open(data: bytes, *, data_only: bool) -> dict[str, Any]:
    from openpyxl import load_workbook

    book: Any = load_workbook(
        io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False
    )
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs declare too few rows
    return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _text(cell: Any, formula: object) -> str:
    match cell.value:
        case None if formula is None or cell.data_type == "str":
            return ""
        case None:  # a script wrote the formula, and no spreadsheet has worked it out since
            return str(formula) if _ARITHMETIC.fullmatch(str(formula)) else NOT_CALCULATED
        case bool(truth):
            return str(truth).upper()
        case int(number) | float(number):
            return _number(number, cell.number_format)
        case date() as day:
            return f"{day:%Y-%m-%d}"
        case other:
            return str(other).strip()


def _number(number: float, shown_as: str) -> str:
    """All of a number's digits, however few its format shows.

    >>> _number(0.1538, "0%"), _number(4711, "000000"), _number(2**63, "General")
    ('15.38%', '004711', '9.22337203685478E+18')
    """
    digits = f"{number:.{EXCEL_DIGITS}G}"
    if "%" in _QUOTED.sub("", shown_as):
        return f"{Decimal(digits).scaleb(2):f}%"
    return digits.zfill(len(shown_as)) if digits.isdigit() and set(shown_as) == {"0"} else digits
