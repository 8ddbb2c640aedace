"""`grader worksheet`: problems on paper."""

from pathlib import Path
from typing import BinaryIO

import click

from grader.cli.options import exercises_option, json_option, print_json, progress
from grader.errors import InputError
from grader.paper.files import refuse_existing, write_file
from grader.paper.worksheets import OUTPUTS, SHEETS_FOLDER, draw_sheets, worksheet_files
from grader.problems import Library
from grader.quoting import harmless
from grader.spreadsheets import ROSTER_LIMITS, Person, read_roster

NEXT_STEPS = """Wrote {count} to {out}:
  sheets.html    every sheet, to print
  sheets/        the same, a file per student
  key.html       seeds and answers, for you alone
  answers.xlsx   the table to fill in (also as answers.csv)
  problems.json  the problems as printed; keep it beside the table
When the table is filled in: grader grade {table} --totals totals.csv"""


@click.command()
@click.argument("roster", type=click.File("rb"))
@click.argument("names", metavar="EXERCISE...", nargs=-1, required=True)
@click.option(
    "--out",
    default="worksheets",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
@click.option("--title", default="Worksheet", show_default=True, help="The heading of each sheet.")
@click.option("--force", is_flag=True, help="Write over earlier worksheets and their answer table.")
@exercises_option
@json_option
def worksheet(
    roster: BinaryIO,
    names: tuple[str, ...],
    out: Path,
    title: str,
    force: bool,
    folders: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Make a printable sheet per student, with a key and an answer table.

    ROSTER is a CSV or xlsx class list. Each student gets their own numbers for every EXERCISE.
    """
    if not force:
        refuse_existing(out / name for name in OUTPUTS)
    library = Library(folders)
    exercises = [library.find(name) for name in names]
    ids = [exercise.id for exercise in exercises]
    if len(set(ids)) < len(ids):
        raise InputError(f"The exercise {max(ids, key=ids.count)} is named twice.")
    students = _students(roster)
    with progress(students, "Drawing", least=50) as bar:
        sheets = list(draw_sheets(bar, exercises))
    files = []
    for name, content in worksheet_files(sheets, title):
        write_file(out / name, content)
        files.append(name)
    for sheet in (out / SHEETS_FOLDER).glob("*.html"):
        if f"{SHEETS_FOLDER}/{sheet.name}" not in files:
            sheet.unlink()  # from the run that was written over: the new key does not fit it
    if as_json:
        print_json({"students": len(students), "files": [str(out / name) for name in files]})
    else:
        count = f"{len(students)} sheet{'s' * (len(students) != 1)}"
        click.echo(NEXT_STEPS.format(count=count, out=out, table=out / "answers.xlsx"))


def _students(file: BinaryIO) -> list[Person]:
    roster = read_roster(ROSTER_LIMITS.read(file))
    staff = [person for person in roster.people if person.role != "student"]
    for note in [*roster.skipped, *(f"Row {p.row}: {p.login} is staff." for p in staff)]:
        click.echo(f"Left out: {harmless(note)}", err=True)
    if len(staff) == len(roster.people):
        raise InputError("The roster has no students.")
    return [person for person in roster.people if person.role == "student"]
