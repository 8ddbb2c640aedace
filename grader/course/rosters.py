"""Importing a roster file. Importing again only updates."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, insert, select, update

from grader.course import courses, members, schema
from grader.course.accounts import checked_login
from grader.course.courses import Role, Seat
from grader.course.database import writing
from grader.course.matching import Index, Key, identifiers, is_damaged, is_nameless
from grader.course.schema import Record
from grader.errors import InputError
from grader.spreadsheets import Person, Roster

NAMES = ("name", "first_name", "last_name")
DETAILS = ("login", *NAMES, "email", "student_id", "lms_id", "section")
DOUBT = (
    "{} has the same address or id in the LMS, where people can type their own. "
    "Under People, give them this name if they are one person, or else correct their details."
)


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
    linked = select(schema.lms_users.c.member_id).join(schema.members)
    index = Index(enrolled, set(db.scalars(linked.filter_by(course_id=seat.course.id))))
    result, listed = Plan(notes=list(roster.skipped)), _match(_distinct(roster.people), index)
    logins = {member.login: member for member in enrolled}
    spoken_for = {member.id for _, member in listed if member}
    staying = set()
    for person, member in listed:
        row = f"Row {person.row}: {person.name or person.login}"
        if person.role != Role.STUDENT or (member and member.role != Role.STUDENT):
            result.notes.append(f"{row} is staff, and is left out.")
            continue
        entry = Entry(member, _changes(person, member, result.notes))
        double = logins.get(str(entry.changes.get("login")))
        if double := double or (None if member else index.doubtful(person, spoken_for)):
            result.notes.append(f"{row} is left out: {DOUBT.format(double.name)}")
        else:
            result.entries.append(entry)
        staying |= {each.id for each in (member, double) if each}
    students = (m for m in enrolled if m.role == Role.STUDENT and not m.dropped)
    result.missing = [member for member in students if member.id not in staying]
    return result


def _distinct(people: Sequence[Person]) -> Sequence[Person]:
    """The reader has merged repeated rows, but does not know which logins we take to be equal."""
    owners: dict[Key, Person] = {}
    for person in people:
        for key in identifiers(person):
            if (first := owners.setdefault(key, person)) is not person:
                raise InputError(f"Rows {first.row} and {person.row} have the same {key[0]}.")
    return people


def _match(people: Sequence[Person], index: Index) -> list[tuple[Person, Record | None]]:
    certain = [index.certain(person) for person in people]
    taken = {member.id for member in certain if member}
    pairs = [(p, m or index.likely(p, taken)) for p, m in zip(people, certain, strict=True)]
    claims: dict[int, Person] = {}
    for person, member in pairs:
        if member and (first := claims.setdefault(member.id, person)) is not person:
            raise InputError(f"Rows {first.row} and {person.row} both match {member.name}.")
    return pairs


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
    if is_nameless(person):
        kept.update(NAMES)
    elif is_damaged(person.name) and not is_damaged(member.name):
        kept.update(NAMES)
        notes.append(f"Row {person.row}: “{person.name}” has lost letters; “{member.name}” stays.")
    changes = {d: v for d, v in new.items() if v and d not in kept and v != getattr(member, d)}
    if "name" in changes:  # or exports would go on using the parts of the old one
        changes |= {part: new[part] for part in NAMES}
    return changes | ({"dropped": False} if member.dropped else {})


def enrol(db: Connection, seat: Seat, roster: Roster, *, drop_missing: bool = False) -> Plan:
    """Import a roster. A row makes a place in this course, and never touches an account."""
    table = schema.members
    with writing(db):
        courses.take_turn(db, seat.course)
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
