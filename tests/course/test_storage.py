import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from math import inf, nan
from shutil import copytree

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import JSON, insert, literal, select

from grader.errors import InputError
from grader.storage import keys, schema, upgrading
from grader.storage.database import database_url, writing
from tests.support.postgres import free_port
from tests.support.school import School
from tests.support.term import contents, run_term


def test_the_tables_and_the_migrations_agree(db):
    assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []


def test_the_migrations_are_named_for_their_revisions_in_order():
    scripts = ScriptDirectory(upgrading.MIGRATIONS).walk_revisions()
    assert upgrading.known_revisions() == [script.revision for script in scripts]


def test_a_database_from_a_newer_release_is_refused(db, data):
    db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer release"), upgrading.connect(data):
        pass


def test_an_error_undoes_the_whole_transaction(db):
    with pytest.raises(KeyError), writing(db):
        with writing(db):
            db.execute(insert(schema.secrets).values(name="a", value="b"))
        raise KeyError
    assert db.execute(select(schema.secrets)).all() == []


def test_the_secret_key_is_made_once(db):
    assert len(keys.secret_key(db)) > 40
    assert keys.secret_key(db) == keys.secret_key(db)


def test_sqlite_is_durable_and_private(tmp_path):
    with upgrading.connect(tmp_path / "data", create=True) as db:
        keys.secret_key(db)
        settings = ("journal_mode", "synchronous", "foreign_keys")
        assert [db.exec_driver_sql(f"PRAGMA {name}").scalar() for name in settings] == ["wal", 2, 1]
        assert {path.stat().st_mode & 0o777 for path in (tmp_path / "data").iterdir()} == {0o600}


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """An installation with data, and a release that has one more migration."""
    with upgrading.connect(tmp_path / "data", create=True) as db:
        db.execute(insert(schema.secrets).values(name="a", value="b"))
        head = MigrationContext.configure(db).get_current_revision()
    monkeypatch.setattr(upgrading, "MIGRATIONS", copytree(upgrading.MIGRATIONS, tmp_path / "next"))
    script = tmp_path / "next/versions/9000_next.py"
    start = f"from alembic import op\nrevision, down_revision = '9000', '{head}'\ndef upgrade():\n"
    return lambda body: script.write_text(f"{start}    {body}\n")


def test_sqlite_is_copied_before_a_migration(tmp_path, next_release):
    next_release("op.drop_table('secrets')")
    with upgrading.connect(tmp_path / "data"):
        (copy,) = (tmp_path / "data").glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(copy)) as old:
        assert old.execute("SELECT * FROM secrets").fetchall() == [("a", "b")]


def test_a_failed_migration_leaves_the_database_as_it_was(tmp_path, next_release):
    next_release("op.drop_table('secrets'); op.drop_table('missing')")
    with pytest.raises(InputError, match="missing"), upgrading.connect(tmp_path / "data"):
        pass
    with closing(sqlite3.connect(tmp_path / "data/grader.sqlite3")) as old:
        assert old.execute("SELECT * FROM secrets").fetchall() == [("a", "b")]


def test_the_service_migrates_without_loading_alembic(data):
    script = (
        "import pathlib, sys; from grader.storage import upgrading; "
        "upgrading.migrate_in_child(pathlib.Path(sys.argv[1])); print('alembic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, data], text=True) == "False\n"
    with upgrading.connect(data, upgrade=False) as db:
        assert upgrading.revision_of(db) == upgrading.known_revisions()[0]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=signal.strsignal)
def test_a_service_that_is_stopped_stops_its_migration(data, how):
    script = (
        "import os, pathlib, signal, sys, time; from grader.storage import upgrading; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); "
        "upgrading.apply_migrations = lambda db: "
        f"(time.sleep(0.2), os.kill(os.getppid(), {how}), time.sleep(10), os.write(1, b'went on'));"
        "upgrading.migrate_in_child(pathlib.Path(sys.argv[1])); print('served')"
    )
    stopped = subprocess.run([sys.executable, "-c", script, data], capture_output=True, text=True)
    assert stopped.stdout == ""
    assert stopped.stderr.endswith("KeyboardInterrupt\n")


def test_a_migration_that_rebuilds_a_table_keeps_the_rows_it_owns(tmp_path, next_release):
    with upgrading.connect(tmp_path / "data") as db:
        run_term(School(db))
        before = contents(db)
    next_release("with op.batch_alter_table('courses', recreate='always'): pass")
    with upgrading.connect(tmp_path / "data") as db:
        assert contents(db) == before
        assert db.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


def test_a_password_stays_out_of_the_message_when_the_database_is_away(tmp_path, monkeypatch):
    url = f"postgresql://u:secret@127.0.0.1:{free_port()}/db?password=secret"
    monkeypatch.setenv("GRADER_DATABASE_URL", url)
    with pytest.raises(InputError, match="cannot be used") as error, upgrading.connect(tmp_path):
        pass
    assert "secret" not in str(error.value)


def test_a_command_does_not_create_a_database_by_mistake(tmp_path):
    with pytest.raises(InputError, match="no database in"), upgrading.connect(tmp_path / "typo"):
        pass


def test_a_file_that_is_not_a_database_is_named(tmp_path):
    (tmp_path / "grader.sqlite3").write_text("not a database" * 100)
    with pytest.raises(InputError, match="cannot be used"), upgrading.connect(tmp_path):
        pass


@pytest.mark.parametrize("url", ["mysql://u:secret@host/db", "secret"])
def test_an_unusable_database_address_is_refused_without_repeating_it(url, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_DATABASE_URL", url)
    with pytest.raises(InputError, match="postgresql://") as error:
        database_url(tmp_path)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    "value", [10**30 + 1, 0.1 + 0.2, 5e-324, -0.0, 1.0, inf, nan, "\ud83c", "\N{GAME DIE}\0"]
)
def test_json_is_read_as_it_was_written(db, value):
    if db.engine.name != "sqlite" and value in (inf, nan):
        return  # PostgreSQL refuses to store them
    assert repr(db.scalar(select(literal({"a": [value]}, JSON)))) == repr({"a": [value]})
