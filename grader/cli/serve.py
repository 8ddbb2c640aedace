"""`grader serve`."""

import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

import click

from grader.accounts import links
from grader.campus.provider import from_environment
from grader.cli.options import data_option
from grader.errors import InputError
from grader.storage import keys, upgrading
from grader.web import create_app
from grader.web.server import Server
from grader.web.settings import Settings


@click.command()
@data_option
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--workers", type=click.IntRange(1, 64), default=2, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", envvar="GRADER_URL", help="The public address; https means behind a proxy.")
@click.option(
    "--public-pages/--no-public-pages",
    default=True,
    envvar="GRADER_PUBLIC_PAGES",
    help="Whether practice and the explorers are open without an account.",
)
@click.option(
    "--passwords/--no-passwords",
    default=True,
    envvar="GRADER_PASSWORDS",
    help="Whether people may sign in with a password, beside single sign-on.",
)
def serve(
    data: Path,
    port: int,
    workers: int,
    host: str,
    url: str | None,
    public_pages: bool,
    passwords: bool,
) -> None:
    """Migrate the database, then run the web service."""
    url = url and _checked_url(url)
    provider = from_environment(os.environ)
    if not (passwords or provider):
        raise InputError("With passwords off, set GRADER_OIDC_ISSUER and GRADER_OIDC_CLIENT_ID.")
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    _check_free(host, port)
    upgrading.migrate_in_child(data)
    with upgrading.connect(data, create=True) as db:
        settings = Settings(
            db.engine.url, keys.secret_key(db), url, public_pages, provider, passwords
        )
        token = links.set_up(db)

    def announce() -> None:
        base = url or f"http://{address}"
        if token:
            click.echo(f"Create the first instructor at {links.address(base, token)}")
        click.echo(f"Serving on {base} (Ctrl+C stops it)")

    Server(create_app(settings), address, workers, announce).run()


def _checked_url(url: str) -> str:
    parts = urlsplit(url.rstrip("/"))
    if parts.scheme not in ("http", "https") or not parts.netloc or any(parts[2:]):
        raise InputError(
            f"--url takes an address with no path, like https://grader.example.edu, not {url}."
        )
    return parts.geturl()


def _check_free(host: str, port: int) -> None:
    """gunicorn would retry for five seconds and leave only a log line."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(f"Cannot listen on port {port} of {host}: {error.strerror}.") from error
