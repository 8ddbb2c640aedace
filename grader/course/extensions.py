"""Later deadlines and extra attempts for one student."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from grader.course import assignments, clock, credit, members, outbox, schema
from grader.course.courses import Seat, take_turn
from grader.course.database import writing
from grader.course.schema import Record, extensions
from grader.errors import InputError


def of_assignment(db: Connection, assignment_id: int) -> Sequence[Record]:
    query = select(extensions, schema.members.c.name).join(schema.members)
    query = query.where(extensions.c.assignment_id == assignment_id)
    return db.execute(query.order_by(*members.BY_NAME)).all()


def grant(
    db: Connection,
    seat: Seat,
    assignment_id: int,
    member_id: int,
    *,
    days: int = 0,
    due_at: datetime | None = None,
    extra_attempts: int = 0,
) -> None:
    """Replace the student's extension; one that grants nothing removes it.

    `days` moves the due time and the end of late work alike; `due_at` moves only the first.
    """
    zone = seat.course.zone
    with writing(db):
        take_turn(db, seat.course)
        assignment = assignments.get(db, seat.course, assignment_id)
        members.get(db, seat.course, member_id)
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

        whose = {"assignment_id": assignment_id, "member_id": member_id}
        db.execute(delete(extensions).filter_by(**whose))
        granted = [f"due {clock.show(due_at, zone)}"] if due_at else []
        granted += [f"extra attempts: {extra_attempts}"] if extra_attempts else []
        if granted:
            row = {"due_at": due_at, "closes_at": closes_at, "extra_attempts": extra_attempts}
            db.execute(insert(extensions), whose | row)
        credit.recompute(db, assignment_id, member_id)
        outbox.queue(db, assignment_id, member_id)
        action = "granted an extension" if granted else "removed an extension"
        seat.record(db, action, "; ".join([assignment.title, *granted]), member_id)
