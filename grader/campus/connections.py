"""LMS courses that are connected to ours, and their gradebook columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, select, update

from grader.campus import platforms
from grader.campus.messages import Launch
from grader.campus.platforms import Platform
from grader.course import courses, outbox
from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment
from grader.course.courses import Actor, Course
from grader.errors import NotFoundError, RefusedError
from grader.storage.database import upsert, writing
from grader.storage.schema import lms_columns, lms_courses


@dataclass(frozen=True)
class LmsCourse:
    id: int
    title: str
    product: str
    roster_url: str
    platform: Platform
    course: Course

    @property
    def vouches_for_ids(self) -> bool:
        """Only staff set Canvas's SIS id. Moodle lets people edit their own ID number."""
        return self.product == "canvas"


def _where(db: Connection, *which: ColumnElement[bool]) -> list[LmsCourse]:
    rows = db.execute(select(lms_courses).where(*which).order_by(lms_courses.c.id)).all()
    return [
        LmsCourse(
            row.id,
            row.title,
            row.product,
            row.roster_url,
            platforms.get(db, row.platform_id),
            courses.get(db, row.course_id),
        )
        for row in rows
    ]


def _key(platform: Platform, launch: Launch) -> dict[str, object]:
    return {"platform_id": platform.id, "deployment": launch.deployment, "context": launch.context}


def find(db: Connection, platform: Platform, launch: Launch) -> LmsCourse | None:
    same = (lms_courses.c[name] == value for name, value in _key(platform, launch).items())
    return next(iter(_where(db, and_(*same))), None)


def of_course(db: Connection, course: Course) -> Sequence[LmsCourse]:
    return _where(db, lms_courses.c.course_id == course.id)


def get(db: Connection, lms_course_id: int) -> LmsCourse:
    if found := _where(db, lms_courses.c.id == lms_course_id):
        return found[0]
    raise NotFoundError("That LMS course is no longer connected.")


def connect(db: Connection, actor: Actor, platform: Platform, launch: Launch) -> LmsCourse:
    """For someone who is an instructor on both sides."""
    title = launch.course_title or launch.context
    new = upsert(db, lms_courses).values(
        **_key(platform, launch),
        course_id=actor.course.id,
        title=title,
        product=launch.product,
        roster_url=launch.roster_url,
    )
    with writing(db):
        if not (id := db.scalar(new.on_conflict_do_nothing().returning(lms_courses.c.id))):
            raise RefusedError(f"{title} is connected already. Open the link in the LMS again.")
        actor.record(db, "connected an LMS course", f"{title} on {platform.name}")
    return get(db, id)


def disconnect(db: Connection, actor: Actor, lms: LmsCourse) -> None:
    """People keep their places and their work, and the LMS keeps the scores that it has."""
    with writing(db):
        db.execute(delete(lms_courses).filter_by(id=lms.id))
        actor.record(db, "disconnected an LMS course", lms.title)


def follow(db: Connection, lms: LmsCourse, launch: Launch) -> Assignment | None:
    """The assignment that a launch is for. What it says of the LMS's services is noted."""
    if launch.roster_url not in ("", lms.roster_url):
        with writing(db):
            db.execute(
                update(lms_courses).filter_by(id=lms.id).values(roster_url=launch.roster_url)
            )
    assignment = _assignment(db, lms.course, launch)
    if assignment and launch.column_url:
        _note_column(db, lms, assignment, launch.column_url)
    return assignment


def _assignment(db: Connection, course: Course, launch: Launch) -> Assignment | None:
    """The links in a copied LMS course name last term's assignments, so the title is tried too."""
    listed = assignments.of_course(db, course) if launch.assignment else []
    by_id = [each for each in listed if str(each.id) == launch.assignment]
    found = by_id or [a for a in listed if a.title.casefold() == launch.link_title.casefold()]
    return found[0] if len(found) == 1 else None


def _note_column(db: Connection, lms: LmsCourse, assignment: Assignment, url: str) -> None:
    column = {"lms_course_id": lms.id, "url": url}
    if db.scalar(select(lms_columns.c.assignment_id).filter_by(**column)) == assignment.id:
        return
    new = upsert(db, lms_columns).values(**column, assignment_id=assignment.id)
    with writing(db):
        db.execute(delete(lms_columns).filter_by(**column))  # the link may have been chosen anew
        db.execute(new.on_conflict_do_nothing())
        outbox.queue(db, assignment.id)


def forget_column(db: Connection, actor: Actor, lms: LmsCourse, column_id: int) -> None:
    """For a column that is gone from the LMS. If it is not, its next launch brings it back."""
    with writing(db):
        if db.execute(delete(lms_columns).filter_by(lms_course_id=lms.id, id=column_id)).rowcount:
            actor.record(db, "forgot an LMS gradebook column", lms.title)
