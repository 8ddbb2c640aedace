"""Archiving a course. `grader.storage.archiving` is what then keeps it from changing."""

from sqlalchemy import Connection, select, update

from grader import clock
from grader.course.courses import Actor, Role, lock
from grader.errors import RefusedError
from grader.storage.database import writing
from grader.storage.jobs import TASKS, Lane
from grader.storage.schema import courses, jobs


def archive(db: Connection, actor: Actor) -> None:
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        _refuse_unfinished_work(db, actor)
        actor.record(db, "archived the course")
        db.execute(update(courses).filter_by(id=actor.course.id).values(is_archived=True))


def _refuse_unfinished_work(db: Connection, actor: Actor) -> None:
    """Work for a student, or work that is due, should get to store its result first.

    A job for a later day waits while the course is archived, and scores are still sent to the LMS.
    """
    outgoing = [name for name, task in TASKS.items() if task.lane == Lane.LMS]
    unfinished = select(jobs.c.id).where(jobs.c.due_at.is_not(None), jobs.c.task.not_in(outgoing))
    is_under_way = jobs.c.enrolment_id.is_not(None) | (jobs.c.due_at <= clock.now())
    if db.scalar(unfinished.filter_by(course_id=actor.course.id).where(is_under_way).limit(1)):
        raise RefusedError(
            "Something in this course is still under way, such as an exam, a regrade or the "
            "marking of a program. Archive it when that has ended."
        )


def reopen(db: Connection, actor: Actor) -> None:
    actor.require(Role.INSTRUCTOR)
    this = update(courses).filter_by(id=actor.course.id, is_archived=True)
    with writing(db):
        if db.execute(this.values(is_archived=False)).rowcount:
            actor.record(db, "reopened the course")
