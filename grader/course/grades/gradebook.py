"""Students' results for staff, and overriding them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, insert, select

from grader import clock
from grader.course import outbox
from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.editing import checked_points
from grader.course.courses import Actor, Role, lock
from grader.course.grades import schemes, scores, totals
from grader.course.grades.schemes import Scheme
from grader.course.grades.scores import Result
from grader.course.grades.totals import Total
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.errors import InputError
from grader.folding import fold
from grader.points import show
from grader.scoring.score import Reason
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import kept_scores, overrides, problems, standings


class AboveFullMarksError(InputError):
    """It is allowed, as a bonus, but is more often a slip."""


def rows(
    db: Connection, actor: Actor, listed: Sequence[Assignment], students: Sequence[Enrolment]
) -> Iterator[tuple[Enrolment, list[Result]]]:
    actor.require(Role.ASSISTANT)
    results = scores.of_students(db, listed, [student.id for student in students])
    return zip(students, results, strict=True)


def of_student(db: Connection, actor: Actor, student: Enrolment) -> list[Result]:
    return next(rows(db, actor, assignments.of_course(db, actor.course), [student]))[1]


def with_totals(
    db: Connection,
    actor: Actor,
    scheme: Scheme,
    listed: Sequence[Assignment],
    students: Sequence[Enrolment],
) -> Iterator[tuple[Enrolment, Total]]:
    now = clock.now()
    for student, results in rows(db, actor, listed, students):
        yield student, totals.total(scheme, student.id, results, now)


def total_of(db: Connection, actor: Actor, student: Enrolment) -> Total:
    results = of_student(db, actor, student)
    return totals.total(schemes.read(db, actor.course), student.id, results, clock.now())


def namesakes(db: Connection, actor: Actor, among: Sequence[Enrolment]) -> set[int]:
    """Those whose name does not tell them from another student, on whatever page that one is."""
    actor.require(Role.ASSISTANT)
    names = select(schema.enrolments.c.name).where(enrolments.is_student(actor.course))
    counts = Counter(map(fold, db.scalars(names).all()))
    return {student.id for student in among if counts[fold(student.name)] > 1}


def held_by_upgrade(db: Connection, actor: Actor, assignment: Assignment) -> Counter[int]:
    """By item, how many scores an upgrade has held and no regrade has looked at since."""
    actor.require(Role.ASSISTANT)
    query = select(*kept_scores.c["item_id", "enrolment_id", "reason"]).order_by(kept_scores.c.id)
    rows = db.execute(query.where(kept_scores.c.item_id.in_([i.id for i in assignment.items])))
    latest = {(item_id, student): reason for item_id, student, reason in rows}
    return Counter(item_id for (item_id, _), reason in latest.items() if reason == Reason.UPGRADE)


def ended_for_good(db: Connection, assignment: Assignment, student: Enrolment) -> list[str]:
    """The titles of the fixed problems whose solution the student has read."""
    theirs = select(problems.c.sheet).filter_by(enrolment_id=student.id).join(standings)
    theirs = theirs.where(problems.c.item_id.in_([item.id for item in assignment.items]))
    sheets = db.scalars(theirs.where(standings.c.solution_shown_at.is_not(None)))
    return [sheet["title"] for sheet in sheets if sheet.get("fixed")]


def override(
    db: Connection,
    actor: Actor,
    enrolment_id: int,
    item_id: int,
    points: float | None,
    reason: str,
    *,
    may_exceed: bool = False,
) -> None:
    """Set a student's points for an exercise, or with None go back to the marked score."""
    actor.require(Role.INSTRUCTOR)
    if not reason.strip():
        raise InputError("Give a reason for the override.")
    points = None if points is None else checked_points(points)
    row = {"enrolment_id": enrolment_id, "item_id": item_id, "points": points, "reason": reason}
    with writing(db):
        lock(db, actor.course)
        item = assignments.get_item(db, actor.course, item_id)
        if points and points > item.points and not may_exceed:
            raise AboveFullMarksError(
                f"{show(points)} is more than the {show(item.points)} points of this exercise."
            )
        enrolments.get(db, actor.course, enrolment_id)
        assignment = assignments.get(db, actor.course, item.assignment_id)
        old = scores.of_student(db, assignment, enrolment_id).scores.get(item.id)
        if old is None:
            raise InputError("The pool did not give this exercise to this student.")
        db.execute(insert(overrides), row | {"out_of": item.points, "actor_id": actor.account_id})
        outbox.queue(db, assignment.id, enrolment_id)
        change = describe(
            assignment, item, old.points, old.marked_points if points is None else points
        )
        action = "lifted an override" if points is None else "overrode a score"
        actor.record(db, action, f"{change} The reason: {reason}", enrolment_id)


def describe(assignment: Assignment, item: Item, before: float | None, after: float | None) -> str:
    """A change of score, for the audit trail."""
    was, now = ("no score" if each is None else show(each) for each in (before, after))
    return (
        f"“{item.title}” in “{assignment.title}” went from {was} to {now}, "
        f"out of {show(item.points)}."
    )
