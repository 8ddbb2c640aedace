"""Work that every test would otherwise do anew. Each function is given a `setattr`."""

from argon2 import PasswordHasher
from sqlalchemy import inspect
from werkzeug.routing import Rule

from grader.accounts import accounts
from grader.storage import database, upgrading
from grader.web.templating import Templates


def hash_cheaply(patch):
    """A real server verifies these hashes as cheaply, and makes its own at full cost."""
    patch(accounts, "HASHER", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))


def compile_once(patch):
    """Apps and engines share their compiled templates, routes and SQL, and nothing else."""
    patch(Templates, "compile", _once(Templates.compile, lambda _, *source: source))
    patch(Rule, "_compile_builder", _once(Rule._compile_builder, _route))
    create_engine, statements = database.create_engine, Statements()

    def create(*arguments, **options):
        engine = create_engine(*arguments, **options)
        engine.update_execution_options(compiled_cache=statements)
        return engine

    patch(database, "create_engine", create)


def migrate_once(patch):
    """An empty SQLite database is given the dump of the first that was migrated."""
    apply_migrations, dumps = upgrading.apply_migrations, {}

    def apply(db, up_to="head"):
        key = upgrading.MIGRATIONS, upgrading.known_revisions()[0], up_to
        if db.engine.name != "sqlite" or inspect(db).get_table_names():
            apply_migrations(db, up_to)
        elif key in dumps:
            for statement in dumps[key]:
                db.exec_driver_sql(statement)
        else:
            apply_migrations(db, up_to)
            _begin, *dumps[key], _commit = db.connection.iterdump()

    patch(upgrading, "apply_migrations", apply)


def _once(function, key_of):
    results = {}

    def remembered(*arguments):
        if (key := key_of(*arguments)) not in results:
            results[key] = function(*arguments)
        return results[key]

    return remembered


def _route(rule, append_unknown):
    return rule.rule, repr(rule.defaults), append_unknown


class Statements(dict):
    """SQLAlchemy's keys begin with the dialect, of which each engine has its own instance."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)
