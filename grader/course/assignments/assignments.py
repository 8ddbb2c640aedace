"""Assignments and the exercises in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap

from sqlalchemy import Connection, bindparam, select

from grader.course.assignments.pools import Pool, groups
from grader.course.assignments.terms import RULES, Rules
from grader.course.courses import Course
from grader.course.exercises.versions import is_own
from grader.errors import NotFoundError
from grader.lazy import lazy
from grader.points import rounded
from grader.storage.prepared import Prepared
from grader.storage.schema import assignments, items, versions


@dataclass(frozen=True, slots=True)
class Item:
    """An exercise in an assignment, with the version from which new problems are drawn."""

    id: int
    assignment_id: int
    points: float
    given: list[str]  # the parts for which everyone has full marks
    version_id: int
    name: str
    title: str
    topic: str
    version_number: int
    pool: int | None = None  # its number within the assignment
    take: int | None = None  # how many of that pool's exercises each student gets
    built_in: bool = True

    @property
    def is_own(self) -> bool:
        """Whether the course has published this exercise itself."""
        return is_own(self.name, built_in=self.built_in)


@dataclass(frozen=True)
class Assignment:
    id: int
    title: str
    rules: Rules
    items: Sequence[Item]
    instructions: str = ""  # Markdown

    @lazy
    def points(self) -> float:
        """What it is worth to each student."""
        return rounded(sum(members[0].points * take for members, take in groups(self.items)))

    @property
    def dealt(self) -> int:
        """How many of its exercises each student gets."""
        return sum(take for _, take in groups(self.items))

    @lazy
    def varies(self) -> bool:
        """Whether students differ in which exercises they have, or in their order."""
        return self.rules.shuffled or any(item.pool for item in self.items)

    @property
    def pools(self) -> list[Pool]:
        pooled = groups(item for item in self.items if item.pool)
        return [Pool([item.name for item in members], take) for members, take in pooled]


_OF_COURSE = assignments.c.course_id == bindparam("course")
_ITEMS = (
    select(*items.c["id", "assignment_id", "points", "given", "version_id"])
    .add_columns(*versions.c["name", "title", "topic", "number"], *items.c["pool", "take"])
    .add_columns(versions.c.built_in)
    .select_from(items.join(versions).join(assignments, items.c.assignment_id == assignments.c.id))
    .order_by(items.c.position, items.c.id)
    .where(_OF_COURSE)
)
_ASSIGNMENTS = (
    select(*assignments.c["id", "title", "instructions"], *RULES)
    .where(_OF_COURSE)
    .order_by(*(column.asc().nulls_last() for column in assignments.c["position", "due_at", "id"]))
)
_ALL = [Prepared(query) for query in (_ASSIGNMENTS, _ITEMS)]
_ONE = [
    Prepared(query.where(assignments.c.id == bindparam("id"))) for query in (_ASSIGNMENTS, _ITEMS)
]
_ITEM = _ITEMS.where(items.c.id == bindparam("id"))


def _load(db: Connection, queries: Sequence[Prepared], **keys: int) -> list[Assignment]:
    of_assignments, of_items = queries
    contents: dict[int, list[Item]] = {}
    for item in starmap(Item, of_items.run(db, keys)):
        contents.setdefault(item.assignment_id, []).append(item)
    return [
        Assignment(id, title, Rules(*rules), contents.get(id, []), instructions)
        for id, title, instructions, *rules in of_assignments.run(db, keys)
    ]


def of_course(db: Connection, course: Course) -> list[Assignment]:
    """In the instructor's order, or else in the order in which they are due."""
    return _load(db, _ALL, course=course.id)


def get(db: Connection, course: Course, assignment_id: int) -> Assignment:
    found = _load(db, _ONE, course=course.id, id=assignment_id)
    if not found:
        raise NotFoundError("There is no such assignment in this course.")
    return found[0]


def get_item(db: Connection, course: Course, item_id: int) -> Item:
    if (row := db.execute(_ITEM, {"course": course.id, "id": item_id}).first()) is None:
        raise NotFoundError("There is no such exercise in this course.")
    return Item(*row)


def named(db: Connection, course: Course, title_or_id: str | None) -> list[Assignment]:
    """The assignments of this title or id, or all of them for None."""
    listed = of_course(db, course)
    if title_or_id is None:
        return listed
    if found := [a for a in listed if title_or_id.casefold() in (a.title.casefold(), str(a.id))]:
        return found
    titles = ", ".join(assignment.title for assignment in listed) or "none yet"
    raise NotFoundError(f"There is no assignment {title_or_id}. The assignments are: {titles}.")
