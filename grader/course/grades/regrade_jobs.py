"""A regrade's two steps as jobs, for the service. The command line runs them itself."""

from collections.abc import Collection

from sqlalchemy import Connection

from grader.course import courses
from grader.course.assignments.assignments import Item
from grader.course.courses import Actor
from grader.course.grades import regrades
from grader.course.grades.regrades import Regrade
from grader.storage import jobs
from grader.storage.database import writing
from grader.storage.jobs import Job, Lane, Run


@jobs.task("regrade", Lane.LONG)
def _next_step(run: Run, course_id: int, regrade_id: int) -> None:
    actor = Actor(courses.get(run.db, course_id))
    regrade = regrades.get(run.db, actor, regrade_id)
    step = regrades.apply if regrade.applied_at else regrades.preview
    step(run.db, Actor(actor.course, regrade.actor_id), regrade, run.report)


def preview(db: Connection, actor: Actor, item: Item, given: Collection[str] | None) -> int:
    """Returns the regrade's id."""
    with writing(db):
        regrade = regrades.start(db, actor, item, given)
        _add(db, actor, regrade)
    return regrade.id


def apply(db: Connection, actor: Actor, regrade_id: int, *, may_fall: bool) -> None:
    """Asked twice, it is done once. Asked after a failure, it goes on from there."""
    with writing(db):
        _add(db, actor, regrades.accept(db, actor, regrade_id, may_fall=may_fall))


def progress(db: Connection, regrade: Regrade) -> Job | None:
    return _next_step.find(db, _key(regrade))


def _add(db: Connection, actor: Actor, regrade: Regrade) -> None:
    arguments = {"course_id": actor.course.id, "regrade_id": regrade.id}
    _next_step.add(db, arguments, key=_key(regrade), course_id=actor.course.id)


def _key(regrade: Regrade) -> str:
    return f"{'apply' if regrade.applied_at else 'preview'} {regrade.id}"
