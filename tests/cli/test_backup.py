import gzip
import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import update

from grader.accounts import accounts, links
from grader.storage import keys, portable, schema, upgrading
from grader.web import create_app
from grader.web.settings import Settings
from tests.support.browser import Browser
from tests.support.commands import grader
from tests.support.school import PASSWORD, School
from tests.support.term import contents, run_term

# Never edit or remove one of these: every later release must restore them.
EARLIER = sorted(Path(__file__).with_name("backups").glob("*.jsonl"))


def pack(path, lines):
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode()))
    return path


@pytest.fixture
def lines():
    return EARLIER[0].read_text().splitlines()


@pytest.fixture
def backup(tmp_path, lines):
    return pack(tmp_path / "earlier.backup", lines)


def everything(data):
    with upgrading.connect(data) as db:
        tables = contents(db)
        tables["secrets"] = [row for row in tables["secrets"] if row.name != keys.KEY_FILE]
        return tables, keys.existing_key(db)


@contextmanager
def browser_on(data):
    with upgrading.connect(data) as db:
        app = create_app(Settings(db.engine.url, keys.secret_key(db)))
    yield Browser(app)
    app.extensions["engine"].dispose()


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_everything_comes_back_on_either_database(data, target, tmp_path, monkeypatch, request):
    with upgrading.connect(data, create=True) as db:
        run_term(School(db))
        keys.secret_key(db)
    before = everything(data)
    assert all(before[0].values())
    made = json.loads(grader("backup", tmp_path, "--data", data, "--json"))
    assert Path(made["file"]).stat().st_mode & 0o777 == 0o600

    url = request.getfixturevalue("postgres").new_database() if target == "postgresql" else ""
    monkeypatch.setenv("GRADER_DATABASE_URL", url)
    restored = json.loads(grader("restore", made["file"], "--data", tmp_path / "new", "--json"))
    assert restored["rows"] == made["rows"]
    assert everything(tmp_path / "new") == before
    assert url or (tmp_path / "new/secret-key").read_text() == before[1]
    with upgrading.connect(tmp_path / "new") as db:  # new rows get new ids
        run_term(School(db, "second"), "student2")
        assert len(contents(db)["submissions"]) == 4


@pytest.mark.parametrize("earlier", EARLIER, ids=lambda path: path.stem)
def test_an_earlier_releases_backup_restores_and_works(data, earlier, tmp_path):
    grader("restore", pack(tmp_path / "b", earlier.read_text().splitlines()), "--data", data)
    with browser_on(data) as browser:
        browser.sign_in("student1", PASSWORD)
        page = browser.get("/c/sample/problems/1")
        assert "answer of student1" in page.text
        assert "6.67 / 10" in page.text
        page = browser.press(page, "Try again")
        assert "✓ Correct" in browser.press(page, "Submit", {"red": "0.37"}).text


def test_a_backup_is_of_one_instant(school, data, tmp_path, monkeypatch):
    _, item = run_term(school)
    before, read = everything(data), portable.read

    def read_while_others_write(db, table):
        school.submit(school.enrol(f"late-{table.name}"), item, red="0.5")
        return read(db, table)

    monkeypatch.setattr(portable, "read", read_while_others_write)
    grader("backup", tmp_path / "b", "--data", data)
    monkeypatch.setenv("GRADER_DATABASE_URL", "")
    grader("restore", tmp_path / "b", "--data", tmp_path / "new")
    assert everything(tmp_path / "new")[0] == before[0]


def test_data_is_replaced_only_when_asked(data, backup):
    with upgrading.connect(data, create=True) as db:
        School(db, "other").enrol("newcomer")
    before = everything(data)
    assert "--force" in grader("restore", backup, "--data", data, status=2)
    assert everything(data) == before
    grader("restore", backup, "--data", data, "--force")
    tables, key = everything(data)
    assert [course.short_name for course in tables["courses"]] == ["sample"]
    assert key == "a sample key"


