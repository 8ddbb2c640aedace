"""`grader lti`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from grader.campus import connections, platforms, rosters
from grader.cli.options import course_option, data_option, json_option, print_json, url_option
from grader.course import courses
from grader.course.courses import Actor
from grader.errors import InputError
from grader.storage import upgrading


@click.group()
def lti() -> None:
    """Register learning platforms, and import their rosters."""


@lti.command()
@url_option
@json_option
def addresses(url: str, as_json: bool) -> None:
    """Print the addresses that an LMS asks for."""
    ours = platforms.our_addresses(url.rstrip("/"))
    if as_json:
        print_json(ours)
    else:
        click.echo("\n".join(f"{name:13}{address}" for name, address in ours.items()))


@lti.command()
@click.argument("kind", type=click.Choice(platforms.KINDS, case_sensitive=False))
@click.argument("address")
@click.option("--client-id", required=True)
@click.option("--deployment", "deployments", multiple=True, required=True, help="Repeatable.")
@click.option("--name", help="What people call it.")
@click.option("--issuer", help="This and the three URLs are needed only for `other`.")
@click.option("--auth-url", help="The authentication request URL.")
@click.option("--token-url", help="The access token URL.")
@click.option("--keys-url", help="The public keyset URL.")
@click.option("--audience", help="The audience of token requests, if not the token URL.")
@click.option("--service-host", "service_hosts", multiple=True, help="A further address of it.")
@data_option
@json_option
def register(data: Path, as_json: bool, **details: Any) -> None:
    """Register the LMS at ADDRESS, or replace the details of its issuer and client id."""
    platform = platforms.describe(**details)
    with upgrading.connect(data) as db:
        platform = platforms.register(db, platform)
    if as_json:
        print_json(asdict(platform))
    else:
        click.echo(f"{platform.name} is registered as platform {platform.id}.")


@lti.command("list")
@data_option
@json_option
def list_platforms(data: Path, as_json: bool) -> None:
    """List the registered platforms."""
    with upgrading.connect(data) as db:
        registered = platforms.registered(db)
    if as_json:
        print_json([asdict(platform) for platform in registered])
        return
    for p in registered:
        click.echo(f"{p.id}  {p.name}  {p.issuer}  {p.client_id}  {' '.join(p.deployments)}")


@lti.command()
@click.argument("number", type=click.IntRange(1, 10**9))
@data_option
def remove(number: int, data: Path) -> None:
    """Remove the platform that `list` gives this NUMBER. Accounts and work are kept."""
    with upgrading.connect(data) as db:
        platforms.remove(db, number)


@lti.command("rotate-key")
@data_option
@click.option("--withdraw", is_flag=True, help="Stop publishing the old key now, if it has leaked.")
def rotate_key(data: Path, withdraw: bool) -> None:
    """Sign with a new key from now on. Platforms fetch it from our keyset by themselves."""
    from grader.campus import signatures

    with upgrading.connect(data) as db:
        key_id = signatures.rotate(db, keep_old=not withdraw)
    old = "is withdrawn" if withdraw else "stays in the keyset for a day"
    click.echo(f"The new key is {key_id}. The old one {old}.")


@lti.command()
@course_option
@data_option
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--drop-missing", is_flag=True, help="Drop those who have left the LMS course.")
def roster(course: str, data: Path, dry_run: bool, drop_missing: bool) -> None:
    """Import the rosters of a course's LMS courses. Matches in doubt are left for the LMS page."""
    with upgrading.connect(data) as db:
        actor = Actor(courses.find(db, course))
        if not (connected := connections.of_course(db, actor.course)):
            raise InputError(f"No LMS course is connected to {course}.")
        for lms in connected:
            people = rosters.fetch(db, lms, for_a_page=False)
            if dry_run:
                plan = rosters.plan(db, lms, people)
            else:
                plan = rosters.enrol(db, actor, lms, people, drop_missing=drop_missing)
            click.echo(f"{lms.title}: {rosters.summary(plan)}, {len(plan.missing)} gone.")
    if dry_run:
        click.echo("Nothing was saved.")
