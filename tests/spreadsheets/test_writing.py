import csv
import io
import itertools
from random import Random

import pytest
from openpyxl import load_workbook

from grader.spreadsheets import csv_lines, xlsx_bytes
from tests.spreadsheets.files import from_csv

FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r\n=1", "  =1", "＝1", "'=1"]


@pytest.mark.parametrize("text", FORMULAS)
def test_csv_text_that_would_run_stands_behind_an_apostrophe(text):
    assert from_csv(b"".join(csv_lines([[text]]))) == [["'" + text]]


def test_no_formula_hides_behind_a_semicolon():
    assert from_csv(b"".join(csv_lines([["a;=1+1;", "1; -1"]]))) == [["a;'=1+1;", "1; -1"]]


def test_no_cell_holds_a_code_that_a_terminal_would_obey():
    cells = ["a\x1b[2J", "a\x9b2J", "a\rb", "a\x07", "a\u202eb", "two\r\nlines"]
    clean = ["a\ufffd[2J", "a\ufffd2J", "a\ufffdb", "a\ufffd", "a\ufffdb", "two\r\nlines"]
    assert from_csv(b"".join(csv_lines([cells]))) == [clean]
    [row] = load_workbook(io.BytesIO(xlsx_bytes([cells[:5]], "Sheet"))).active.values
    assert list(row) == clean[:5]


def test_other_csv_cells_are_left_alone():
    row = ["O'Sample, Zoë", "2/13", -1.5, 0, None]
    assert from_csv(b"".join(csv_lines([row]))) == [["O'Sample, Zoë", "2/13", "-1.5", "0", ""]]


def test_cells_are_written_as_the_standard_library_writes_them():
    random, signs = Random(1), ["\r\n", *"\n\t ,'\"é;x"]
    texts = ["a" + "".join(random.choices(signs, k=3)) for _ in range(300)]
    row, expected = [*texts, "", None, 1, 1.0, 1 / 3, 1e-7, 2**63], io.StringIO()
    csv.writer(expected).writerow(row)
    assert b"".join(csv_lines([row], bom=False)).decode() == expected.getvalue()


def test_the_byte_order_mark_can_be_left_out():
    assert b"".join(csv_lines([["a"]])) == b"\xef\xbb\xbfa\r\n"
    assert b"".join(csv_lines([["a"]], bom=False)) == b"a\r\n"


def test_csv_is_streamed():
    assert next(csv_lines(itertools.repeat(["a"]))).endswith(b"a\r\n")


def test_xlsx_text_stays_text_and_numbers_stay_numbers():
    texts = ["=1+1", "#N/A", "007", "2/13"]
    book = load_workbook(io.BytesIO(xlsx_bytes([texts, [0, 1.5, None, "a\x00b"]], "Q[1]/2" * 9)))
    first, second = book.active.rows
    assert [(cell.value, cell.data_type) for cell in first] == [(text, "s") for text in texts]
    assert [cell.value for cell in second] == [0, 1.5, None, "a\ufffdb"]
    assert book.active.title.startswith("Q 1 2")
