"""Backups: a whole installation in one file, which restores on either database.

The file is gzipped lines of JSON: a `Header`, a line for each `Batch` of rows, and the number
of rows. Its rows have the shape that the migration `revision` left them in. Restoring builds
those tables, fills them and runs the later migrations, so a change of the tables needs nothing
here. A change of the file's own layout raises `FORMAT`, and earlier formats must stay readable.
"""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, TypedDict

from pydantic import AwareDatetime, BaseModel
from sqlalchemy import Connection, Table, delete, exists, func, select
from sqlalchemy.exc import DataError, IntegrityError, OperationalError

from grader import clock
from grader.errors import InputError, RefusedError
from grader.storage import keys, portable, upgrading
from grader.storage.database import snapshot
from grader.storage.files import replacing
from grader.storage.locks import MIGRATION_LOCK, SERVING_LOCK

FORMAT = 1
MAX_LINE = 2**30
# A server that has only been started has rows in these, but nothing to lose.
HOUSEKEEPING = ("secrets", "links", "throttles", "receipts", "handshakes")


class Stamp(BaseModel):
    """What the header of every format has."""

    backup_of: Literal["bayes-grader"] = "bayes-grader"
    format: int


class Header(Stamp):
    release: str
    revision: str
    made_at: AwareDatetime
    secret_key: str | None
    columns: dict[str, list[str]]


class Batch(TypedDict):
    table: str
    rows: portable.Rows


def write(db: Connection, path: Path) -> int:
    """Back up one instant of a database that may be in use. Returns the number of rows."""
    with _steady(db), replacing(path) as file, gzip.GzipFile("", "wb", 3, file) as packed:
        if not (revision := upgrading.revision_of(db)):
            raise InputError(f"The database at {upgrading.place(db.engine)} is empty.")
        tables, count = portable.tables_at(revision), 0
        header = Header(
            format=FORMAT,
            release=version("bayes-grader"),
            revision=revision,
            made_at=clock.now(),
            secret_key=keys.existing_key(db),
            columns=_columns(tables),
        )
        packed.write(_line(header.model_dump(mode="json")))
        for table in tables:
            for rows in portable.read(db, table):
                packed.write(_line(Batch(table=table.name, rows=rows)))
                count += len(rows)
        packed.write(_line(count))
    return count


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _columns(tables: list[Table]) -> dict[str, list[str]]:
    return {table.name: table.columns.keys() for table in tables}


@contextmanager
def _steady(db: Connection) -> Iterator[None]:
    """PostgreSQL's snapshots do not cover migrations, so those wait until the connection closes."""
    if db.engine.name != "sqlite":
        db.execute(select(func.pg_advisory_lock_shared(MIGRATION_LOCK)))
    with snapshot(db):
        yield


def inspect(path: Path) -> Header:
    """The header of a backup that this release can restore, and whose checksum is right."""
    lines = _lines(path)
    with _reporting_damage(path):
        first = next(lines, b"")
        if (format := Stamp.model_validate_json(first).format) > FORMAT:
            raise InputError(f"{path} is from a newer release (format {format}). Upgrade first.")
        header = Header.model_validate_json(first)
        for _ in lines:
            pass
    upgrading.require_known(header.revision, str(path))
    return header


def _lines(path: Path) -> Iterator[bytes]:
    with gzip.open(path) as file:
        yield from iter(lambda: file.readline(MAX_LINE), b"")


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    """The message does not quote the cause, which may hold a secret."""
    unreadable = (gzip.BadGzipFile, zlib.error, EOFError, RecursionError)
    misshapen = (ValueError, LookupError, TypeError, AttributeError, DataError, IntegrityError)
    try:
        yield
    except InputError:
        raise
    except (*unreadable, *misshapen) as error:
        message = f"{path} is damaged, or is not a file that `grader backup` wrote."
        raise InputError(f"{message} Nothing was restored.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def restore(db: Connection, path: Path, header: Header, *, overwrite: bool) -> int:
    """Make the database what the backup holds, all or nothing. Returns the number of rows."""
    with _alone(db):
        _clear(db, overwrite)
        upgrading.apply_migrations(db, header.revision)
        with _reporting_damage(path):
            count = _fill(db, path, header)
        upgrading.apply_migrations(db)
        if header.secret_key:
            keys.set_key(db, header.secret_key)
    keys.secret_key(db)
    db.exec_driver_sql(
        "ANALYZE" if db.engine.name != "sqlite" else "PRAGMA wal_checkpoint(TRUNCATE)"
    )
    return count


@contextmanager
def _alone(db: Connection) -> Iterator[None]:
    """Not under a running service: a request under way would write to rows that it never read."""
    in_use = RefusedError("The database is in use. Stop `grader serve`, on every node, first.")
    if db.engine.name == "sqlite":
        db.exec_driver_sql("PRAGMA busy_timeout=1000")
        db.exec_driver_sql("PRAGMA locking_mode=EXCLUSIVE")
        try:
            db.exec_driver_sql("BEGIN IMMEDIATE")  # takes the file, until the connection closes
        except OperationalError as error:
            raise in_use from error
        db.exec_driver_sql("COMMIT")
    elif not db.scalar(select(func.pg_try_advisory_lock(SERVING_LOCK))):
        raise in_use
    with upgrading.reshaping(db):
        yield


def _clear(db: Connection, overwrite: bool) -> None:
    if not (revision := upgrading.revision_of(db)):
        return
    tables = portable.tables_at(revision)
    precious = (table for table in tables if table.name not in HOUSEKEEPING)
    if not overwrite and any(db.scalar(select(exists().select_from(each))) for each in precious):
        raise RefusedError(
            f"The database at {upgrading.place(db.engine)} holds data already. Restore into an "
            "empty one, or add --force to replace all of it."
        )
    for table in reversed(tables):
        table.drop(db)
    db.exec_driver_sql("DROP TABLE alembic_version")


def _fill(db: Connection, path: Path, header: Header) -> int:
    tables = portable.tables_at(header.revision)
    if _columns(tables) != header.columns:
        raise ValueError("not the tables of its revision")
    for table in reversed(tables):
        db.execute(delete(table))  # rows that a migration put there are in the backup too
    by_name, count = {table.name: table for table in tables}, 0
    entries: Iterator[Any] = map(json.loads, _lines(path))
    next(entries)
    while isinstance(batch := next(entries, None), dict):
        portable.write(db, by_name[batch["table"]], batch["rows"])
        count += len(batch["rows"])
    if batch != count:
        raise ValueError("rows are missing")
    for table in tables:
        portable.resume_numbering(db, table)
    return count
