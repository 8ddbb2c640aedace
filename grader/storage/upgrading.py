"""Opening a database for use: create it, or bring it up to this release."""

import os
import signal
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, func, inspect, select
from sqlalchemy.exc import DatabaseError
from sqlalchemy.exc import TimeoutError as BusyError

import grader
from grader.errors import InputError
from grader.storage import archiving
from grader.storage.database import (
    COMMAND_PATIENCE,
    database_url,
    open_engine,
    sqlite_path,
    write_lock,
    writing,
)
from grader.storage.locks import MIGRATION_LOCK

if TYPE_CHECKING:
    from alembic.config import Config

# The wheel has the migrations inside the package; a checkout has them beside it.
PACKAGE = Path(grader.__file__).parent
MIGRATIONS = next(p for base in (PACKAGE, PACKAGE.parent) if (p := base / "migrations").is_dir())
UPGRADE_COPY = "before-upgrade-from-{}.sqlite3"


@contextmanager
def connect(data: Path, *, create: bool = False, upgrade: bool = True) -> Iterator[Connection]:
    """A connection for the length of one command, by default to an up-to-date database."""
    engine = open_engine(database_url(data), serving=False)
    try:
        _prepare_sqlite(engine, create)
        with engine.connect() as db:
            if upgrade:
                migrate(db)
            yield db
    except (DatabaseError, BusyError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise InputError(f"The database at {place(engine)} cannot be used: {cause}") from error
    finally:
        engine.dispose()


def place(engine: Engine) -> str:
    """Where the database is, without the password, which may also be in the query."""
    return str(sqlite_path(engine) or engine.url.set(drivername="postgresql", query={}))


def _prepare_sqlite(engine: Engine, create: bool) -> None:
    path = sqlite_path(engine)
    if path is None:
        return
    try:
        if not path.exists():
            if not create:
                raise InputError(
                    f"There is no database in {path.parent}. Name its folder with --data."
                )
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise InputError(f"Cannot use {path}: {error.strerror}.") from error
    with engine.connect() as db:
        if db.exec_driver_sql("PRAGMA journal_mode").scalar() != "wal":
            with write_lock(db, path):
                db.exec_driver_sql("PRAGMA journal_mode=WAL")


def alembic_config(db: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def apply_migrations(db: Connection, up_to: str = "head") -> None:
    """Alembic is imported only now: it takes 9 MiB, and most runs have nothing to apply."""
    from alembic import command

    command.upgrade(alembic_config(db), up_to)


def known_revisions() -> list[str]:
    """Newest first. A migration's file is named for its number."""
    return sorted((path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py")), reverse=True)


def require_known(revision: str, what: str) -> None:
    if revision not in (known := known_revisions()):
        raise InputError(
            f"{what} is from a newer release (format {revision}; this release knows "
            f"up to {known[0]}). Upgrade bayes-grader."
        )


def revision_of(db: Connection) -> str | None:
    """The last migration applied, or None in an empty database."""
    if not inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision:
        require_known(revision, "This database")
    return revision


def migrate(db: Connection) -> None:
    """Apply the missing migrations, all or none. Of nodes that start together, one does it."""
    latest = known_revisions()[0]
    if revision_of(db) == latest:
        return
    with reshaping(db):
        current, path = revision_of(db), sqlite_path(db.engine)
        if path and current and current != latest:
            copy_sqlite(path, path.with_name(UPGRADE_COPY.format(current)))
        apply_migrations(db)


def migrate_in_child(data: Path) -> None:
    """For a process that will run for months, and should not keep what migrating loads.

    A failure is left for the next `connect` to meet again, and report.
    """
    with connect(data, create=True, upgrade=False) as db:
        if revision_of(db) == known_revisions()[0]:
            return
    if child := os.fork():
        _wait_for(child)
        return
    try:
        with connect(data):
            pass
    finally:
        os._exit(0)


def _wait_for(child: int) -> None:
    """If we are stopped, so is the child, or it would change the database after we had gone."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # as on Ctrl+C
    try:
        os.waitpid(child, 0)
    except KeyboardInterrupt:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextmanager
def reshaping(db: Connection) -> Iterator[None]:
    """A transaction that may change the tables themselves. One runs at a time.

    It must leave them as this release has them.
    """
    if db.engine.name != "sqlite":
        with writing(db):
            db.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            with archiving.without_triggers(db):
                yield
        return
    # SQLite alters a table by dropping it for a copy, which would cascade to the rows it owns.
    db.exec_driver_sql("PRAGMA foreign_keys=OFF")
    try:
        with writing(db), archiving.without_triggers(db):
            yield
            if stray := db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise InputError(f"A row of {stray.table} refers to no row of {stray.parent}.")
    finally:
        db.exec_driver_sql("PRAGMA foreign_keys=ON")


def upgrade_copies(db: Connection) -> list[Path]:
    path = sqlite_path(db.engine)
    return sorted(path.parent.glob(UPGRADE_COPY.format("*") + "*")) if path else []


def copy_sqlite(source: Path, target: Path) -> None:
    """Copy one consistent state of a database that may be in use."""
    target.touch(mode=0o600)
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def scrub(db: Connection) -> None:
    """Wipe deleted rows from SQLite's free pages, its log, and the copies made for upgrades."""
    if not (path := sqlite_path(db.engine)):
        return
    try:
        for copy in upgrade_copies(db):
            copy.unlink()
        with write_lock(db, path):
            db.exec_driver_sql("VACUUM")
        _empty_log(db, path)
    except (DatabaseError, BusyError, OSError) as error:
        raise InputError(
            f"The rows are deleted, but traces remain: {getattr(error, 'orig', error)}. "
            f"When that is mended, stop the service and run: sqlite3 {path} VACUUM"
        ) from error


def _empty_log(db: Connection, path: Path) -> None:
    """In short tries, since a checkpoint that waits for a backup to end holds up all writers."""
    db.exec_driver_sql("PRAGMA busy_timeout=100")
    deadline = time.monotonic() + COMMAND_PATIENCE
    while db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
        if time.monotonic() > deadline:
            raise BusyError(f"another program is still reading {path.name}")
        time.sleep(0.5)
