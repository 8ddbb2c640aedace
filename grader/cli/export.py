"""`grader export`."""

import json
import sys
from base64 import b64encode
from collections.abc import Iterable
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import click

from grader.cli.options import course_option, data_option, json_option
from grader.course import courses
from grader.course.assignments import assignments
from grader.course.courses import Actor
from grader.course.grades import exports
from grader.course.people import duplicates, privacy
from grader.spreadsheets import GRADE_FORMATS
from grader.storage import upgrading
from grader.storage.files import replacing

output_option = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="A file to write, not the screen.",
)


def _write(output: str, chunks: Iterable[bytes]) -> None:
    """A file that breaks off must neither pass for whole nor replace an earlier one."""
    with nullcontext(sys.stdout.buffer) if output == "-" else replacing(Path(output)) as file:
        file.writelines(chunks)


@click.group()
def export() -> None:
    """Write out submissions, grades, or one student's data."""


@export.command()
@data_option
@click.option("--course", help="Only the course of this short name.")
@output_option
@json_option
def submissions(data: Path, course: str | None, output: str, as_json: bool) -> None:
    """Every answer with its raw text and its mark, as CSV."""
    with upgrading.connect(data) as db:
        chosen = [courses.find(db, course)] if course else courses.every(db)
        actors = [*map(Actor, chosen)]
        if as_json:
            _write(output, exports.answers_json(db, *actors))
        else:
            _write(output, exports.answers_csv(db, *actors, bom=output != "-"))


@export.command()
@course_option
@data_option
@click.option("--format", type=click.Choice(list(GRADE_FORMATS)), default="csv", show_default=True)
@click.option("--assignment", help="Only the assignment of this title or id.")
@output_option
def grades(course: str, data: Path, format: str, assignment: str | None, output: str) -> None:
    """Each student's points per assignment, plain or for an LMS to import."""
    with upgrading.connect(data) as db:
        found = courses.find(db, course)
        chosen = assignments.named(db, found, assignment)
        if duplicates.affect_exports(db, found):
            click.echo("Someone may be in the course twice. Check under People.", err=True)
        _write(output, exports.grades(db, Actor(found), chosen, format).chunks)


@export.command()
@click.argument("login")
@data_option
@click.option("--course", help="Only what is theirs in the course of this short name.")
@output_option
def student(login: str, data: Path, course: str | None, output: str) -> None:
    """All that is stored about the person with this LOGIN, as JSON."""
    with upgrading.connect(data) as db:
        person = privacy.find(db, login, courses.find(db, course) if course else None)
        tables = privacy.export(db, person)
    text = json.dumps(tables, indent=2, default=_as_text) + "\n"
    _write(output, [text.encode()])


def _as_text(value: datetime | bytes) -> str:
    """An attached file is written in Base64."""
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()
