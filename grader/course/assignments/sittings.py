"""Sitting an exam: starting, staying in contact, finishing, and how far the class has got."""

from datetime import datetime, timedelta
from enum import StrEnum
from hmac import compare_digest
from typing import NamedTuple

from sqlalchemy import Connection, Update, bindparam, delete, select, update

from grader.accounts import rate_limits
from grader.accounts.rate_limits import Rate
from grader.clock import show
from grader.course import outbox
from grader.course.assignments import extensions
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import RULES, Rules, Terms
from grader.course.courses import Actor, Role
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.errors import InputError, RefusedError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.prepared import Prepared
from grader.storage.schema.exams import sittings

GUESSING = Rate("tries at the access code", burst=6, seconds=30)
CONTACT = timedelta(seconds=20)  # contact is noted no more often than this
LOST = timedelta(minutes=2)  # a browser slows a hidden tab's timers to one a minute

_START = Prepared.upsert(sittings, lambda new: new.on_conflict_do_nothing())
_UNFINISHED = (
    select(sittings.c.enrolment_id, *schema.assignments.c["id", "title"], *RULES)
    .select_from(sittings.join(schema.assignments))
    .join(schema.enrolments, schema.enrolments.c.id == sittings.c.enrolment_id)
    .where(schema.enrolments.c.account_id == bindparam("account"), sittings.c.finished_at.is_(None))
    .where(schema.enrolments.c.role == Role.STUDENT)
)


class Status(StrEnum):
    """In the order in which staff need to look at them."""

    LOST = "lost contact"
    WORKING = "working"
    WAITING = "not started"
    FINISHED = "finished"
    TIMED_OUT = "time ran out"
    MISSED = "did not sit"


class Candidate(NamedTuple):
    student: Enrolment
    terms: Terms
    status: Status


def status(terms: Terms, at: datetime) -> Status:
    if terms.exam.seen_at is None:
        return Status.MISSED if terms.is_closed(at) else Status.WAITING
    if terms.is_closed(at):
        return Status.FINISHED if terms.exam.finished_at else Status.TIMED_OUT
    return Status.LOST if at - terms.exam.seen_at > LOST else Status.WORKING


def of_class(db: Connection, actor: Actor, exam: Assignment, at: datetime) -> list[Candidate]:
    actor.require(Role.ASSISTANT)
    students = enrolments.read(db, enrolments.students(actor.course))
    terms = extensions.terms_of_students(db, exam, [student.id for student in students])
    found = [Candidate(each, terms[each.id], status(terms[each.id], at)) for each in students]
    return sorted(found, key=lambda each: list(Status).index(each.status))


def start(db: Connection, actor: Actor, exam: Assignment, at: datetime, code: str = "") -> None:
    """Start the clock. Pressed again, on any device, it changes nothing.

    Staff may try an exam before it opens, and start again once their time is over.
    """
    terms = extensions.terms_of(db, exam, actor.enrolment_id)
    if not exam.rules.is_exam or terms.is_sitting(at):
        return
    if not actor.is_staff:
        _refuse_outside_window(actor, terms, at)
    row = {"assignment_id": exam.id, "enrolment_id": actor.enrolment_id}
    is_admitted = compare_digest(_plain(code), _plain(exam.rules.access_code))
    with writing(db):
        if exam.rules.access_code:  # the right code is limited too, or it would stand out
            rate_limits.charge(db, {f"access code {exam.id} {actor.enrolment_id}": GUESSING})
        if is_admitted or not exam.rules.access_code:
            if actor.is_staff:
                db.execute(delete(sittings).filter_by(**row))
            _START.run(db, row | {"started_at": at, "seen_at": at})
            return
    raise InputError("That is not the access code. Your time has not started.")


def _plain(code: str) -> bytes:
    """A code is read off a board, so case and spaces do not matter."""
    return "".join(code.casefold().split()).encode(errors="replace")


def _refuse_outside_window(actor: Actor, terms: Terms, at: datetime) -> None:
    if terms.opens_at and not terms.has_opened(at):
        raise RefusedError(f"This exam opens {show(terms.opens_at, actor.course.zone)}.")
    if reason := terms.why_closed(at):
        raise RefusedError(reason)


def row_of(assignment_id: int, enrolment_id: int) -> Update:
    return update(sittings).filter_by(assignment_id=assignment_id, enrolment_id=enrolment_id)


def note_contact(
    db: Connection, actor: Actor, assignment_id: int, terms: Terms, at: datetime
) -> None:
    seen_at = terms.exam.seen_at
    if seen_at and terms.is_sitting(at) and abs(at - seen_at) >= CONTACT:
        with writing(db):
            db.execute(row_of(assignment_id, actor.enrolment_id).values(seen_at=at))


def finish(db: Connection, actor: Actor, assignment_id: int, at: datetime) -> None:
    """End a sitting early. What is saved still has to be collected."""
    unfinished = row_of(assignment_id, actor.enrolment_id).filter_by(finished_at=None)
    with writing(db):
        db.execute(unfinished.values(finished_at=at, seen_at=at))
        outbox.queue(db, assignment_id, actor.enrolment_id)  # marks may be released already


def in_progress(db: Connection, account_id: int, at: datetime) -> str | None:
    """The title of an exam that this account is sitting as a student, in any course."""
    for student, id, title, *rules in db.execute(_UNFINISHED, {"account": account_id}).all():
        exam = Assignment(id, title, Rules(*rules), [])
        if extensions.terms_of(db, exam, student).is_sitting(at):
            return exam.title
    return None
