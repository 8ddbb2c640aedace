"""`grader backup` and `grader restore`."""

from pathlib import Path

import click

from grader import clock
from grader.cli.options import data_option, json_option, print_json
from grader.errors import InputError
from grader.paper.files import refuse_existing
from grader.storage import backups, upgrading
from grader.storage.database import SQLITE_FILE
from grader.storage.keys import KEY_FILE


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=".")
@data_option
@click.option("--force", is_flag=True, help="Write over FILE if it exists.")
@json_option
def backup(file: Path, data: Path, force: bool, as_json: bool) -> None:
    """Copy everything into FILE, also while the service runs.

    If FILE is a folder, as by default the current one, the backup gets a dated name in it.
    """
    if file.is_dir():
        file /= f"grader-{clock.now():%Y%m%d-%H%M%S}.backup"
    if file.name.startswith((SQLITE_FILE, KEY_FILE)) and file.resolve().parent == data.resolve():
        raise InputError(f"{file} is part of the installation. Choose another name.")
    if not force:
        refuse_existing([file])
    # Not upgraded: the release that is serving may be older than this command.
    with upgrading.connect(data, upgrade=False) as db:
        rows = backups.write(db, file)
    if as_json:
        print_json({"file": str(file), "rows": rows})
    else:
        click.echo(f"Backed up {rows:,} rows to {file}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option("--force", is_flag=True, help="Replace the data that the database holds.")
@json_option
def restore(file: Path, data: Path, force: bool, as_json: bool) -> None:
    """Bring back the backup in FILE, on either database. Stop the service first."""
    header = backups.inspect(file)
    with upgrading.connect(data, create=True, upgrade=False) as db:
        rows = backups.restore(db, file, header, overwrite=force)
        place = upgrading.place(db.engine)
    if as_json:
        print_json({"made_at": header.made_at.isoformat(), "rows": rows})
    else:
        click.echo(f"Restored {rows:,} rows, as of {header.made_at:%Y-%m-%d %H:%M %Z}, to {place}")
