"""Tables as spreadsheets save them: reading any, reading rosters, and writing safe files."""

from grader.spreadsheets.columns import ROSTER_LIMITS
from grader.spreadsheets.gradefiles import GRADE_FORMATS, Column, GradeFile, grade_file
from grader.spreadsheets.rosters import Person, Roster, read_roster
from grader.spreadsheets.writing import Cell, csv_cell, csv_file, csv_lines, xlsx_bytes

__all__ = [
    "GRADE_FORMATS",
    "ROSTER_LIMITS",
    "Cell",
    "Column",
    "GradeFile",
    "Person",
    "Roster",
    "csv_cell",
    "csv_file",
    "csv_lines",
    "grade_file",
    "read_roster",
    "xlsx_bytes",
]
