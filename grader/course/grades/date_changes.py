"""Saying whose scores an edit of an assignment's dates would change, before it is saved."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection

from grader.course.assignments import assignments
from grader.course.assignments.terms import Rules
from grader.course.courses import Actor, Role, lock
from grader.course.grades import scores
from grader.course.grades.scores import Result
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.storage.database import writing


class Change(NamedTuple):
    student: Enrolment
    before: float
    after: float


class ScoresWouldChangeError(Exception):
    """The edit was not saved. Repeating it with `digest` saves it, if the changes are the same."""

    def __init__(self, changes: Sequence[Change], digest: str) -> None:
        super().__init__(f"{len(changes)} scores would change")
        self.changes, self.digest = changes, digest


@contextmanager
def agreed(
    db: Connection, actor: Actor, assignment_id: int, rules: Rules, digest: str | None
) -> Iterator[None]:
    """A transaction for an edit to these rules. It is undone if it moves deadlines in a way that
    changes scores, unless `digest` shows that the instructor has seen those very changes."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        is_moved = _timing(assignments.get(db, actor.course, assignment_id).rules) != _timing(rules)
        students = enrolments.read(db, enrolments.students(actor.course)) if is_moved else []
        before = _results(db, actor, assignment_id, students)
        yield
        after = _results(db, actor, assignment_id, students)
        changes = [
            Change(student, old.points or 0, new.points or 0)
            for student, old, new in zip(students, before, after, strict=True)
            if _has_changed(old, new)
        ]
        seen = repr([(student.id, *points) for student, *points in changes])
        if changes and digest != (needed := hashlib.sha256(seen.encode()).hexdigest()[:16]):
            raise ScoresWouldChangeError(changes, needed)


def _timing(rules: Rules) -> tuple[object, ...]:
    return rules.opens_at, rules.due_at, rules.closes_at, rules.late_percent


def _results(db: Connection, actor: Actor, id: int, students: Sequence[Enrolment]) -> list[Result]:
    listed, ids = [assignments.get(db, actor.course, id)], [student.id for student in students]
    return [result for (result,) in scores.of_students(db, listed, ids)]


def _has_changed(old: Result, new: Result) -> bool:
    """A change of an exercise's points alone keeps every share, and needs no warning."""
    both = old.scores.keys() & new.scores.keys()
    return old.points != new.points and any(
        old.scores[i].share != new.scores[i].share for i in both
    )
