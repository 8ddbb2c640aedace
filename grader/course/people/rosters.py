"""Importing a roster file. It does exactly what its preview showed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from grader.accounts.accounts import normal_login
from grader.course import courses
from grader.course.courses import Actor, Role
from grader.course.people import duplicates, enrolments, matching, names, questions
from grader.course.people.changes import Changes, Entry
from grader.course.people.details import IDENTIFIERS, NAMES, Details
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import Index, Verdict, key_of
from grader.course.people.questions import Approval, PreviewChangedError, Question
from grader.spreadsheets import Person, Roster
from grader.spreadsheets.damage import is_rounded, rounds_to
from grader.storage.database import writing

DETAILS = (*IDENTIFIERS, *NAMES, "section")


@dataclass
class Plan:
    entries: list[Entry] = field(default_factory=list)  # one for each student in the file
    others: list[Entry] = field(default_factory=list)  # who give up an identifier to one of those
    questions: list[Question] = field(default_factory=list)  # left out until they are answered
    missing: list[Enrolment] = field(default_factory=list)  # enrolled, but not in the file
    withdrawn: list[Enrolment] = field(default_factory=list)  # enrolled, but listed as withdrawn
    dropped: list[Enrolment] = field(default_factory=list)  # by the import, once it is done
    notes: list[str] = field(default_factory=list)

    @property
    def added(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.before is None]

    @property
    def updated(self) -> list[Entry]:
        return [entry for entry in self.entries + self.others if entry.before and entry.changes]

    @property
    def unchanged(self) -> int:
        return sum(not entry.changes for entry in self.entries)

    @property
    def droppable(self) -> list[Enrolment]:
        return self.missing + self.withdrawn

    @property
    def digest(self) -> str:
        shown = [
            (e.after.id if e.before else 0, [(d, getattr(e.after, d)) for d in e.changes])
            for e in self.entries + self.others
        ]
        return questions.digest(shown, self.questions)

    @property
    def summary(self) -> str:
        counts = (
            f"{len(self.added)} added, {len(self.updated)} updated, {len(self.dropped)} dropped"
        )
        return f"{counts}, {len(self.questions)} left undecided" if self.questions else counts


def plan(db: Connection, actor: Actor, roster: Roster) -> Plan:
    """What importing would do. Nothing is saved."""
    actor.require(Role.INSTRUCTOR)
    return _draft(db, actor, roster)[0]


def _draft(db: Connection, actor: Actor, roster: Roster) -> tuple[Plan, Changes]:
    enrolled = enrolments.read(db, enrolments.everyone(actor.course))
    index, changes = Index(enrolled), Changes(enrolled, duplicates.told_apart(db, actor.course))
    students = [person for person in roster.people if person.role == Role.STUDENT]
    staff = [person for person in roster.people if person.role != Role.STUDENT]
    details = [_details(person) for person in students]
    verdicts = matching.judge([index.resembling(who) for who in details])
    new, doubts, present = [], [], set()
    for person, who, verdict in zip(students, details, verdicts, strict=True):
        found = [verdict.certain] if verdict.certain else verdict.doubts
        present |= {match.enrolment.id for match in found}
        if _is_staff(verdict):
            staff.append(person)
        elif verdict.certain:
            changes.update(_row(person.row, who), who, verdict.certain.enrolment.id)
        elif verdict.doubts:
            doubts.append((str(person.row), who, verdict.doubts))
        else:
            new.append((_row(person.row, who), who))
    for row, who in new:  # after the updates, which may free an identifier
        changes.add(row, who)
    notes = [f"{_row(p.row, _details(p))} is staff, and is left out." for p in staff]
    result = Plan(changes.entries(), changes.others(), questions.ask(doubts))
    result.notes = [*roster.skipped, *notes, *changes.notes]
    absent = [e for e in enrolled if e.role == Role.STUDENT and not (e.dropped or e.id in present)]
    result.missing, result.withdrawn = _leaving(absent, roster, index)
    return result, changes


def _details(person: Person) -> Details:
    given = {detail: getattr(person, detail) for detail in DETAILS}
    given["login"] = normal_login(person.login)
    return Details(**given, unverified="login" if person.login_is_guess else "")


def _row(number: int | str, who: Details) -> str:
    return f"Row {number} ({who.name or who.login})"


def _is_staff(verdict: Verdict) -> bool:
    """Staff often stand in a class list, under the login that they chose here."""
    plain = [match for match in verdict.doubts if match.shared and not match.differing]
    found = [verdict.certain] if verdict.certain else plain
    return any(match.enrolment.role != Role.STUDENT for match in found)


def _leaving(
    absent: Sequence[Enrolment], roster: Roster, index: Index
) -> tuple[list[Enrolment], list[Enrolment]]:
    """Of the students whom no row has matched: those whom no row so much as resembles, and those
    who are certainly listed as withdrawn."""
    if not absent:
        return [], []
    verdicts = (index.match(_details(person)) for person in roster.withdrawn)
    gone = {verdict.certain.enrolment.id for verdict in verdicts if verdict.certain}
    among_absent, everyone = Index(absent), roster.people + roster.withdrawn
    resembled = {m.enrolment.id for p in everyone for m in among_absent.resembling(_details(p))}
    mentions = _Mentions(roster.damaged)
    listed = resembled | gone
    missing = [e for e in absent if e.id not in listed and e not in mentions]
    return missing, [enrolment for enrolment in absent if enrolment.id in gone]


class _Mentions:
    """Whom the rows that could not be read in full may be about."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self._names: set[str] = set()
        words: set[str] = set()
        for name, *cells in rows:
            self._names.add(names.key(names.words(Details(name=name))))
            words.update(word for cell in cells for word in [cell, *re.split(r'[\s,;"#|]+', cell)])
        self._keys = {key_of(identifier, word) for word in words for identifier in IDENTIFIERS}
        self._rounded = {float(word.replace(",", ".")) for word in words if is_rounded(word)}
        self._names.discard("")
        self._keys.discard(None)

    def __contains__(self, who: Details) -> bool:
        return (
            any(key_of(each, getattr(who, each)) in self._keys for each in IDENTIFIERS)
            or names.key(names.words(who)) in self._names
            or any(self._rounded & rounds_to(each) for each in (who.student_id, who.login))
        )


