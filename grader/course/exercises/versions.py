"""The versions of the exercises that a course uses. A version never changes."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from grader.course.courses import Course, lock
from grader.errors import NotFoundError
from grader.problems import Exercise, Library, parse_exercise
from grader.storage.database import writing
from grader.storage.schema import Record, versions

BUILT_INS = Library()


class Version(NamedTuple):
    id: int
    name: str
    topic: str
    source: str


def exercise_of(version: Record | Version) -> Exercise:
    return parse_exercise(version.source, version.name, topic=version.topic, published=True)


def get(db: Connection, version_id: int) -> Record:
    return db.execute(select(versions).filter_by(id=version_id)).one()


def history(db: Connection, course: Course, name: str) -> Sequence[Record]:
    """Newest first."""
    named = select(versions).where(versions.c.course_id == course.id, versions.c.name == name)
    return db.execute(named.order_by(versions.c.number.desc())).all()


def available(db: Connection, course: Course) -> list[Exercise]:
    """What the course can assign. Its own exercise hides a built-in of the same name."""
    stored = select(versions).where(versions.c.course_id == course.id).order_by(versions.c.number)
    latest = {version.name: version for version in db.execute(stored)}
    own = {name: exercise_of(version) for name, version in latest.items() if is_own(version)}
    return list(({exercise.id: exercise for exercise in BUILT_INS} | own).values())


def is_own(version: Record) -> bool:
    """The copy of a built-in that a later release has dropped is the course's own, too."""
    return not (version.built_in and version.name in BUILT_INS)


def current(db: Connection, course: Course, name: str) -> Exercise:
    """The course's own exercise of this name or, failing that, the built-in."""
    latest = next(iter(history(db, course, name)), None)
    if latest and is_own(latest):
        return exercise_of(latest)
    if name not in BUILT_INS:
        raise NotFoundError(f"There is no exercise called {name}.")
    return BUILT_INS[name]


def store(db: Connection, course: Course, exercise: Exercise, *, built_in: bool = True) -> Record:
    """The version with this exercise's text, added unless it is the latest already."""
    with writing(db):
        lock(db, course)  # numbers are handed out one at a time
        latest = next(iter(history(db, course, exercise.id)), None)
        if latest and latest.source == exercise.source and (built_in or not latest.built_in):
            return latest
        new = insert(versions).values(
            course_id=course.id,
            name=exercise.id,
            number=latest.number + 1 if latest else 1,
            built_in=built_in,
            title=exercise.title,
            topic=exercise.topic,
            source=exercise.source,
        )
        return db.execute(new.returning(versions)).one()
