"""The people in a class list, as any learning system or instructor writes it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace

from grader.errors import InputError
from grader.quoting import one_line, shorten
from grader.spreadsheets import columns
from grader.spreadsheets.columns import EMAIL, FIELDS, IDENTIFIERS, LOGIN, MAX_FIELD, Layout
from grader.spreadsheets.damage import is_error, is_placeholder, is_rounded
from grader.spreadsheets.headings import ROLE_NAMES, WITHDRAWN
from grader.spreadsheets.rows import Row
from grader.spreadsheets.tables import plain

_SUFFIX = re.compile(r"(Jr|Sr|II|III|IV|PhD)\.?", re.IGNORECASE)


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
    skipped: list[str]  # the rows and cells that were left out, and why
    withdrawn: list[Person] = field(default_factory=list)
    # The name and then the cells of each row that was not read in full.
    damaged: list[tuple[str, ...]] = field(default_factory=list)


class _LeftOut(Exception):
    """Why a row names nobody to enrol."""


@dataclass
class _Line:
    """A row while it is being read."""

    row: Row
    given: dict[str, str]  # the usable text of each field
    faults: list[str] = field(default_factory=list)  # why other cells are not usable

    def discard(self, name: str, why: str) -> None:
        self.given[name] = ""
        self.faults.append(why)

    @property
    def name(self) -> str:
        parts = {part: self.given.get(part, "") for part in ("name", "first_name", "last_name")}
        return _named(Person(**parts)).name  # type: ignore[arg-type]


def read_roster(data: bytes, chosen: Mapping[str, str] | None = None) -> Roster:
    """`chosen` corrects the columns, as in `read_layout`."""
    return roster_of(columns.read_layout(data, chosen))


def roster_of(layout: Layout) -> Roster:
    layout.check()
    table = layout.table
    lines = [_line(row, layout.fields) for row in table.rows if not columns.is_canvas_note(row)]
    _discard_shared(lines, "student_id", others=("login", "email"))
    _discard_shared(lines, "lms_id", others=("login", "student_id"))
    _discard_shared(lines, "email", others=("login", "student_id"))
    register = _Register()
    roster = Roster(register.people, [])
    for line in lines:
        if notes := _enter(line, register, roster):
            roster.skipped.append(f"{table.place(line.row)}: {'; '.join(notes)}.")
    if not roster.people:
        raise InputError(" ".join(["The roster names nobody.", *roster.skipped[:3]]))
    roster.skipped.extend(layout.notes())
    return roster


def _enter(line: _Line, register: "_Register", roster: Roster) -> list[str]:
    """Add a row to the roster. Returns what there is to say about it."""
    try:
        person = _person(line)
        if WITHDRAWN.fullmatch(plain(status := line.given.get("status", ""))):
            roster.withdrawn.append(person)
            return [f"{person.name or person.login} is left out, since the status is “{status}”"]
        register.add(person)
        notes = [f"{fault}, so that cell is left out" for fault in line.faults]
    except _LeftOut as reason:
        notes = [*line.faults, f"{reason}, so the row is left out"]
    if notes:
        roster.damaged.append((line.name, *(cell[:MAX_FIELD] for cell in line.row.cells[:50])))
    return notes


def _line(row: Row, layout: Mapping[str, int]) -> _Line:
    line = _Line(row, {name: one_line(row.cell(column)) for name, column in layout.items()})
    for name, text in line.given.items():
        if len(text) > MAX_FIELD and name != "role":
            line.discard(name, f"the {_spoken(name)} is longer than {MAX_FIELD} characters")
        elif text and is_error(text) and name != "role":
            line.discard(name, f"a spreadsheet has turned the {_spoken(name)} into “{text}”")
        elif text and name in IDENTIFIERS:
            _check_identifier(line, name, text)
    return line


def _check_identifier(line: _Line, name: str, written: str) -> None:
    line.given[name] = text = columns.address(written) if name == "email" else _bare_id(written)
    if is_placeholder(text) and not (name == "login" and LOGIN.fullmatch(text)):
        line.given[name] = ""
    elif is_rounded(text):
        advice = "format the column as text and enter it again"
        line.discard(name, f"a spreadsheet has turned an id into “{text}” ({advice})")
    elif name == "email" and not EMAIL.fullmatch(text):
        line.discard(name, f"“{text}” is not an email address")
    elif name == "login" and not LOGIN.fullmatch(text):
        line.discard(name, f"“{text}” cannot be a login")
    elif not text.isprintable() or len(_normal(text)) > MAX_FIELD:
        line.discard(name, f"the {_spoken(name)} has characters that cannot be shown")


def _bare_id(text: str) -> str:
    """Without the # that Brightspace puts in front, or the .0 of a program that saw a number."""
    return re.sub(r"^(\d+)\.0$", r"\1", text.removeprefix("#"))


