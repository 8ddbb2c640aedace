"""More time in exams: accommodations, added minutes, and another window for one student."""

from dataclasses import replace
from datetime import datetime, timedelta
from math import ceil

from sqlalchemy import Connection, delete, insert, select, update

from grader import clock
from grader.course import outbox
from grader.course.assignments import assignments, extensions, release, sittings
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import MAX_MINUTES, USUAL_PERCENT, Extension
from grader.course.courses import Actor, Role, lock
from grader.course.people import enrolments
from grader.errors import InputError, RefusedError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import exams as tables
from grader.storage.schema import grants
from grader.storage.schema.exams import accommodations

MAX_PERCENT = 500


def accommodation(db: Connection, enrolment_id: int) -> int:
    """The student's share of every time limit, in percent."""
    query = select(accommodations.c.time_percent).filter_by(enrolment_id=enrolment_id)
    return db.scalar(query) or USUAL_PERCENT


def accommodate(db: Connection, actor: Actor, enrolment_id: int, percent: int) -> None:
    """It holds for every exam of the course, also one that they are sitting now."""
    actor.require(Role.INSTRUCTOR)
    if not USUAL_PERCENT <= percent <= MAX_PERCENT:
        raise InputError(f"Time can be multiplied by a number from 1 to {MAX_PERCENT // 100}.")
    theirs = {"enrolment_id": enrolment_id}
    with writing(db):
        lock(db, actor.course)
        enrolments.get(db, actor.course, enrolment_id)
        if (old := accommodation(db, enrolment_id)) == percent:
            return
        db.execute(delete(accommodations).filter_by(**theirs))
        if percent != USUAL_PERCENT:
            db.execute(insert(accommodations), theirs | {"time_percent": percent})
        if percent > old:
            for id in db.scalars(select(tables.sittings.c.assignment_id).filter_by(**theirs)).all():
                db.execute(insert(grants), theirs | {"assignment_id": id})
        detail = f"Time × {percent / 100:g}. Before: × {old / 100:g}."
        actor.record(db, "set an accommodation", detail, enrolment_id)


def _locked_exam(db: Connection, actor: Actor, assignment_id: int) -> Assignment:
    actor.require(Role.ASSISTANT)
    lock(db, actor.course)
    exam = assignments.get(db, actor.course, assignment_id)
    if not exam.rules.is_exam:
        raise RefusedError("This assignment has no time limit or access code. Grant an extension.")
    return exam


def _checked(added: int, more: int) -> int:
    if added + more < 0:
        raise InputError(f"Only added time can be taken back, and {added} minutes were added.")
    if added + more > MAX_MINUTES:
        raise InputError(f"At most {MAX_MINUTES} minutes can be added.")
    return added + more


def add_for_all(db: Connection, actor: Actor, assignment_id: int, minutes: int) -> None:
    """Lengthen the limit and the window. Whoever pressed Finish stays finished."""
    with writing(db):
        exam = _locked_exam(db, actor, assignment_id)
        total = _checked(release.added_minutes(db, exam.id), minutes)
        db.execute(update(schema.assignments).filter_by(id=exam.id).values(added_minutes=total))
        if minutes > 0:
            extensions.note_grant_to_class(db, exam)
            if not exam.rules.manual_release and release.last_end(db, actor, exam) > clock.now():
                release.undo(db, actor, exam)
        outbox.queue(db, exam.id)
        detail = f"“{exam.title}”: {minutes} minutes, which makes {total} in all."
        actor.record(db, "added time for everyone", detail)


def add_for_one(
    db: Connection, actor: Actor, assignment_id: int, enrolment_id: int, minutes: int
) -> None:
    """A sitting that is over opens again. If their time had run out, the minutes count from now."""
    with writing(db):
        exam = _locked_exam(db, actor, assignment_id)
        enrolments.get(db, actor.course, enrolment_id)
        old = extensions.terms_of(db, exam, enrolment_id)
        if minutes > 0 and old.runs_out_at:
            minutes += max(0, ceil((clock.now() - old.runs_out_at) / timedelta(minutes=1)))
            if minutes > MAX_MINUTES:
                raise RefusedError("Their time ran out too long ago. Give them another window.")
            db.execute(sittings.row_of(exam.id, enrolment_id).values(finished_at=None))
        total = _checked(old.extension.extra_minutes, minutes)
        new = replace(old.extension, extra_minutes=total)
        extensions.append(db, actor, exam, enrolment_id, old, new, is_easier=minutes > 0)


def give_window(
    db: Connection,
    actor: Actor,
    assignment_id: int,
    enrolment_id: int,
    opens_at: datetime,
    due_at: datetime,
) -> None:
    """Replace the class's window, by an earlier or a later one.

    A student who has sat the exam may start again, and finds their answers as they left them.
    """
    if due_at <= opens_at:
        raise InputError("The window must open before it ends.")
    if clock.has_passed(due_at, clock.now()):
        raise InputError("That window has passed. Choose a later time.")
    with writing(db):
        exam = _locked_exam(db, actor, assignment_id)
        enrolments.get(db, actor.course, enrolment_id)
        old = extensions.terms_of(db, exam, enrolment_id)
        if old.is_sitting(clock.now()):
            raise RefusedError("They are sitting the exam now. Add time instead.")
        theirs = {"assignment_id": exam.id, "enrolment_id": enrolment_id}
        db.execute(delete(tables.sittings).filter_by(**theirs))
        new = Extension(due_at, None, old.extension.extra_attempts, opens_at)
        extensions.append(db, actor, exam, enrolment_id, old, new, is_easier=True)
