"""The versions of the exercises that a course uses. A version's text and files never change."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, Connection, func, insert, select

from grader.course.courses import Course, lock
from grader.course.exercises import files
from grader.course.exercises.files import Contents, Listing
from grader.errors import NotFoundError
from grader.problems import Exercise, Library, Outline, parse_exercise
from grader.storage.database import writing
from grader.storage.schema import versions

BUILT_INS = Library()
_VERSION = versions.c


class Version(NamedTuple):
    """What it takes to draw and mark problems. The fields are named like their columns."""

    id: int
    name: str
    number: int
    topic: str
    source: str
    files: Contents

    @classmethod
    def load(cls, db: Connection, columns: Sequence[Any]) -> Self:
        """It makes a query only for a file that this process has not used lately."""
        return cls._make([*columns[:-1], files.load(db, columns[-1])])


@dataclass(frozen=True)
class Text:
    """A spec as it is written, with the files beside it."""

    source: str
    files: Contents = field(default_factory=dict, repr=False)
    topic: str = field(default="other", compare=False)  # for a source that names none

    @classmethod
    def of(cls, written: Exercise | Version) -> Self:
        return cls(written.source, written.files, written.topic)

    def parse(self, name: str, *, published: bool = False) -> Exercise:
        source, topic = self.source, self.topic
        return parse_exercise(source, name, files=self.files, topic=topic, published=published)


@dataclass(frozen=True)
class Entry:
    """A version as lists show it, without its text."""

    id: int
    name: str
    number: int
    title: str
    built_in: bool
    files: Listing
    advice: Sequence[str]
    created_at: datetime

    @property
    def is_own(self) -> bool:
        return is_own(self.name, built_in=self.built_in)


def is_own(name: str, *, built_in: bool) -> bool:
    """The copy of a built-in that a later release has dropped is the course's own, too."""
    return not (built_in and name in BUILT_INS)


def exercise_of(version: Version) -> Exercise:
    return Text.of(version).parse(version.name, published=True)


def get(db: Connection, version_id: int) -> Version:
    query = select(*_VERSION[Version._fields]).filter_by(id=version_id)
    return Version.load(db, db.execute(query).one())


def _entries(db: Connection, course: Course, which: ColumnElement[bool]) -> list[Entry]:
    query = select(*_VERSION[*Entry.__match_args__]).filter_by(course_id=course.id).where(which)
    return [Entry(*row) for row in db.execute(query.order_by(_VERSION.number.desc()))]


def history(db: Connection, course: Course, name: str) -> list[Entry]:
    """Newest first."""
    return _entries(db, course, _VERSION.name == name)


def own(db: Connection, course: Course) -> dict[str, Entry]:
    """The latest version of each exercise that the course has published itself, by name."""
    latest = select(func.max(_VERSION.id)).filter_by(course_id=course.id).group_by(_VERSION.name)
    entries = _entries(db, course, _VERSION.id.in_(latest.correlate(None)))
    return {entry.name: entry for entry in entries if entry.is_own}


def available(db: Connection, course: Course) -> list[Outline]:
    """What the course can assign. Its own exercise hides a built-in of the same name."""
    entries = sorted(own(db, course).items())
    ours = {name: exercise_of(get(db, entry.id)) for name, entry in entries}
    return list(({exercise.id: exercise for exercise in BUILT_INS.outlines} | ours).values())


def current(db: Connection, course: Course, name: str) -> Exercise:
    """The course's own exercise of this name or, failing that, the built-in."""
    entries = history(db, course, name)
    if entries and entries[0].is_own:
        return exercise_of(get(db, entries[0].id))
    if name not in BUILT_INS:
        raise NotFoundError(f"There is no exercise called {name}.")
    return BUILT_INS[name]


def store(db: Connection, course: Course, exercise: Exercise) -> Entry:
    """The version for an exercise that `current` gave. A built-in is copied when first needed."""
    with writing(db):
        lock(db, course)
        entries = history(db, course, exercise.id)
        if entries and (entries[0].is_own or Text.of(get(db, entries[0].id)) == Text.of(exercise)):
            return entries[0]
        return add(db, course, exercise, built_in=True)


def add(
    db: Connection,
    course: Course,
    exercise: Exercise,
    *,
    built_in: bool,
    advice: Sequence[str] = (),
) -> Entry:
    with writing(db):
        lock(db, course)  # numbers are handed out one at a time
        new = insert(versions).values(
            course_id=course.id,
            name=exercise.id,
            number=len(history(db, course, exercise.id)) + 1,
            built_in=built_in,
            title=exercise.title,
            topic=exercise.topic,
            source=exercise.source,
            files=files.store(db, course, exercise.files),
            advice=list(advice),
        )
        db.execute(new)
        return history(db, course, exercise.id)[0]
