"""How far a student is through an assignment. It says nothing of marks, which may be withheld."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, bindparam, or_, select, union

from grader.course.assignments import pools
from grader.course.courses import Actor
from grader.storage.prepared import Prepared
from grader.storage.schema import (
    assignments,
    items,
    kept_scores,
    overrides,
    problems,
    standings,
    versions,
)


class Step(NamedTuple):
    id: int  # of the item
    title: str
    is_answered: bool  # in every part, on some set of numbers
    pool: int | None
    take: int | None


def theirs(table: Table) -> ColumnElement[bool]:
    """The rows of some `students` for some `items`."""
    students = table.c.enrolment_id.in_(bindparam("students"))
    return students & table.c.item_id.in_(bindparam("items"))


def _any(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Not EXISTS, for which PostgreSQL may first read the rows of every student."""
    own = table.c.item_id == items.c.id, table.c.enrolment_id == bindparam("student")
    return select(table.c.item_id).where(*own, *conditions).limit(1).scalar_subquery().is_not(None)


_IS_ANSWERED = _any(
    problems, standings.c.problem_id == problems.c.id, standings.c.answered >= standings.c.asked
)
# A student has had an exercise if they have a row for it in any of these.
_TRACES = (problems, overrides, kept_scores)
_HAD = items.c.pool.is_not(None) & or_(*map(_any, _TRACES))
_HAD_BY = union(*(select(*t.c["enrolment_id", "item_id"]).where(theirs(t)) for t in _TRACES))
_STEPS = Prepared(
    select(items.c.id, versions.c.title, _IS_ANSWERED, *items.c["pool", "take"])
    .add_columns(_HAD.label("had"), assignments.c.shuffled)
    .select_from(items.join(versions).join(assignments, items.c.assignment_id == assignments.c.id))
    .where(assignments.c.id == bindparam("id"), assignments.c.course_id == bindparam("course"))
    .order_by(items.c.position, items.c.id)
)


def steps(db: Connection, actor: Actor, assignment_id: int) -> list[Step]:
    """The student's exercises, in their order. Every problem page shows them: one query."""
    keys = {"id": assignment_id, "course": actor.course.id, "student": actor.enrolment_id}
    rows = _STEPS.run(db, keys)
    every, had = [Step(*row[:-2]) for row in rows], {row[0] for row in rows if row[-2]}
    return pools.deal(every, actor.enrolment_id, had, shuffled=bool(rows and rows[0][-1]))


def had_by(db: Connection, students: Collection[int], pooled: list[int]) -> dict[int, set[int]]:
    """For `pools.deal`: which of these items each student has had."""
    found: dict[int, set[int]] = defaultdict(set)
    rows = db.execute(_HAD_BY, {"students": [*students], "items": pooled}) if pooled else ()
    for student, item_id in rows:
        found[student].add(item_id)
    return found
