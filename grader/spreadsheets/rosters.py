"""The people in a class list, as any learning system or instructor writes it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

from grader.errors import InputError
from grader.spreadsheets.damage import is_error, is_rounded
from grader.spreadsheets.headings import ROLE_NAMES, ROSTER_HEADINGS
from grader.spreadsheets.rows import Limits, Row
from grader.spreadsheets.tables import Table, plain, read_tables, refuse_twins

ROSTER_LIMITS = Limits(megabytes=10, unpacked_megabytes=30, rows=20_000)
MAX_FIELD = 200  # characters

_IDENTIFIERS = {"login", "email", "student_id", "id"}
_EMAIL = re.compile(r"[^@\s<>,;]+@[^@\s<>,;]+\.[^@\s<>,;]+")
_LOGIN = re.compile(r"\w[\w.@+'’\\-]*")
_SUFFIX = re.compile(r"(Jr|Sr|II|III|IV|PhD)\.?", re.IGNORECASE)
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


@dataclass(frozen=True)
class Person:
    """Logins and email addresses keep the letter case that the roster gave them."""

    row: int = 0
    login: str = ""
    name: str = ""  # empty if the roster has no names
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    student_id: str = ""
    section: str = ""
    role: str = "student"  # or "assistant", "instructor"
    lms_id: str = ""  # Canvas's ID column
    login_is_guess: bool = False  # there was no login, so the email or the id stands in


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    skipped: list[str]  # what was left out, and why


class _LeftOut(Exception):
    """Why a row names nobody to enrol."""


def read_roster(data: bytes) -> Roster:
    tables = read_tables(data, _recognise, ROSTER_LIMITS)
    # Another sheet may as well be the waiting list as another section.
    table = next((table for table in tables if table.header), tables[0])
    unread = [
        f"Sheet “{other.sheet}”: only one sheet is read." for other in tables if other is not table
    ]
    if not table.header:
        table = _bare_list(table)
    columns = _columns(table)
    register, skipped = _Register(), []
    for row in table.rows:
        try:
            if not _is_canvas_note(row):
                register.add(_person(row, columns))
        except _LeftOut as reason:
            skipped.append(f"{table.place(row)}: {reason}.")
    if not register.people:
        raise InputError(" ".join(["The roster names nobody.", *skipped[:3]]))
    return Roster(register.people, skipped + unread)


def _recognise(cells: Sequence[str]) -> int:
    columns = ROSTER_HEADINGS.columns(cells)
    return len(columns) if _IDENTIFIERS & columns.keys() else 0


def _columns(table: Table) -> dict[str, int]:
    columns = ROSTER_HEADINGS.columns(table.header)
    refuse_twins(table, [columns[field] for field in _IDENTIFIERS & columns.keys()])
    if "id" in columns:
        from_canvas = "sisloginid" in map(plain, table.header) or any(
            map(_is_canvas_note, table.rows[:3])
        )
        columns.setdefault("lms_id" if from_canvas else "student_id", columns.pop("id"))
    if "name" in columns and "first_name" in columns and "last_name" not in columns:
        columns["last_name"] = columns.pop("name")  # "Name, Vorname"
    return columns


def _bare_list(table: Table) -> Table:
    """Give a header to a list of email addresses, or to one column of logins."""
    cells = [replace(row, cells=(cell,)) for row in table.rows for cell in row.cells if cell]
    one_column = len(cells) == len(table.rows)
    addresses = sum(bool(_EMAIL.fullmatch(_address(row.cells[0][:MAX_FIELD]))) for row in cells)
    if addresses == len(cells) or (one_column and 2 * addresses >= len(cells)):
        return replace(table, header=("email",), rows=cells)
    logins = sum(bool(_LOGIN.fullmatch(row.cells[0])) for row in cells)
    if one_column and 2 * logins > len(cells) and not ROSTER_HEADINGS.columns(cells[0].cells):
        return replace(table, header=("login",), rows=cells)
    first = ", ".join(filter(None, table.rows[0].cells))
    raise InputError(
        "The roster needs a column headed Login, Email or Student ID. "
        f"Its first row is “{_clean(first[:100])}”."
    )


def _is_canvas_note(row: Row) -> bool:
    """The rows below Canvas's header that describe the assignments."""
    return row.cells[0] == "Points Possible" or all(
        cell.startswith(("Manual Posting", "Muted")) for cell in row.cells if cell
    )


