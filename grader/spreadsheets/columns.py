"""Which column of a class list holds what: by its heading, by its content, or as someone chose."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.errors import InputError
from grader.quoting import did_you_mean, one_line, shorten
from grader.spreadsheets.headings import MOODLE_PARTICIPANT, ROSTER_HEADINGS, SOMEONE_ELSES
from grader.spreadsheets.rows import Limits, Row
from grader.spreadsheets.tables import Table, plain, read_tables, refuse_twins

ROSTER_LIMITS = Limits(megabytes=10, unpacked_megabytes=30, rows=20_000)
MAX_FIELD = 200  # characters
SAMPLE = 200  # rows whose content is looked at
_IDENTIFIED = 100  # how well a row does as the header for having an identifier's heading

# What a column can be used for, by the name that `--column` takes.
FIELDS = {
    "login": "Login",
    "email": "Email address",
    "student_id": "Student id",
    "lms_id": "LMS id",
    "name": "Full name",
    "first_name": "First name",
    "last_name": "Last name",
    "section": "Section",
    "role": "Role",
    "status": "Status",
}
IDENTIFIERS = {"login", "email", "student_id", "lms_id"}
EMAIL = re.compile(r"[^@\s<>,;]+@[^@\s<>,;]+\.[^@\s<>,;]+")
LOGIN = re.compile(r"\w[\w.@+'’\\-]*")

# WeBWorK's class list has no header. Its last column is a permission level.
_WEBWORK = (
    "Student ID,Last name,First name,Status,Comment,Section,Recitation,Email,Login,Password,Role"
)
_WEBWORK_STATUS = re.compile(
    r"|[CDAOP]|enrolled|current|drop|withdraw|audit|observer|proctor", re.I
)
_WEBWORK_ROLES = {"": "", "0": "student", "5": "assistant", "10": "instructor", "20": "instructor"}


@dataclass(frozen=True)
class Column:
    number: int  # counted from 1
    heading: str
    example: str
    field: str  # empty if it is not used

    @property
    def title(self) -> str:
        return self.heading or f"Column {self.number}"


@dataclass(frozen=True)
class Layout:
    """A class list's table, and the column (counted from 0) of each field that it has."""

    table: Table
    fields: dict[str, int]
    unread_sheets: list[str]
    suspect: dict[int, str]  # what a column holds that only looks like ids
    chosen: frozenset[str] = frozenset()  # the fields whose column is not a guess

    def with_choices(self, chosen: Mapping[str, str]) -> "Layout":
        """`chosen` gives fields a column's heading or number, or "" for no column."""
        picked = {field: _find(self.table, field, column) for field, column in chosen.items()}
        used = {field: column for field, column in picked.items() if column is not None}
        if len(set(used.values())) < len(used):
            raise InputError("A column can be used for only one thing.")
        kept = {f: c for f, c in self.fields.items() if f not in picked and c not in used.values()}
        return replace(self, fields=kept | used, chosen=frozenset(chosen))

    def check(self) -> None:
        """Stop unless it is clear which columns say who people are."""
        identifiers, table = IDENTIFIERS & self.fields.keys(), self.table
        if not identifiers:
            first = ", ".join(filter(None, table.header or table.rows[0].cells))
            raise InputError(
                "The roster needs a column headed Login, Email or Student ID, or one that you "
                f"choose for that. Its first row is “{shorten(one_line(first[:200]), 100)}”."
            )
        if table.header:
            refuse_twins(table, [self.fields[field] for field in identifiers - self.chosen])

    def notes(self) -> list[str]:
        unused = self.suspect.keys() - self.fields.values()
        return [
            *(
                f"Column “{self.table.header[c]}” is not used: it holds {self.suspect[c]}."
                for c in unused
            ),
            *(f"Sheet “{sheet}”: only one sheet is read." for sheet in self.unread_sheets),
        ]

    def columns(self) -> list[Column]:
        """Those that have a heading or hold anything."""
        uses, rows = {column: field for field, column in self.fields.items()}, self.table.rows
        rows = [row for row in rows[:SAMPLE] if not is_canvas_note(row)]
        found = (
            Column(
                column + 1,
                shorten(one_line(Row(0, self.table.header).cell(column))),
                shorten(one_line(next(filter(None, (row.cell(column) for row in rows)), "")), 40),
                uses.get(column, ""),
            )
            for column in range(_width(self.table))
        )
        return [column for column in found if column.heading or column.example or column.field]


