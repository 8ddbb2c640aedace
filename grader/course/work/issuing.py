"""Giving a student a problem, and later its solution."""

from contextlib import suppress
from datetime import datetime
from secrets import randbits

from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import IntegrityError

from grader import clock
from grader.accounts import rate_limits
from grader.accounts.rate_limits import Rate
from grader.course import audit
from grader.course.courses import Actor
from grader.course.exercises.versions import exercise_of
from grader.course.work.work import Work, load
from grader.errors import RefusedError
from grader.problems import SpecError
from grader.problems.practice import draw_graded
from grader.storage.database import writing
from grader.storage.schema import Record, items, problems, standings, versions

SEED_BITS = 63
SEEDS_TO_TRY = 5
REDRAWING = Rate("requests for new numbers", burst=60, seconds=10)

_NEW_PROBLEM = insert(problems).returning(problems.c.id)
_NEW_STANDING = insert(standings)


def visible(db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None) -> Work:
    """Like `load`, but for the student, who sees nothing before the assignment opens."""
    work = load(db, actor, item_id, at, number)
    opens_at = work.terms.rules.opens_at
    if opens_at and not work.terms.has_opened(at) and not actor.is_staff:
        raise RefusedError(f"This assignment opens {clock.show(opens_at, actor.course.zone)}.")
    return work


def open_problem(
    db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None = None
) -> Work:
    """The student's problem, issued on their first visit."""
    work = visible(db, actor, item_id, at, number)
    if work.is_issued:
        return work
    _issue(db, work, work.row, number=1)
    return load(db, actor, item_id, at)


def redraw(db: Connection, work: Work) -> None:
    """Issue new numbers. Asked twice from the same problem, it issues them once."""
    if work.row.number != work.row.drawn:
        return
    if work.draws_left() == 0:
        raise RefusedError("There are no new numbers left for this exercise.")
    rate_limits.charge(db, {f"redraw {work.actor.enrolment_id}": REDRAWING})
    latest = select(items.c.version_id, *versions.c["name", "source"]).join(versions)
    version = db.execute(latest.where(items.c.id == work.row.item_id)).one()
    _issue(db, work, version, work.row.drawn + 1)


def _issue(db: Connection, work: Work, version: Record, number: int) -> None:
    row = {
        **_draw(db, work.actor, version),
        "enrolment_id": work.actor.enrolment_id,
        "item_id": work.row.item_id,
        "version_id": version.version_id,
        "number": number,
    }
    # If another tab was first, its problem is the one.
    with suppress(IntegrityError), writing(db):
        id = db.execute(_NEW_PROBLEM, row).scalar_one()
        db.execute(_NEW_STANDING, {"problem_id": id, "key_version_id": version.version_id})


def _draw(db: Connection, actor: Actor, version: Record) -> dict[str, object]:
    """A seed on which the spec fails is the instructor's to see; the student gets another."""
    for _ in range(SEEDS_TO_TRY):
        try:
            seed, problem = draw_graded(exercise_of(version), lambda: randbits(SEED_BITS))
            return {"seed": seed, "sheet": problem.sheet(), "stored": problem.stored}
        except SpecError as fault:
            audit.record_fault(db, actor.course.id, fault)
    raise RefusedError("This exercise has a fault. Your instructor has been told.")


def open_solution(db: Connection, work: Work) -> None:
    """From here on the problem earns nothing more."""
    if not work.solution_is_open():
        raise RefusedError("The solution is not open.")
    unseen = update(standings).filter_by(problem_id=work.row.problem_id, solution_shown_at=None)
    with writing(db):
        db.execute(unseen.values(revision=standings.c.revision + 1, solution_shown_at=work.at))
