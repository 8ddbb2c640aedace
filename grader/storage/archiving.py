"""The database itself keeps an archived course from changing.

Each table that belongs to a course has triggers that refuse a write, so no route, job or command
has to remember to ask. They follow from the schema, and are made anew with every migration.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from sqlalchemy import Connection, ExceptionContext, ForeignKey, Table, select, update

from grader.errors import RefusedError
from grader.storage.schema import courses, metadata

PREFIX = "refuse_if_archived"
SIGNAL = "the course is archived"
ROWS = {"INSERT": "NEW", "UPDATE": "OLD", "DELETE": "OLD"}
# What is allowed all the same: links that sign people in, and sending the LMS its last scores.
ALLOWED = {
    "links": set(ROWS),
    "lms_scores": set(ROWS),
    "lms_courses": {"UPDATE"},
    "jobs": {"UPDATE", "DELETE"},
}


class ArchivedError(RefusedError):
    def __init__(self) -> None:
        super().__init__("This course is archived, so nothing in it can be started or changed.")


@cache
def paths() -> dict[Table, list[ForeignKey]]:
    """Each table that belongs to a course, with the keys that lead from its rows to that course."""
    found: dict[Table, list[ForeignKey]] = {courses: []}
    for table in metadata.sorted_tables:
        owners = (key for key in table.foreign_keys if key.ondelete == "CASCADE")
        ways = [[key, *found[key.column.table]] for key in owners if key.column.table in found]
        if ways:
            found[table] = min(ways, key=_surest_then_shortest)
    del found[courses]
    return found


def _surest_then_shortest(path: list[ForeignKey]) -> tuple[bool, int, str]:
    return any(key.parent.nullable for key in path), len(path), path[0].parent.name


def _is_archived(row: str, path: list[ForeignKey]) -> str:
    """SQL that follows the path from the trigger's row."""
    id = f"{row}.{path[0].parent.name}"
    for key in path[1:]:
        id = f"(SELECT {key.parent.name} FROM {key.parent.table.name} WHERE id = {id})"
    return f"(SELECT is_archived FROM courses WHERE id = {id})"


@contextmanager
def without_triggers(db: Connection) -> Iterator[None]:
    """For a transaction that changes the tables themselves."""
    _drop_triggers(db)
    yield
    _add_triggers(db)


def _add_triggers(db: Connection) -> None:
    for table, path in paths().items():
        for change in sorted(ROWS.keys() - ALLOWED.get(table.name, set())):
            name, row = f"{PREFIX}_{change.lower()}_{table.name}", ROWS[change]
            trigger = f"CREATE TRIGGER {name} BEFORE {change} ON {table.name} FOR EACH ROW"
            if db.engine.name == "sqlite":
                refusal = f"SELECT RAISE(ABORT, '{SIGNAL}')"
                db.exec_driver_sql(f"{trigger} WHEN {_is_archived(row, path)} BEGIN {refusal}; END")
                continue
            db.exec_driver_sql(
                f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                f"IF {_is_archived(row, path)} THEN RAISE '{SIGNAL}'; END IF; "
                f"RETURN {'OLD' if change == 'DELETE' else 'NEW'}; END $$; "
                f"{trigger} EXECUTE FUNCTION {name}()"
            )


def _drop_triggers(db: Connection) -> None:
    if db.engine.name == "sqlite":
        listing, drop = "SELECT name FROM sqlite_master WHERE type = 'trigger'", "DROP TRIGGER {}"
    else:
        listing = "SELECT proname FROM pg_proc WHERE pronamespace = current_schema()::regnamespace"
        drop = "DROP FUNCTION {}() CASCADE"
    for name in db.exec_driver_sql(listing).scalars().all():
        if name.startswith(PREFIX):
            db.exec_driver_sql(drop.format(name))


def explain(context: ExceptionContext) -> None:
    """Turn a trigger's refusal into an error that people are shown."""
    if str(context.original_exception).startswith(SIGNAL):
        raise ArchivedError


@contextmanager
def lifted(db: Connection) -> Iterator[None]:
    """Allow changes to archived courses. Use it in a transaction, so that nobody else can."""
    archived = db.scalars(select(courses.c.id).where(courses.c.is_archived)).all()
    these = update(courses).where(courses.c.id.in_(archived))
    db.execute(these.values(is_archived=False))
    yield
    db.execute(these.values(is_archived=True))
