import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook
from selectolax.lexbor import LexborHTMLParser

from tests.paper.specs import DOUBLE, grader, write_specs
from tests.spreadsheets.files import as_csv, from_csv

ROSTER = """login,name,role
s1,Zoë Sämple,Student
s2,<script>Sample 2</script>,Student
s3,=Sample 3,Student
helper,Sample Assistant,TA
"""
OUT = Path("worksheets")


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_specs(tmp_path / "specs")
    Path("roster.csv").write_text(ROSTER, encoding="utf-8")


def worksheet(*arguments):
    return grader("worksheet", "roster.csv", *(arguments or ["specs/double.yaml"]))


def text(name):
    return (OUT / name).read_text(encoding="utf-8")


def blank_rows():
    return from_csv((OUT / "answers.csv").read_bytes())


def fill_in(factor=2):
    """Answer from the printed sheets alone, in the workbook."""
    book = load_workbook(OUT / "answers.xlsx")
    for student, *_, answer in book.active.iter_rows(min_row=2):
        number = re.search(r"The number is (\d+)", text(f"sheets/{student.value}.html"))[1]
        answer.value = str(factor * int(number))
    book.save(OUT / "answers.xlsx")


def verdicts(*options):
    result = grader("grade", OUT / "answers.xlsx", "--json", *options)
    return [record["verdict"] for record in json.loads(result.stdout)]


def test_each_student_gets_a_sheet_with_their_own_numbers():
    result = worksheet()
    assert "helper is staff" in result.stderr
    sheets = LexborHTMLParser(text("sheets.html")).css(".sheet")
    assert len({sheet.css_first(".problem > p").text() for sheet in sheets}) == len(sheets) == 3
    assert "Zoë Sämple" in text("sheets/s1.html")
    assert "Sample 2" not in text("sheets/s1.html")


def test_sheets_are_self_contained_and_names_stay_text():
    worksheet("screening", "--exercises", "specs", "--title", "<b>Quiz</b>")
    page = LexborHTMLParser(text("sheets.html"))
    assert page.css("math")
    assert ".fig-table" in page.css_first("style").text()
    assert not page.css("script, link, b, [src]")


def test_only_the_key_has_seeds_and_answers():
    worksheet("specs/screening.yaml")
    secrets = [row[3] for row in blank_rows()[1:]] + ["0.0585"]
    assert all(secret in text("key.html") for secret in secrets)
    for name in ("sheets.html", "sheets/s1.html"):
        assert not any(secret in text(name) for secret in secrets)


def test_the_blank_table_survives_excel():
    worksheet()
    for _, name, _, seed, _, _, answer in load_workbook(OUT / "answers.xlsx").active.iter_rows(2):
        assert re.fullmatch(r"[1-9]\d{10}", seed.value)
        assert (name.data_type, answer.number_format, answer.value) == ("s", "@", None)


def test_seeds_cannot_be_worked_out_from_the_roster():
    worksheet()
    first = blank_rows()
    worksheet("specs/double.yaml", "--force")
    assert not {row[3] for row in first[1:]} & {row[3] for row in blank_rows()}


def test_answers_are_marked_on_the_printed_numbers_after_the_spec_has_changed():
    worksheet()
    fill_in()
    Path("specs/double.yaml").write_text(DOUBLE.replace("100, 999", "1, 9"))
    assert verdicts() == verdicts("--exercises", "specs") == ["correct"] * 3


def test_a_fixed_key_is_used_when_its_folder_is_named():
    worksheet()
    fill_in(factor=3)
    Path("specs/double.yaml").write_text(DOUBLE.replace("2 * n", "3 * n"))
    assert verdicts() == ["incorrect"] * 3
    assert verdicts("--exercises", "specs") == ["correct"] * 3


def test_a_seed_that_no_sheet_has_is_a_fault():
    worksheet()
    rows = blank_rows()
    seed, rows[1][3] = rows[1][3], "5"
    (OUT / "answers.csv").write_bytes(as_csv(rows))
    result = grader("grade", OUT / "answers.csv")
    assert result.stderr == f"Row 2: No sheet has the seed 5. This student's has {seed}.\n"


def test_a_damaged_record_of_the_problems():
    worksheet()
    (OUT / "problems.json").write_text("{")
    assert "problems.json" in grader("grade", OUT / "answers.csv").stderr


def test_earlier_output_is_written_over_only_on_request():
    worksheet()
    key = text("key.html")
    assert worksheet().exit_code == 2
    assert text("key.html") == key
    Path("roster.csv").write_text("s9\n")
    worksheet("specs/double.yaml", "--force")
    assert [path.name for path in (OUT / "sheets").iterdir()] == ["s9.html"]


@pytest.mark.parametrize("names", [["broken"], ["double", "double"], ["nothing"]])
def test_a_failed_run_writes_nothing(names):
    assert worksheet(*names, "--exercises", "specs").exit_code == 2
    assert not OUT.exists()


def test_neither_command_loads_a_server_or_a_database():
    script = """
import sys
from grader.cli import main
main(["worksheet", "roster.csv", "specs/double.yaml", "--json"], standalone_mode=False)
main(["grade", "worksheets/answers.xlsx"], standalone_mode=False)
assert not {"flask", "sqlalchemy", "gunicorn"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "3 blank" in done.stdout
