"""Setting, changing and deleting assignments."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select, update

from grader import clock
from grader.course import outbox
from grader.course.assignments import assignments, extensions, release, spares, wording
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.pools import Pool
from grader.course.assignments.pools import validate as validate_pools
from grader.course.assignments.terms import Rules
from grader.course.courses import Actor, Role, lock
from grader.course.exercises import versions
from grader.errors import InputError, RefusedError
from grader.points import rounded
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import enrolments, items, overrides, problems, standings
from grader.storage.schema.exams import sittings

MAX_ITEMS = 100
MAX_POINTS = 10_000


def create(
    db: Connection,
    actor: Actor,
    title: str,
    rules: Rules,
    points: Mapping[str, float],
    pools: Sequence[Pool] = (),
) -> int:
    """`points` maps the names of the exercises, in order, to what each is worth."""
    actor.require(Role.INSTRUCTOR)
    rules.validate()
    new = insert(schema.assignments).values(course_id=actor.course.id, title=title, **asdict(rules))
    with writing(db):
        id: int = db.execute(new.returning(schema.assignments.c.id)).scalar_one()
        _set_items(db, actor, Assignment(id, title, rules, []), points, pools)
        made = assignments.get(db, actor.course, id)
        _add_jobs(db, actor, made)
        actor.record(db, "created an assignment", wording.summary(made, actor.course.zone))
    return id


def edit(
    db: Connection,
    actor: Actor,
    id: int,
    title: str,
    rules: Rules,
    points: Mapping[str, float],
    pools: Sequence[Pool] | None = None,
) -> None:
    """Without `pools`, they stay as they are."""
    actor.require(Role.INSTRUCTOR)
    rules.validate()
    with writing(db):
        lock(db, actor.course)
        old = assignments.get(db, actor.course, id)
        db.execute(update(schema.assignments).filter_by(id=id).values(title=title, **asdict(rules)))
        _set_items(db, actor, old, points, old.pools if pools is None else pools)
        new = assignments.get(db, actor.course, id)
        _refuse_unfair(db, old, new)
        if _opens_again(old.rules, rules):
            release.undo(db, actor, new)
        _add_jobs(db, actor, new)
        if rules.eases(old.rules):
            extensions.note_grant_to_class(db, old)
        outbox.queue(db, id)
        if changes := wording.changes(old, new, actor.course.zone):
            actor.record(db, "edited an assignment", f"“{title}”. {changes}")


def _add_jobs(db: Connection, actor: Actor, assignment: Assignment) -> None:
    spares.schedule(db, actor.course, assignment.id, assignment.rules)
    release.schedule(db, actor, assignment)


def _opens_again(old: Rules, new: Rules) -> bool:
    """A release was for the old dates. With new ones, students have yet to sit the exam."""
    is_moved = (old.due_at, old.is_exam) != (new.due_at, new.is_exam)
    return is_moved and not clock.has_passed(new.due_at, clock.now())


def _refuse_unfair(db: Connection, old: Assignment, new: Assignment) -> None:
    """Either change would take away what a student is working on."""
    if old.rules.is_exam != new.rules.is_exam and _has_begun(db, old):
        change = "stop being" if old.rules.is_exam else "become"
        raise RefusedError(
            f"Students have started, so this cannot {change} an exam, "
            "which is an assignment with a time limit or an access code."
        )
    before, after = ({(frozenset(names), n) for names, n in each.pools} for each in (old, new))
    if before != after and _has_begun(db, old):
        raise RefusedError("Students have started, so the pools cannot change.")


def _has_begun(db: Connection, assignment: Assignment) -> bool:
    return _is_sat(db, assignment.id) or any(_has_work(db, item) for item in assignment.items)


def _is_sat(db: Connection, assignment_id: int) -> bool:
    started = select(sittings.c.enrolment_id).filter_by(assignment_id=assignment_id)
    started = started.join(enrolments).where(enrolments.c.role == Role.STUDENT)
    return db.scalar(started.limit(1)) is not None


def remove(db: Connection, actor: Actor, assignment_id: int) -> None:
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        assignment = assignments.get(db, actor.course, assignment_id)
        for item in assignment.items:
            _remove_item(db, item)
        db.execute(delete(schema.assignments).filter_by(id=assignment_id))
        actor.record(db, "deleted an assignment", wording.summary(assignment, actor.course.zone))


def checked_points(points: float) -> float:
    if not 0 <= points <= MAX_POINTS:
        raise InputError(f"Points run from 0 to {MAX_POINTS}.")
    return rounded(points)


def _set_items(
    db: Connection,
    actor: Actor,
    old: Assignment,
    points: Mapping[str, float],
    pools: Sequence[Pool],
) -> None:
    if not 0 < len(points) <= MAX_ITEMS:
        raise InputError(f"Choose from 1 to {MAX_ITEMS} exercises.")
    points = {name: checked_points(worth) for name, worth in points.items()}
    validate_pools(pools, points)
    places = {name: (n, pool.take) for n, pool in enumerate(pools, 1) for name in pool.names}
    present = {item.name: item for item in old.items}
    for name in present.keys() - points.keys():
        _remove_item(db, present[name])
    for position, (name, worth) in enumerate(points.items()):
        pool, take = places.get(name, (None, None))
        values = {"position": position, "points": worth, "pool": pool, "take": take}
        if name in present:
            db.execute(update(items).filter_by(id=present[name].id).values(values))
        else:
            version = versions.store(db, actor.course, versions.current(db, actor.course, name))
            db.execute(insert(items).values(assignment_id=old.id, version_id=version.id, **values))


def _remove_item(db: Connection, item: Item) -> None:
    """Staff's own tries go with it. Work that someone did as a student never does."""
    its = standings.c.problem_id.in_(select(problems.c.id).filter_by(item_id=item.id))
    # Locking the rows keeps a submission from slipping in between the look and the removal.
    db.execute(update(standings).where(its).values(revision=standings.c.revision + 1))
    if _has_work(db, item) or _is_sat(db, item.assignment_id):
        raise RefusedError(
            f"Students have work on “{item.title}”, so it stays. Set its points to 0 instead."
        )
    db.execute(delete(problems).filter_by(item_id=item.id))
    db.execute(delete(items).filter_by(id=item.id))


def _has_work(db: Connection, item: Item) -> bool:
    submitted = (
        select(problems.c.id)
        .select_from(problems.join(standings).join(enrolments))
        .where(problems.c.item_id == item.id, standings.c.submitted > 0)
        .where(standings.c.by_student | (enrolments.c.role == Role.STUDENT))
    )
    overridden = select(overrides.c.id).filter_by(item_id=item.id)
    return bool(db.scalar(submitted.limit(1)) or db.scalar(overridden.limit(1)))
