"""Renaming or removing a course's own exercise, and going back to a built-in."""

from sqlalchemy import Connection, delete, update

from grader.course.courses import Actor, lock
from grader.course.exercises import authoring, checks, versions
from grader.course.exercises.authoring import Spec
from grader.course.exercises.versions import BUILT_INS
from grader.errors import RefusedError
from grader.storage import schema
from grader.storage.database import writing


def _take(db: Connection, actor: Actor, name: str) -> Spec:
    """Lock the exercise, and stop a publication that would undo what is about to be done."""
    lock(db, actor.course)
    spec = authoring.get(db, actor, name)
    if not (spec.own or spec.draft):
        raise RefusedError(f"{name} is built in, and this course has no text of its own for it.")
    checks.cancel(db, actor, name)
    return spec


def rename(db: Connection, actor: Actor, name: str, new_name: str) -> None:
    """Assignments follow a published exercise. A built-in that it had replaced is offered again."""
    with writing(db):
        spec = _take(db, actor, name)
        authoring.require_unused(db, actor, new_name)
        for table in [schema.drafts, schema.versions] if spec.own else [schema.drafts]:
            named = update(table).filter_by(course_id=actor.course.id, name=name)
            db.execute(named.values(name=new_name))
        actor.record(db, "renamed an exercise", f"{name} to {new_name}")


def remove(db: Connection, actor: Actor, name: str) -> None:
    """With its draft, versions and files. Students' work needs them, so it must not be assigned."""
    with writing(db):
        _take(db, actor, name)
        if titles := [f"“{use.title}”" for use in authoring.uses(db, actor, name)]:
            raise RefusedError(f"{name} cannot be removed while it is in {', '.join(titles)}.")
        db.execute(delete(schema.versions).filter_by(course_id=actor.course.id, name=name))
        authoring.discard(db, actor, name)
        actor.record(db, "removed an exercise", name)


def restore_built_in(db: Connection, actor: Actor, name: str) -> None:
    """The built-in becomes the latest version. The course's own versions and its draft are kept."""
    with writing(db):
        spec = _take(db, actor, name)
        if not (spec.own and spec.is_built_in):
            raise RefusedError(f"{name} does not replace a built-in.")
        version = versions.add(db, actor.course, BUILT_INS[name], built_in=True)
        authoring.draw_from(db, actor.course, version)
        actor.record(db, "went back to a built-in", f"{name}, version {version.number}")
