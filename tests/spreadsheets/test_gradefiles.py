import io

import pytest
from openpyxl import load_workbook

from grader.errors import InputError
from grader.spreadsheets import GRADE_FORMATS, Column, Person, grade_file, read_roster
from grader.spreadsheets.gradefiles import NoNumber
from tests.spreadsheets.files import from_csv

ZERO = Person(2, "s1", "Zoë Sämple", "Zoë", "Sämple", "s1@example.edu", "001", "A", lms_id="41")
ABSENT = Person(3, "s2@example.edu", "Sample 2", student_id="002", login_is_guess=True)
COLUMNS = [Column("HW 1", 10.0)]
STUDENTS = [(ZERO, [0.0]), (ABSENT, [None])]

EXPECTED = {
    "csv": """Login,Name,Email,Student ID,Section,HW 1 (out of 10),Total (out of 10)
s1,Zoë Sämple,s1@example.edu,001,A,0,0
s2@example.edu,Sample 2,,002,,,""",
    "canvas": """Student,ID,SIS User ID,SIS Login ID,Section,HW 1
    Points Possible,,,,,10
"Sämple, Zoë",41,001,s1,A,0
Sample 2,,002,s2@example.edu,,""",
    "moodle": """First name,Last name,ID number,Email address,Username,HW 1
Zoë,Sämple,001,s1@example.edu,s1,0
,Sample 2,002,,s2@example.edu,-""",
    "blackboard": """Last Name,First Name,Username,Student ID,HW 1 [Total Pts: 10 Score]
Sämple,Zoë,s1,001,0
Sample 2,,,002,""",
    "brightspace": """OrgDefinedId,Username,HW 1 Points Grade,End-of-Line Indicator
#001,#s1,0,#
#002,,,#""",
}


def exported(format, columns=COLUMNS, students=STUDENTS):
    """The total repeats the first score."""
    students = [(person, [*scores, scores[0]]) for person, scores in students]
    return b"".join(grade_file(format, columns, students, [Column("Total", 10)]).chunks)


@pytest.mark.parametrize("format", EXPECTED)
def test_each_shape_tells_zero_from_nothing_submitted(format):
    assert exported(format).decode("utf-8-sig").splitlines() == EXPECTED[format].splitlines()


def test_xlsx_keeps_ids_as_text_and_scores_as_numbers():
    _, zero, absent = load_workbook(io.BytesIO(exported("xlsx"))).active.values
    assert (zero[3], zero[5], absent[5]) == ("001", 0, None)
    assert grade_file("xlsx", [], []).extension == "xlsx"


@pytest.mark.parametrize("format", GRADE_FORMATS)
def test_an_export_is_also_a_roster(format):
    people = read_roster(exported(format)).people
    assert [person.student_id for person in people] == ["001", "002"]


@pytest.mark.parametrize("format", EXPECTED)
def test_no_cell_runs(format):
    person = Person(2, "=a", "=b", "+c", "@d", "-e", "=f", "=g", lms_id="=h")
    rows = from_csv(exported(format, [Column("=title", 1)], [(person, [1])]))
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("format", "cells"),
    [
        ("csv", ["waiting", "excused"]),
        ("canvas", ["", "EX"]),
        ("moodle", ["-", "-"]),
        ("blackboard", ["", ""]),
        ("brightspace", ["", ""]),
    ],
)
def test_a_waiting_or_excused_score_is_never_a_number(format, cells):
    columns = [Column("One", 1), Column("Two", 1)]
    header, *_, row = from_csv(exported(format, columns, [(ZERO, list(NoNumber))]))
    assert [cell for title, cell in zip(header, row, strict=True) if title[:3] in "OneTwo"] == cells


def test_canvas_keeps_every_column():
    columns = [Column("Final Score drill", 1), Column("Quiz", 1), Column("Quiz", 1000)]
    header, possible = from_csv(exported("canvas", columns, []))
    assert header[5:] == ["Final score drill", "Quiz", "Quiz - 2"]
    assert possible[-1] == "1000"


def test_canvas_takes_no_title_for_an_id():
    header, _ = from_csv(exported("canvas", [Column("Quiz (2)", 1), Column("Quiz (b)", 1)], []))
    assert header[5:] == ["Quiz [2]", "Quiz (b)"]


def test_an_unknown_format():
    with pytest.raises(InputError, match="canvas"):
        grade_file("sakai", [], [])
