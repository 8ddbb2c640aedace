"""`grader export`."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import click

from grader.cli.options import course_option, data_option, json_option
from grader.course import assignments, courses, exports, privacy, storage
from grader.course.files import replacing
from grader.spreadsheets import GRADE_FORMATS, Cell, csv_lines

output_option = click.option(
    "--output", "-o", type=click.File("wb"), default="-", help="A file to write, not the screen."
)


@click.group()
def export() -> None:
    """Write out submissions, grades, or one student's data."""


@export.command()
@data_option
@click.option("--course", help="Only the course of this short name.")
@output_option
@json_option
def submissions(data: Path, course: str | None, output: BinaryIO, as_json: bool) -> None:
    """Every answer with its raw text and its mark, as CSV."""
    with storage.connect(data) as db:
        rows = exports.answers(db, courses.find(db, course) if course else None)
        if as_json:
            output.writelines(_json_lines(rows))
        else:
            output.writelines(csv_lines(rows, bom=output is not sys.stdout.buffer))


def _json_lines(rows: Iterator[Sequence[Cell]]) -> Iterator[bytes]:
    """One array, written as it is read."""
    header = next(rows)
    yield b"["
    for i, row in enumerate(rows):
        yield (",\n" * bool(i) + json.dumps(dict(zip(header, row, strict=True)))).encode()
    yield b"]\n"


@export.command()
@course_option
@data_option
@click.option("--format", type=click.Choice(list(GRADE_FORMATS)), default="csv", show_default=True)
@click.option("--assignment", help="Only the assignment of this title or id.")
@output_option
def grades(course: str, data: Path, format: str, assignment: str | None, output: BinaryIO) -> None:
    """Each student's points per assignment, plain or for an LMS to import."""
    with storage.connect(data) as db:
        found = courses.find(db, course)
        chosen = assignments.named(db, found, assignment)
        output.writelines(exports.grades(db, found, chosen, format).chunks)


@export.command()
@click.argument("login")
@data_option
@click.option("--course", help="Only what is theirs in the course of this short name.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file to write, not the screen.",
)
def student(login: str, data: Path, course: str | None, output: Path | None) -> None:
    """All that is stored about the person with this LOGIN, as JSON."""
    with storage.connect(data) as db:
        person = privacy.find(db, login, courses.find(db, course) if course else None)
        tables = privacy.export(db, person)
    text = json.dumps(tables, indent=2, default=datetime.isoformat) + "\n"
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as file:
        file.write(text.encode())
