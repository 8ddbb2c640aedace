import pytest

from grader.errors import InputError
from grader.spreadsheets import ROSTER_LIMITS
from grader.spreadsheets.tables import read_tables
from tests.spreadsheets.files import ods_of


def cell(shown="", about="", times=1):
    text = f"<text:p>{shown}</text:p>" if shown else ""
    repeat = f'table:number-columns-repeated="{times}"'
    return f"<table:table-cell {repeat} {about}>{text}</table:table-cell>"


def row(*cells, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'
    )


def sheet(*rows, name="Sheet"):
    return (
        f'<table:table table:name="{name}" table:style-name="{name}">{"".join(rows)}</table:table>'
    )


def read(*sheets, styles=""):
    tables = read_tables(ods_of("".join(sheets), styles), lambda cells: 0, ROSTER_LIMITS)
    return [(each.number, each.cells) for table in tables for each in table.rows]


@pytest.mark.parametrize(
    ("shown", "about", "text"),
    [
        ("0.15", 'office:value-type="float" office:value="0.1538"', "0.1538"),
        ("15%", 'office:value-type="percentage" office:value="0.1538"', "15.38%"),
        ("004711", 'office:value-type="float" office:value="4711"', "004711"),
        ("2.027E+11", 'office:value-type="float" office:value="202700001234"', "202700001234"),
        ("13 Feb", 'office:value-type="date" office:date-value="2027-02-13"', "2027-02-13"),
        ("#NAME?", 'office:value-type="float" office:value="0"', "#NAME?"),
        ("a<text:s/><text:a>b</text:a>c", "", "a bc"),
        ("", 'table:formula="of:=A2"', "#NOT CALCULATED!"),
    ],
)
def test_a_cell_gives_what_was_typed(shown, about, text):
    assert read(sheet(row(cell(shown, about)))) == [(1, (text,))]


def test_repeats_count_and_empty_ones_cost_nothing():
    blank = row(cell(times=16384), times=1_000_000)
    filled = row(cell(times=2), cell("a", times=2), cell(times=16380))
    assert read(sheet(row(cell(), times=2), filled, blank)) == [(3, ("", "", "a", "a"))]


def test_hidden_sheets_are_ignored():
    hidden = '<style:table-properties table:display="false"/>'
    styles = f'<style:style style:name="Old">{hidden}</style:style>'
    sheets = sheet(row(cell("old")), name="Old"), sheet(row(cell("new")))
    assert read(*sheets, styles=styles) == [(1, ("new",))]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (row(cell("a"), times=10**9), "more than 20,000 rows"),
        (row(cell("a", times=10**9)), "more than 2,000 columns"),
        (row(cell(times=10**9), cell("a")), "more than 2,000 columns"),
        (row(cell("a", times=2000), times=20_000), "too many cells"),
        (row(cell("a", times="many")), "damaged"),
    ],
)
def test_a_small_file_cannot_stand_for_a_huge_table(rows, cause):
    with pytest.raises(InputError, match=cause):
        read(sheet(rows))
