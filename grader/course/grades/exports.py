"""Grades and submissions as files. Both are read in batches, so size costs no memory."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, true

from grader.course.assignments.assignments import Assignment
from grader.course.assignments.credit import LATEST_REMARK
from grader.course.courses import Course
from grader.course.grades import gradebook
from grader.course.people.matching import login_is_guess
from grader.course.people.rosters import DETAILS
from grader.spreadsheets import Cell, Column, GradeFile, Person, grade_file
from grader.storage.schema import (
    Record,
    assignments,
    courses,
    enrolments,
    items,
    problems,
    remarks,
    standings,
    submissions,
    versions,
)

BATCH = 10  # people
ABOUT = {
    "course": courses.c.short_name,
    "assignment": assignments.c.title,
    "student": enrolments.c.login,
    "name": enrolments.c.name,
    "role": enrolments.c.role,
    "exercise": versions.c.name,
    "version": versions.c.number,
    "seed": problems.c.seed,
    "submission": submissions.c.id,
}
HEADER = [*ABOUT, "received_at", "part", "answer", "verdict", "score", "mistake"]

_SUBMISSIONS = (
    select(*ABOUT.values(), *submissions.c["received_at", "answers", "refused"])
    .add_columns(func.coalesce(remarks.c.marks, submissions.c.marks).label("marks"))
    .select_from(submissions.join(problems).join(standings).outerjoin(remarks, LATEST_REMARK))
    .join(enrolments, enrolments.c.id == problems.c.enrolment_id)
    .join(versions, versions.c.id == problems.c.version_id)
    .join(items, items.c.id == problems.c.item_id)
    .join(assignments, assignments.c.id == items.c.assignment_id)
    .join(courses, courses.c.id == assignments.c.course_id)
    .where(problems.c.enrolment_id.in_(bindparam("people")))
    .order_by(problems.c.enrolment_id, submissions.c.id)
)


def grades(db: Connection, course: Course, chosen: Sequence[Assignment], format: str) -> GradeFile:
    """A column per assignment, a row per student."""
    columns = [Column(assignment.title, assignment.points) for assignment in chosen]
    rows = (
        (_person(student), [grades.of(assignment) for assignment in chosen])
        for student, grades in gradebook.of_course(db, course)
    )
    return grade_file(format, columns, rows)


def _person(enrolment: Record) -> Person:
    details = {detail: getattr(enrolment, detail) for detail in DETAILS}
    return Person(**details, login_is_guess=login_is_guess(enrolment))


def answers(db: Connection, course: Course | None = None) -> Iterator[Sequence[Cell]]:
    """The header, then a row per answer, by person and oldest first, as it is marked today."""
    yield HEADER
    for row in _submissions(db, enrolments.c.course_id == course.id if course else true()):
        about = [*row[: len(ABOUT)], row.received_at.isoformat()]
        for part, text in row.answers.items():
            if mark := row.marks.get(part):
                yield [*about, part, text, mark["verdict"], mark["score"], mark["mistake"]]
            else:
                verdict = "not counted" if part in row.refused else "not marked"
                yield [*about, part, text, verdict, None, None]


def _submissions(db: Connection, whose: ColumnElement[bool]) -> Iterator[Record]:
    """In short queries, so that a slow download holds nothing open in the database."""
    people = db.scalars(select(enrolments.c.id).where(whose).order_by(enrolments.c.id)).all()
    for start in range(0, len(people), BATCH):
        yield from db.execute(_SUBMISSIONS, {"people": people[start : start + BATCH]}).all()
