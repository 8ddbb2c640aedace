"""Giving a student a problem, and later its solution."""

from contextlib import suppress
from datetime import datetime
from functools import partial
from secrets import randbits
from typing import Any

from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import IntegrityError

from grader import clock
from grader.accounts import rate_limits
from grader.accounts.rate_limits import Rate
from grader.course import audit, outbox
from grader.course.courses import Actor
from grader.course.exercises.versions import Version, exercise_of
from grader.course.work.work import Assigned, Work, load
from grader.errors import NotFoundError, RefusedError
from grader.problems import Problem, SpecError, is_fixed
from grader.problems.practice import draw_graded
from grader.scoring.standing import Standing
from grader.scoring.stored import to_columns
from grader.storage.database import writing
from grader.storage.schema import items, problems, standings, versions

SEED_BITS = 63
SEEDS_TO_TRY = 5
REDRAWING = Rate("requests for new numbers", burst=60, seconds=10)

_NEW_PROBLEM = insert(problems).returning(problems.c.id)
_NEW_STANDING = insert(standings)


def _visible(
    db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None
) -> Assigned:
    """A student sees nothing before the assignment opens."""
    assigned = load(db, actor, item_id, at, number)
    opens_at = assigned.terms.rules.opens_at
    if opens_at and not assigned.terms.has_opened(at) and not actor.is_staff:
        raise RefusedError(f"This assignment opens {clock.show(opens_at, actor.course.zone)}.")
    return assigned


def issued(db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None) -> Work:
    """A problem that the student has opened before."""
    work = _visible(db, actor, item_id, at, number)
    if not isinstance(work, Work):
        raise NotFoundError("You have not opened this problem yet.")
    return work


def open_problem(
    db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None = None
) -> Work:
    """The student's problem, issued on their first visit."""
    assigned = _visible(db, actor, item_id, at, number)
    if isinstance(assigned, Work):
        return assigned
    _issue(db, assigned, assigned.version)
    return issued(db, actor, item_id, at, None)


def redraw(db: Connection, work: Work) -> None:
    """Issue new numbers. Asked twice from the same problem, it issues them once."""
    if work.issued.number != work.setting.drawn:
        return
    if work.draws_left() == 0:
        raise RefusedError("There are no new numbers left for this exercise.")
    rate_limits.charge(db, {f"redraw {work.actor.enrolment_id}": REDRAWING})
    latest = select(*versions.c[Version._fields]).join(items)
    row = db.execute(latest.where(items.c.id == work.setting.item_id)).one()
    _issue(db, work, Version.load(db, row))


def _issue(db: Connection, assigned: Assigned, version: Version) -> None:
    setting, student = assigned.setting, assigned.actor.enrolment_id
    problem, row = _draw(db, assigned.actor, version)
    row |= {
        "enrolment_id": student,
        "item_id": setting.item_id,
        "version_id": version.id,
        "number": setting.drawn + 1,
    }
    standing = to_columns(Standing.of_problem(problem, setting.given)) | {
        "key_version_id": version.id
    }
    # If another tab was first, its problem is the one.
    with suppress(IntegrityError), writing(db):
        id = db.execute(_NEW_PROBLEM, row).scalar_one()
        db.execute(_NEW_STANDING, standing | {"problem_id": id})
        if setting.given:
            outbox.queue(db, setting.assignment_id, student)


def _draw(db: Connection, actor: Actor, version: Version) -> tuple[Problem, dict[str, Any]]:
    """A seed on which the spec fails is the instructor's to see; the student gets another."""
    for _ in range(SEEDS_TO_TRY):
        try:
            seed, problem = draw_graded(exercise_of(version), partial(randbits, SEED_BITS))
            sheet = problem.sheet() | {"fixed": is_fixed(problem.exercise)}
            return problem, {"seed": seed, "sheet": sheet, "stored": problem.stored}
        except SpecError as fault:
            audit.record_fault(db, actor.course.id, fault)
    raise RefusedError("This exercise has a fault. Your instructor has been told.")


def open_solution(db: Connection, work: Work) -> None:
    """From here on the problem earns nothing more."""
    if not work.solution_is_open():
        raise RefusedError("The solution is not open.")
    unseen = update(standings).filter_by(problem_id=work.issued.id, solution_shown_at=None)
    with writing(db):
        db.execute(unseen.values(revision=standings.c.revision + 1, solution_shown_at=work.at))
