import json
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from grader.cli import main
from tests.paper.specs import grader, write_specs
from tests.spreadsheets.files import as_csv, as_xlsx, from_csv

LONG = "student,exercise,seed,part,answer\n"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_specs(tmp_path / "specs")


def grade(table, *options):
    Path("table").write_bytes(table.encode() if isinstance(table, str) else table)
    return grader("grade", "table", "--exercises", "specs", *options)


def column(result, field):
    return [record[field] for record in json.loads(result.stdout)]


def verdicts(table):
    result = grade(table, "--json")
    assert (result.exit_code, result.stderr) == (0, "")
    return column(result, "verdict")


def totals(table):
    grade(table, "--totals", "totals.csv")
    header, *rows = from_csv(Path("totals.csv").read_bytes())
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def test_json_has_a_record_per_answer():
    result = grade(LONG + "s1,screening,7,posterior,90%\n", "--json")
    [record] = json.loads(result.stdout)
    assert "This looks like the sensitivity." in record.pop("feedback")
    assert record == {
        "student": "s1",
        "exercise": "screening",
        "seed": 7,
        "part": "posterior",
        "answer": "90%",
        "verdict": "incorrect",
        "score": 0,
        "mistake": "inverse",
    }
    assert result.exit_code == 0


def test_errors_carry_within_a_problem_whatever_the_order_of_rows():
    rows = """s1,screening,1,posterior,0.36
s2,screening,1,posterior,0.36
s1,measure,1,even,no
s1,screening,2,posterior,0.36
S1,Screening,1,Positive,0.025
"""
    assert verdicts(LONG + rows) == ["carried", "incorrect", "correct", "incorrect", "incorrect"]


def test_a_wide_table_of_several_exercises():
    table = """Student,Notes,Exercise,Seed,Positive,Posterior,Length,Even
s1,late,screening,1,,2/13,,
s1,,measure,1,,,1.234,maybe
"""
    assert verdicts(table) == ["blank", "correct", "correct", "unreadable"]


def test_a_wide_table_tells_of_answers_that_it_could_not_place():
    table = "student,exercise,seed,positive,postrior,length,even\n"
    result = grade(table + "s1,screening,1,,2/13,0.0585,\ns1,measure,1,,,1,no\n")
    assert "No column is headed “posterior”" in result.stderr
    assert "Row 2: “length” is not a part of screening" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_saved_with_decimal_commas(encoding):
    rows = [["Quiz 1"], [], LONG.strip().split(",")]
    rows += [
        ["Zoë", "screening", 1, "posterior", "0,154"],
        ["Zoë", "measure", 1, "length", "1,234"],
    ]
    assert verdicts(as_csv(rows, ";", encoding)) == ["correct", "correct"]


def test_a_workbook_with_percent_cells_and_a_fraction_turned_into_a_date():
    header = ["student", "exercise", "seed", "positive", "posterior"]
    book = as_xlsx(
        A=[header, ["s1", "screening", 1.0, (0.0585, "0%"), date(2027, 2, 13)]],
        B=[header, ["s2", "screening", 1, 0.0585, "=2/13"]],
    )
    result = grade(book, "--json")
    assert column(result, "answer") == ["5.85%", "0.0585", "=2/13"]
    assert column(result, "verdict") == ["correct"] * 3
    assert result.stderr.startswith("Sheet “A”, row 2, part posterior: A spreadsheet has turned")
    assert result.exit_code == 2


