"""Connections and transactions, alike on SQLite and PostgreSQL.

Connections commit each statement by themselves, so a read holds no lock. Every change is made
inside `writing`.
"""

import fcntl
import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, OperationalError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as BusyError

from grader.errors import InputError
from grader.storage import archiving

SQLITE_FILE = "grader.sqlite3"
OLDEST_SQLITE = (3, 35)  # for RETURNING
CONNECTIONS = 10
CONNECT_SECONDS = 5
# How long to wait for a lock: in the service, where a student waits too, and in a command.
SERVICE_PATIENCE = 10
COMMAND_PATIENCE = 600
# From a database whose encoding is SQL_ASCII, psycopg would otherwise return bytes.
_POSTGRES_OPTIONS = {"connect_timeout": CONNECT_SECONDS, "client_encoding": "utf8"}

Insert = sqlite.Insert | postgresql.Insert
INSERTS: dict[str, Callable[[Table], Insert]] = {
    "sqlite": sqlite.insert,
    "postgresql": postgresql.insert,
}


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


def open_engine(url: URL, *, serving: bool = True) -> Engine:
    patience = SERVICE_PATIENCE if serving else COMMAND_PATIENCE
    on_sqlite = url.get_backend_name() == "sqlite"
    engine = create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        pool_size=CONNECTIONS,
        pool_use_lifo=True,
        pool_pre_ping=not on_sqlite,  # a restart of PostgreSQL must not fail the next request
        hide_parameters=True,  # or errors would put answers and password hashes in the log
        json_serializer=_to_json,
        json_deserializer=_from_json,
        connect_args={"timeout": patience} if on_sqlite else _POSTGRES_OPTIONS,
        execution_options={"patience": patience},
    )
    event.listen(engine, "handle_error", archiving.explain)
    if on_sqlite:
        _configure_sqlite(engine)
    else:
        from grader.storage.postgres import configure  # psycopg is slow to import

        configure(engine, patience, serving=serving)
    return engine


class Encoded(str):
    """JSON that is text already. A JSON column takes it as it is."""


def _to_json(value: object) -> str:
    return value if isinstance(value, Encoded) else json.dumps(value)


def _from_json(text: str | bytes) -> Any:
    """msgspec is three times as fast, but refuses two things that `json` writes: numbers that are
    not finite, and half of a surrogate pair."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return json.loads(text)


def _configure_sqlite(engine: Engine) -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise InputError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and 3.35 or later is needed. "
            "Use a newer Python, or PostgreSQL."
        )
    engine.update_execution_options(file=_identity(engine))
    event.listen(engine, "do_connect", lambda *_: _require_same_file(engine))

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")


def _identity(engine: Engine) -> tuple[int, int] | None:
    try:
        status = _path(str(engine.url.database)).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _require_same_file(engine: Engine) -> None:
    """SQLite goes on writing to a file that was moved or deleted, where nobody will find it."""
    opened = engine.get_execution_options().get("file")
    if opened and opened != _identity(engine):
        problem = f"{engine.url.database} was moved, deleted or replaced. Restart the service."
        raise OperationalError(None, None, OSError(problem))


_path = cache(Path)  # every transaction needs the path, and parsing it is slow


def sqlite_path(engine: Engine) -> Path | None:
    return _path(str(engine.url.database)) if engine.name == "sqlite" else None


@contextmanager
def writing(db: Connection) -> Iterator[None]:
    """A transaction that is on disk when the block ends. A nested one joins the outer."""
    state = db.info
    if "writing" in state:
        yield
        return
    path = sqlite_path(db.engine)
    _require_same_file(db.engine)
    with write_lock(db, path) if path else nullcontext():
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
    _require_same_file(db.engine)


@contextmanager
def snapshot(db: Connection) -> Iterator[None]:
    """Every read in the block sees the same instant. Writers are not held up."""
    on_sqlite = db.engine.name == "sqlite"
    db.exec_driver_sql("BEGIN" if on_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    try:
        yield
    finally:
        with suppress(SQLAlchemyError):
            db.exec_driver_sql("ROLLBACK")


@contextmanager
def write_lock(db: Connection, path: Path) -> Iterator[None]:
    """Make writers queue. Left to SQLite, each would sleep for up to 100 ms between tries.

    Threads queue within their process. The first in each process polls the folder's lock,
    since a blocking `flock` has no timeout.
    """
    patience = db.get_execution_options()["patience"]
    deadline, queue = time.monotonic() + patience, _queue(path)
    if not queue.acquire(timeout=patience):
        raise BusyError(_BUSY)
    try:
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _lock(folder, deadline)
            yield
        finally:
            os.close(folder)
    finally:
        queue.release()


_BUSY = "another process has been writing to it for too long"


@cache
def _queue(_path: Path) -> threading.Lock:
    return threading.Lock()


def _lock(folder: int, deadline: float) -> None:
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            return fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.0003)
    raise BusyError(_BUSY)


def upsert(db: Connection, table: Table) -> Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return INSERTS[db.engine.name](table)
