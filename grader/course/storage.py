"""Opening a database for use: create it, or bring it up to this release."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import DatabaseError

import grader
from grader.course.database import database_url, open_engine, sqlite_path, turn_to_write, writing
from grader.errors import InputError

# The wheel has the migrations inside the package; a checkout has them beside it.
PACKAGE = Path(grader.__file__).parent
MIGRATIONS = next(p for base in (PACKAGE, PACKAGE.parent) if (p := base / "migrations").is_dir())
MIGRATION_LOCK = 0x6261796573  # any number, as long as every node uses the same


@contextmanager
def connect(data: Path, *, create: bool = False) -> Iterator[Connection]:
    """A connection to an up-to-date database, for the length of one command."""
    engine = open_engine(database_url(data))
    try:
        _prepare_sqlite(engine, create)
        with engine.connect() as db:
            migrate(db)
            yield db
    except (DatabaseError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise InputError(f"The database at {engine.url} cannot be used: {cause}") from error
    finally:
        engine.dispose()


def _prepare_sqlite(engine: Engine, create: bool) -> None:
    path = sqlite_path(engine)
    if path is None:
        return
    if not path.exists():
        if not create:
            raise InputError(f"There is no database in {path.parent}. Name its folder with --data.")
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        except OSError as error:
            raise InputError(f"Cannot create {path}: {error.strerror}.") from error
    with turn_to_write(path), engine.connect() as db:
        db.exec_driver_sql("PRAGMA journal_mode=WAL")


def alembic_config(db: Connection) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(db: Connection) -> None:
    """Apply the missing migrations, all or none. Of nodes that start together, one does it."""
    config = alembic_config(db)
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    path = sqlite_path(db.engine)
    with writing(db):
        if path is None:
            db.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        current = MigrationContext.configure(db).get_current_revision()
        if current == known[0]:
            return
        if current and current not in known:
            raise InputError(
                f"This database is from a newer release (format {current}; this release knows "
                f"up to {known[0]}). Upgrade bayes-grader."
            )
        if current and path:
            copy_sqlite(path, path.with_name(f"before-upgrade-from-{current}.sqlite3"))
        command.upgrade(config, "head")


def copy_sqlite(source: Path, target: Path) -> None:
    """Copy one consistent state of a database that may be in use."""
    target.touch(mode=0o600)
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