def _discard_shared(lines: list[_Line], name: str, others: tuple[str, ...]) -> None:
    """An id or address that several people have identifies none of them."""
    sharing: dict[str, list[_Line]] = defaultdict(list)
    for line in lines:
        if line.given.get(name) and any(map(line.given.get, others)) and not line.row.fault:
            sharing[_comparable(line.given[name])].append(line)
    for group in (group for group in sharing.values() if len(group) > 1):
        names = {line.name.casefold() for line in group} - {""}
        logins = {_normal(line.given.get("login", "")) for line in group} - {""}
        rest = {_comparable(line.given.get(others[1], "")) for line in group} - {""}
        if len(names) > 1 or len(logins) > 1 or (not names and len(rest) > 1):
            for line in group:
                line.discard(name, f"several people have the {_spoken(name)} “{line.given[name]}”")


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _comparable(text: str) -> str:
    """Excel drops leading zeros."""
    return text.lstrip("0") if text.isdigit() else _normal(text)


def _spoken(name: str) -> str:
    return "LMS id" if name == "lms_id" else FIELDS[name].lower().removeprefix("full ")


def _person(line: _Line) -> Person:
    if line.row.fault:
        raise _LeftOut(line.row.fault)
    given = {name: text for name, text in line.given.items() if name not in ("role", "status")}
    role = _role(line.given.get("role", ""))
    person = _named(Person(line.row.number, **given, role=role, login_is_guess=False))
    if person.lms_id and person.name == "Test Student" and not person.student_id:
        raise _LeftOut("Canvas's test student is not a person")
    if any(text.lower().endswith("_previewuser") for text in (person.login, person.last_name)):
        raise _LeftOut("Blackboard's preview user is not a person")
    login = person.login or person.email or person.student_id or person.lms_id
    if not login:
        raise _LeftOut("it has no login, email address or student id")
    if login != person.email and not LOGIN.fullmatch(login):
        raise _LeftOut(f"“{login}” cannot be a login")
    return replace(person, login=login, login_is_guess=not person.login)


def _role(text: str) -> str:
    for role, pattern in ROLE_NAMES.items():
        if re.fullmatch(pattern, plain(text)):
            return role
    raise _LeftOut(f"the role “{shorten(text)}” is not student, assistant or instructor")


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


class _Register:
    """Everyone so far. A second row for someone adds to the first, and never overrules it."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self._known: dict[tuple[str, str], int] = {}

    def add(self, person: Person) -> None:
        shared = [(name, key) for name, key in self._keys(person) if key in self._known]
        indexes = {self._known[key] for _, key in shared}
        index = min(indexes, default=len(self.people))
        if len(indexes) > 1:
            rows = " and ".join(str(self.people[each].row) for each in sorted(indexes))
            raise _LeftOut(f"it mixes the people of rows {rows}")
        if indexes:
            self.people[index] = self._merged(self.people[index], person, shared[0][0])
        else:
            self.people.append(person)
        self._known.update((key, index) for _, key in self._keys(self.people[index]))

    @staticmethod
    def _merged(first: Person, again: Person, shared: str) -> Person:
        for name in ("login", "email", "student_id", "lms_id", "name", "role"):
            one, other = _comparable(getattr(first, name)), _comparable(getattr(again, name))
            if one and other and one != other:
                raise _LeftOut(
                    f"it has the {_spoken(shared)} of row {first.row}, but another {_spoken(name)}"
                )
        if first.section and again.section not in ("", first.section):
            raise _LeftOut(f"it repeats row {first.row}, whose section “{first.section}” is kept")
        missing = [each.name for each in fields(first) if getattr(first, each.name) == ""]
        return replace(first, **{name: getattr(again, name) for name in missing})

    @staticmethod
    def _keys(person: Person) -> Iterator[tuple[str, tuple[str, str]]]:
        """Each identifier's name and key. One row's login may be another's address."""
        for name in ("login", "email", "student_id", "lms_id"):
            if text := getattr(person, name):
                yield name, ("login" if name == "email" else name, _comparable(text))
