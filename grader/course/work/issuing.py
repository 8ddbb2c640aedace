"""Giving a student a problem, and later its solution."""

from contextlib import suppress
from datetime import datetime

from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import IntegrityError

from grader import clock
from grader.accounts import rate_limits
from grader.accounts.rate_limits import Rate
from grader.course import outbox
from grader.course.assignments import spares
from grader.course.courses import Actor
from grader.course.exercises.versions import Version, exercise_of
from grader.course.work import progress
from grader.course.work.work import Assigned, Issued, Work, load
from grader.errors import NotFoundError, RefusedError
from grader.scoring.standing import Standing
from grader.scoring.stored import to_columns
from grader.storage.database import writing
from grader.storage.prepared import Prepared
from grader.storage.schema import items, problems, standings, versions

REDRAWING = Rate("requests for new numbers", burst=60, seconds=10)

_NEW_PROBLEM = Prepared(insert(problems).returning(problems.c.id))
_NEW_STANDING = Prepared(insert(standings))


class NotStartedError(RefusedError):
    def __init__(self, assignment_id: int) -> None:
        super().__init__("You have not started this exam.")
        self.assignment_id = assignment_id


def _visible(
    db: Connection, actor: Actor, item_id: int, at: datetime, number: int | None
) -> Assigned:
    """A student sees nothing before the opening or their Start, or outside their pool."""
    assigned = load(db, actor, item_id, at, number)
    terms, setting = assigned.terms, assigned.setting
    if actor.is_staff:
        return assigned
    if terms.awaits_start:
        raise NotStartedError(setting.assignment_id)
    if terms.opens_at and not terms.has_opened(at):
        raise RefusedError(
            f"This assignment opens {clock.show(terms.opens_at, actor.course.zone)}."
        )
    if setting.pool and not setting.drawn:
        theirs = progress.steps(db, actor, setting.assignment_id)
        if item_id not in {step.id for step in theirs}:
            raise NotFoundError("There is no such problem in this course.")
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
    with suppress(IntegrityError):  # if another tab was first, its problem is the one
        work = _issue_first(db, assigned)
        if work and not work.terms.is_closed(at):  # a class that opens at once saves a query each
            return work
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
    version = Version.load(db, row)
    drawn = spares.draw(db, work.actor.course, exercise_of(version))
    with suppress(IntegrityError), writing(db):
        _store(db, work, version, drawn)


def _issue_first(db: Connection, assigned: Assigned) -> Work | None:
    """A spare problem, which is returned. Without one, a problem is drawn now."""
    setting, course, version = assigned.setting, assigned.actor.course, assigned.version
    with writing(db):
        if drawn := spares.take(db, setting.item_id, version.id):
            return _store(db, assigned, version, drawn)
    drawn = spares.draw(db, course, exercise_of(version))
    with writing(db):
        _store(db, assigned, version, drawn)
        spares.schedule(db, course, setting.assignment_id, assigned.terms.rules)
    return None


def _store(db: Connection, assigned: Assigned, version: Version, drawn: spares.Drawn) -> Work:
    setting = assigned.setting._replace(drawn=assigned.setting.drawn + 1)
    student, parts = assigned.actor.enrolment_id, drawn["sheet"]["parts"]
    whose = {"enrolment_id": student, "item_id": setting.item_id, "number": setting.drawn}
    weights = {part["id"]: part["weight"] for part in parts}
    standing = Standing.start(weights, [p["id"] for p in parts if p["guessable"]], setting.given)
    [[id]] = _NEW_PROBLEM.run(db, drawn | whose | {"version_id": version.id})
    keys = {"problem_id": id, "key_version_id": version.id}
    _NEW_STANDING.run(db, to_columns(standing) | keys)
    if setting.given:
        outbox.queue(db, setting.assignment_id, student)
    new = Issued(id, setting.drawn, drawn["stored"], drawn["sheet"])
    return Work(assigned.actor, assigned.at, assigned.terms, setting, version, new, standing)


def open_solution(db: Connection, work: Work) -> None:
    """From here on the problem earns nothing more."""
    if not work.solution_is_open():
        raise RefusedError("The solution is not open.")
    unseen = update(standings).filter_by(problem_id=work.issued.id, solution_shown_at=None)
    with writing(db):
        db.execute(unseen.values(revision=standings.c.revision + 1, solution_shown_at=work.at))