def test_apostrophes_that_guard_a_cell_are_not_part_of_the_answer():
    rows = "s1,screening,1,posterior,'2/13\ns2,screening,1,posterior,'+0.154\n"
    assert verdicts(LONG + rows) == ["correct", "correct"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",screening,1,posterior,0.1", "student is missing"),
        ("s2,,1,posterior,0.1", "exercise is missing"),
        ("s2,screening,1,,0.1", "part is missing"),
        ("s2,screning,1,posterior,0.1", "screening"),
        ("s2,screening,1.23457E+11,posterior,0.1", "rounded the seed"),
        ("s2,screening,9223372036854770000,posterior,0.1", "only 15 digits"),
        (f"s2,screening,{10**25},posterior,0.1", "seed"),
        ("s2,screening,1,postrior,0.1", "did you mean 'posterior'"),
        ("s2,screening,1,posterior,2-Jan", "into a date"),
        ("s2,screening,1,posterior,13.Feb", "into a date"),
        ("s2,screening,1,posterior,#NAME?", "spreadsheet's error"),
        ("s2,screening,1,posterior,0,154", "more cells than the header"),
        ('s2,screening,1,posterior,"0.154', "never closed"),
        ("s2,broken,1,inverse,1", "division by zero"),
    ],
)
def test_a_faulty_row_is_reported_and_the_others_are_marked(row, cause):
    good = "screening,1,posterior,2/13"
    result = grade(f"{LONG}s1,{good}\n{row}\ns3,{good}\n", "--json")
    assert column(result, "student") == ["s1", "s3"]
    assert result.stderr.startswith("Row 3")
    assert cause in result.stderr
    assert result.exit_code == 2


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "empty"),
        (LONG, "no rows"),
        ("student,exercise,part,answer\ns1,screening,posterior,1\n", "No column is headed “seed”"),
        ("student,exercise,seed,answer\ns1,screening,1,0.1\n", "positive, posterior"),
        (LONG.strip() + ",answer\ns1,screening,1,posterior,0.1,0.2\n", "Two columns"),
    ],
)
def test_an_unusable_table(table, cause):
    result = grade(table)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_repeated_rows_are_attempts_and_the_last_counts():
    rows = """s1,screening,1,positive,0.025
s1,screening,1,posterior,0.36
s1,screening,1,positive,0.0585
s1,screening,1,positive,
"""
    assert verdicts(LONG + rows) == ["incorrect", "carried", "correct", "blank"]
    row = totals(LONG + rows)["s1"]
    assert row["total"] == "0.5"  # what was carried has lapsed
    assert "more than once" in row["notes"]


def test_the_best_whole_problem_counts():
    rows = "s1,screening,1,positive,0.0585\ns1,screening,2,posterior,2/13\n"
    assert totals(LONG + rows)["s1"]["total"] == "0.5"


def test_totals():
    rows = "".join(f"full,sixths,1,n{n},{n}\n" for n in range(1, 7))
    rows += """full,measure,1,length,1.234
full,measure,1,even,no
some,measure,1,length,1.234
zero,sixths,1,n1,9
absent,sixths,1,n1,
=faulty,sixths,x,n1,1
"""
    found = totals(LONG + rows)
    assert {student: (row["total"], row["percent"]) for student, row in found.items()} == {
        "full": ("2", "100"),
        "some": ("0.75", "37.5"),
        "zero": ("0", "0"),
        "absent": ("", ""),
        "'=faulty": ("", ""),
    }
    assert found["'=faulty"]["notes"] == "Row 13 is not marked."


def test_totals_as_a_workbook():
    grade(LONG + "s1,sixths,1,n1,1\n", "--totals", "totals.xlsx")
    _, row = load_workbook("totals.xlsx").active.values
    assert row[2:6] == (0.1667, 0.1667, 1, 16.67)


def test_feedback_explains_without_giving_the_key_away():
    table = LONG + "../s1,screening,4815162342,posterior,0.9\n"
    grade(table, "--feedback", "out")
    letter = Path("out/s1.txt").read_text(encoding="utf-8")
    assert "This looks like the sensitivity." in letter
    assert "No answer." in letter
    assert not any(secret in letter for secret in ("4815162342", "0.0585", "Divide"))
    grade(table, "--feedback", "out", "--solutions", "--force")
    assert "Divide the joint" in Path("out/s1.txt").read_text(encoding="utf-8")


def test_nothing_is_written_over_unasked_and_the_answers_never():
    table = LONG + "s1,sixths,1,n1,1\n"
    Path("totals.csv").write_text("mine")
    assert "--force" in grade(table, "--totals", "totals.csv").stderr
    assert Path("totals.csv").read_text() == "mine"
    assert grade(table, "--totals", "table", "--force").exit_code == 2
    assert Path("table").read_text() == table


def test_readable_output_cannot_drive_the_terminal():
    result = grade(LONG + 's\x1b[2J,screening,1,posterior,"\x9b1\n\u202e"\ns,\x1b]0;x\x07,1,a,1\n')
    assert r"s\x1b[2J" in result.stdout
    assert "Marked 1: 1 unreadable." in result.stdout
    assert all(line.isprintable() for line in result.output.split("\n"))


def test_a_name_that_the_output_cannot_encode():
    table = LONG + "样本,specs/sixths.yaml,1,n1,1\n"
    result = CliRunner(charset="cp1252").invoke(main, ["grade", "-"], table.encode())
    assert (result.exit_code, r"\u6837" in result.stdout) == (0, True)


def test_standard_input_and_the_path_of_a_spec():
    result = grader("grade", "-", "--json", input=LONG + "s1,specs/sixths.yaml,1,n1,1\n")
    assert column(result, "verdict") == ["correct"]
