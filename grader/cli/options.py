"""Options and output that several commands share."""

import json
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
exercises_option = click.option(
    "--exercises",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Add a folder of specs.",
)
data_option = click.option(
    "--data",
    default="grader-data",
    envvar="GRADER_DATA",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds the SQLite file and the secret key.",
)
course_option = click.option("--course", required=True, help="The course's short name.")
url_option = click.option(
    "--url",
    default="http://127.0.0.1:8000",
    envvar="GRADER_URL",
    show_default=True,
    help="The service's address, for the links.",
)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def progress(items: Collection[Any], label: str, least: int = 1) -> Any:
    """Click's progress bar, for someone who is watching a job of at least so many items."""
    hidden = len(items) < least or not sys.stderr.isatty()
    return click.progressbar(items, label=label, file=sys.stderr, hidden=hidden)
