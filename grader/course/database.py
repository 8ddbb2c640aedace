"""Connections and transactions, alike on SQLite and PostgreSQL.

Connections commit each statement by themselves, so a read holds no lock. Every change is made
inside `writing`.
"""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from grader.errors import InputError

SQLITE_FILE = "grader.sqlite3"
CONNECTIONS = 10
TIMEOUT_SECONDS = 5


def database_url(data: Path) -> URL:
    """PostgreSQL if `GRADER_DATABASE_URL` is set, otherwise the SQLite file in `data`."""
    setting = os.environ.get("GRADER_DATABASE_URL")
    if not setting:
        return URL.create("sqlite", database=str(data.resolve() / SQLITE_FILE))
    with suppress(ArgumentError, ValueError):
        url = make_url(setting)
        if url.get_backend_name() in ("postgresql", "postgres"):
            return url.set(drivername="postgresql+psycopg")
    raise InputError("GRADER_DATABASE_URL must look like postgresql://user:password@host/database.")


def open_engine(url: URL) -> Engine:
    on_sqlite = url.get_backend_name() == "sqlite"
    engine = create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        pool_size=CONNECTIONS,
        pool_use_lifo=True,
        pool_pre_ping=not on_sqlite,  # a restart of PostgreSQL must not fail the next request
        hide_parameters=True,  # or errors would put answers and password hashes in the log
        connect_args={"timeout" if on_sqlite else "connect_timeout": TIMEOUT_SECONDS},
    )
    if on_sqlite:
        event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")


def sqlite_path(engine: Engine) -> Path | None:
    return Path(str(engine.url.database)) if engine.name == "sqlite" else None


@contextmanager
def writing(db: Connection) -> Iterator[None]:
    """A transaction that is on disk when the block ends. A nested one joins the outer."""
    state = db.info
    if "writing" in state:
        yield
        return
    path = sqlite_path(db.engine)
    with turn_to_write(path) if path else nullcontext():
        db.exec_driver_sql("BEGIN IMMEDIATE" if path else "BEGIN")
        state["writing"] = True
        try:
            yield
            db.exec_driver_sql("COMMIT")
        except BaseException:
            # A full disk or a lost connection has ended the transaction already.
            with suppress(SQLAlchemyError):
                db.exec_driver_sql("ROLLBACK")
            raise
        finally:
            state.pop("writing", None)


@contextmanager
def turn_to_write(path: Path) -> Iterator[None]:
    """Queue writers in the kernel, where SQLite would have them sleep and poll."""
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def upsert(db: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return sqlite.insert(table) if db.engine.name == "sqlite" else postgresql.insert(table)
