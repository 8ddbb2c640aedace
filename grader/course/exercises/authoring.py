"""A course's own exercises: their drafts, and publishing them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import PurePath

from sqlalchemy import Connection, delete, func, select, update

from grader import clock
from grader.course.courses import Actor, Course, lock
from grader.course.exercises import versions
from grader.course.exercises.versions import BUILT_INS
from grader.errors import InputError, NotFoundError, RefusedError
from grader.problems import decode_spec, parse_exercise, starter_spec
from grader.problems.document import MAX_CHARACTERS
from grader.problems.library import SUFFIXES
from grader.quoting import shorten
from grader.storage import schema
from grader.storage.database import upsert, writing
from grader.storage.schema import Record, assignments, drafts, items, problems, standings

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_VERSION = schema.versions.c


@dataclass(frozen=True)
class Spec:
    """All that a course has under one name. `history` is newest first."""

    name: str
    draft: Record | None
    history: Sequence[Record]

    @property
    def own(self) -> Record | None:
        """The latest version, unless that is only a copy of the built-in."""
        return self.history[0] if self.history and versions.is_own(self.history[0]) else None

    @property
    def is_built_in(self) -> bool:
        return self.name in BUILT_INS

    @property
    def published(self) -> str | None:
        """The text that a new assignment would use."""
        if self.own:
            return str(self.own.source)
        return BUILT_INS[self.name].source if self.is_built_in else None

    @property
    def text(self) -> str:
        """What the editor opens."""
        return str(self.draft.source) if self.draft else self.published or ""

    @property
    def digest(self) -> str:
        return sha256(self.text.encode()).hexdigest()[:16]

    def version(self, number: int) -> Record:
        for version in self.history:
            if version.number == number:
                return version
        raise NotFoundError(f"{self.name} has no version {number}.")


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


def read_file(filename: str, data: bytes) -> tuple[str, str]:
    """The name and the text of the spec in a file."""
    path = PurePath(filename)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"“{shorten(path.name)}” is not a spec, whose name ends in .yaml.")
    return checked_name(path.stem), clean(decode_spec(data, filename))


def look_up(db: Connection, course: Course, name: str) -> Spec:
    draft = db.execute(select(drafts).filter_by(course_id=course.id, name=name)).first()
    return Spec(name, draft, versions.history(db, course, name))


def get(db: Connection, course: Course, name: str) -> Spec:
    spec = look_up(db, course, name) if NAME.fullmatch(name) else None
    if spec is None or not (spec.draft or spec.published):
        raise NotFoundError("There is no such exercise in this course.")
    return spec


def of_course(db: Connection, course: Course) -> list[Spec]:
    """The names that have a draft or a version of the course's own, with only the latest."""
    stored = select(schema.versions).filter_by(course_id=course.id).order_by(_VERSION.number)
    latest = {version.name: [version] for version in db.execute(stored)}
    drafted = {row.name: row for row in db.execute(select(drafts).filter_by(course_id=course.id))}
    names = sorted(latest | drafted, key=str.casefold)
    specs = (Spec(name, drafted.get(name), latest.get(name, [])) for name in names)
    return [spec for spec in specs if spec.draft or spec.own]


def start(db: Connection, actor: Actor, name: str, model: str | None = None) -> None:
    """Begin an exercise from the starter or from another. A model that keeps its name is edited."""
    source = get(db, actor.course, model).text if model else starter_spec(checked_name(name))
    if name == model:
        return
    with writing(db):
        spec = look_up(db, actor.course, checked_name(name))
        if spec.draft or spec.published:
            raise RefusedError(f"There is an exercise called {name} already. Choose another name.")
        save(db, actor, name, source)


def save(db: Connection, actor: Actor, name: str, source: str, based_on: str | None = None) -> None:
    """Keep a text as the draft, however faulty it is.

    `based_on` is the digest of the text that the writer began with, so that nobody overwrites a
    text that they have not seen.
    """
    if len(source) > MAX_CHARACTERS:
        raise InputError(f"A spec has at most {MAX_CHARACTERS:,} characters, not {len(source):,}.")
    if "\0" in source:
        line = source.count("\n", 0, source.index("\0")) + 1
        raise InputError(f"Line {line} holds a null character, which is not text.")
    with writing(db):
        lock(db, actor.course)
        spec = look_up(db, actor.course, checked_name(name))
        if based_on not in (None, spec.digest) and source != spec.text:
            raise RefusedError(
                "Another text was saved after you opened this page. Download shows that one; "
                "saving again replaces it with yours."
            )
        if source == spec.published:
            discard(db, actor, name)
        elif not spec.draft or source != spec.draft.source:
            text = {"source": source, "saved_at": clock.now()}
            new = upsert(db, drafts).values(course_id=actor.course.id, name=name, **text)
            db.execute(new.on_conflict_do_update(index_elements=["course_id", "name"], set_=text))


def upload(
    db: Connection, actor: Actor, files: Sequence[tuple[str, str]], *, replace: bool
) -> None:
    """Save names and texts as drafts, all or none."""
    if len(dict(files)) < len(files):
        raise InputError("Two of these files have the same name. Rename one.")
    with writing(db):
        for name, source in files:
            draft = look_up(db, actor.course, name).draft
            if draft and draft.source != source and not replace:
                raise RefusedError(
                    f"{name} has a draft with another text. To lose it, tick “Replace drafts”."
                )
            save(db, actor, name, source)


def discard(db: Connection, actor: Actor, name: str) -> None:
    with writing(db):
        db.execute(delete(drafts).filter_by(course_id=actor.course.id, name=name))


def publish(db: Connection, actor: Actor, name: str, source: str) -> Record:
    """Draw new problems from a text whose `trial` has passed. Those issued keep their version."""
    course, exercise = actor.course, parse_exercise(source, name)
    with writing(db):
        known = {version.id for version in versions.history(db, course, name)}
        version = versions.store(db, course, exercise, built_in=False)
        named = select(_VERSION.id).filter_by(course_id=course.id, name=name)
        db.execute(update(items).where(items.c.version_id.in_(named)).values(version_id=version.id))
        # A draft that was saved while the check ran is another text, and stays.
        db.execute(delete(drafts).filter_by(course_id=course.id, name=name, source=source))
        if version.id not in known:
            actor.record(db, "published an exercise", f"{name}, version {version.number}")
    return version


def uses(db: Connection, course: Course, name: str) -> Sequence[Record]:
    """The items of this exercise. `behind` counts problems that an earlier version still marks."""
    behind = (
        select(func.count())
        .select_from(problems.join(standings))
        .where(problems.c.item_id == items.c.id, standings.c.key_version_id != items.c.version_id)
    )
    answered = behind.where(standings.c.submitted > 0)
    query = (
        select(items.c.id, items.c.assignment_id, assignments.c.title)
        .add_columns(behind.scalar_subquery().label("behind"))
        .add_columns(answered.scalar_subquery().label("answered"))
        .select_from(items.join(assignments))
        .join(schema.versions, items.c.version_id == _VERSION.id)
        .where(_VERSION.course_id == course.id, _VERSION.name == name)
    )
    return db.execute(query.order_by(items.c.assignment_id)).all()
