"""Points per student and exercise, and overriding them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, case, func, insert, select

from grader.course import outbox
from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment
from grader.course.courses import Actor, Course
from grader.course.people import enrolments
from grader.errors import InputError
from grader.storage.database import writing
from grader.storage.schema import Record, items, overrides, problems, standings

BATCH = 500

# Like a marked score, an override keeps its share when the exercise's points are changed.
OVERRIDE_POINTS = case(
    (overrides.c.out_of == 0, overrides.c.points),
    else_=overrides.c.points * (items.c.points / overrides.c.out_of),
)


@dataclass
class Grades:
    """One student's grades, by item. None stands for nothing submitted, which is not 0."""

    credit: dict[int, float] = field(default_factory=dict)
    overrides: dict[int, float | None] = field(default_factory=dict)

    def is_overridden(self, item: Record) -> bool:
        return self.overrides.get(item.id) is not None

    def of_item(self, item: Record) -> float | None:
        if self.is_overridden(item):
            return self.overrides[item.id]
        return self.credit[item.id] * item.points if item.id in self.credit else None

    def of(self, *assignments: Assignment) -> float | None:
        listed = (item for assignment in assignments for item in assignment.items)
        earned = [points for points in map(self.of_item, listed) if points is not None]
        return round(sum(earned), 2) if earned else None


def grades(db: Connection, enrolment_ids: Sequence[int]) -> dict[int, Grades]:
    """Two queries, however many students. The best whole problem of an exercise counts."""
    found: dict[int, Grades] = defaultdict(Grades)
    best = (
        select(problems.c.enrolment_id, problems.c.item_id, func.max(standings.c.credit))
        .join(standings)
        .where(problems.c.enrolment_id.in_(enrolment_ids), standings.c.submitted > 0)
        .group_by(problems.c.enrolment_id, problems.c.item_id)
    )
    for enrolment_id, item_id, share in db.execute(best):
        found[enrolment_id].credit[item_id] = share
    overridden = (
        select(overrides.c.enrolment_id, overrides.c.item_id, OVERRIDE_POINTS)
        .select_from(overrides.join(items))
        .where(overrides.c.enrolment_id.in_(enrolment_ids))
        .order_by(overrides.c.id)
    )
    for enrolment_id, item_id, points in db.execute(overridden):
        found[enrolment_id].overrides[item_id] = points
    return found


def with_grades(db: Connection, students: Sequence[Record]) -> Iterator[tuple[Record, Grades]]:
    for start in range(0, len(students), BATCH):
        batch = students[start : start + BATCH]
        found = grades(db, [student.id for student in batch])
        yield from ((student, found[student.id]) for student in batch)


def of_course(db: Connection, course: Course) -> Iterator[tuple[Record, Grades]]:
    return with_grades(db, db.execute(enrolments.students(course)).all())


def override(
    db: Connection, actor: Actor, enrolment_id: int, item_id: int, points: float | None, reason: str
) -> None:
    """Set a student's points for an exercise, or with None go back to the marked score."""
    if not reason.strip():
        raise InputError("Give a reason for the override.")
    points = None if points is None else assignments.checked_points(points)
    row = {"enrolment_id": enrolment_id, "item_id": item_id, "points": points, "reason": reason}
    with writing(db):
        item = assignments.get_item(db, actor.course, item_id)
        enrolments.get(db, actor.course, enrolment_id)
        db.execute(insert(overrides), row | {"out_of": item.points, "actor_id": actor.account_id})
        outbox.queue(db, item.assignment_id, enrolment_id)
        action = "lifted an override" if points is None else f"overrode a score to {points:g}"
        actor.record(db, action, f"{item.title}: {reason}", enrolment_id)