def read_layout(data: bytes, chosen: Mapping[str, str] | None = None) -> Layout:
    """`chosen` corrects the columns, as in `Layout.with_choices`."""
    chosen = chosen or {}
    named = {plain(column) for column in chosen.values() if column and not column.isdecimal()}
    tables = read_tables(data, lambda cells: _recognise(cells, named), ROSTER_LIMITS)
    # Another sheet may as well be the waiting list as another section.
    table = max(tables, key=lambda each: min(_recognise(each.header, named), _IDENTIFIED))
    unread = [other.sheet for other in tables if other is not table]
    if not table.header:
        table = _webwork(table) or _bare_list(table) or _unknown_header(table)
    fields, suspect = _guess(table)
    return Layout(table, fields, unread, suspect).with_choices(chosen)


def _recognise(cells: Sequence[str], named: set[str]) -> int:
    """A row with an identifier's heading is a likelier header than any row without one."""
    known = ROSTER_HEADINGS.columns(cells)
    asked_for = sum(plain(cell) in named for cell in cells) if named else 0
    if asked_for or known.keys() & {*IDENTIFIERS, "id"}:
        return _IDENTIFIED * (1 + asked_for) + len(known)
    is_data = any("@" in cell or cell.isdecimal() for cell in cells)
    has_names = known.keys() & {"name", "first_name", "last_name"}
    return len(known) if has_names and not is_data and sum(map(bool, cells)) > 1 else 0


def _find(table: Table, field: str, column: str) -> int | None:
    if field not in FIELDS:
        raise InputError(f"There is no field “{shorten(field)}”. Choose from {', '.join(FIELDS)}.")
    if not column:
        return None
    if column.isdecimal() and len(column) < 5 and 1 <= int(column) <= _width(table):
        return int(column) - 1
    found = [n for n, heading in enumerate(table.header) if plain(heading) == plain(column)]
    if len(found) > 1:
        raise InputError(f"Several columns are headed “{shorten(column)}”. Give its number.")
    if not found:
        advice = did_you_mean(column, table.header) or "."
        raise InputError(f"The roster has no column “{shorten(column)}”{advice}")
    return found[0]


def _width(table: Table) -> int:
    return len(table.header) or max((len(row.cells) for row in table.rows[:SAMPLE]), default=0)


def _guess(table: Table) -> tuple[dict[str, int], dict[int, str]]:
    """The column of each field, and what a column holds that only looks like ids."""
    fields, suspect = ROSTER_HEADINGS.columns(table.header), {}
    if "name" in fields and "first_name" in fields and "last_name" not in fields:
        fields["last_name"] = fields.pop("name")  # "Name, Vorname"
    if (column := _address_column(table, fields)) is not None:
        fields = {f: c for f, c in fields.items() if c != column} | {"email": column}
    if (column := fields.pop("id", None)) is not None:
        if _is_from_canvas(table):
            fields["lms_id"] = column
        elif reason := _not_ids(table, column, has_others=bool(IDENTIFIERS & fields.keys())):
            suspect[column] = reason
        else:
            fields.setdefault("student_id", column)
    return fields, suspect


