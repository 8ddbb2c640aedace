"""`grader erase`."""

from pathlib import Path

import click
from sqlalchemy import Connection

from grader.cli.options import data_option
from grader.course import courses
from grader.course.people import corrections, privacy
from grader.errors import InputError
from grader.quoting import harmless
from grader.storage import upgrading


@click.command()
@click.argument("login")
@data_option
@click.option("--course", help="Only from the course of this short name.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def erase(login: str, data: Path, course: str | None, yes: bool) -> None:
    """Erase the person with this LOGIN, and all their work, for good."""
    with upgrading.connect(data) as db:
        within = courses.find(db, course) if course else None
        person = privacy.find(db, login, within)
        privacy.refuse_orphans(db, person)
        _describe(db, person)
        if not yes:
            click.confirm("Erase all this for good?", abort=True)
        if privacy.find(db, login, within) != person:
            raise InputError("Their details have changed meanwhile. Run the command again.")
        privacy.erase(db, person)
    click.echo("Erased. Backups made before now still hold their data.")


def _describe(db: Connection, person: privacy.Person) -> None:
    click.echo(harmless(person.name))
    if person.account:
        click.echo("  their account")
    for each in person.enrolments:
        work = f"submissions: {corrections.count_submissions(db, each.id)}"
        click.echo(harmless(f"  {each.short_name}: {each.role} {each.name}, {work}"))
    for copy in upgrading.upgrade_copies(db):
        click.echo(f"  {copy}, a copy of the whole database from before an upgrade")
