"""What the tables are made of."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    Row,
    Text,
    TypeDecorator,
)

from grader import clock

Record = Row[*tuple[Any, ...]]

# Named constraints can be altered by later migrations, on SQLite too.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """An aware time. SQLite keeps no zone, so every value is stored in UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None or value.tzinfo:
            return value
        return datetime.combine(value, value.time(), UTC)  # `replace` takes six times as long


def serial() -> Column[int]:
    """Where an id stands in addresses, `sqlite_autoincrement` keeps it from being used again."""
    return Column("id", Integer, primary_key=True)


def owner(name: str, table: str, **options: Any) -> Column[int]:
    """The row that this one belongs to, and is erased with."""
    options.setdefault("nullable", False)
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def actor() -> Column[int]:
    """Who did it; empty for the command line, and once that account is erased."""
    return Column("actor_id", ForeignKey("accounts.id", ondelete="SET NULL"))


def required(name: str, kind: Any = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def created() -> Column[datetime]:
    return required("created_at", Moment, default=clock.now)