def _address_column(table: Table, fields: Mapping[str, int]) -> int | None:
    """The first column in which most people have an address of their own."""
    headed = [fields["email"]] if "email" in fields else []
    # A login may be an address, and stays a login.
    for column in [*headed, *(c for c in range(_width(table)) if c != fields.get("login"))]:
        cells = [row.cell(column) for row in table.rows[:SAMPLE] if row.cell(column)]
        addresses = {cell for cell in cells if is_address(cell)}
        if column in headed and (addresses or not cells):
            return column
        heading = plain(Row(0, table.header).cell(column))
        if 2 * len(addresses) > len(cells) and not SOMEONE_ELSES.search(heading):
            return column
    return None


def _is_from_canvas(table: Table) -> bool:
    return "sisloginid" in map(plain, table.header) or any(map(is_canvas_note, table.rows[:3]))


def _not_ids(table: Table, column: int, *, has_others: bool) -> str:
    """What a column headed "ID" holds, if that says nothing about who anyone is."""
    cells = [row.cell(column) for row in table.rows if row.cell(column)]
    if not cells or not has_others:
        return ""
    if all(MOODLE_PARTICIPANT.fullmatch(plain(cell)) for cell in cells):
        return "Moodle's numbers for one assignment"
    numbers = [cell.removesuffix(".0") for cell in cells]
    largest = max(99, 2 * len(cells))  # rows may have been deleted since they were numbered
    is_count = (re.fullmatch(r"0|[1-9][0-9]{0,5}", n) and int(n) <= largest for n in numbers)
    return "row numbers" if all(is_count) else ""


def is_canvas_note(row: Row) -> bool:
    """The rows below Canvas's header that describe the assignments."""
    return row.cells[0] == "Points Possible" or all(
        cell.startswith(("Manual Posting", "Muted")) for cell in row.cells if cell
    )


def address(text: str) -> str:
    """An email address, also out of `Name <address>`."""
    return text.rpartition("<")[2].removesuffix(">").removeprefix("mailto:")


def is_address(text: str) -> bool:
    return "@" in text and bool(EMAIL.fullmatch(address(text[:MAX_FIELD])))


def _webwork(table: Table) -> Table | None:
    rows = [row for row in table.rows if not row.cells[0].startswith("#")]
    fitting = sum(
        bool(_WEBWORK_STATUS.fullmatch(row.cell(3)) and LOGIN.fullmatch(row.cell(8)))
        and (not row.cell(7) or is_address(row.cell(7)))
        for row in rows
    )
    if 2 * fitting <= len(rows):
        return None

    def translated(row: Row) -> Row:
        role = _WEBWORK_ROLES.get(row.cell(10), f"level {row.cell(10)}")
        return replace(row, cells=(*map(row.cell, range(9)), "", role))  # without the password

    return replace(table, header=tuple(_WEBWORK.split(",")), rows=list(map(translated, rows)))


def _bare_list(table: Table) -> Table | None:
    """Give a header to a list of email addresses, or to one column of logins."""
    cells = [replace(row, cells=(cell,)) for row in table.rows for cell in row.cells if cell]
    one_column = len(cells) == len(table.rows)
    addresses = sum(is_address(row.cells[0]) for row in cells)
    if addresses == len(cells) or (one_column and 2 * addresses >= len(cells)):
        return replace(table, header=("Email",), rows=cells)
    logins = sum(bool(LOGIN.fullmatch(row.cells[0])) for row in cells)
    if one_column and 2 * logins > len(cells) and not ROSTER_HEADINGS.columns(cells[0].cells):
        return replace(table, header=("Login",), rows=cells)
    return None


def _unknown_header(table: Table) -> Table:
    """Take for the header the first full row, if it has words where the rows below have data."""
    width = max(sum(map(bool, row.cells)) for row in table.rows[:SAMPLE])
    at, first = next(
        (n, r) for n, r in enumerate(table.rows) if 2 * sum(map(bool, r.cells)) > width
    )
    if any("@" in cell or re.search(r"\d{3}", cell) for cell in first.cells):
        return table
    return replace(table, header=first.cells, rows=table.rows[at + 1 :])
