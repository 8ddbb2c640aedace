"""How far a student is through an assignment. It says nothing of marks, which may be withheld."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, select

from grader.course.courses import Actor
from grader.storage.schema import assignments, items, problems, standings, versions


class Step(NamedTuple):
    item_id: int
    title: str
    is_answered: bool  # in every part, on some set of numbers


_IS_ANSWERED = exists().where(
    problems.c.item_id == items.c.id,
    problems.c.enrolment_id == bindparam("student"),
    standings.c.problem_id == problems.c.id,
    standings.c.answered >= standings.c.asked,
)
_STEPS = (
    select(items.c.id, versions.c.title, _IS_ANSWERED)
    .select_from(items.join(versions).join(assignments, items.c.assignment_id == assignments.c.id))
    .where(assignments.c.id == bindparam("id"), assignments.c.course_id == bindparam("course"))
    .order_by(items.c.position, items.c.id)
)


def steps(db: Connection, actor: Actor, assignment_id: int) -> list[Step]:
    """The assignment's exercises, in order. Every problem page shows them, so this is one query."""
    keys = {"id": assignment_id, "course": actor.course.id, "student": actor.enrolment_id}
    return [Step(*row) for row in db.execute(_STEPS, keys)]
