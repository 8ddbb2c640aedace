import contextlib
import io
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.spreadsheets import csv_lines, xlsx_bytes
from grader.spreadsheets.rows import Limits
from grader.spreadsheets.tables import Headings, read_tables
from grader.spreadsheets.workbooks import NOT_CALCULATED
from tests.spreadsheets.files import as_csv, as_xlsx, edited

HEADINGS = Headings({"who": "who", "what": "what"})
LIMITS = Limits(megabytes=1, unpacked_megabytes=1, rows=100)
HEADER = ["who", "what"]
BODY = [["Sämple, Zoé", "0,25"], ["O'Sample", "1/3; 2/3"]]
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def tables(data):
    return read_tables(data, lambda cells: len(HEADINGS.columns(cells)), LIMITS)


def body(data):
    [table] = tables(data)
    columns = HEADINGS.columns(table.header)
    return [[row.cell(columns[field]) for field in HEADER] for row in table.rows]


def faults(data):
    return {row.number: row.fault for row in tables(data)[0].rows if row.fault}


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_separators_and_encodings(separator, encoding):
    assert body(as_csv([HEADER, *BODY], separator, encoding)) == BODY


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    "rows",
    [
        [["Quiz 1; week 2"], [], HEADER, *BODY],
        [["Who:", "everyone"], HEADER, *BODY],
        [HEADER, [], BODY[0], ["", ""], BODY[1], [" "]],
        [[" WHO ", "What?"], *BODY],
        [["", "what", "notes", "who"], *(["", what, "late", who] for who, what in BODY)],
        [HEADER, BODY[0], HEADER, BODY[1]],
    ],
)
def test_untidy_tables_read_as_the_clean_one(save, rows):
    assert body(save(rows)) == BODY


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_declared_separator(end):
    assert body(end.join(["sep=:", "who:what", "a:1,5"]).encode()) == [["a", "1,5"]]


def test_rows_are_numbered_as_in_a_spreadsheet():
    [table] = tables(b'title\n\nwho,what\na,"two\nlines"\n\nb,1\n')
    assert [table.place(row) for row in table.rows] == ["Row 4", "Row 6"]


def test_protected_text_is_unwrapped():
    assert body(b"who,what\n=\"007\",'-1.5\n'tis,'=1\n") == [["007", "-1.5"], ["'tis", "=1"]]


@pytest.mark.parametrize("data", [b"who,what\na,0,154\nb,1\n", b"who,what,notes\na,0,154,\nb,1,\n"])
def test_an_unquoted_decimal_comma_is_a_fault(data):
    assert list(faults(data)) == [2]


def test_trailing_separators_are_no_fault():
    assert faults(b"who,what\n1,2,,\n3,4,,\n") == faults(b"who,what\na,2,\nb,4\n") == {}


def test_a_stray_quote_spoils_only_its_own_row():
    data = b'who,what\na,"0.1\nb,0.2\nc,"0,3"\nd,"x" y\ne,"0.5'
    assert [who for who, _ in body(data)] == list("abcde")
    assert list(faults(data)) == [2, 6]


def test_an_enormous_cell_spoils_only_its_own_row():
    assert list(faults(b"who,what\na," + b"1" * 200_000 + b"\nb,2\n")) == [2]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (7.0, "7"),
        ((0.15384, "0%"), "15.384%"),
        ((0.5, '0.0"%"'), "0.5"),
        ((0.15384, "0.00"), "0.15384"),
        ((123456, "00000000"), "00123456"),
        (123456789012345, "123456789012345"),
        (2**60, "1.15292150460685E+18"),
        (True, "TRUE"),
        (date(2027, 2, 13), "2027-02-13"),
        ("#DIV/0!", "#DIV/0!"),
        ("=2/13", "=2/13"),
        ("=C1/D1", NOT_CALCULATED),
    ],
)
def test_workbook_cells(cell, text):
    assert body(as_xlsx([HEADER, ["a", cell]])) == [["a", text]]


def test_a_formula_gives_its_stored_result():
    book = as_xlsx([HEADER, ["a", "=C1/D1"]])
    assert body(edited(book, b"<v />", b"<v>0.25</v>")) == [["a", "0.25"]]
    assert body(edited(book, b'<c r="B2">', b'<c r="B2" t="str">')) == [["a", ""]]


def test_a_wrong_declared_size_loses_no_rows():
    assert body(edited(as_xlsx([HEADER, *BODY]), b"A1:B3", b"A1:A1")) == BODY


def test_each_visible_sheet_is_a_table():
    book = as_xlsx(Notes=[["hello"]], Empty=[], One=[HEADER, *BODY], Old=[HEADER], hidden=["Old"])
    notes, one = tables(book)
    assert (notes.header, one.place(one.rows[0])) == ((), "Sheet “One”, row 2")


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


REFUSED = {
    "empty": b" \n,,\n",
    "old Excel": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500),
    "not a table": b"\x89PNG" + bytes(range(256)) * 3,
    "not an xlsx or ods": zipped("content.xml", "<a/>"),
    "damaged": as_xlsx([HEADER])[:-40],
    "larger than 1 MB": b"a" * 1_000_001,
    "unpacks to more than 1 MB": zipped("xl/workbook.xml", bytes(2_000_000)),
    "more than 100 rows": b"who,what\n" + b"a,1\n" * 100,
    "more than 2,000 columns": b"who,what\n" + b"a," * 2001,
    "too many cells": edited(as_xlsx([HEADER, BODY[0]]), b'<row r="2"', b'<row r="999999999"'),
    "has too many cells": edited(as_xlsx([HEADER]), b"</row>", b"<c/>" * 50_000 + b"</row>"),
    "many others": b"who,what\n" + b'a","b\n' * 50,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_unusable_files_are_refused_with_their_cause(cause):
    with pytest.raises(InputError, match=cause):
        tables(REFUSED[cause])


def test_xml_entities_are_not_expanded():
    bomb = b'<!DOCTYPE w [<!ENTITY a "aaaa">]><worksheet'
    with pytest.raises(InputError, match="damaged"):
        tables(edited(as_xlsx([HEADER]), b"<worksheet", bomb))


typed = st.text("ab01 ,;\t|\"'=+-@%/.\néñ王ل", min_size=1, max_size=12).map(
    lambda text: text.strip()
)
bodies = st.lists(st.tuples(st.just("someone"), typed).map(list), max_size=8)


@seeded
@given(bodies)
def test_our_own_csv_reads_back_exactly(rows):
    assert body(b"".join(csv_lines([HEADER, *rows]))) == rows


@settings(seeded, max_examples=15)
@given(bodies)
def test_our_own_xlsx_reads_back_exactly(rows):
    assert body(xlsx_bytes([HEADER, *rows], "Sample")) == rows


@seeded
@given(bodies, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_separator_and_encoding_change_nothing(rows, separator, encoding):
    saved = as_csv([HEADER, *rows], separator, encoding)
    assert body(saved) == body(as_csv([HEADER, *rows], encoding="utf-8-sig"))


@seeded
@given(st.sampled_from([b"", b"who,what\n", b"sep=", b"\xff\xfe", b"PK\x03\x04"]), st.binary())
def test_any_bytes_give_rows_in_order_or_a_message(start, rest):
    with contextlib.suppress(InputError):
        numbers = [row.number for row in tables(start + rest)[0].rows]
        assert numbers == sorted(set(numbers))
