"""Importing a roster file. Importing again only updates."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, insert, select, update

from grader.accounts.accounts import checked_login
from grader.course import courses
from grader.course.courses import Actor, Role
from grader.course.people import enrolments
from grader.course.people.matching import Index, Key, identifiers, is_damaged, is_nameless
from grader.errors import InputError
from grader.spreadsheets import Person, Roster
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import Record

NAMES = ("name", "first_name", "last_name")
DETAILS = ("login", *NAMES, "email", "student_id", "lms_id", "section")
DOUBT = (
    "{} has the same address or id in the LMS, where people can type their own. "
    "Under People, give them this name if they are one person, or else correct their details."
)


@dataclass(frozen=True)
class Entry:
    """One student on the roster: who they are in the course already, and what the file changes."""

    enrolment: Record | None
    changes: dict[str, str | bool]

    def __getitem__(self, detail: str) -> str:
        """A detail as it will be after the import."""
        return str(self.changes.get(detail, getattr(self.enrolment, detail, "")))


@dataclass
class Plan:
    entries: list[Entry] = field(default_factory=list)
    missing: list[Record] = field(default_factory=list)  # enrolled, but not in the file
    notes: list[str] = field(default_factory=list)

    @property
    def added(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.enrolment is None]

    @property
    def updated(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.enrolment and entry.changes]


def plan(db: Connection, actor: Actor, roster: Roster) -> Plan:
    enrolled = db.execute(enrolments.everyone(actor.course)).all()
    linked = select(schema.lms_users.c.enrolment_id).join(schema.enrolments)
    index = Index(enrolled, set(db.scalars(linked.filter_by(course_id=actor.course.id))))
    result, listed = Plan(notes=list(roster.skipped)), _match(_distinct(roster.people), index)
    logins = {enrolment.login: enrolment for enrolment in enrolled}
    spoken_for = {enrolment.id for _, enrolment in listed if enrolment}
    staying = set()
    for person, enrolment in listed:
        row = f"Row {person.row}: {person.name or person.login}"
        if person.role != Role.STUDENT or (enrolment and enrolment.role != Role.STUDENT):
            result.notes.append(f"{row} is staff, and is left out.")
            continue
        entry = Entry(enrolment, _changes(person, enrolment, result.notes))
        double = logins.get(str(entry.changes.get("login")))
        if double := double or (None if enrolment else index.doubtful(person, spoken_for)):
            result.notes.append(f"{row} is left out: {DOUBT.format(double.name)}")
        else:
            result.entries.append(entry)
        staying |= {each.id for each in (enrolment, double) if each}
    students = (m for m in enrolled if m.role == Role.STUDENT and not m.dropped)
    result.missing = [enrolment for enrolment in students if enrolment.id not in staying]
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
    taken = {enrolment.id for enrolment in certain if enrolment}
    pairs = [(p, m or index.likely(p, taken)) for p, m in zip(people, certain, strict=True)]
    claims: dict[int, Person] = {}
    for person, enrolment in pairs:
        if enrolment and (first := claims.setdefault(enrolment.id, person)) is not person:
            raise InputError(f"Rows {first.row} and {person.row} both match {enrolment.name}.")
    return pairs


def _changes(person: Person, enrolment: Record | None, notes: list[str]) -> dict[str, str | bool]:
    """A file never blanks a detail, nor replaces it with a damaged copy."""
    try:
        new = {detail: getattr(person, detail) for detail in DETAILS}
        new["login"] = checked_login(person.login)
    except InputError as error:
        raise InputError(f"Row {person.row}: {error}") from error
    if enrolment is None:
        return new | {"name": person.name or new["login"]}
    kept = {"login"} if person.login_is_guess else set()
    if enrolment.student_id.lstrip("0") == person.student_id:
        kept.add("student_id")
    if is_nameless(person):
        kept.update(NAMES)
    elif is_damaged(person.name) and not is_damaged(enrolment.name):
        kept.update(NAMES)
        notes.append(
            f"Row {person.row}: “{person.name}” has lost letters; “{enrolment.name}” stays."
        )
    changes = {d: v for d, v in new.items() if v and d not in kept and v != getattr(enrolment, d)}
    if "name" in changes:  # or exports would go on using the parts of the old one
        changes |= {part: new[part] for part in NAMES}
    return changes | ({"dropped": False} if enrolment.dropped else {})


def enrol(db: Connection, actor: Actor, roster: Roster, *, drop_missing: bool = False) -> Plan:
    """Import a roster. A row makes a place in this course, and never touches an account."""
    table = schema.enrolments
    with writing(db):
        courses.lock(db, actor.course)
        result = plan(db, actor, roster)
        if result.added:
            new = insert(table).values(course_id=actor.course.id, role=Role.STUDENT)
            db.execute(new, [entry.changes for entry in result.added])
        for entry in result.entries:
            if entry.enrolment and entry.changes:
                db.execute(update(table).filter_by(id=entry.enrolment.id).values(entry.changes))
        for enrolment in result.missing if drop_missing else []:
            enrolments.edit(db, actor, enrolment.id, dropped=True)
        summary = f"{len(result.added)} added, {len(result.updated)} updated"
        actor.record(db, "imported a roster", summary)
    return result
