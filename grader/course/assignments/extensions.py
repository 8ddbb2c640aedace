"""Later deadlines and extra attempts for one student, and reading each student's terms."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Connection, Integer, Select, bindparam, func, insert, select

from grader import clock
from grader.course import outbox
from grader.course.assignments import assignments, wording
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import (
    EXTENSION,
    IN_FORCE,
    NO_EXTENSION,
    UNSTARTED,
    USUAL_PERCENT,
    ExamState,
    Extension,
    Rules,
    Terms,
)
from grader.course.courses import Actor, Role, lock
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.errors import InputError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.prepared import Prepared
from grader.storage.schema import Record, extensions, grants
from grader.storage.schema.exams import accommodations, sittings

_STUDENT, _EXAM = schema.enrolments.c, schema.assignments.c
_EXAM_STATE = [
    _EXAM.released_at.is_not(None),
    _EXAM.added_minutes,
    func.coalesce(accommodations.c.time_percent, USUAL_PERCENT),
    *sittings.c["started_at", "finished_at", "seen_at"],
]
Query = Select[*tuple[Any, ...]]


def _with_exam_state(query: Query, student: ColumnElement[int]) -> Query:
    sitting = (sittings.c.enrolment_id == student) & (sittings.c.assignment_id == _EXAM.id)
    joined = query.outerjoin(accommodations, accommodations.c.enrolment_id == student)
    return joined.outerjoin(sittings, sitting).add_columns(*_EXAM_STATE)


def with_own_terms(query: Query, student: ColumnElement[int]) -> Query:
    """Add to a query of assignments the columns that `own_terms` reads."""
    theirs = (extensions.c.enrolment_id == student) & (extensions.c.assignment_id == _EXAM.id)
    extended = query.outerjoin(extensions, theirs & IN_FORCE).add_columns(*EXTENSION)
    return _with_exam_state(extended, student)


def own_terms(rules: Rules, columns: Sequence[Any]) -> Terms:
    extension, exam = columns[: len(EXTENSION)], columns[len(EXTENSION) :]
    return Terms.of(
        rules,
        Extension(*extension) if extension[-1] else NO_EXTENSION,
        ExamState(*exam) if rules.needs_release else UNSTARTED,
    )


_OWN = Prepared(
    with_own_terms(
        select().select_from(schema.assignments).where(_EXAM.id == bindparam("assignment")),
        bindparam("student", type_=Integer),
    )
)
_EXAM_STATES = _with_exam_state(
    select(_STUDENT.id, _EXAM.id)
    .join_from(schema.enrolments, schema.assignments, _EXAM.course_id == _STUDENT.course_id)
    .where(_STUDENT.id.in_(bindparam("students")), _EXAM.id.in_(bindparam("exams"))),
    _STUDENT.id,
)
_IN_FORCE = select(*extensions.c["enrolment_id", "assignment_id"], *EXTENSION).where(IN_FORCE)
_OF_STUDENTS = _IN_FORCE.where(extensions.c.enrolment_id.in_(bindparam("students")))


def exam_states(
    db: Connection, students: Collection[int], exams: Collection[int]
) -> dict[tuple[int, int], ExamState]:
    """By enrolment and assignment. Only assignments that need a release have one."""
    rows = db.execute(_EXAM_STATES, {"students": [*students], "exams": [*exams]}) if exams else ()
    return {(row[0], row[1]): ExamState(*row[2:]) for row in rows}


def _by_key(rows: Iterable[Record]) -> dict[tuple[int, int], Extension]:
    """By enrolment and assignment."""
    return {(row[0], row[1]): Extension(*row[2:]) for row in rows}


def of_students(db: Connection, ids: Collection[int]) -> dict[tuple[int, int], Extension]:
    return _by_key(db.execute(_OF_STUDENTS, {"students": [*ids]}))


def _of_class(db: Connection, assignment: Assignment) -> dict[int, Terms]:
    found = _by_key(db.execute(_IN_FORCE.where(extensions.c.assignment_id == assignment.id)))
    return terms_of_students(db, assignment, [id for (id, _), each in found.items() if each])


def of_assignment(
    db: Connection, actor: Actor, assignment: Assignment
) -> list[tuple[Enrolment, Terms]]:
    actor.require(Role.ASSISTANT)
    terms = _of_class(db, assignment)
    extended = enrolments.everyone(actor.course).where(schema.enrolments.c.id.in_(terms))
    return [(each, terms[each.id]) for each in enrolments.read(db, extended)]


def terms_of(db: Connection, assignment: Assignment, enrolment_id: int) -> Terms:
    row = _OWN.first(db, {"assignment": assignment.id, "student": enrolment_id})
    return own_terms(assignment.rules, row) if row else Terms.of(assignment.rules)


def terms_of_students(
    db: Connection, assignment: Assignment, ids: Collection[int]
) -> dict[int, Terms]:
    rules, extended = assignment.rules, of_students(db, ids)
    states = exam_states(db, ids, [assignment.id] * rules.needs_release)
    keys = [(id, assignment.id) for id in ids]
    return {
        key[0]: Terms.of(rules, extended.get(key, NO_EXTENSION), states.get(key, UNSTARTED))
        for key in keys
    }


def last_closing(db: Connection, assignment_id: int) -> datetime | None:
    """When the last extension of an enrolled student ends."""
    ends = select(func.max(extensions.c.due_at), func.max(extensions.c.closes_at))
    ends = ends.join(schema.enrolments).where(~schema.enrolments.c.dropped, IN_FORCE)
    row = db.execute(ends.where(extensions.c.assignment_id == assignment_id)).one()
    return max(filter(None, row), default=None)


def grant(
    db: Connection,
    actor: Actor,
    assignment_id: int,
    enrolment_id: int,
    *,
    days: int | None = None,
    due_at: datetime | None = None,
    extra_attempts: int | None = None,
    may_have_passed: bool = False,
) -> Terms:
    """Change a student's extension, and return their terms. What is None stays as it is.

    `days` count from the class's times, and move the end of late work too; with 0 the student has
    the class's times again. `due_at` moves only the due time. A time that has passed can only
    excuse late work, and needs `may_have_passed`.
    """
    actor.require(Role.ASSISTANT)
    zone = actor.course.zone
    with writing(db):
        lock(db, actor.course)
        assignment = assignments.get(db, actor.course, assignment_id)
        enrolments.get(db, actor.course, enrolment_id)
        old = terms_of(db, assignment, enrolment_id)
        extension = _with_times(old, days, due_at, zone)
        if extra_attempts is not None:
            extension = replace(extension, extra_attempts=extra_attempts)
        new = Terms.of(assignment.rules, extension, old.exam)
        if extension != old.extension:
            if extension.due_at not in (None, old.extension.due_at) and not may_have_passed:
                _refuse_passed(new, zone)
            append(db, actor, assignment, enrolment_id, old, extension)
    return new


def _with_times(
    terms: Terms, days: int | None, due_at: datetime | None, zone: ZoneInfo
) -> Extension:
    rules, extension = terms.rules, terms.extension
    if days is not None and due_at:
        raise InputError("Give a number of days or a new due time, not both.")
    if days == 0:
        return Extension(extra_attempts=extension.extra_attempts, created_at=extension.created_at)
    if not (days or due_at):
        return extension
    if not rules.due_at:
        raise InputError("This assignment has no due time to extend.")
    if days:
        due_at = clock.days_later(rules.due_at, days, zone)
        closes_at = clock.days_later(rules.closes_at or rules.due_at, days, zone)
        return replace(extension, opens_at=None, due_at=due_at, closes_at=closes_at)
    if due_at and due_at <= (earliest := extension.opens_at or rules.due_at):
        raise InputError(f"An extension must end after {clock.show(earliest, zone)}.")
    return replace(extension, due_at=due_at)


def _refuse_passed(terms: Terms, zone: ZoneInfo) -> None:
    if terms.due_at and clock.has_passed(terms.due_at, clock.now()):
        raise InputError(
            f"That makes it due {clock.show(terms.due_at, zone)}, which has passed. "
            "Choose a later time, or say that it is only to excuse late work."
        )


def append(
    db: Connection,
    actor: Actor,
    assignment: Assignment,
    enrolment_id: int,
    old: Terms,
    extension: Extension,
    *,
    is_easier: bool = False,
) -> None:
    """Put an extension in force. `is_easier` says that it gives time, whatever its dates."""
    new = Terms.of(assignment.rules, extension, old.exam)
    whose = {"assignment_id": assignment.id, "enrolment_id": enrolment_id}
    db.execute(insert(extensions), asdict(new.extension) | whose | {"created_at": clock.now()})
    if is_easier or new.eases(old):
        db.execute(insert(grants), whose | {"was_due_at": old.due_at})
    outbox.queue(db, assignment.id, enrolment_id)
    now, before = (wording.extension(each, actor.course.zone) for each in (new, old))
    action = "granted an extension" if new.extension else "removed an extension"
    actor.record(db, action, f"“{assignment.title}”. Now: {now}. Before: {before}.", enrolment_id)


def note_grant_to_class(db: Connection, old: Assignment) -> None:
    """Record the due times that held until now, so that the scores under them can be kept."""
    due = {None: old.rules.due_at} | {id: t.due_at for id, t in _of_class(db, old).items()}
    rows = [{"enrolment_id": id, "was_due_at": due_at} for id, due_at in due.items()]
    db.execute(insert(grants).values(assignment_id=old.id), rows)
