"""A course's own exercises: their drafts, and publishing them. All of it is for instructors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, Select, delete, func, select, update

from grader import clock
from grader.course.courses import Actor, Course, Role, lock
from grader.course.exercises import files, versions
from grader.course.exercises.versions import BUILT_INS, Entry, Text
from grader.errors import InputError, NotFoundError, RefusedError
from grader.problems import starter_spec
from grader.problems.document import MAX_CHARACTERS
from grader.quoting import shorten
from grader.storage import schema
from grader.storage.database import upsert, writing
from grader.storage.schema import assignments, drafts, items, problems, standings

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_VERSION = schema.versions.c


@dataclass(frozen=True)
class Draft:
    text: Text
    saved_at: datetime


@dataclass(frozen=True)
class Spec:
    """All that a course has under one name."""

    name: str
    draft: Draft | None
    history: Sequence[Entry]  # newest first
    published: Text | None  # what a new assignment would use

    @property
    def own(self) -> Entry | None:
        """The latest version, unless that is only a copy of the built-in."""
        return self.history[0] if self.history and self.history[0].is_own else None

    @property
    def is_built_in(self) -> bool:
        return self.name in BUILT_INS

    @property
    def exists(self) -> bool:
        return bool(self.draft or self.published)

    @property
    def text(self) -> Text:
        """What the editor opens."""
        return self.draft.text if self.draft else self.published or Text("")


@dataclass(frozen=True)
class Summary:
    name: str
    own: Entry | None
    draft_saved_at: datetime | None


@dataclass(frozen=True)
class Use:
    """An item of an assignment that sets the exercise."""

    item_id: int
    assignment_id: int
    title: str  # of the assignment
    behind: int  # problems that an earlier version still marks
    answered: int  # those of them that have submissions


def clean(source: str) -> str:
    r"""Browsers, and editors on Windows, end lines in their own way.

    >>> clean("\ufefftitle: A\r\nparts:\r")
    'title: A\nparts:\n'
    """
    return re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))


def checked_name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise InputError(
            f"“{shorten(name)}” cannot be an exercise's name. "
            "Use up to 64 letters, digits and hyphens, like two-dice."
        )
    return name


def look_up(db: Connection, actor: Actor, name: str) -> Spec:
    """The course may have nothing of this name."""
    actor.require(Role.INSTRUCTOR)
    draft = None
    if row := db.execute(select(drafts).filter_by(course_id=actor.course.id, name=name)).first():
        draft = Draft(Text(row.source, files.load(db, row.files), row.topic), row.saved_at)
    history = versions.history(db, actor.course, name)
    if history and history[0].is_own:
        return Spec(name, draft, history, Text.of(versions.get(db, history[0].id)))
    return Spec(name, draft, history, Text.of(BUILT_INS[name]) if name in BUILT_INS else None)


def get(db: Connection, actor: Actor, name: str) -> Spec:
    spec = look_up(db, actor, name) if NAME.fullmatch(name) else None
    if spec is None or not spec.exists:
        raise NotFoundError("There is no such exercise in this course.")
    return spec


def text_of_version(db: Connection, spec: Spec, number: int) -> Text:
    for entry in spec.history:
        if entry.number == number:
            return Text.of(versions.get(db, entry.id))
    raise NotFoundError(f"{spec.name} has no version {number}.")


def of_course(db: Connection, actor: Actor) -> list[Summary]:
    """The names that have a draft or a version of the course's own."""
    actor.require(Role.INSTRUCTOR)
    own = versions.own(db, actor.course)
    drafted = select(drafts.c.name, drafts.c.saved_at).filter_by(course_id=actor.course.id)
    saved = {row.name: row.saved_at for row in db.execute(drafted)}
    names = sorted({*own, *saved}, key=str.casefold)
    return [Summary(name, own.get(name), saved.get(name)) for name in names]


def start(db: Connection, actor: Actor, name: str, model: str | None = None) -> None:
    """Begin an exercise from the starter or from another. A model that keeps its name is edited."""
    text = get(db, actor, model).text if model else Text(starter_spec(checked_name(name)))
    if name != model:
        with writing(db):
            lock(db, actor.course)
            require_unused(db, actor, name)
            save(db, actor, name, text)


def require_unused(db: Connection, actor: Actor, name: str) -> None:
    if look_up(db, actor, checked_name(name)).exists:
        raise RefusedError(f"There is an exercise called {name} already. Choose another name.")


def _check_source(source: str) -> None:
    if len(source) > MAX_CHARACTERS:
        raise InputError(f"A spec has at most {MAX_CHARACTERS:,} characters, not {len(source):,}.")
    if "\0" in source:
        line = source.count("\n", 0, source.index("\0")) + 1
        raise InputError(f"Line {line} holds a null character, which is not text.")


def save(db: Connection, actor: Actor, name: str, text: Text) -> None:
    """Keep a text as the draft, however faulty it is."""
    _check_source(text.source)
    with writing(db):
        lock(db, actor.course)
        spec = look_up(db, actor, checked_name(name))
        if text == spec.published:
            discard(db, actor, name)
        elif not spec.draft or text != spec.draft.text:
            row = {"source": text.source, "topic": text.topic, "saved_at": clock.now()}
            row["files"] = files.store(db, actor.course, text.files)
            new = upsert(db, drafts).values(course_id=actor.course.id, name=name, **row)
            db.execute(new.on_conflict_do_update(index_elements=["course_id", "name"], set_=row))
            if text.files != spec.text.files:
                files.delete_unused(db, actor.course)


def discard(db: Connection, actor: Actor, name: str) -> None:
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        db.execute(delete(drafts).filter_by(course_id=actor.course.id, name=name))
        files.delete_unused(db, actor.course)


def publish(
    db: Connection, actor: Actor, name: str, text: Text, advice: Sequence[str] = ()
) -> Entry:
    """Draw new problems from a text whose check has passed. Those issued keep their version."""
    exercise = text.parse(name)
    with writing(db):
        lock(db, actor.course)
        spec = look_up(db, actor, name)
        version, latest = spec.own, spec.published
        if not (version and latest == Text.of(exercise) and latest.topic == exercise.topic):
            version = versions.add(db, actor.course, exercise, built_in=False, advice=advice)
            actor.record(db, "published an exercise", f"{name}, version {version.number}")
        draw_from(db, actor.course, version)
        # A draft stays if it was changed while the check ran, or has a file that is not used yet.
        if spec.draft and spec.draft.text == Text.of(exercise):
            discard(db, actor, name)
    return version


def version_ids(course: Course, name: str) -> Select[int]:
    return select(_VERSION.id).filter_by(course_id=course.id, name=name)


def draw_from(db: Connection, course: Course, version: Entry) -> None:
    """Wherever the exercise is assigned, new problems come from this version."""
    assigned = update(items).where(items.c.version_id.in_(version_ids(course, version.name)))
    db.execute(assigned.values(version_id=version.id))


def uses(db: Connection, actor: Actor, name: str) -> list[Use]:
    actor.require(Role.INSTRUCTOR)
    behind = (
        select(func.count())
        .select_from(problems.join(standings))
        .where(problems.c.item_id == items.c.id, standings.c.key_version_id != items.c.version_id)
    )
    answered = behind.where(standings.c.submitted > 0)
    query = (
        select(items.c.id, items.c.assignment_id, assignments.c.title)
        .add_columns(behind.scalar_subquery(), answered.scalar_subquery())
        .select_from(items.join(assignments))
        .where(items.c.version_id.in_(version_ids(actor.course, name)))
    )
    return [Use(*row) for row in db.execute(query.order_by(items.c.assignment_id))]
