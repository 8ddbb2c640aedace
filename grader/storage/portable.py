"""The tables as they were after any migration, with rows that are plain JSON on both databases."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    DateTime,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    cast,
    column,
    create_engine,
    func,
    insert,
    select,
    table,
)
from sqlalchemy.types import NullType, TypeEngine

from grader.storage.schema import Moment
from grader.storage.upgrading import apply_migrations

BATCH = 500
BATCH_OF_FILES = 4  # each may have megabytes
Rows = list[list[Any]]
Conversions = dict[type[TypeEngine[Any]], Callable[[Any], Any]]

_TO_JSON: Conversions = {DateTime: datetime.isoformat, LargeBinary: lambda b: b64encode(b).decode()}
_FROM_JSON: Conversions = {DateTime: datetime.fromisoformat, LargeBinary: b64decode}
# SQLite stores the character NUL in text; PostgreSQL cannot.
_WITHOUT_NUL: Conversions = {Text: lambda text: text.replace("\0", "\N{REPLACEMENT CHARACTER}")}


@cache
def tables_at(revision: str) -> list[Table]:
    """Owners come before what they own. Tables of other programs in a database are not here."""
    engine, metadata = create_engine("sqlite://"), MetaData()
    with engine.connect() as scratch:
        apply_migrations(scratch, revision)
        metadata.reflect(scratch, only=lambda name, _: name != "alembic_version")
    engine.dispose()
    return metadata.sorted_tables


def read(db: Connection, source: Table) -> Iterator[Rows]:
    """In batches. Call it inside a transaction."""
    columns = [
        cast(each, Text) if isinstance(each.type, JSON) else column(each.name, _carrier(each))
        for each in source.columns
    ]
    query = select(*columns).select_from(source).order_by(*source.primary_key)
    has_files = any(isinstance(each.type, LargeBinary) for each in source.columns)
    size = BATCH_OF_FILES if has_files else BATCH
    with db.execute(query.execution_options(yield_per=size)) as result:
        for batch in result.partitions():
            yield _converted(source, batch, _TO_JSON)


def write(db: Connection, target: Table, rows: Rows) -> None:
    conversions = _FROM_JSON if db.engine.name == "sqlite" else _FROM_JSON | _WITHOUT_NUL
    names = target.columns.keys()
    carrier = table(target.name, *(column(each.name, _carrier(each)) for each in target.columns))
    named = [dict(zip(names, row, strict=True)) for row in _converted(target, rows, conversions)]
    db.execute(insert(carrier), named)


def _carrier(of: Column[Any]) -> TypeEngine[Any]:
    """A JSON column travels as its text, unparsed, so that it arrives letter for letter."""
    if isinstance(of.type, JSON):
        return NullType()
    return Moment() if isinstance(of.type, DateTime) else of.type.as_generic()


def _converted(of: Table, batch: Sequence[Sequence[Any]], conversions: Conversions) -> Rows:
    rows = [list(row) for row in batch]
    for place, each in enumerate(of.columns):
        for kind, convert in conversions.items():
            for row in rows if isinstance(each.type, kind) else ():
                if row[place] is not None:
                    row[place] = convert(row[place])
    return rows


def resume_numbering(db: Connection, filled: Table) -> None:
    """PostgreSQL's sequences do not notice rows that bring their own ids."""
    for key in filled.primary_key if db.engine.name != "sqlite" else ():
        if isinstance(key.type, Integer):
            sequence = func.pg_get_serial_sequence(filled.name, key.name)  # NULL if it has none
            db.execute(select(func.setval(sequence, func.max(key))))