def enrol(
    db: Connection,
    actor: Actor,
    roster: Roster,
    approval: Approval | None = None,
    *,
    drop_missing: bool = False,
) -> Plan:
    """Import a roster as its preview was approved or, without a preview, leave the doubtful rows
    alone. A row makes or changes an enrolment, and never touches an account."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        courses.lock(db, actor.course)
        result, changes = _draft(db, actor, roster)
        if approval and approval.digest != result.digest:
            raise PreviewChangedError
        told_apart = _answer(db, actor, result, changes, approval) if approval else {}
        ids = _save(db, actor, result.entries + result.others)
        for new_id, others in told_apart.items():
            duplicates.tell_apart(db, actor, ids[new_id], others)
        drop = approval.drop if approval else ()
        result.dropped = [e for e in result.droppable if drop_missing or e.id in drop]
        for enrolment in result.dropped:
            enrolments.edit(db, actor, enrolment.id, dropped=True)
        actor.record(db, "imported a roster", result.summary)
    return result


def _answer(
    db: Connection, actor: Actor, result: Plan, changes: Changes, approval: Approval
) -> dict[int, list[int]]:
    """Add the rows that the instructor has decided. Returns whom each new person is not."""
    decided = questions.decide(result.questions, approval)
    told_apart: dict[int, list[int]] = {}
    answered = [question for question in result.questions if question.key in decided]
    same = {enrolment.id for enrolment in decided.values() if enrolment}
    for question in sorted(answered, key=lambda question: decided[question.key] is None):
        row, count = _row(question.key, question.person), len(changes.listed)
        others = [match.enrolment for match in question.matches]
        if (enrolment := decided[question.key]) is None:
            changes.add(row, question.person, [each for each in others if each.id not in same])
            told_apart |= {id: [each.id for each in others] for id in changes.listed[count:]}
        elif enrolment.role == Role.STUDENT:
            changes.update(row, question.person, enrolment.id)
            actor.record(db, "matched a roster's row", enrolment_id=enrolment.id)
    result.questions = [question for question in result.questions if question.key not in decided]
    result.entries, result.others = changes.entries(), changes.others()
    result.notes = list(dict.fromkeys(result.notes + changes.notes))
    return told_apart


def _save(db: Connection, actor: Actor, entries: Sequence[Entry]) -> dict[int, int]:
    """Returns the real id of each new enrolment, by its provisional one."""
    changed = [(e.before, e.after) for e in entries if e.before and e.before != e.after]
    enrolments.save(db, changed)
    for before, after in changed:
        replaced = (d for d in ("name", *IDENTIFIERS, "dropped") if getattr(before, d))
        if any(getattr(before, d) != getattr(after, d) for d in replaced):
            enrolments.record_edit(db, actor, before, after)
    new = [entry.after for entry in entries if entry.before is None]
    ids = enrolments.insert_all(db, actor.course, new)
    return dict(zip((enrolment.id for enrolment in new), ids, strict=True))
