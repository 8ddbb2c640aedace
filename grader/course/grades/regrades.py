"""Marking an exercise's submissions again: a preview, then applying exactly what it showed.

Both steps are jobs that take a few students at a time, so they never hold up a submission. A
student whose result is no longer what the preview showed is left out, and gets a new preview.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cache, partial
from typing import TypeVar

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    delete,
    func,
    insert,
    select,
    union,
    update,
)

from grader import clock, parallel
from grader.course import outbox
from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment, Item
from grader.course.courses import Actor, Role, lock
from grader.course.exercises import versions
from grader.course.grades import gradebook, replays
from grader.course.grades.replays import Outcome, Target
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.errors import InputError, NotFoundError, RefusedError
from grader.points import rounded
from grader.storage import schema
from grader.storage.database import open_engine, writing
from grader.storage.schema import items, kept_scores, problems, regrade_changes, regrades, standings

BATCH = 50  # students
LARGE = 10_000  # submissions to one exercise, which take some seconds to mark
MOST_PROCESSES = 4  # each takes about 80 MiB
T = TypeVar("T")
Report = Callable[[int, int], None]  # is told how many students are done, and of how many
Points = tuple[float | None, float | None]  # before and after


@dataclass(frozen=True)
class Regrade:
    id: int
    item_id: int
    version_id: int
    given: list[str]
    may_fall: bool
    actor_id: int | None
    follows_id: int | None
    unfit: dict[str, int]  # for each reason, how many problems keep their marks
    created_at: datetime
    previewed_at: datetime | None
    applied_at: datetime | None
    finished_at: datetime | None


@dataclass(frozen=True)
class Change:
    """A student's points before and after. An override hides the change and stays in force."""

    student: Enrolment
    before: float | None
    after: float | None
    is_overridden: bool
    is_applied: bool

    @property
    def falls(self) -> bool:
        return (self.after or 0) < (self.before or 0)


_REGRADES = select(*regrades.c[tuple(field.name for field in fields(Regrade))])
_DECIDED = regrades.c.applied_at.is_not(None) | regrades.c.follows_id.is_not(None)


def get(db: Connection, actor: Actor, regrade_id: int) -> Regrade:
    actor.require(Role.INSTRUCTOR)
    if (row := db.execute(_REGRADES.filter_by(id=regrade_id)).first()) is None:
        raise NotFoundError("There is no such regrade.")
    assignments.get_item(db, actor.course, row.item_id)
    return Regrade(*row)


def of_item(db: Connection, actor: Actor, item: Item) -> list[Regrade]:
    """Those that were applied, or that wait for students who were left out. Newest first."""
    actor.require(Role.INSTRUCTOR)
    query = _REGRADES.filter_by(item_id=item.id).where(_DECIDED).order_by(regrades.c.id.desc())
    return [Regrade(*row) for row in db.execute(query)]


def unfinished(db: Connection, assignment: Assignment) -> dict[int, int]:
    """By item, the id of its latest regrade, where some students still wait for that."""
    query = select(*regrades.c["item_id", "id", "finished_at"]).where(_DECIDED)
    rows = db.execute(query.where(regrades.c.item_id.in_([item.id for item in assignment.items])))
    latest = {row.item_id: row for row in sorted(rows, key=lambda row: row.id)}
    return {item_id: row.id for item_id, row in latest.items() if not row.finished_at}


def follow_up(db: Connection, regrade: Regrade) -> int | None:
    """The id of the new preview for the students whom this regrade left out."""
    of_item = select(regrades.c.id).filter_by(item_id=regrade.item_id)
    id: int | None = db.scalar(of_item.filter_by(follows_id=regrade.id))
    return id


def changes(db: Connection, actor: Actor, regrade: Regrade) -> list[Change]:
    actor.require(Role.INSTRUCTOR)
    query = select(regrade_changes).filter_by(regrade_id=regrade.id)
    rows = {row.enrolment_id: row[2:] for row in db.execute(query)}
    everyone = enrolments.read(db, enrolments.everyone(actor.course))
    return [Change(each, *rows[each.id]) for each in everyone if each.id in rows]


def start(
    db: Connection, actor: Actor, item: Item, given: Collection[str] | None = None
) -> Regrade:
    """A regrade by the exercise's latest version, which has yet to be previewed.

    `given` are the parts for which everyone gets full marks; by default, as before.
    """
    actor.require(Role.INSTRUCTOR)
    exercise = versions.current(db, actor.course, item.name)
    if unknown := [id for id in given or () if id not in exercise.parts]:
        raise InputError(
            f"There is no part {unknown[0]}. The parts are: {', '.join(exercise.parts)}."
        )
    given = [id for id in exercise.parts if id in (item.given if given is None else given)]
    with writing(db):
        version = versions.store(db, actor.course, exercise)
        new = insert(regrades).values(item_id=item.id, version_id=version.id, given=given)
        return get(db, actor, db.execute(new.returning(regrades.c.id)).scalar_one())


