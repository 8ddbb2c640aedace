"""The server's own secrets, made on first use."""

from collections.abc import Callable
from pathlib import Path
from secrets import token_urlsafe

from sqlalchemy import Connection, delete, select

from grader.errors import InputError
from grader.storage.database import sqlite_path, upsert, writing
from grader.storage.files import replacing
from grader.storage.schema import secrets

KEY_FILE = "secret-key"


def secret_key(db: Connection) -> str:
    """What signs cookies: a file beside SQLite, or a row that all nodes of PostgreSQL share."""
    database = sqlite_path(db.engine)
    if database is None:
        return shared_secret(db, KEY_FILE, token_urlsafe)
    with writing(db):
        key = existing_key(db) or token_urlsafe()
        if key != _read(path := database.with_name(KEY_FILE)):
            with replacing(path) as file:
                file.write(key.encode())
        db.execute(delete(secrets).filter_by(name=KEY_FILE))
    return key


def existing_key(db: Connection) -> str | None:
    database = sqlite_path(db.engine)
    row = read_secret(db, KEY_FILE)
    return row or (_read(database.with_name(KEY_FILE)) if database else None)


def set_key(db: Connection, key: str) -> None:
    """As a row, so that it is part of the transaction. `secret_key` moves it to SQLite's file."""
    set_secret(db, KEY_FILE, key)


def _read(path: Path) -> str | None:
    try:
        return path.read_text() if path.exists() else None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_secret(db: Connection, name: str) -> str | None:
    value: str | None = db.scalar(select(secrets.c.value).filter_by(name=name))
    return value


def set_secret(db: Connection, name: str, value: str) -> None:
    row = upsert(db, secrets).values(name=name, value=value)
    with writing(db):
        db.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def shared_secret(db: Connection, name: str, make: Callable[[], str]) -> str:
    if read_secret(db, name) is None:
        with writing(db):
            db.execute(upsert(db, secrets).values(name=name, value=make()).on_conflict_do_nothing())
    return str(read_secret(db, name))