def test_a_server_that_was_only_started_has_nothing_to_lose(data, backup):
    with upgrading.connect(data, create=True) as db:
        keys.secret_key(db)
        links.set_up(db)
        db.exec_driver_sql("CREATE TABLE another_programs AS SELECT 1 AS one")
    grader("restore", backup, "--data", data)
    with upgrading.connect(data) as db:
        assert accounts.find(db, "student1").name == "Sample student1"
        assert db.exec_driver_sql("SELECT * FROM another_programs").all() == [(1,)]


def without(lines, table):
    """With the count put right, so that only the database can notice."""
    (gone,) = [line for line in lines if line.startswith(f'{{"table":"{table}"')]
    kept = [line for line in lines[:-1] if line != gone]
    return [*kept, int(lines[-1]) - len(json.loads(gone)["rows"])]


def test_a_damaged_backup_changes_nothing(data, lines, backup, tmp_path):
    with upgrading.connect(data, create=True) as db:
        School(db, "other")
        keys.secret_key(db)
    before, whole, file = everything(data), backup.read_bytes(), tmp_path / "damaged"
    flipped = whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]
    misshapen = [lines[:-1], lines[:3] + lines[4:], [*lines[:-1], '{"table":"x"}'], ["[]"], []]
    broken = [b"", b"name,login", whole[:-4], whole[:1000], flipped, whole[:-8] + bytes(8)]
    for content in broken + [pack(file, each).read_bytes() for each in misshapen]:
        file.write_bytes(content)
        assert "is damaged" in grader("restore", file, "--data", data, "--force", status=2)
    grader("restore", pack(file, without(lines, "problems")), "--data", data, "--force", status=2)
    assert everything(data) == before


@pytest.mark.parametrize("change", [{"format": 2, "columns": 5}, {"revision": "9999"}])
def test_a_newer_backup_is_refused(change, lines, tmp_path):
    file = pack(tmp_path / "b", [json.dumps(json.loads(lines[0]) | change), *lines[1:]])
    assert "newer release" in grader("restore", file, "--data", tmp_path / "data", status=2)
    assert not (tmp_path / "data").exists()


def test_text_that_only_sqlite_can_hold_moves_to_postgresql(postgres, tmp_path, monkeypatch):
    with upgrading.connect(tmp_path / "data", create=True) as db:
        school = School(db)
        school.submit(school.enrol(), school.assign(), red="0\0.5")
        db.execute(update(schema.courses).values(title="a\0b"))
    grader("backup", tmp_path / "b", "--data", tmp_path / "data")
    monkeypatch.setenv("GRADER_DATABASE_URL", postgres.new_database())
    grader("restore", tmp_path / "b")
    tables, _ = everything(tmp_path)
    assert tables["courses"][0].title == "a\N{REPLACEMENT CHARACTER}b"
    assert tables["submissions"][0].answers["red"] == "0\0.5"


def test_a_backup_does_not_upgrade_the_database(tmp_path):
    with upgrading.connect(tmp_path / "data", create=True, upgrade=False) as db:
        upgrading.apply_migrations(db, "0001")
        grader("backup", tmp_path / "b", "--data", tmp_path / "data")
        assert upgrading.revision_of(db) == "0001"


def test_a_backup_destroys_no_file(backup, tmp_path, monkeypatch):
    data, earlier = tmp_path / "data", backup.read_bytes()
    grader("restore", backup, "--data", data)
    assert "already exists" in grader("backup", backup, "--data", data, status=2)
    own = data / "grader.sqlite3"
    assert "part of the installation" in grader("backup", own, "--data", data, "--force", status=2)
    assert "cannot be written" in grader("backup", tmp_path / "no/b", "--data", data, status=2)

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(portable, "read", fail)
    assert "No space left" in grader("backup", backup, "--data", data, "--force", status=2)
    assert backup.read_bytes() == earlier
    assert sorted(tmp_path.iterdir()) == [data, backup]
