"""Statements that a whole class runs at once.

SQLAlchemy compiles them and converts their values, as it does for all others. But they go straight
to the driver: `Connection.execute` takes longer than such a query, and a fifth of a rush's time.
Errors go through a private method of SQLAlchemy, which is why pyproject.toml caps its version.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from sqlalchemy import Connection, Dialect, Select, Table, UpdateBase
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.pool import PoolProxiedConnection
from sqlalchemy.sql.compiler import SQLCompiler

from grader.storage.database import INSERTS, Insert

Statement = Select[*tuple[Any, ...]] | UpdateBase
Values = Mapping[str, Any]
Row = list[Any]
Converter = Callable[[Any], Any]


class Prepared:
    """Its parameters are single values: there is no `IN` with a list."""

    def __init__(self, statement: Statement, on_postgres: Statement | None = None) -> None:
        other = statement if on_postgres is None else on_postgres
        self._statements = {"sqlite": statement, "postgresql": other}
        self._compiled: dict[tuple[str, ...], _Compiled] = {}  # by database and names of values

    @classmethod
    def upsert(cls, table: Table, build: Callable[[Insert], Statement]) -> Self:
        """`build` gets an INSERT that takes an ON CONFLICT clause."""
        return cls(build(INSERTS["sqlite"](table)), build(INSERTS["postgresql"](table)))

    def run(self, db: Connection, values: Values) -> list[Row]:
        """The rows that it selects, or is `returning`."""
        key = (db.dialect.name, *values)
        if key not in self._compiled:
            self._compiled[key] = _Compiled(self._statements[key[0]], db.dialect, values)
        return self._compiled[key].run(db, values)

    def first(self, db: Connection, values: Values) -> Row | None:
        return next(iter(self.run(db, values)), None)


class _Compiled:
    def __init__(self, statement: Statement, dialect: Dialect, given: Iterable[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(given))
        assert isinstance(compiled, SQLCompiler)
        self.sql = compiled.string
        self.constants = compiled.construct_params(dict.fromkeys(given))  # fails if one is missing
        self.defaults: dict[str, Any] = {c.key: c.default for c in compiled.insert_prefetch}
        self.names = compiled.positiontup or list(self.constants)
        types = (compiled.binds[name].type.dialect_impl(dialect) for name in self.names)
        self.writers = _by_position(each.bind_processor(dialect) for each in types)
        self.columns = [column.type.dialect_impl(dialect) for column in statement.exported_columns]
        self.readers: list[tuple[int, Converter]] | None = None  # they depend on the first reply

    def run(self, db: Connection, values: Values) -> list[Row]:
        parameters, connection = self._parameters(db.dialect, values), db.connection
        try:
            cursor = self._cursor(connection)
            db.dispatch.before_cursor_execute(db, cursor, self.sql, parameters, None, False)
            cursor.execute(self.sql, parameters)
            rows = cursor.fetchall() if self.columns else []
        except BaseException as error:
            db._handle_dbapi_exception(error, self.sql, parameters, None, None)
        if self.readers is None:
            described = zip(self.columns, cursor.description or (), strict=False)
            self.readers = _by_position(t.result_processor(db.dialect, d[1]) for t, d in described)
        return [_converted(list(row), self.readers) for row in rows]

    def _cursor(self, connection: PoolProxiedConnection) -> DBAPICursor:
        """Kept with the connection, since psycopg sets up each new cursor's converters anew."""
        cursors: dict[str, DBAPICursor] = connection.info.setdefault("cursors", {})
        if self.sql not in cursors:
            cursors[self.sql] = connection.cursor()
        return cursors[self.sql]

    def _parameters(self, dialect: Dialect, values: Values) -> Row | dict[str, Any]:
        known = {**self.constants, **values}
        for name, default in self.defaults.items():
            known[name] = default.arg(None) if default.is_callable else default.arg
        listed = _converted([known[name] for name in self.names], self.writers)
        return listed if dialect.positional else dict(zip(self.names, listed, strict=True))


def _by_position(converters: Iterable[Converter | None]) -> list[tuple[int, Converter]]:
    return [(position, convert) for position, convert in enumerate(converters) if convert]


def _converted(row: Row, converters: list[tuple[int, Converter]]) -> Row:
    for position, convert in converters:
        row[position] = convert(row[position])
    return row
