"""Drawing problems, and drawing them ahead so that a whole class can open them at once.

A spare problem belongs to nobody, so no student counts as having started. It is drawn from one
version, and is issued only while that version is the one that is set.
"""

import time
from datetime import timedelta
from functools import partial
from math import ceil
from secrets import randbits
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from grader import clock
from grader.course import audit, courses
from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.pools import groups
from grader.course.assignments.terms import Rules, Terms
from grader.course.courses import Course
from grader.course.exercises import versions
from grader.course.people import enrolments
from grader.errors import NotFoundError, RefusedError
from grader.problems import Exercise, SpecError, is_fixed
from grader.problems.practice import draw_graded
from grader.storage import jobs, schema
from grader.storage.jobs import Lane, Run
from grader.storage.prepared import Prepared
from grader.storage.schema import problems
from grader.storage.schema.exams import spare_problems

Drawn = dict[str, Any]  # a problem's `seed`, `stored` and `sheet`

SEED_BITS = 63
SEEDS_TO_TRY = 5
SMALL_CLASS = 20  # so few students can have their problems drawn while they wait
LEAD = timedelta(hours=1)  # drawing begins this long before the opening
PAUSE = timedelta(minutes=2)  # until then it looks for new versions and students this often
SLICE_SECONDS = 2  # then the course's other jobs get a turn
POOL_MARGIN = 1.2  # an exercise of a pool may be dealt to more students than its share

_DRAWN = ("seed", "stored", "sheet")
_ONE = (
    select(spare_problems.c.id)
    .filter_by(item_id=bindparam("item"), version_id=bindparam("version"))
    .limit(1)
    .with_for_update(skip_locked=True)
)
_TAKE = Prepared(
    delete(spare_problems)
    .where(spare_problems.c.id == _ONE.scalar_subquery().correlate(None))
    .returning(*spare_problems.c[_DRAWN])
)


def draw(db: Connection, course: Course, exercise: Exercise) -> Drawn:
    """A seed on which the spec fails is the instructor's to see; the student gets another."""
    for _ in range(SEEDS_TO_TRY):
        try:
            seed, problem = draw_graded(exercise, partial(randbits, SEED_BITS))
            sheet = problem.sheet() | {"fixed": is_fixed(exercise)}
            return {"seed": seed, "sheet": sheet, "stored": problem.stored}
        except SpecError as fault:
            audit.record_fault(db, course.id, fault)
    raise RefusedError("This exercise has a fault. Your instructor has been told.")


def take(db: Connection, item_id: int, version_id: int) -> Drawn | None:
    """Call it in the transaction that issues the problem."""
    row = _TAKE.first(db, {"item": item_id, "version": version_id})
    return dict(zip(_DRAWN, row, strict=True)) if row else None


def schedule(db: Connection, course: Course, assignment_id: int, rules: Rules) -> None:
    """When an assignment is saved, and whenever a student finds no spare."""
    now = clock.now()
    opens_at = rules.opens_at or now
    if opens_at > now or _class_size(db, course) > SMALL_CLASS:
        arguments, at = {"assignment_id": assignment_id}, max(now, opens_at - LEAD)
        _draw_ahead.add(
            db, arguments, key=str(assignment_id), course_id=course.id, at=at, again=True
        )


def _class_size(db: Connection, course: Course) -> int:
    count = select(func.count()).select_from(schema.enrolments)
    return db.execute(count.where(enrolments.is_student(course))).scalar_one()


@jobs.task("draw-ahead", Lane.LONG)
def _draw_ahead(run: Run, assignment_id: int) -> None:
    db, course = run.db, courses.get(run.db, run.row.course_id)
    try:
        assignment = assignments.get(db, course, assignment_id)
    except NotFoundError:
        return
    terms, now = Terms.of(assignment.rules), clock.now()
    _discard_outdated(run, assignment, is_closed=terms.is_closed(now))
    if terms.is_closed(now):
        return
    for item, wanted in _wanted(db, course, assignment):
        if _draw_some(run, course, item, wanted):
            run.repeat_at = clock.now()
            return
    run.repeat_at = terms.ends_at if terms.has_opened(now) else now + PAUSE


def _discard_outdated(run: Run, assignment: Assignment, *, is_closed: bool) -> None:
    with run.writing():
        for item in assignment.items:
            its = delete(spare_problems).filter_by(item_id=item.id)
            older = spare_problems.c.version_id != item.version_id
            run.db.execute(its if is_closed else its.where(older))


def _wanted(db: Connection, course: Course, assignment: Assignment) -> list[tuple[Item, int]]:
    """How many more spares each exercise needs."""
    if (students := _class_size(db, course)) <= SMALL_CLASS:
        return []
    opened = select(func.count()).select_from(problems.join(schema.enrolments))
    opened = opened.where(problems.c.number == 1, enrolments.is_student(course))
    wanted = []
    for members, count in groups(assignment.items):
        share = min(students, ceil(POOL_MARGIN * students * count / len(members)))
        for item in members:
            spare = select(func.count()).select_from(spare_problems).filter_by(item_id=item.id)
            counts = spare, opened.where(problems.c.item_id == item.id)
            wanted.append((item, share - sum(db.execute(each).scalar_one() for each in counts)))
    return [(item, count) for item, count in wanted if count > 0]


def _draw_some(run: Run, course: Course, item: Item, wanted: int) -> bool:
    """Returns False if the exercise has a fault, which `draw` has reported."""
    exercise = versions.exercise_of(versions.get(run.db, item.version_id))
    rows: list[Drawn] = []
    until = time.monotonic() + SLICE_SECONDS
    try:
        while len(rows) < wanted and (not rows or time.monotonic() < until):
            rows.append(draw(run.db, course, exercise))
    except RefusedError:
        return False
    with run.writing():
        new = insert(spare_problems).values(item_id=item.id, version_id=item.version_id)
        run.db.execute(new, rows)
    return True
