"""Grades and submissions as files. Both are read in batches, so size costs no memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from grader.course.assignments.assignments import Assignment
from grader.course.courses import Actor, Course, Role
from grader.course.grades import gradebook, schemes
from grader.course.grades.totals import Line, Total, Use
from grader.course.people import enrolments as people
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import login_is_guess
from grader.course.people.rosters import DETAILS
from grader.scoring.marks import UNCOUNTED, UNMARKED
from grader.spreadsheets import (
    Cell,
    Column,
    GradeFile,
    Person,
    csv_cell,
    csv_cells,
    csv_file,
    grade_file,
)
from grader.spreadsheets.gradefiles import Grade, NoNumber
from grader.storage.schema import (
    Record,
    assignments,
    enrolments,
    items,
    problems,
    submissions,
    versions,
)

BATCH = 10  # people
ABOUT = {
    "assignment": assignments.c.title,
    "student": enrolments.c.login,
    "name": enrolments.c.name,
    "role": enrolments.c.role,
    "exercise": versions.c.name,
    "version": versions.c.number,
    "seed": problems.c.seed,
}
HEADER = [
    *("course", *ABOUT, "submission", "received_at", "part", "answer", "verdict", "score"),
    *("mistake", "attempt", "set", "dropped"),
]
_IN_WORDS = {UNCOUNTED: "not counted", UNMARKED: "not marked"}

_PROBLEMS = (
    select(*ABOUT.values(), problems.c.id, problems.c.number.label("set"))
    .add_columns(enrolments.c.dropped)
    .select_from(problems.join(enrolments))
    .join(versions, versions.c.id == problems.c.version_id)
    .join(items, items.c.id == problems.c.item_id)
    .join(assignments, assignments.c.id == items.c.assignment_id)
    .where(problems.c.enrolment_id.in_(bindparam("people")))
    .order_by(problems.c.enrolment_id, problems.c.id)
)
_SENT = (
    select(*submissions.c["problem_id", "id", "received_at", "lines"])
    .where(submissions.c.problem_id.in_(bindparam("problems")))
    .order_by(submissions.c.problem_id, submissions.c.id)
)


def grades(db: Connection, actor: Actor, chosen: Sequence[Assignment], format: str) -> GradeFile:
    """A column per assignment, a row per student. For only some assignments, the total is a sum."""
    actor.require(Role.INSTRUCTOR)
    scheme = schemes.read(db, actor.course)
    if len(chosen) < len(scheme.places):
        scheme = replace(scheme, categories=(), places={})
    columns = [Column(assignment.title, assignment.points) for assignment in chosen]
    students = people.read(db, people.students(actor.course))
    rows = (
        (_person(student), [*map(_grade, total.lines), *_totals(total)])
        for student, total in gradebook.with_totals(db, actor, scheme, chosen, students)
    )
    out_of = sum(assignment.points for assignment in chosen if scheme.counts(assignment.id))
    totals = [Column(f"{category.name} percent", 100) for category in scheme.categories]
    totals.append(Column("Total", 100 if scheme.categories else out_of))
    return grade_file(format, columns, rows, totals)


def _grade(line: Line) -> Grade:
    if line.use is Use.EXCUSED:
        return NoNumber.EXCUSED
    return NoNumber.WAITING if line.result.is_waiting else line.result.points


def _totals(total: Total) -> list[Grade]:
    figures = [(it.percent, it.is_waiting) for it in total.subtotals if it.category]
    figures.append((total.points, total.is_waiting))
    return [NoNumber.WAITING if is_waiting else figure for figure, is_waiting in figures]


def _person(enrolment: Enrolment) -> Person:
    details = {detail: getattr(enrolment, detail) for detail in DETAILS}
    return Person(**details, login_is_guess=login_is_guess(enrolment))


class _Problem(NamedTuple):
    """The cells that begin and end each of a problem's rows, and what gives those between."""

    about: Sequence[Cell]
    ending: Sequence[Cell]
    sent: Sequence[Record]


def answers(db: Connection, *actors: Actor) -> Iterator[Sequence[Cell]]:
    """The header, then a row for each part at each submission, as it is marked today.

    Each actor stands for their course. The rows come by person, then by problem, oldest first.
    """
    found = _problems(db, actors)
    yield HEADER
    for about, ending, sent in found:
        for _, id, at, lines in sent:
            start = [*about, id, _in_utc(at)]
            for part, answer, verdict, score, mistake, attempts, _ in lines:
                verdict = _IN_WORDS.get(verdict, verdict)
                yield [*start, part, answer, verdict, score, mistake, attempts, *ending]


def answers_csv(db: Connection, *actors: Actor, bom: bool = True) -> Iterator[bytes]:
    """The same rows as a file. What they share is written only once, which halves the time."""
    lines = map(_csv, _problems(db, actors))
    return csv_file(chain([f"{csv_cells(HEADER)}\r\n"], lines), bom=bom)


def _csv(problem: _Problem) -> str:
    about, ending, rows = csv_cells(problem.about), csv_cells(problem.ending), []
    for _, id, at, lines in problem.sent:
        start = f"{about},{id},{_in_utc(at)}"
        for part, answer, verdict, score, mistake, attempts, _ in lines:
            part, mark = _csv_mark(part, verdict, score, mistake)
            rows.append(f"{start},{part},{csv_cell(answer)},{mark},{attempts},{ending}\r\n")
    return "".join(rows)


@lru_cache(maxsize=1024, typed=True)
def _csv_mark(part: str, verdict: str, score: float | None, mistake: str | None) -> tuple[str, str]:
    return csv_cell(part), csv_cells([_IN_WORDS.get(verdict, verdict), score, mistake])


def _in_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()


def _problems(db: Connection, actors: Sequence[Actor]) -> Iterator[_Problem]:
    for actor in actors:
        actor.require(Role.INSTRUCTOR)
    return (problem for actor in actors for problem in _of_course(db, actor.course))


def _of_course(db: Connection, course: Course) -> Iterator[_Problem]:
    everyone = select(enrolments.c.id).filter_by(course_id=course.id)
    ids = db.scalars(everyone.order_by(enrolments.c.id)).all()
    # In short queries, so that a slow download holds nothing open in the database.
    for start in range(0, len(ids), BATCH):
        found = db.execute(_PROBLEMS, {"people": ids[start : start + BATCH]}).all()
        rows = db.execute(_SENT, {"problems": [problem.id for problem in found]}).all()
        sent = {id: list(its) for id, its in groupby(rows, itemgetter(0))}
        for *about, id, number, dropped in found:
            ending = number, "yes" if dropped else "no"
            yield _Problem([course.short_name, *about], ending, sent.get(id, ()))
