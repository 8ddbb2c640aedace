"""Assignments and the exercises in them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from grader import clock
from grader.course import outbox
from grader.course.assignments import credit
from grader.course.assignments.terms import RULES, Rules
from grader.course.courses import Actor, Course, Role, lock
from grader.course.exercises import versions
from grader.errors import InputError, NotFoundError, RefusedError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import (
    Record,
    assignments,
    enrolments,
    items,
    overrides,
    problems,
    standings,
)

MAX_ITEMS = 100
MAX_POINTS = 10_000

_VERSION = schema.versions.c
_ITEMS = (
    select(items, _VERSION.name, _VERSION.title, _VERSION.topic, _VERSION.number)
    .select_from(
        items.join(schema.versions).join(assignments, items.c.assignment_id == assignments.c.id)
    )
    .order_by(items.c.position, items.c.id)
)


@dataclass(frozen=True)
class Assignment:
    id: int
    title: str
    rules: Rules
    items: Sequence[Record]

    @property
    def points(self) -> float:
        return round(float(sum(item.points for item in self.items)), 2)


def _load(db: Connection, which: ColumnElement[bool]) -> list[Assignment]:
    order = (assignments.c.due_at.asc().nulls_last(), assignments.c.id)
    query = select(assignments.c.id, assignments.c.title, *RULES).where(which).order_by(*order)
    contents: dict[int, list[Record]] = {}
    for item in db.execute(_ITEMS.where(which)):
        contents.setdefault(item.assignment_id, []).append(item)
    return [
        Assignment(id, title, Rules(*rules), contents.get(id, []))
        for id, title, *rules in db.execute(query)
    ]


def of_course(db: Connection, course: Course) -> list[Assignment]:
    """In the order in which they are due."""
    return _load(db, assignments.c.course_id == course.id)


def get(db: Connection, course: Course, assignment_id: int) -> Assignment:
    found = _load(db, (assignments.c.course_id == course.id) & (assignments.c.id == assignment_id))
    if not found:
        raise NotFoundError("There is no such assignment in this course.")
    return found[0]


def get_item(db: Connection, course: Course, item_id: int) -> Record:
    query = _ITEMS.where(assignments.c.course_id == course.id, items.c.id == item_id)
    if (item := db.execute(query).first()) is None:
        raise NotFoundError("There is no such exercise in this course.")
    return item


def create(
    db: Connection, actor: Actor, title: str, rules: Rules, points: Mapping[str, float]
) -> int:
    """`points` maps the names of the exercises, in order, to what each is worth."""
    rules.validate()
    new = insert(assignments).values(course_id=actor.course.id, title=title, **asdict(rules))
    with writing(db):
        assignment_id: int = db.execute(new.returning(assignments.c.id)).scalar_one()
        _set_items(db, actor, Assignment(assignment_id, title, rules, []), points)
        actor.record(db, "created an assignment", title)
    return assignment_id


def edit(
    db: Connection, actor: Actor, id: int, title: str, rules: Rules, points: Mapping[str, float]
) -> None:
    rules.validate()
    with writing(db):
        lock(db, actor.course)
        old = get(db, actor.course, id)
        db.execute(update(assignments).filter_by(id=id).values(title=title, **asdict(rules)))
        _set_items(db, actor, old, points)
        if (rules.due_at, rules.late_percent) != (old.rules.due_at, old.rules.late_percent):
            credit.recompute(db, id)
        outbox.queue(db, id)
        before = asdict(old.rules) | {item.name: item.points for item in old.items}
        changes = _describe(actor.course, before, asdict(rules) | dict(points))
        actor.record(db, "edited an assignment", "; ".join([title, *changes]))


def _describe(course: Course, old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    def show(value: object) -> object:
        return clock.show(value, course.zone) if isinstance(value, datetime) else value

    names = (name for name in {**old, **new} if old.get(name) != new.get(name))
    return [f"{name}: {show(old.get(name))} → {show(new.get(name))}" for name in names]


def _set_items(db: Connection, actor: Actor, old: Assignment, points: Mapping[str, float]) -> None:
    if not 0 < len(points) <= MAX_ITEMS:
        raise InputError(f"Choose from 1 to {MAX_ITEMS} exercises.")
    present = {item.name: item for item in old.items}
    for name in present.keys() - points.keys():
        _remove_item(db, present[name])
    for position, (name, worth) in enumerate(points.items()):
        values = {"position": position, "points": checked_points(worth)}
        if name in present:
            db.execute(update(items).filter_by(id=present[name].id).values(values))
        else:
            version = versions.store(db, actor.course, versions.current(db, actor.course, name))
            db.execute(insert(items).values(assignment_id=old.id, version_id=version.id, **values))


def checked_points(points: float) -> float:
    if not 0 <= points <= MAX_POINTS:
        raise InputError(f"Points run from 0 to {MAX_POINTS}.")
    return round(points, 2)


def _remove_item(db: Connection, item: Record) -> None:
    submitted = (
        select(problems.c.id)
        .select_from(problems.join(standings).join(enrolments))
        .where(problems.c.item_id == item.id, standings.c.submitted > 0)
        .where(enrolments.c.role == Role.STUDENT)
    )
    # Holding the rows keeps a submission from slipping in between the look and the removal.
    credit.hold(db, problems.c.item_id == item.id)
    if db.scalar(submitted.limit(1)) or db.scalar(select(overrides).filter_by(item_id=item.id)):
        raise RefusedError(
            f"Students have work on “{item.title}”, so it stays. Set its points to 0 instead."
        )
    db.execute(delete(problems).filter_by(item_id=item.id))
    db.execute(delete(items).filter_by(id=item.id))


def remove(db: Connection, actor: Actor, assignment_id: int) -> None:
    with writing(db):
        lock(db, actor.course)
        assignment = get(db, actor.course, assignment_id)
        for item in assignment.items:
            _remove_item(db, item)
        db.execute(delete(assignments).filter_by(id=assignment_id))
        actor.record(db, "deleted an assignment", assignment.title)


def named(db: Connection, course: Course, title_or_id: str | None) -> list[Assignment]:
    """The assignments of this title or id, or all of them for None."""
    listed = of_course(db, course)
    if title_or_id is None:
        return listed
    if found := [a for a in listed if title_or_id.casefold() in (a.title.casefold(), str(a.id))]:
        return found
    titles = ", ".join(assignment.title for assignment in listed) or "none yet"
    raise NotFoundError(f"There is no assignment {title_or_id}. The assignments are: {titles}.")
