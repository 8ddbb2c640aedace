"""Releasing marks and solutions: by the instructor, or by a job after an exam's last sitting."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, select, update

from grader import clock
from grader.course import courses, outbox
from grader.course.assignments import assignments, extensions
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import ExamState, Terms
from grader.course.courses import Actor, Role, lock
from grader.course.people import enrolments
from grader.errors import NotFoundError, RefusedError
from grader.storage import jobs, schema
from grader.storage.database import writing
from grader.storage.jobs import Lane, Run
from grader.storage.schema import items, problems
from grader.storage.schema.exams import saved_answers

# How often the job looks while it waits, since a student may finish early or be dropped.
PAUSE = timedelta(minutes=1)
COLLECTING = timedelta(seconds=2)


def released_at(db: Connection, assignment_id: int) -> datetime | None:
    at: datetime | None = db.scalar(
        select(schema.assignments.c.released_at).filter_by(id=assignment_id)
    )
    return at


def added_minutes(db: Connection, assignment_id: int) -> int:
    query = select(schema.assignments.c.added_minutes).filter_by(id=assignment_id)
    return int(db.execute(query).scalar_one())


def release(db: Connection, actor: Actor, assignment_id: int) -> None:
    """Whoever has yet to finish still sees nothing until they have."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        assignment = assignments.get(db, actor.course, assignment_id)
        if assignment.rules.needs_release and not released_at(db, assignment_id):
            _set(db, assignment_id, clock.now())
            actor.record(db, "released the marks", f"“{assignment.title}”.")


def withhold(db: Connection, actor: Actor, assignment_id: int) -> None:
    """Undo a release. One that follows the last sitting will come again."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        assignment = assignments.get(db, actor.course, assignment_id)
        if not (assignment.rules.manual_release or last_end(db, actor, assignment) > clock.now()):
            raise RefusedError(
                "The last sitting is over. To keep the marks back, "
                "edit the assignment and choose to release them yourself."
            )
        undo(db, actor, assignment)


def undo(db: Connection, actor: Actor, assignment: Assignment) -> None:
    """In the transaction that opens an exam again."""
    if released_at(db, assignment.id):
        _set(db, assignment.id, None)
        actor.record(db, "withheld the marks again", f"“{assignment.title}”.")
    schedule(db, actor, assignment)


def _set(db: Connection, assignment_id: int, at: datetime | None) -> None:
    db.execute(update(schema.assignments).filter_by(id=assignment_id).values(released_at=at))
    outbox.queue(db, assignment_id)


def last_end(db: Connection, actor: Actor, exam: Assignment) -> datetime:
    """When nobody can work on it any more, not even a student who is enrolled late."""
    students = [each.id for each in enrolments.read(db, enrolments.students(actor.course))]
    usual = Terms.of(exam.rules, exam=ExamState(added_minutes=added_minutes(db, exam.id)))
    everyone = [usual, *extensions.terms_of_students(db, exam, students).values()]
    return max((terms.ends_at for terms in everyone if terms.ends_at), default=clock.now())


def schedule(db: Connection, actor: Actor, exam: Assignment) -> None:
    if exam.rules.is_exam and not exam.rules.manual_release:
        at, course_id = Terms.of(exam.rules).ends_at, actor.course.id
        arguments = {"assignment_id": exam.id}
        _release.add(db, arguments, key=str(exam.id), course_id=course_id, at=at, again=True)


@jobs.task("release-exam", Lane.LONG, tries=50)
def _release(run: Run, assignment_id: int) -> None:
    db, server = run.db, Actor(courses.get(run.db, run.row.course_id))
    with run.writing():
        lock(db, server.course)
        try:
            exam = assignments.get(db, server.course, assignment_id)
        except NotFoundError:
            return
        if not exam.rules.is_exam or exam.rules.manual_release or released_at(db, exam.id):
            return
        if (end := last_end(db, server, exam)) > (now := clock.now()):
            run.repeat_at = min(end, now + PAUSE)
        elif _has_uncollected(db, exam):
            run.repeat_at = now + COLLECTING
        else:
            release(db, server, exam.id)


def _has_uncollected(db: Connection, exam: Assignment) -> bool:
    waiting = select(problems.c.id).select_from(saved_answers.join(problems).join(items))
    waiting = waiting.where(items.c.assignment_id == exam.id, ~saved_answers.c.is_collected)
    return db.scalar(waiting.limit(1)) is not None
