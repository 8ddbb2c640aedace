"""LMS courses that are connected to ours."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, select, update

from grader.campus import platforms
from grader.campus.messages import (
    COLUMNS_SCOPE,
    OWN_COLUMNS_SCOPE,
    RESULTS_SCOPE,
    SCORE_SCOPE,
    Launch,
)
from grader.campus.platforms import Platform
from grader.course import courses
from grader.course.courses import Actor, Course
from grader.errors import NotFoundError, RefusedError
from grader.storage.database import upsert, writing
from grader.storage.schema import lms_courses


@dataclass(frozen=True)
class LmsCourse:
    id: int
    title: str
    product: str
    roster_url: str
    columns_url: str
    grade_scopes: str
    platform: Platform
    course: Course

    @property
    def columns_scope(self) -> str | None:
        """The scope with which we may list our columns, if there is one."""
        offered = self.grade_scopes.split() if self.columns_url else []
        return next((it for it in (COLUMNS_SCOPE, OWN_COLUMNS_SCOPE) if it in offered), None)

    @property
    def shows_results(self) -> bool:
        return RESULTS_SCOPE in self.grade_scopes.split()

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
            row.columns_url,
            row.grade_scopes,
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
        **{"roster_url": ""} | _services(launch),
    )
    with writing(db):
        if not (id := db.scalar(new.on_conflict_do_nothing().returning(lms_courses.c.id))):
            raise RefusedError(f"{title} is connected already. Open the link in the LMS again.")
        actor.record(db, "connected an LMS course", f"{title} on {platform.name}")
    return get(db, id)


def disconnect(db: Connection, actor: Actor, lms: LmsCourse) -> None:
    """People stay enrolled and keep their work, and the LMS keeps the scores that it has."""
    with writing(db):
        db.execute(delete(lms_courses).filter_by(id=lms.id))
        actor.record(db, "disconnected an LMS course", lms.title)


def _services(launch: Launch) -> dict[str, str]:
    """What a launch says of the LMS's services. Not every launch mentions them all."""
    known = (COLUMNS_SCOPE, OWN_COLUMNS_SCOPE, RESULTS_SCOPE, SCORE_SCOPE)
    offered = {
        "roster_url": launch.roster_url,
        "columns_url": launch.columns_url,
        "grade_scopes": " ".join(it for it in known if it in (launch.grade_scopes or ())),
    }
    return {name: value for name, value in offered.items() if value}


def note_services(db: Connection, lms: LmsCourse, launch: Launch) -> None:
    if news := {name: it for name, it in _services(launch).items() if getattr(lms, name) != it}:
        with writing(db):
            db.execute(update(lms_courses).filter_by(id=lms.id).values(news))
