"""`grader roster`."""

import sys
from pathlib import Path
from typing import BinaryIO

import click

from grader.cli.options import course_option, data_option, json_option, print_json, url_option
from grader.course import courses
from grader.course.courses import Actor
from grader.course.people import personal_links, rosters
from grader.quoting import harmless
from grader.spreadsheets import ROSTER_LIMITS, csv_lines, read_roster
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
@click.option("--drop-missing", is_flag=True, help="Drop students who are not in the file.")
@json_option
def import_roster(
    file: BinaryIO, course: str, data: Path, dry_run: bool, drop_missing: bool, as_json: bool
) -> None:
    """Enrol the students of FILE, a CSV or xlsx roster. Importing again only updates."""
    people = read_roster(ROSTER_LIMITS.read(file))
    with upgrading.connect(data) as db:
        actor = Actor(courses.find(db, course))
        if dry_run:
            plan = rosters.plan(db, actor, people)
        else:
            plan = rosters.enrol(db, actor, people, drop_missing=drop_missing)
    for note in plan.notes:
        click.echo(harmless(note), err=True)
    if as_json:
        print_json([{detail: entry[detail] for detail in SHOWN} for entry in plan.entries])
        return
    for entry in plan.added + plan.updated:
        change = "update" if entry.enrolment else "add"
        click.echo(f"{change:7}{entry['login']}  {harmless(entry['name'])}")
    for enrolment in plan.missing if drop_missing else []:
        click.echo(f"drop   {enrolment.login}  {harmless(enrolment.name)}")
    summary = f"{len(plan.entries)} students: {len(plan.added)} new, {len(plan.updated)} changed."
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
