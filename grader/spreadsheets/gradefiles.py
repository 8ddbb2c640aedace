"""Grades in the shape that each learning system imports."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from grader.errors import InputError
from grader.points import rounded
from grader.spreadsheets.rosters import Person
from grader.spreadsheets.writing import Cell, csv_lines, xlsx_bytes

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

# By the name that `grade_file` takes, the name that people know.
GRADE_FORMATS = {
    "csv": "CSV",
    "xlsx": "Excel",
    "canvas": "Canvas",
    "moodle": "Moodle",
    "blackboard": "Blackboard",
    "brightspace": "Brightspace",
}


@dataclass(frozen=True)
class Column:
    title: str
    points: float


@dataclass(frozen=True)
class GradeFile:
    extension: str  # without the dot
    media_type: str
    chunks: Iterator[bytes]


class NoNumber(StrEnum):
    WAITING = "waiting"  # for a mark
    EXCUSED = "excused"


Grade = float | NoNumber | None  # None where nothing was submitted
Scores = Sequence[Grade]  # one per column
Students = Iterable[tuple[Person, Scores]]
Rows = Iterator[Sequence[Cell]]


def grade_file(
    format: str, columns: Sequence[Column], students: Students, totals: Sequence[Column] = ()
) -> GradeFile:
    """A student's scores are for `columns` and then `totals`, which an LMS works out itself."""
    if format not in GRADE_FORMATS:
        raise InputError(f"There is no format “{format}”. Choose from {', '.join(GRADE_FORMATS)}.")
    if format in _LAYOUTS:
        scores = ((person, grades[: len(columns)]) for person, grades in students)
        rows = _LAYOUTS[format](_distinct(columns), scores)
    else:
        rows = _plain([*_distinct(columns), *totals], students)
    if format == "xlsx":
        return GradeFile("xlsx", XLSX_TYPE, iter([xlsx_bytes(rows, "Grades")]))
    # Blackboard's own files start with a byte-order mark; the other systems' imports need none.
    return GradeFile("csv", CSV_TYPE, csv_lines(rows, bom=format in ("csv", "blackboard")))


def _distinct(columns: Sequence[Column]) -> list[Column]:
    """Importers find a column by its title, so two of one title would get the same grades."""
    titled: dict[str, Column] = {}
    for column in columns:
        title = base = " ".join(column.title.split())
        copy = 1
        while title.casefold() in titled:
            copy += 1
            title = f"{base} - {copy}"
        titled[title.casefold()] = replace(column, title=title)
    return list(titled.values())


def _points(scores: Scores, nothing: str | None = None, **words: str) -> list[Cell]:
    """An LMS refuses words that it does not know, so there a missing number is `nothing`."""
    return [
        words.get(score or "", nothing)
        if score is None or isinstance(score, str)
        else rounded(score)
        for score in scores
    ]


def _names(person: Person) -> tuple[str, str]:
    """Last and first name."""
    if person.last_name or person.first_name:
        return person.last_name, person.first_name
    return person.name, ""


def _plain(columns: Sequence[Column], students: Students) -> Rows:
    yield [
        *("Login", "Name", "Email", "Student ID", "Section"),
        *(f"{column.title} (out of {rounded(column.points)})" for column in columns),
    ]
    for person, scores in students:
        who = [person.login, person.name, person.email, person.student_id, person.section]
        yield [*who, *_points(scores, waiting="waiting", excused="excused")]


def _canvas(columns: Sequence[Column], students: Students) -> Rows:
    titles = [_canvas_title(column.title) for column in columns]
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles]
    yield ["    Points Possible", "", "", "", "", *_points([column.points for column in columns])]
    for person, scores in students:
        name = ", ".join(filter(None, _names(person))) or person.login
        who = [name, person.lms_id, person.student_id, person.login, person.section]
        yield [*who, *_points(scores, excused="EX")]


def _canvas_title(title: str) -> str:
    """Keep Canvas from taking a title for one of its totals, which it drops, or a number in
    brackets for the id of an assignment."""
    title = re.sub(r" \((\d+)\)$", r" [\1]", title)
    totals = r"(Current|Final|Override) (Score|Points|Grade)"
    return re.sub(totals, lambda words: f"{words[1]} {words[2].lower()}", title)


def _moodle(columns: Sequence[Column], students: Students) -> Rows:
    titles = [column.title for column in columns]
    yield ["First name", "Last name", "ID number", "Email address", "Username", *titles]
    for person, scores in students:
        last, first = _names(person)
        # In a new grade item, only a dash means "no grade".
        yield [first, last, person.student_id, person.email, person.login, *_points(scores, "-")]


def _blackboard(columns: Sequence[Column], students: Students) -> Rows:
    titles = [f"{column.title} [Total Pts: {rounded(column.points)} Score]" for column in columns]
    yield ["Last Name", "First Name", "Username", "Student ID", *titles]
    for person, scores in students:
        # Blackboard matches by user name alone, and a login that we made up is not one.
        login = "" if person.login_is_guess else person.login
        yield [*_names(person), login, person.student_id, *_points(scores)]


def _brightspace(columns: Sequence[Column], students: Students) -> Rows:
    titles = [f"{column.title} Points Grade" for column in columns]
    yield ["OrgDefinedId", "Username", *titles, "End-of-Line Indicator"]
    for person, scores in students:
        # Either identifier is enough, and a login that we made up would match nobody.
        login = "" if person.login_is_guess and person.student_id else person.login
        yield [*(text and f"#{text}" for text in (person.student_id, login)), *_points(scores), "#"]


_LAYOUTS: dict[str, Callable[[Sequence[Column], Students], Rows]] = {
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
}
