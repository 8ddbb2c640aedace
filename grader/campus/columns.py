"""Which assignment a link in an LMS opens, and which gradebook columns take its scores."""

from datetime import timedelta
from urllib.parse import urlsplit

from sqlalchemy import Connection, delete, select

from grader import clock
from grader.campus import connections
from grader.campus.connections import LmsCourse
from grader.campus.errors import retrying
from grader.campus.messages import Launch
from grader.course import outbox
from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment
from grader.course.courses import Actor, Course
from grader.storage import jobs, schema
from grader.storage.database import upsert, writing
from grader.storage.jobs import Lane, Run
from grader.storage.schema import Record, lms_columns

TAG = "bayes-grader:"
# The LMS makes a column only when its form is saved, so we look again after each of these.
PAUSES = [timedelta(seconds=10 * 2**step) for step in range(13)]


def tag(assignment: Assignment) -> str:
    return f"{TAG}{assignment.id}"


def follow(db: Connection, lms: LmsCourse, launch: Launch) -> Assignment | None:
    """The assignment that a launch is for. What it says of the LMS's services is noted."""
    connections.note_services(db, lms, launch)
    if not launch.assignment:
        return None
    titles = launch.assignment_title, launch.link_title
    assignment = _assignment(db, lms.course, launch.assignment, *titles)
    if assignment and launch.column_url:
        known = _known(db, lms, launch.column_url)
        if not (known and known.assignment_id == assignment.id):
            _note(db, lms, assignment, launch.column_url, replacing=known)
    return assignment


def _assignment(db: Connection, course: Course, id: str, *titles: str) -> Assignment | None:
    """The links in a copied LMS course name last term's assignments, so we look for the copy.

    In a course that was not copied, titles are tried: that assignment's, and the link's own. If
    they point to different assignments here, staff have to choose again.
    """
    listed = assignments.of_course(db, course)
    if found := [each for each in listed if str(each.id) == id]:
        return found[0]
    if copy_id := _copy_of(db, course, _number(id)):
        return assignments.get(db, course, copy_id)
    old = select(schema.assignments.c.title).filter_by(id=_number(id))
    wanted = {_folded(title) for title in (*titles, *db.scalars(old))}
    found = [each for each in listed if _folded(each.title) in wanted]
    return found[0] if len(found) == 1 else None


def _copy_of(db: Connection, course: Course, id: int) -> int | None:
    column = schema.assignments.c
    original = db.scalar(select(column.original_id).filter_by(id=id)) or id
    copy = select(column.id).filter_by(course_id=course.id, original_id=original)
    return db.scalars(copy).first()


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _folded(title: str) -> str:
    return " ".join(title.casefold().split())


def _known(db: Connection, lms: LmsCourse, url: str) -> Record | None:
    """Canvas may give the same column under each of its host names."""
    columns = db.execute(select(lms_columns).filter_by(lms_course_id=lms.id)).all()
    return next((it for it in columns if urlsplit(it.url)[2:] == urlsplit(url)[2:]), None)


def _note(
    db: Connection, lms: LmsCourse, assignment: Assignment, url: str, replacing: Record | None
) -> None:
    new = upsert(db, lms_columns).values(lms_course_id=lms.id, url=url, assignment_id=assignment.id)
    with writing(db):
        if replacing:  # the link was chosen anew
            db.execute(delete(lms_columns).filter_by(id=replacing.id))
        db.execute(new.on_conflict_do_nothing())
        outbox.queue(db, assignment.id)


def forget(db: Connection, actor: Actor, lms: LmsCourse, column_id: int) -> None:
    """For a column that is gone from the LMS. If it is not, it will be found again."""
    with writing(db):
        if db.execute(delete(lms_columns).filter_by(lms_course_id=lms.id, id=column_id)).rowcount:
            actor.record(db, "forgot an LMS gradebook column", lms.title)


def look_for_new(db: Connection, lms: LmsCourse) -> None:
    """Find columns whose links nobody has opened yet."""
    arguments = {"lms_course_id": lms.id}
    _look.add(db, arguments, key=str(lms.id), course_id=lms.course.id, again=True)


@jobs.task("find LMS columns", Lane.LMS, tries=10, pause=15)
def _look(run: Run, lms_course_id: int) -> int:
    """Returns how often it has looked, which the next time finds in `run.saved`."""
    from grader.campus import services

    db, lms, looks = run.db, connections.get(run.db, lms_course_id), int(run.saved or 0)
    if not lms.columns_scope:
        return looks
    with retrying():
        listed = services.shared(lms.platform).columns(db, lms.columns_url, lms.columns_scope)
    for column in listed:
        if column.tag.startswith(TAG) and not _known(db, lms, column.url):
            id = column.tag.removeprefix(TAG)
            if assignment := _assignment(db, lms.course, id, column.label):
                _note(db, lms, assignment, column.url, replacing=None)
    if looks < len(PAUSES):
        run.repeat_at = clock.now() + PAUSES[looks]
    return looks + 1
