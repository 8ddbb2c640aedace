"""A course's grading scheme: its categories, the assignments that count, and who is excused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from grader.course import outbox
from grader.course.assignments import assignments
from grader.course.courses import Actor, Course, Role, lock
from grader.course.people import enrolments
from grader.errors import InputError
from grader.lazy import lazy
from grader.points import rounded, show
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import assignment_categories, categories, excusals

MAX_CATEGORIES = 20
MAX_WEIGHT = 1000
MAX_DROPS = 100
T = TypeVar("T")


class Category(NamedTuple):
    name: str
    weight: float
    drops: int = 0  # how many of a student's lowest scores are left out
    id: int | None = None  # None until it is stored


class Place(NamedTuple):
    """Where an assignment counts. Without a category it is in the first, if the course has any."""

    counts: bool = True
    category_id: int | None = None


@dataclass(frozen=True)
class Scheme:
    categories: Sequence[Category] = ()
    places: Mapping[int, Place] = field(default_factory=dict)  # by assignment
    excused: frozenset[tuple[int, int]] = frozenset()  # an enrolment and an assignment

    @lazy
    def _positions(self) -> dict[int, int | None]:
        """By assignment, where its category is in the list, or None if it does not count."""
        of = {category.id: position for position, category in enumerate(self.categories)}
        return {
            id: of.get(it.category_id, 0) if it.counts else None for id, it in self.places.items()
        }

    def counts(self, assignment_id: int) -> bool:
        return self._positions.get(assignment_id, 0) is not None

    def category_of(self, assignment_id: int) -> Category | None:
        position = self._positions.get(assignment_id, 0)
        return self.categories[position] if self.categories and position is not None else None

    def members(self, by_assignment: Mapping[int, T]) -> list[tuple[Category | None, list[T]]]:
        """Each category, or else None, with the values of the assignments that count in it."""
        listed: Sequence[Category | None] = self.categories or [None]
        groups: list[tuple[Category | None, list[T]]] = [(category, []) for category in listed]
        for id, value in by_assignment.items():
            if (position := self._positions.get(id, 0)) is not None:
                groups[position][1].append(value)
        return groups

    def describe(self, assignment_id: int) -> str:
        if category := self.category_of(assignment_id):
            return category.name
        return "Counts" if self.counts(assignment_id) else "Does not count"


_OURS = schema.assignments.c.course_id == bindparam("course")
_CATEGORIES = (
    select(*categories.c[Category._fields])
    .filter_by(course_id=bindparam("course"))
    .order_by(categories.c.id)
)
_PLACES = (
    select(*schema.assignments.c["id", "counts"], assignment_categories.c.category_id)
    .outerjoin(assignment_categories)
    .where(_OURS)
)
_EXCUSALS = (
    select(*excusals.c["enrolment_id", "assignment_id", "is_excused"])
    .join(schema.assignments)
    .where(_OURS)
    .order_by(excusals.c.id)
)


def read(db: Connection, course: Course) -> Scheme:
    ours = {"course": course.id}
    latest = {(student, id): is_excused for student, id, is_excused in db.execute(_EXCUSALS, ours)}
    return Scheme(
        [Category(*row) for row in db.execute(_CATEGORIES, ours)],
        {id: Place(*place) for id, *place in db.execute(_PLACES, ours)},
        frozenset(key for key, is_excused in latest.items() if is_excused),
    )


def set_categories(db: Connection, actor: Actor, wanted: Sequence[Category]) -> None:
    """Those that are left out are deleted, and their assignments move to the first."""
    actor.require(Role.INSTRUCTOR)
    _check(wanted)
    ours = categories.c.course_id == actor.course.id
    with writing(db):
        lock(db, actor.course)
        before = read(db, actor.course).categories
        kept = [category.id for category in wanted if category.id]
        db.execute(delete(categories).where(ours, categories.c.id.not_in(kept)))
        for name, weight, drops, id in wanted:
            values = {"name": name, "weight": rounded(weight), "drops": drops}
            if id:
                db.execute(update(categories).where(ours).filter_by(id=id).values(values))
            else:
                db.execute(insert(categories).values(course_id=actor.course.id, **values))
        if before != (after := read(db, actor.course).categories):
            detail = f"Now: {_in_words(after)}. Before: {_in_words(before)}."
            actor.record(db, "changed the categories", detail)


def _check(wanted: Sequence[Category]) -> None:
    if len(wanted) > MAX_CATEGORIES:
        raise InputError(f"A course can have up to {MAX_CATEGORIES} categories.")
    names = [category.name.casefold() for category in wanted]
    for name, weight, drops, _ in wanted:
        if names.count(name.casefold()) > 1:
            raise InputError(f"Two categories are called “{name}”.")
        if not 0 <= weight <= MAX_WEIGHT:
            raise InputError(f"The weight of “{name}” must be from 0 to {MAX_WEIGHT}.")
        if not 0 <= drops <= MAX_DROPS:
            raise InputError(f"“{name}” can drop from 0 to {MAX_DROPS} scores.")
    if wanted and not any(category.weight for category in wanted):
        raise InputError("At least one category needs a weight above 0.")


def _in_words(listed: Sequence[Category]) -> str:
    each = (f"{it.name} (weight {show(it.weight)}, drops {it.drops})" for it in listed)
    return ", ".join(each) or "none"


def set_places(db: Connection, actor: Actor, places: Mapping[int, Place]) -> None:
    """Say where these assignments count."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        before = read(db, actor.course)
        after = Scheme(before.categories, places)
        for id, (counts, category_id) in places.items():
            if category_id not in (None, *(category.id for category in before.categories)):
                raise InputError("That category has been deleted. Choose another.")
            was, now = before.describe(id), after.describe(id)
            title = assignments.get(db, actor.course, id).title
            db.execute(update(schema.assignments).filter_by(id=id).values(counts=counts))
            db.execute(delete(assignment_categories).filter_by(assignment_id=id))
            if category_id:
                row = {"assignment_id": id, "category_id": category_id}
                db.execute(insert(assignment_categories), row)
            if was != now:
                detail = f"“{title}”. Now: {now}. Before: {was}."
                actor.record(db, "changed how an assignment counts", detail)


def excuse(
    db: Connection, actor: Actor, assignment_id: int, enrolment_id: int, *, is_excused: bool = True
) -> None:
    """Leave an assignment out of one student's total, or count it again. Their work stays."""
    actor.require(Role.INSTRUCTOR)
    row = {"enrolment_id": enrolment_id, "assignment_id": assignment_id, "is_excused": is_excused}
    with writing(db):
        lock(db, actor.course)
        title = assignments.get(db, actor.course, assignment_id).title
        enrolments.get(db, actor.course, enrolment_id)
        if is_excused != excuses(db, assignment_id, enrolment_id):
            db.execute(insert(excusals), row | {"actor_id": actor.account_id})
            outbox.queue(db, assignment_id, enrolment_id)
            action = "excused a student" if is_excused else "ended an excusal"
            actor.record(db, action, f"“{title}”.", enrolment_id)


def excuses(db: Connection, assignment_id: int, enrolment_id: int) -> bool:
    """Whether this student is excused from this assignment."""
    theirs = select(excusals.c.is_excused).order_by(excusals.c.id.desc()).limit(1)
    return bool(db.scalar(theirs.filter_by(assignment_id=assignment_id, enrolment_id=enrolment_id)))
