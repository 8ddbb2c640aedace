"""Grades and submissions as files. Both are read in batches, so size costs no memory."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import itemgetter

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

BATCH = 3  # people; a larger batch of submissions is slower, on both databases
Write = Callable[[Cell], str]  # a cell as a format has it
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
_json_cell = json.JSONEncoder().encode  # `json.dumps`, without looking at its options each time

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


def answers_csv(db: Connection, *actors: Actor, bom: bool = True) -> Iterator[bytes]:
    rows = map(",".join, chain([HEADER], _answers(db, actors, csv_cell)))
    return csv_file(rows, bom=bom)


def answers_json(db: Connection, *actors: Actor) -> Iterator[bytes]:
    """One array, with an object on each line."""
    template = "{" + ", ".join(f'"{name}": %s' for name in HEADER) + "}"
    rows = map(template.__mod__, _answers(db, actors, _json_cell))
    yield b"[" + next(rows, "").encode()
    while some := [*islice(rows, 200)]:
        yield ",\n".join(["", *some]).encode()
    yield b"]\n"


def _answers(db: Connection, actors: Sequence[Actor], write: Write) -> Iterator[tuple[str, ...]]:
    """A row for each part at each submission, as it is marked today.

    Each actor stands for their course. The rows come by person, then by problem, oldest first.
    """
    for actor in actors:
        actor.require(Role.INSTRUCTOR)
    return chain.from_iterable(_rows(db, actor.course, write) for actor in actors)


def _rows(db: Connection, course: Course, write: Write) -> Iterator[tuple[str, ...]]:
    """A cell that many rows share is written only once, which halves the time."""
    for (*about, _, number, dropped), sent in _problems(db, course):
        about = [*map(write, [course.short_name, *about])]
        ending = write(number), write("yes" if dropped else "no")
        for _, id, at, lines in sent:
            start = *about, str(id), write(_in_utc(at))
            for part, answer, verdict, score, mistake, attempts, _ in lines:
                part, mark = _written(write, part, verdict, score, mistake, attempts)
                yield *start, part, write(answer), *mark, *ending


@lru_cache(maxsize=1024, typed=True)
def _written(write: Write, part: str, verdict: str, *more: Cell) -> tuple[str, list[str]]:
    return write(part), [*map(write, [_IN_WORDS.get(verdict, verdict), *more])]


def _in_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()


def _problems(db: Connection, course: Course) -> Iterator[tuple[Record, Sequence[Record]]]:
    """Each with its submissions."""
    everyone = select(enrolments.c.id).filter_by(course_id=course.id)
    ids = db.scalars(everyone.order_by(enrolments.c.id)).all()
    # In short queries, so that a slow download holds nothing open in the database.
    for start in range(0, len(ids), BATCH):
        found = db.execute(_PROBLEMS, {"people": ids[start : start + BATCH]}).all()
        rows = db.execute(_SENT, {"problems": [problem.id for problem in found]}).all()
        sent = {id: list(its) for id, its in groupby(rows, itemgetter(0))}
        yield from ((problem, sent.get(problem.id, ())) for problem in found)
