"""Points per student and exercise, and overriding them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, case, func, insert, select

from grader.course import assignments, members, outbox
from grader.course.assignments import Assignment
from grader.course.courses import Course, Seat
from grader.course.database import writing
from grader.course.schema import Record, items, overrides, problems, standings
from grader.errors import InputError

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


def grades(db: Connection, member_ids: Sequence[int]) -> dict[int, Grades]:
    """Two queries, however many students. The best whole problem of an exercise counts."""
    found: dict[int, Grades] = defaultdict(Grades)
    best = (
        select(problems.c.member_id, problems.c.item_id, func.max(standings.c.credit))
        .join(standings)
        .where(problems.c.member_id.in_(member_ids), standings.c.submitted > 0)
        .group_by(problems.c.member_id, problems.c.item_id)
    )
    for member_id, item_id, share in db.execute(best):
        found[member_id].credit[item_id] = share
    overridden = (
        select(overrides.c.member_id, overrides.c.item_id, OVERRIDE_POINTS)
        .select_from(overrides.join(items))
        .where(overrides.c.member_id.in_(member_ids))
        .order_by(overrides.c.id)
    )
    for member_id, item_id, points in db.execute(overridden):
        found[member_id].overrides[item_id] = points
    return found


def with_grades(db: Connection, students: Sequence[Record]) -> Iterator[tuple[Record, Grades]]:
    for start in range(0, len(students), BATCH):
        batch = students[start : start + BATCH]
        found = grades(db, [student.id for student in batch])
        yield from ((student, found[student.id]) for student in batch)


def of_course(db: Connection, course: Course) -> Iterator[tuple[Record, Grades]]:
    return with_grades(db, db.execute(members.students(course)).all())


def override(
    db: Connection, seat: Seat, member_id: int, item_id: int, points: float | None, reason: str
) -> None:
    """Set a student's points for an exercise, or with None go back to the marked score."""
    if not reason.strip():
        raise InputError("Give a reason for the override.")
    points = None if points is None else assignments.checked_points(points)
    row = {"member_id": member_id, "item_id": item_id, "points": points, "reason": reason}
    with writing(db):
        item = assignments.get_item(db, seat.course, item_id)
        members.get(db, seat.course, member_id)
        db.execute(insert(overrides), row | {"out_of": item.points, "actor_id": seat.account_id})
        outbox.queue(db, item.assignment_id, member_id)
        action = "lifted an override" if points is None else f"overrode a score to {points:g}"
        seat.record(db, action, f"{item.title}: {reason}", member_id)
