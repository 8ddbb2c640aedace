"""Matching a roster's rows to the people in a course, so that importing again only updates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sqlalchemy import Connection, insert, select, update

from grader.course import members, schema
from grader.course.accounts import checked_login, normal_login
from grader.course.courses import Role, Seat
from grader.course.database import writing
from grader.course.schema import Record
from grader.errors import InputError
from grader.spreadsheets import Person, Roster

NAMES = ("name", "first_name", "last_name")
DETAILS = ("login", *NAMES, "email", "student_id", "lms_id", "section")
Key = tuple[str, str]


@dataclass(frozen=True)
class Entry:
    """One student on the roster: who they are in the course already, and what the file changes."""

    member: Record | None
    changes: dict[str, str | bool]

    def __getitem__(self, detail: str) -> str:
        """A detail as it will be after the import."""
        return str(self.changes.get(detail, getattr(self.member, detail, "")))


@dataclass
class Plan:
    entries: list[Entry] = field(default_factory=list)
    missing: list[Record] = field(default_factory=list)  # enrolled, but not in the file
    notes: list[str] = field(default_factory=list)

    @property
    def added(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.member is None]

    @property
    def updated(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.member and entry.changes]


def plan(db: Connection, seat: Seat, roster: Roster) -> Plan:
    enrolled = db.execute(members.everyone(seat.course)).all()
    index = _index(enrolled)
    result = Plan(notes=list(roster.skipped))
    rows_by_member: dict[int, int] = {}
    for person in roster.people:
        member = _match(person, index)
        if person.role != Role.STUDENT or (member and member.role != Role.STUDENT):
            result.notes.append(f"Row {person.row}: {person.name} is staff, and is left out.")
            continue
        if member and rows_by_member.setdefault(member.id, person.row) != person.row:
            first = rows_by_member[member.id]
            raise InputError(f"Rows {first} and {person.row} both match {member.name}.")
        result.entries.append(Entry(member, _changes(person, member, result.notes)))
    students = (m for m in enrolled if m.role == Role.STUDENT and not m.dropped)
    result.missing = [member for member in students if member.id not in rows_by_member]
    return result


def _keys(who: Person | Record) -> Iterator[Key]:
    """What identifies someone in any system's file."""
    handles = {normal_login(who.login), normal_login(who.email)} - {""}
    yield from (("login", handle) for handle in handles)
    # Canvas knows only the login and Moodle only the address; with the name, they are one person.
    yield from (("named", f"{h.partition('@')[0]} {who.name.casefold()}") for h in handles)
    if who.student_id:
        yield "student id", who.student_id.casefold().lstrip("0")  # Excel drops leading zeros
    if who.lms_id:
        yield "LMS id", who.lms_id


def _index(enrolled: Iterable[Record]) -> dict[Key, list[Record]]:
    index = defaultdict(list)
    for member in enrolled:
        for key in _keys(member):
            index[key].append(member)
    return index


def _match(person: Person, index: dict[Key, list[Record]]) -> Record | None:
    found = [(key[0], member) for key in _keys(person) for member in index.get(key, [])]
    certain = {member.id: member for kind, member in found if kind != "named"}
    likely = {member.id: member for _, member in found if not _contradicts(person, member)}
    matches = list((certain or likely).values())
    if len(matches) > 1:
        logins = " and ".join(member.login for member in matches)
        raise InputError(f"Row {person.row} matches more than one person in the course: {logins}.")
    return matches[0] if matches else None


def _contradicts(person: Person, member: Record) -> bool:
    pairs = ((person.student_id, member.student_id), (person.email, member.email))
    return any(new and old and new.casefold() != old.casefold() for new, old in pairs)


def _changes(person: Person, member: Record | None, notes: list[str]) -> dict[str, str | bool]:
    """A file never blanks a detail, nor replaces it with a damaged copy."""
    try:
        new = {detail: getattr(person, detail) for detail in DETAILS}
        new["login"] = checked_login(person.login)
    except InputError as error:
        raise InputError(f"Row {person.row}: {error}") from error
    if member is None:
        return new | {"name": person.name or new["login"]}
    kept = {"login"} if person.login_is_guess else set()
    if member.student_id.lstrip("0") == person.student_id:
        kept.add("student_id")
    if person.name in ("", person.login, person.email):
        kept.update(NAMES)
    elif _is_damaged(person.name) and not _is_damaged(member.name):
        kept.update(NAMES)
        notes.append(f"Row {person.row}: “{person.name}” has lost letters; “{member.name}” stays.")
    changes = {d: v for d, v in new.items() if v and d not in kept and v != getattr(member, d)}
    return changes | ({"dropped": False} if member.dropped else {})


def _is_damaged(name: str) -> bool:
    return "?" in name or "\N{REPLACEMENT CHARACTER}" in name


def enrol(db: Connection, seat: Seat, roster: Roster, *, drop_missing: bool = False) -> Plan:
    """Import a roster. A row makes a place in this course, and never touches an account."""
    table, course = schema.members, schema.courses
    with writing(db):
        # Two imports at once would each add the same students.
        db.execute(select(course.c.id).filter_by(id=seat.course.id).with_for_update(key_share=True))
        result = plan(db, seat, roster)
        if result.added:
            new = insert(table).values(course_id=seat.course.id, role=Role.STUDENT)
            db.execute(new, [entry.changes for entry in result.added])
        for entry in result.entries:
            if entry.member and entry.changes:
                db.execute(update(table).filter_by(id=entry.member.id).values(entry.changes))
        for member in result.missing if drop_missing else []:
            members.edit(db, seat, member.id, dropped=True)
        summary = f"{len(result.added)} added, {len(result.updated)} updated"
        seat.record(db, "imported a roster", summary)
    return result