def _person(row: Row, columns: dict[str, int]) -> Person:
    if row.fault:
        raise _LeftOut(row.fault)
    given = {field: _clean(row.cell(column)) for field, column in columns.items()}
    for field, text in given.items():
        if len(text) > MAX_FIELD:
            raise _LeftOut(f"the {_spoken(field)} is longer than {MAX_FIELD} characters")
    role = _role(given.pop("role", ""))
    person = _named(Person(row.number, **given, role=role, login_is_guess=False))
    if person.lms_id and person.name == "Test Student" and not person.student_id:
        raise _LeftOut("Canvas's test student is not a person")
    return _identified(person)


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def _address(text: str) -> str:
    """An email address, also out of `Name <address>`."""
    return text.rpartition("<")[2].removesuffix(">").removeprefix("mailto:")


def _spoken(field: str) -> str:
    return field.replace("_", " ")


def _role(text: str) -> str:
    for role, pattern in ROLE_NAMES.items():
        if re.fullmatch(pattern, plain(text)):
            return role
    raise _LeftOut(f"the role “{text}” is not student, assistant or instructor")


def _named(person: Person) -> Person:
    """Make the whole name from its parts, or the parts from "Last, First"."""
    first, last = person.first_name, person.last_name
    if not (first or last):
        *front, back = [piece.strip() for piece in person.name.split(",")]
        suffix = ""
        if front and _SUFFIX.fullmatch(back):
            suffix, back = back, front.pop()
        if not front:
            return person
        first, last = back, ", ".join(filter(None, [*front, suffix]))
    elif person.name and not (first and last):
        return person
    return replace(person, name=f"{first} {last}".strip(), first_name=first, last_name=last)


def _identified(person: Person) -> Person:
    for text in (person.login, person.student_id):
        if is_rounded(text) or is_error(text):
            raise _LeftOut(
                f"a spreadsheet has turned an id into “{text}”; "
                "format the column as text and enter it again"
            )
    login, student_id, lms_id = map(_bare_id, (person.login, person.student_id, person.lms_id))
    email = _address(person.email)
    if email in ("-", "N/A", "n/a"):
        email = ""
    if email and not _EMAIL.fullmatch(email):
        raise _LeftOut(f"“{email}” is not an email address")
    chosen = login or email or student_id or lms_id
    if not chosen:
        raise _LeftOut("it has no login, email address or student id")
    if chosen != email and not _LOGIN.fullmatch(chosen):
        raise _LeftOut(f"“{chosen}” cannot be a login")
    return replace(
        person,
        login=chosen,
        email=email,
        student_id=student_id,
        lms_id=lms_id,
        login_is_guess=not login,
    )


def _bare_id(text: str) -> str:
    """Without the # that Brightspace puts in front, or the .0 of a program that saw a number."""
    return re.sub(r"^(\d+)\.0$", r"\1", text.removeprefix("#"))


class _Register:
    """Everyone so far. A second row for someone adds to the first, and never overrules it."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self._known: dict[tuple[str, str], int] = {}

    def add(self, person: Person) -> None:
        shared = [key for key in self._keys(person) if key in self._known]
        places = {self._known[key] for key in shared}
        place = min(places, default=len(self.people))
        if len(places) > 1:
            rows = " and ".join(str(self.people[place].row) for place in sorted(places))
            raise _LeftOut(f"it mixes the people of rows {rows}")
        if places:
            self._merge(place, person, shared[0][0])
        else:
            self.people.append(person)
        self._known.update(dict.fromkeys(self._keys(self.people[place]), place))

    def _merge(self, place: int, again: Person, shared: str) -> None:
        first = self.people[place]
        ours, theirs = dict(self._keys(first)), dict(self._keys(again))
        for field in ("login", "email", "student_id", "name", "role"):
            one = ours.get(field, getattr(first, field))
            other = theirs.get(field, getattr(again, field))
            if one and other and one.casefold() != other.casefold():
                raise _LeftOut(
                    f"it has the {_spoken(shared)} of row {first.row}, but another {_spoken(field)}"
                )
        if first.section and again.section not in ("", first.section):
            raise _LeftOut(f"it repeats row {first.row}, whose section “{first.section}” is kept")
        missing = [field.name for field in fields(first) if getattr(first, field.name) == ""]
        self.people[place] = replace(first, **{field: getattr(again, field) for field in missing})

    @staticmethod
    def _keys(person: Person) -> Iterator[tuple[str, str]]:
        for field in ("login", "email", "student_id"):
            if text := getattr(person, field):
                yield field, text.casefold().lstrip("0") if text.isdigit() else text.casefold()
