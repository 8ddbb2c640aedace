"""Alembic's entry point. `grader.storage.upgrading.migrate` supplies the connection."""

from typing import Literal

from alembic import context

from grader.storage.schema import Moment, metadata


def render(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration must not import our own types, which may change after its release."""
    return "sa.DateTime(timezone=True)" if isinstance(item, Moment) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_item=render,
    render_as_batch=True,  # SQLite alters a table by copying it
)
context.run_migrations()
