"""Rows of CSV and other separated text."""

import csv
import io
import re
from collections.abc import Iterator

from grader.errors import InputError
from grader.spreadsheets.formulas import unguard
from grader.spreadsheets.rows import MAX_COLUMNS, Row
from reference.text import decode

SEPARATORS = ",;\t|"
# Each unclosed quote costs a second reading of what follows it.
MAX_UNCLOSED_QUOTES = 20
UNCLOSED_QUOTE = 'a quotation mark (") is opened and never closed'

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_WEB_PAGE = re.compile(r"\s*<(!doctype|!--|\?xml|(html|head|body|meta|style|table)[\s>])", re.I)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how some systems protect leading zeros from Excel


def lines_of(data: bytes) -> list[str]:
    """The file's lines, with their ends."""
    text = decode(data)
    if text is None or "\0" in text[:20]:
        raise InputError("The file is not a table that can be read. Save it as CSV UTF-8 or xlsx.")
    if _WEB_PAGE.match(text):
        raise InputError(
            "The file is a web page (HTML or XML), whatever its name says. "
            "Open it in a spreadsheet, and save it as xlsx or CSV."
        )
    return list(io.StringIO(text, newline=""))


def separators(lines: list[str]) -> str:
    """The separators worth trying: the one that a first line `sep=;` declares, or all."""
    declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
    return declared[1] if declared and declared[1] not in '" \r' else SEPARATORS


def split(lines: list[str], separator: str) -> Iterator[Row]:
    for number, (cells, fault) in enumerate(_records(lines, separator), 1):
        if len(cells) > MAX_COLUMNS:  # all that matters of the rest is whether it is empty
            cells = [*cells[:MAX_COLUMNS], "".join(cells[MAX_COLUMNS:])]
        if cells and not (number == 1 and _SEP_LINE.fullmatch(lines[0])):
            yield Row(number, tuple(map(_text, cells)), fault)


def _records(lines: list[str], separator: str) -> Iterator[tuple[list[str], str]]:
    """Each record and its fault. A stray quote spoils its own line, not the lines below it."""
    done = unclosed = 0
    while done < len(lines):
        start = done
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                done = start + reader.line_num
                yield cells, ""
        except csv.Error:
            ran_on = start + reader.line_num > done + 1
            unclosed += ran_on
            if unclosed > MAX_UNCLOSED_QUOTES:
                raise InputError(f"On line {done + 1} and many others, {UNCLOSED_QUOTE}.") from None
            yield _lone_record(lines[done], separator, ran_on)
            done += 1


def _lone_record(line: str, separator: str, ran_on: bool) -> tuple[list[str], str]:
    longest = csv.field_size_limit()
    cells = next(csv.reader([line[:longest]], delimiter=separator, skipinitialspace=True))
    if len(line) > longest:
        return cells, f"it is longer than {longest:,} characters"
    return cells, UNCLOSED_QUOTE if ran_on or line.count('"') % 2 else ""


def _text(cell: str) -> str:
    if cell.startswith("=") and (kept := _KEPT_AS_TEXT.fullmatch(cell)):
        cell = kept[1]
    return unguard(cell).strip()
