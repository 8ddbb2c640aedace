"""Grades and submissions as files. Both are read in batches, so size costs no memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam, select

from grader import clock
from grader.course.assignments.assignments import Assignment
from grader.course.courses import Actor, Role
from grader.course.grades import gradebook, schemes
from grader.course.grades.totals import Line, Total, Use
from grader.course.people import enrolments as people
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import login_is_guess
from grader.course.people.rosters import DETAILS
from grader.course.work import history
from grader.scoring.marks import UNCOUNTED, UNMARKED
from grader.scoring.standing import Standing, Submission
from grader.spreadsheets import Cell, Column, GradeFile, Person, grade_file
from grader.spreadsheets.gradefiles import Grade, NoNumber
from grader.storage.schema import (
    Record,
    assignments,
    enrolments,
    items,
    problems,
    standings,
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
    .add_columns(enrolments.c.dropped, standings.c.state)
    .select_from(problems.join(standings).join(enrolments))
    .join(versions, versions.c.id == problems.c.version_id)
    .join(items, items.c.id == problems.c.item_id)
    .join(assignments, assignments.c.id == items.c.assignment_id)
    .where(problems.c.enrolment_id.in_(bindparam("people")), standings.c.submitted > 0)
    .order_by(problems.c.enrolment_id, problems.c.id)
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
    if line.use == Use.EXCUSED:
        return NoNumber.EXCUSED
    return NoNumber.WAITING if line.result.is_waiting else line.result.points


def _totals(total: Total) -> list[Grade]:
    figures = [(it.percent, it.is_waiting) for it in total.subtotals if it.category]
    figures.append((total.points, total.is_waiting))
    return [NoNumber.WAITING if is_waiting else figure for figure, is_waiting in figures]


def _person(enrolment: Enrolment) -> Person:
    details = {detail: getattr(enrolment, detail) for detail in DETAILS}
    return Person(**details, login_is_guess=login_is_guess(enrolment))


def answers(db: Connection, *actors: Actor) -> Iterator[Sequence[Cell]]:
    """The header, then a row for each part at each submission, as it is marked today.

    Each actor stands for their course. The rows come by person, then by problem, oldest first.
    """
    for actor in actors:
        actor.require(Role.INSTRUCTOR)
    yield HEADER
    for actor in actors:
        everyone = select(enrolments.c.id).filter_by(course_id=actor.course.id)
        ids = db.scalars(everyone.order_by(enrolments.c.id)).all()
        # In short queries, so that a slow download holds nothing open in the database.
        for start in range(0, len(ids), BATCH):
            found = db.execute(_PROBLEMS, {"people": ids[start : start + BATCH]}).all()
            sent = history.of_problems(db, [problem.id for problem in found])
            for problem in found:
                yield from _answers(actor.course.short_name, problem, sent[problem.id])


def _answers(course: str, problem: Record, sent: list[Submission]) -> Iterator[Sequence[Cell]]:
    state, about = problem.state, [course, *problem[: len(ABOUT)]]
    ending = [problem.set, "yes" if problem.dropped else "no"]
    standing = Standing.start(state["weights"], state["guessable"], state["given"])
    for submission in sent:
        start = [*about, submission.id, clock.from_timestamp(submission.at).isoformat()]
        for part, answer, verdict, score, mistake, attempts, _ in standing.take(submission).lines:
            verdict = _IN_WORDS.get(verdict, verdict)
            yield [*start, part, answer, verdict, score, mistake, attempts, *ending]
