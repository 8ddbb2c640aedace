"""`grader reset-password`."""

from pathlib import Path

import click

from grader.accounts import links
from grader.cli.options import data_option, json_option, print_json, url_option
from grader.course.people import personal_links
from grader.storage import upgrading


@click.command()
@click.argument("login")
@data_option
@url_option
@json_option
def reset_password(login: str, data: Path, url: str, as_json: bool) -> None:
    """Print a one-time link that sets an account's password."""
    with upgrading.connect(data) as db:
        link = links.address(url, personal_links.for_operator(db, login))
    if as_json:
        print_json({"login": login, "link": link})
    else:
        click.echo(link)
