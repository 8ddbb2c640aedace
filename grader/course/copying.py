"""Copying a course for the next term, and duplicating an assignment.

Rows are copied column by column, so a new column is carried along. A new table has to be named in
`COPIED` or `LEFT_BEHIND`, unless it belongs to a table that is left behind; a test sees to that.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Connection, ForeignKey, Table, func, insert, select, update

from grader import clock
from grader.accounts.accounts import MAX_TEXT, Account, Rank
from grader.course import courses
from grader.course.assignments import assignments, editing
from grader.course.assignments.assignments import Assignment
from grader.course.courses import Actor, Course, Role
from grader.errors import ForbiddenError, InputError
from grader.storage import schema
from grader.storage.archiving import paths
from grader.storage.database import writing

Row = dict[str, Any]

# Each table that is copied, with the columns that start afresh.
COPIED: dict[str, Sequence[str]] = {
    "spec_files": (),
    "drafts": (),
    "versions": (),
    "categories": (),
    "assignments": ("added_minutes", "released_at"),
    "assignment_categories": (),
    "items": ("given",),
    "rubrics": (),
}
# People with all their work, the LMS, and what has happened.
LEFT_BEHIND = ("enrolments", "lms_courses", "regrades", "spare_problems")
DATES = ("opens_at", "due_at", "closes_at")
MAX_DAYS = 20 * 366


def first_day(db: Connection, course: Course) -> date | None:
    """The earliest date that any of the course's assignments has."""
    listed = assignments.of_course(db, course)
    moments = (getattr(each.rules, name) for each in listed for name in DATES)
    first: datetime | None = min(filter(None, moments), default=None)
    return first.astimezone(course.zone).date() if first else None


def copy_course(
    db: Connection, actor: Actor, account: Account, short_name: str, title: str, days: int
) -> Actor:
    """A new course of `account`'s, with every date `days` later at the same time of day."""
    actor.require(Role.INSTRUCTOR)
    if account.rank == Rank.USER:
        raise ForbiddenError("Ask the server's administrator for an invitation to create courses.")
    if abs(days) > MAX_DAYS:
        raise InputError("That moves the dates by more than 20 years. Check the year.")
    old = actor.course
    with writing(db):
        courses.lock(db, old)
        new = courses.create(db, account, short_name, title, old.time_zone)
        copier = _Copier(db, lambda row: _next_term(row, days, old.zone))
        copier.new_ids[schema.courses][old.id] = new.course.id
        for table in _copied_tables():
            copier.copy(table, _belongs(paths()[table], old.id))
        _use_latest_versions(db, new.course)
        for assignment in assignments.of_course(db, new.course):
            _set_going(db, new, assignment)
        new.record(db, "copied a course", f"{old.short_name}, with dates moved by {days} days")
    return new


def _next_term(row: Row, days: int, zone: ZoneInfo) -> Row:
    """`original_id` is how a link that was made for any earlier term finds this assignment."""
    moved = {name: clock.days_later(row[name], days, zone) for name in DATES if row[name]}
    return moved | {"original_id": row["original_id"] or row["id"]}


def duplicate(db: Connection, actor: Actor, assignment_id: int) -> int:
    """A copy in the same course, without anyone's work. Returns its id."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        courses.lock(db, actor.course)
        old = assignments.get(db, actor.course, assignment_id)
        title = f"Copy of {old.title}"[:MAX_TEXT]
        copier = _Copier(db, lambda _: {"title": title, "original_id": None})
        copier.copy(schema.assignments, schema.assignments.c.id == old.id)
        for table in _copied_tables():
            owners = [key for key in table.foreign_keys if copier.new_ids.get(key.column.table)]
            if owners:
                copier.copy(table, owners[0].parent.in_(copier.new_ids[owners[0].column.table]))
        new = assignments.get(db, actor.course, copier.new_ids[schema.assignments][old.id])
        _set_going(db, actor, new)
        actor.record(db, "duplicated an assignment", f"“{old.title}”.")
    return new.id


class _Copier:
    """Copies rows, owners first, and points each copy at the copies of what it refers to."""

    def __init__(self, db: Connection, assignment_changes: Callable[[Row], Row]) -> None:
        self.db, self.assignment_changes = db, assignment_changes
        self.new_ids: dict[Table, dict[int, int]] = defaultdict(dict)

    def copy(self, table: Table, which: ColumnElement[bool]) -> None:
        """One row at a time, since a row may hold a file."""
        db, key = self.db, table.primary_key.columns
        for values in db.execute(select(*key).where(which).order_by(*key)).all():
            this = select(table).filter_by(**values._asdict())
            row = db.execute(this).one()._asdict()
            made = db.execute(insert(table).returning(*key), self._changed(table, row)).one()
            if "id" in row:
                self.new_ids[table][row["id"]] = made.id

    def _changed(self, table: Table, row: Row) -> Row:
        new = {name: it for name, it in row.items() if name not in ("id", *COPIED[table.name])}
        for key in table.foreign_keys:
            if (old := new.get(key.parent.name)) is not None:
                new[key.parent.name] = self.new_ids[key.column.table].get(old, old)
        return new | (self.assignment_changes(row) if table is schema.assignments else {})


def _copied_tables() -> list[Table]:
    return [table for table in schema.metadata.sorted_tables if table.name in COPIED]


def _belongs(path: Sequence[ForeignKey], course_id: int) -> ColumnElement[bool]:
    key, *rest = path
    if not rest:
        return key.parent == course_id
    return key.parent.in_(select(key.column).where(_belongs(rest, course_id)))


def _use_latest_versions(db: Connection, course: Course) -> None:
    """Last term's students may have kept a version that has been mended since."""
    latest = select(func.max(schema.versions.c.id)).filter_by(course_id=course.id)
    for assignment in assignments.of_course(db, course):
        for item in assignment.items:
            newest = latest.filter_by(name=item.name).scalar_subquery()
            db.execute(update(schema.items).filter_by(id=item.id).values(version_id=newest))


def _set_going(db: Connection, actor: Actor, assignment: Assignment) -> None:
    """Saving it unchanged checks its dates, and adds the jobs that they call for."""
    points = {item.name: item.points for item in assignment.items}
    try:
        editing.edit(db, actor, assignment.id, assignment.title, assignment.rules, points)
    except InputError as error:
        raise InputError(f"“{assignment.title}” cannot be copied. {error}") from error
