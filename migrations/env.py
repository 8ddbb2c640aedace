"""Alembic's entry point. `grader.storage.upgrading.migrate` supplies the connection."""

from alembic import context

from grader.storage.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,  # SQLite alters a table by copying it
)
context.run_migrations()