def preview(db: Connection, actor: Actor, regrade: Regrade, report: Report) -> None:
    """Work out whose score would change, and store that list."""
    target, unfit, listed = _target(db, actor, regrade), Counter[str](), []
    students = _students(db, actor, regrade)
    batches = _batches(students)
    with _outcomes(db, actor, regrade, target, batches) as results:
        for found in _reporting(results, len(students), report):
            every = [replay for outcome in found for replay in outcome.replays]
            replays.remember(db, target, every)
            unfit.update(replay.unfit for replay in every if replay.unfit)
            listed += [_listing(each) for each in found if students[each.student] and _moves(each)]
    with writing(db):
        waiting = update(regrades).filter_by(id=regrade.id, previewed_at=None)
        if db.execute(waiting.values(previewed_at=clock.now(), unfit=unfit)).rowcount and listed:
            db.execute(insert(regrade_changes).values(regrade_id=regrade.id), listed)


def _outcomes(
    db: Connection, actor: Actor, regrade: Regrade, target: Target, batches: Sequence[list[int]]
) -> AbstractContextManager[Iterator[list[Outcome]]]:
    """A large class is marked on several cores. Programs are not, since a clock limits them."""
    sent = select(func.sum(standings.c.submitted)).select_from(problems.join(standings))
    is_large = (db.scalar(sent.where(problems.c.item_id == regrade.item_id)) or 0) >= LARGE
    processes = min(parallel.cores(), MOST_PROCESSES, len(batches))
    if processes < 2 or target.exercise.runs_code or not is_large:
        return nullcontext(replays.outcomes(db, target, batch) for batch in batches)
    work = partial(_outcomes_afresh, db.engine.url, actor, regrade)
    return parallel.mapping_afresh(work, batches, processes)


def _outcomes_afresh(url: URL, actor: Actor, regrade: Regrade, batch: list[int]) -> list[Outcome]:
    with _engine(url).connect() as db:
        return replays.outcomes(db, _target(db, actor, regrade), batch)


@cache
def _engine(url: URL) -> Engine:
    return open_engine(url, serving=False)


def accept(db: Connection, actor: Actor, regrade_id: int, *, may_fall: bool) -> Regrade:
    """Decide to apply a preview. New problems use its version at once; `apply` does the rest."""
    with writing(db):
        lock(db, actor.course)
        regrade = get(db, actor, regrade_id)
        if regrade.applied_at:
            return regrade
        item = assignments.get_item(db, actor.course, regrade.item_id)
        _refuse_outdated(db, actor, regrade, item)
        marking = {"version_id": regrade.version_id, "given": regrade.given}
        db.execute(update(items).filter_by(id=item.id).values(marking))
        decided = {"may_fall": may_fall, "actor_id": actor.account_id, "applied_at": clock.now()}
        db.execute(update(regrades).filter_by(id=regrade.id).values(decided))
        regrade = get(db, actor, regrade_id)
        actor.record(db, "regraded", _summary(db, actor, regrade, item))
    return regrade


class OutdatedError(RefusedError):
    """The preview is no longer of what a regrade would do."""


def _refuse_outdated(db: Connection, actor: Actor, regrade: Regrade, item: Item) -> None:
    if not regrade.previewed_at:
        raise RefusedError("The preview is not ready yet.")
    latest = versions.current(db, actor.course, item.name)
    if latest.version != _target(db, actor, regrade).exercise.version:
        raise OutdatedError("The exercise was published again after that preview.")
    if _is_overtaken(db, regrade):
        raise OutdatedError("Another regrade was applied after that preview.")


def _is_overtaken(db: Connection, regrade: Regrade) -> bool:
    since = regrades.c.applied_at > (regrade.applied_at or regrade.created_at)
    return bool(db.scalar(select(regrades.c.id).filter_by(item_id=regrade.item_id).where(since)))


def _summary(db: Connection, actor: Actor, regrade: Regrade, item: Item) -> str:
    title = assignments.get(db, actor.course, item.assignment_id).title
    number = versions.get(db, regrade.version_id).number
    given = f" Everyone gets full marks for: {', '.join(regrade.given)}." * bool(regrade.given)
    falling = "Scores may fall." if regrade.may_fall else "No score falls."
    return f"“{item.title}” in “{title}”, by version {number}.{given} {falling}"


