"""`grader worker`."""

from pathlib import Path

import click

from grader.cli.options import data_option
from grader.storage import upgrading
from grader.storage.database import open_engine
from grader.storage.jobs import Lane
from grader.web.server import prove_sandbox, start_logging, supervisor


@click.command()
@data_option
@click.option(
    "--lane",
    "lanes",
    multiple=True,
    type=click.Choice([lane.value for lane in Lane]),
    help="Take only this sort of job. May be repeated.",
)
def worker(data: Path, lanes: tuple[str, ...]) -> None:
    """Run jobs, and serve no pages. With PostgreSQL, it may run on any machine."""
    with upgrading.connect(data) as db:
        url = db.engine.url
    start_logging()
    prove_sandbox()
    click.echo("Running jobs (Ctrl+C stops it)")
    supervisor(open_engine(url), [Lane(name) for name in lanes] or list(Lane)).run()
