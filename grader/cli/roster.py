"""`grader roster`."""

import re
import sys
from pathlib import Path
from typing import BinaryIO

import click

from grader.cli.options import course_option, data_option, json_option, print_json, url_option
from grader.course import courses
from grader.course.courses import Actor
from grader.course.people import personal_links, rosters
from grader.course.people.enrolments import Enrolment
from grader.course.people.questions import Question
from grader.errors import InputError
from grader.quoting import harmless
from grader.spreadsheets import ROSTER_LIMITS, csv_lines
from grader.spreadsheets.columns import FIELDS, Layout, read_layout
from grader.spreadsheets.rosters import roster_of
from grader.storage import upgrading

SHOWN = ("login", "name", "email", "student_id", "section")


@click.group()
def roster() -> None:
    """Enrol students, and make their activation links."""


@roster.command("import")
@click.argument("file", type=click.File("rb"))
@course_option
@data_option
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option(
    "--drop-missing", is_flag=True, help="Drop students who are not in the file, or have withdrawn."
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=COLUMN",
    help=f"Read a field from the column of this heading or number, or from none if that is empty. "
    f"Fields: {', '.join(FIELDS)}.",
)
@json_option
def import_roster(
    file: BinaryIO,
    course: str,
    data: Path,
    dry_run: bool,
    drop_missing: bool,
    columns: tuple[str, ...],
    as_json: bool,
) -> None:
    """Enrol the students of FILE, a CSV, xlsx or ods roster. Importing again only updates.

    A row that may or may not be someone in the course is left alone. Decide it under People.
    """
    layout = read_layout(ROSTER_LIMITS.read(file), dict(map(_field_and_column, columns)))
    if dry_run:
        _describe(layout)
    people = roster_of(layout)
    with upgrading.connect(data) as db:
        actor = Actor(courses.find(db, course))
        if dry_run:
            plan = rosters.plan(db, actor, people)
        else:
            plan = rosters.enrol(db, actor, people, drop_missing=drop_missing)
    for note in [*plan.notes, *map(_doubt, plan.questions)]:
        click.echo(harmless(note), err=True)
    if as_json:
        print_json([{d: getattr(entry.after, d) for d in SHOWN} for entry in plan.entries])
    else:
        _report(plan, plan.droppable if drop_missing else [], dry_run)


def _field_and_column(option: str) -> tuple[str, str]:
    field, equals, column = option.partition("=")
    if not equals:
        raise InputError(f"--column takes FIELD=COLUMN, like login=NetID, not {harmless(option)}.")
    return re.sub("[- ]", "_", field.strip().lower()), column.strip()


def _describe(layout: Layout) -> None:
    columns = layout.columns()
    used = ", ".join(f"{column.field}={column.title}" for column in columns if column.field)
    click.echo(f"Columns used: {used or 'none'}", err=True)
    if unused := ", ".join(column.title for column in columns if not column.field):
        click.echo(f"Not used: {unused}", err=True)


def _doubt(question: Question) -> str:
    person = question.person
    others = " ".join(
        f"It may be {m.enrolment.name} ({m.enrolment.login}). {m.reason}" for m in question.matches
    )
    return (
        f"Row {question.key} ({person.name or person.login}) is left out. {others} "
        "To decide, import the file under People."
    )


def _report(plan: rosters.Plan, dropped: list[Enrolment], dry_run: bool) -> None:
    for entry in plan.added:
        click.echo(harmless(f"add    {entry.after.login}  {entry.after.name}"))
    for entry in plan.updated:
        click.echo(harmless(f"update {entry.after.login}  {entry.after.name}"))
        for change in entry.described():
            click.echo(harmless(f"         {change}"))
    for enrolment in dropped:
        click.echo(harmless(f"drop   {enrolment.login}  {enrolment.name}"))
    counts = [f"{len(plan.added)} new", f"{len(plan.updated)} changed"]
    counts += [f"{len(dropped)} dropped"] if dropped else []
    counts += [f"{len(plan.questions)} more in doubt"] if plan.questions else []
    summary = f"{len(plan.entries)} students: {', '.join(counts)}."
    click.echo(f"{summary} Nothing was saved." if dry_run else summary)


@roster.command("links")
@course_option
@data_option
@url_option
def activation_links(course: str, data: Path, url: str) -> None:
    """Print, as CSV, a personal link for each student who is not active yet."""
    with upgrading.connect(data) as db:
        rows = personal_links.activations(db, Actor(courses.find(db, course)), url)
    sys.stdout.buffer.writelines(csv_lines(rows, bom=False))