def apply(db: Connection, actor: Actor, regrade: Regrade, report: Report) -> None:
    """Store an accepted regrade. After a crash it can be run again, and goes on."""
    target, listed = _target(db, actor, regrade), changes(db, actor, regrade)
    shown = {change.student.id: (change.before, change.after) for change in listed}
    done = {change.student.id for change in listed if change.is_applied}
    students = _students(db, actor, regrade)
    left_out: list[Outcome] = []
    remaining = [id for id in students if id not in done]
    for batch in _reporting(_batches(remaining), len(remaining), report):
        while batch:
            if _is_overtaken(db, regrade):  # going on would bring an older key back
                _finish(db, regrade, [])
                return
            agreeing: list[Outcome] = []
            for outcome in replays.outcomes(db, target, batch):
                is_listed = students[outcome.student] and _moves(outcome)
                differs = is_listed and shown.get(outcome.student) != _points(outcome)
                (left_out if differs else agreeing).append(outcome)
            stored = _store(db, actor, regrade, target, agreeing)
            batch = [outcome.student for outcome in agreeing if outcome.student not in stored]
    _finish(db, regrade, left_out)


def _store(
    db: Connection, actor: Actor, regrade: Regrade, target: Target, found: Sequence[Outcome]
) -> set[int]:
    """Returns the students who were stored. The others have just submitted."""
    with writing(db):
        found = replays.unchanged_since(db, target.item, found)
        replays.store(db, target, found, regrade.may_fall)
        if moved := [outcome for outcome in found if _moves(outcome)]:
            theirs = regrade_changes.c.enrolment_id.in_([outcome.student for outcome in moved])
            listed = update(regrade_changes).filter_by(regrade_id=regrade.id).where(theirs)
            db.execute(listed.values(is_applied=True))
        for outcome in moved:
            _announce(db, actor, regrade, target, outcome)
    return {outcome.student for outcome in found}


def _announce(
    db: Connection, actor: Actor, regrade: Regrade, target: Target, outcome: Outcome
) -> None:
    before, after = _points(outcome)
    outbox.queue(db, target.assignment.id, outcome.student)
    detail = gradebook.describe(target.assignment, target.item, before, after)
    if (after or 0) < (before or 0) and not regrade.may_fall:
        detail += " The higher score is kept."
    if outcome.before.is_overridden:
        detail += " Their override stays in force."
    actor.record(db, "regraded a score", detail, outcome.student)


def _finish(db: Connection, regrade: Regrade, left_out: Sequence[Outcome]) -> None:
    running = update(regrades).filter_by(id=regrade.id, finished_at=None)
    with writing(db):
        db.execute(delete(schema.previewed_marks).filter_by(regrade_id=regrade.id))
        if db.execute(running.values(finished_at=clock.now())).rowcount and left_out:
            new = insert(regrades).values(
                item_id=regrade.item_id,
                version_id=regrade.version_id,
                given=regrade.given,
                follows_id=regrade.id,
                previewed_at=clock.now(),
            )
            id = db.execute(new.returning(regrades.c.id)).scalar_one()
            db.execute(insert(regrade_changes).values(regrade_id=id), [*map(_listing, left_out)])


def _target(db: Connection, actor: Actor, regrade: Regrade) -> Target:
    item = assignments.get_item(db, actor.course, regrade.item_id)
    exercise = versions.exercise_of(versions.get(db, regrade.version_id))
    return Target(
        regrade.id,
        regrade.version_id,
        assignments.get(db, actor.course, item.assignment_id),
        item,
        exercise,
        regrade.given,
    )


def _students(db: Connection, actor: Actor, regrade: Regrade) -> dict[int, bool]:
    """Whom the regrade concerns, and whether a change is listed: staff's own tries are not."""
    table = schema.enrolments
    whom: ColumnElement[bool]
    if regrade.follows_id:
        whom = table.c.id.in_(
            select(regrade_changes.c.enrolment_id).filter_by(regrade_id=regrade.id)
        )
    else:
        having = [
            select(t.c.enrolment_id).filter_by(item_id=regrade.item_id)
            for t in (problems, kept_scores)
        ]
        whom = table.c.id.in_(union(*having))
        whom = whom | enrolments.is_student(actor.course) if regrade.given else whom
    query = select(table.c.id, table.c.role).where(whom).order_by(table.c.id)
    return {id: role == Role.STUDENT for id, role in db.execute(query)}


def _batches(students: Collection[int]) -> list[list[int]]:
    ids = list(students)
    return [ids[start : start + BATCH] for start in range(0, len(ids), BATCH)]


def _reporting(batches: Iterable[T], students: int, report: Report) -> Iterator[T]:
    for number, batch in enumerate(batches):
        report(number * BATCH, students)
        yield batch


def _points(outcome: Outcome) -> Points:
    before, after = outcome.before.marked_points, outcome.after.marked_points
    return None if before is None else rounded(before), None if after is None else rounded(after)


def _moves(outcome: Outcome) -> bool:
    before, after = _points(outcome)
    return before != after


def _listing(outcome: Outcome) -> dict[str, object]:
    before, after = _points(outcome)
    whose = {"enrolment_id": outcome.student, "is_overridden": outcome.before.is_overridden}
    return {**whose, "before": before, "after": after}
