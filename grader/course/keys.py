"""The server's own secrets, made on first use."""

import os
from collections.abc import Callable
from secrets import token_urlsafe

from sqlalchemy import Connection, select

from grader.course.database import sqlite_path, upsert, writing
from grader.course.schema import secrets

KEY_FILE = "secret-key"


def secret_key(db: Connection) -> str:
    """What signs cookies: a file beside SQLite, or a row that all nodes of PostgreSQL share."""
    database = sqlite_path(db.engine)
    if database is None:
        return shared_secret(db, KEY_FILE, token_urlsafe)
    path = database.with_name(KEY_FILE)
    with writing(db), open(path, "a+", opener=_owner_only) as file:
        if file.tell() == 0:
            file.write(token_urlsafe())
        file.seek(0)
        return file.read()


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def shared_secret(db: Connection, name: str, make: Callable[[], str]) -> str:
    stored = select(secrets.c.value).where(secrets.c.name == name)
    if db.scalar(stored) is None:
        with writing(db):
            db.execute(upsert(db, secrets).values(name=name, value=make()).on_conflict_do_nothing())
    return str(db.scalar(stored))
