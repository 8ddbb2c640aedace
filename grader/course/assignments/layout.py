"""How assignments are presented: their instructions, and their order."""

from sqlalchemy import Connection, bindparam, update

from grader.course.assignments import assignments
from grader.course.courses import Actor, Role, lock
from grader.errors import InputError
from grader.rendering import RenderError, markdown
from grader.storage import schema
from grader.storage.database import writing

MAX_INSTRUCTIONS = 10_000  # characters


def set_instructions(db: Connection, actor: Actor, assignment_id: int, text: str) -> None:
    """Markdown with TeX. What cannot be rendered is refused here, so that no student meets it."""
    actor.require(Role.INSTRUCTOR)
    text = "\n".join(text.strip().splitlines())
    if len(text) > MAX_INSTRUCTIONS:
        raise InputError(f"Instructions can have up to {MAX_INSTRUCTIONS} characters.")
    try:
        _ = markdown(text).html
    except RenderError as error:
        raise InputError(f"The instructions cannot be shown. {error}") from error
    with writing(db):
        old = assignments.get(db, actor.course, assignment_id)
        if old.instructions != text:
            db.execute(update(schema.assignments).filter_by(id=old.id).values(instructions=text))
            actor.record(db, "wrote instructions", f"“{old.title}”.")


def move(db: Connection, actor: Actor, assignment_id: int, steps: int) -> None:
    """Move an assignment down the list, or with negative steps up. New ones then come last."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        assignments.get(db, actor.course, assignment_id)
        ids = [assignment.id for assignment in assignments.of_course(db, actor.course)]
        place = ids.index(assignment_id)
        ids.insert(max(0, place + steps), ids.pop(place))
        each = update(schema.assignments).where(schema.assignments.c.id == bindparam("which"))
        db.execute(each, [{"which": id, "position": place} for place, id in enumerate(ids)])


def sort_by_due_time(db: Connection, actor: Actor) -> None:
    actor.require(Role.INSTRUCTOR)
    ours = update(schema.assignments).filter_by(course_id=actor.course.id)
    with writing(db):
        db.execute(ours.values(position=None))
