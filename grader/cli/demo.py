"""`grader demo`."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path

import click

from grader.cli.options import data_option, json_option, print_json
from grader.demo.demo import MAX_STUDENTS, SHORT_NAME, fill
from grader.demo.exams import SHOWN
from grader.errors import InputError
from grader.storage import keys, upgrading
from grader.storage.database import SQLITE_FILE, database_url


@click.command()
@data_option
@click.option(
    "--students",
    type=click.IntRange(0, MAX_STUDENTS),
    default=60,
    show_default=True,
    help="How many to simulate.",
)
@json_option
def demo(data: Path, students: int, as_json: bool) -> None:
    """Fill an empty data folder with a sample course, whose students make typical mistakes.

    It has homework, a midterm that is partly marked, and a quiz that can be started now.
    The passwords are random, and are shown only now.
    """
    if database_url(data).get_backend_name() == "sqlite":
        _require_empty(data)
    hidden = not sys.stderr.isatty()
    with (
        upgrading.connect(data, create=True) as db,
        click.progressbar(
            length=students, label="Simulating", file=sys.stderr, hidden=hidden
        ) as bar,
    ):
        made = fill(db, students, bar.update)
    if as_json:
        fields = asdict(made)
        problem = f"/c/{SHORT_NAME}/problems/{fields.pop('item_id')}"
        print_json(fields | {"problem": problem})
        return
    click.echo(f"The course {SHORT_NAME} is ready, with {students} sample students. Sign in as:")
    for each in [made.instructor, *made.assistants, *made.students[:SHOWN]]:
        click.echo(f"  {each.login:12}password {each.password}")
    click.echo("Mark the midterm as an assistant, or start the quiz as a student.")
    click.echo(f"Start it with: grader serve --data {shlex.quote(str(data))}")


def _require_empty(data: Path) -> None:
    """What `grader serve` leaves before anyone has an account does not count."""
    ours = (SQLITE_FILE, keys.KEY_FILE, ".", "lost+found")
    if stray := sorted(path.name for path in data.glob("*") if not path.name.startswith(ours)):
        raise InputError(f"{data} holds {stray[0]}. The demo fills only an empty folder.")
