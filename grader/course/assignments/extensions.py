"""Later deadlines and extra attempts for one student."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from grader import clock
from grader.course import outbox
from grader.course.assignments import assignments, credit
from grader.course.courses import Actor, lock
from grader.course.people import enrolments
from grader.errors import InputError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import Record, extensions


def of_assignment(db: Connection, assignment_id: int) -> Sequence[Record]:
    query = select(extensions, schema.enrolments.c.name).join(schema.enrolments)
    query = query.where(extensions.c.assignment_id == assignment_id)
    return db.execute(query.order_by(*enrolments.BY_NAME)).all()


def grant(
    db: Connection,
    actor: Actor,
    assignment_id: int,
    enrolment_id: int,
    *,
    days: int = 0,
    due_at: datetime | None = None,
    extra_attempts: int = 0,
) -> None:
    """Replace the student's extension; one that grants nothing removes it.

    `days` moves the due time and the end of late work alike; `due_at` moves only the first.
    """
    zone = actor.course.zone
    with writing(db):
        lock(db, actor.course)
        assignment = assignments.get(db, actor.course, assignment_id)
        enrolments.get(db, actor.course, enrolment_id)
        due, closes_at = assignment.rules.due_at, None
        if days and due_at:
            raise InputError("Give a number of days or a new due time, not both.")
        if (days or due_at) and not due:
            raise InputError("This assignment has no due time to extend.")
        if due and due_at and due_at <= due:
            raise InputError(f"An extension must end after {clock.show(due, zone)}.")
        if due and days:
            due_at = clock.days_later(due, days, zone)
            closes_at = clock.days_later(assignment.rules.closes_at or due, days, zone)

        whose = {"assignment_id": assignment_id, "enrolment_id": enrolment_id}
        db.execute(delete(extensions).filter_by(**whose))
        granted = [f"due {clock.show(due_at, zone)}"] if due_at else []
        granted += [f"extra attempts: {extra_attempts}"] if extra_attempts else []
        if granted:
            row = {"due_at": due_at, "closes_at": closes_at, "extra_attempts": extra_attempts}
            db.execute(insert(extensions), whose | row)
        credit.recompute(db, assignment_id, enrolment_id)
        outbox.queue(db, assignment_id, enrolment_id)
        action = "granted an extension" if granted else "removed an extension"
        actor.record(db, action, "; ".join([assignment.title, *granted]), enrolment_id)
