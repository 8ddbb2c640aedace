"""The written parts of a course, and the rubric by which each is marked.

Points are stored as shares of the part, so they keep their worth when an exercise's points change.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment, Item
from grader.course.courses import Actor, Role
from grader.course.exercises import versions
from grader.errors import InputError, NotFoundError
from grader.marking import Marker
from grader.marking.kinds.text import MAX_RUBRIC_ITEMS, MAX_RUBRIC_TEXT, read_rubric
from grader.points import rounded, show
from grader.quoting import one_line
from grader.storage.database import upsert
from grader.storage.schema import rubrics


class Line(NamedTuple):
    """One item of a rubric."""

    id: int
    text: str
    share: float  # that it adds or, if negative, takes


@dataclass(frozen=True)
class Rubric:
    starts_full: bool  # otherwise an answer starts from nothing
    hides_names: bool
    lines: Sequence[Line]  # one that was removed has no text, and its id is not used again

    @property
    def shown(self) -> list[Line]:
        return [line for line in self.lines if line.text]

    def chosen(self, ids: Collection[int]) -> list[Line]:
        return [line for line in self.shown if line.id in ids]

    def score(self, ids: Collection[int], adjustment: float) -> float:
        """From 0 to 1. It is rounded so that three thirds are full marks."""
        shares = [self.starts_full, adjustment, *(line.share for line in self.chosen(ids))]
        return min(1.0, max(0.0, round(math.fsum(shares), 12)))


@dataclass(frozen=True)
class WrittenPart:
    """A part that staff mark, in one assignment."""

    assignment: Assignment
    item: Item
    id: str
    number: int
    worth: float  # in the assignment's points
    first_rubric: Rubric  # as the spec has it

    @property
    def title(self) -> str:
        return f"part {self.number} of “{self.item.title}” in “{self.assignment.title}”"

    def share(self, points: float, *known: float) -> float:
        """Points that are a `known` share as it is printed stand for exactly that share."""
        if abs(points) > rounded(self.worth):
            raise InputError(
                f"This part is worth {show(self.worth)}, so {show(points)} is too much."
            )
        printed = (share for share in (*known, 0, 1, -1) if rounded(share * self.worth) == points)
        exact = next(printed, None)
        return points / self.worth if exact is None else exact

    def line(self, id: int, text: str, points: float, *known: float) -> Line:
        if len(text) > MAX_RUBRIC_TEXT:
            raise InputError(f"A rubric item can have {MAX_RUBRIC_TEXT} characters.")
        return Line(id, one_line(text), self.share(points, *known))


def parts_of(db: Connection, assignment: Assignment, item: Item) -> list[WrittenPart]:
    parts = versions.exercise_of(versions.get(db, item.version_id)).parts.values()
    total, found = sum(part.weight for part in parts), []
    for number, part in enumerate(parts, 1):
        if part.kind.marked_by is Marker.STAFF:
            items = enumerate(read_rubric(part.fields))
            lines = [Line(id, text, float(share)) for id, (text, share) in items]
            only_takes = bool(lines) and all(line.share <= 0 for line in lines)
            worth, rubric = item.points * part.weight / total, Rubric(only_takes, False, lines)
            found.append(WrittenPart(assignment, item, part.id, number, worth, rubric))
    return found


def parts_of_item(db: Connection, actor: Actor, item_id: int) -> list[WrittenPart]:
    actor.require(Role.ASSISTANT)
    item = assignments.get_item(db, actor.course, item_id)
    return parts_of(db, assignments.get(db, actor.course, item.assignment_id), item)


def find_part(db: Connection, actor: Actor, item_id: int, id: str) -> WrittenPart:
    for part in parts_of_item(db, actor, item_id):
        if part.id == id:
            return part
    raise NotFoundError("This exercise has no such written part.")


def get(db: Connection, part: WrittenPart) -> Rubric:
    row = db.execute(select(rubrics).filter_by(item_id=part.item.id, part=part.id)).first()
    if row is None:
        return part.first_rubric
    return Rubric(row.starts_full, row.hides_names, [Line(*line) for line in row.lines])


def lock(db: Connection, part: WrittenPart) -> Rubric:
    """Until the transaction ends, nobody else marks or claims an answer to this part."""
    key = {"item_id": part.item.id, "part": part.id}
    db.execute(upsert(db, rubrics).on_conflict_do_nothing(), key | vars(part.first_rubric))
    db.execute(select(rubrics.c.part).filter_by(**key).with_for_update())
    return get(db, part)


def save(db: Connection, part: WrittenPart, rubric: Rubric) -> None:
    """Call it under `lock`."""
    if len(rubric.shown) > MAX_RUBRIC_ITEMS:
        raise InputError(f"A rubric can have {MAX_RUBRIC_ITEMS} items.")
    db.execute(update(rubrics).filter_by(item_id=part.item.id, part=part.id).values(vars(rubric)))
