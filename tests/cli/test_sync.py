import json

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course.exercises import authoring, trials
from grader.problems import InternalError
from tests.support import effort
from tests.support.editing import try_in_process
from tests.support.specs import COIN, COIN_WRONG_KEY, PICTURED, SVG

on_sqlite = pytest.mark.parametrize("data", ["sqlite"], indirect=True)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "specs").mkdir()
    (tmp_path / "specs/coin.yaml").write_text(COIN)
    return tmp_path / "specs"


@pytest.fixture
def sync(school, data, folder, monkeypatch):
    if not effort.is_thorough:
        try_in_process(monkeypatch)

    def run(*options, status=0):
        command = ["sync", str(folder), "--course", "sample", "--data", str(data), *options]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == status, result.output
        if "--json" not in options:
            return result.output
        return {row["exercise"]: row for row in json.loads(result.stdout)}

    return run


def published(school):
    return {
        s.name: s.own.number for s in authoring.of_course(school.db, school.instructor) if s.own
    }


def test_only_what_has_changed_makes_a_version(sync, school, folder):
    assert sync("--dry-run", "--json")["coin"]["status"] == "new"
    assert published(school) == {}
    assert "Published 1 of 1" in sync()
    (folder / "coin.yaml").write_bytes(COIN.replace("\n", "\r\n").encode("utf-8-sig"))
    assert sync("--json")["coin"]["status"] == "unchanged"
    assert published(school) == {"coin": 1}


@on_sqlite
def test_a_changed_key_points_to_the_regrade(sync, school, folder):
    item = school.assign(COIN_WRONG_KEY)
    school.submit(school.enrol(), item, source="0.5")
    (folder / "coin.yaml").rename(folder / "two-draws.yml")
    assert "grader regrade two-draws --course sample" in sync()
    assert school.open(school.enrol("other"), item).version.source == COIN


@on_sqlite
def test_a_faulty_spec_is_reported_and_holds_no_other_back(sync, school, folder):
    (folder / "dull.yaml").write_text(COIN.replace("1 - heads", "3 * heads"))
    assert "dull.yaml, line 9, parts.source.answer" in sync(status=1)
    (folder / "dull.yaml").write_text(COIN.replace("kind", "kinds", 1))
    (folder / "two words.yaml").write_text(COIN)
    rows = sync("--json", status=2)
    assert [row["status"] for row in rows.values()] == ["unchanged", "unreadable", "unreadable"]
    assert rows["dull"]["findings"][0]["line"] == 8
    assert published(school) == {"coin": 1}


@on_sqlite
def test_a_stale_file_does_not_undo_what_was_mended_in_the_editor(sync, school):
    for source in (COIN, f"{COIN}# mended"):
        school.publish(source, "coin")
    assert "--revert" in sync(status=1)
    assert published(school) == {"coin": 2}
    assert sync("--revert", "--json")["coin"]["version"] == 3


@on_sqlite
def test_a_folder_without_specs_is_bad_input(sync, folder):
    (folder / "coin.yaml").unlink()
    assert "There is no spec" in sync(status=2)


@on_sqlite
def test_it_says_when_it_replaces_an_assigned_built_in(sync, school, folder):
    school.assign("positive-test")
    (folder / "coin.yaml").rename(folder / "positive-test.yaml")
    assert "would replace the built-in, which is assigned in “Homework”" in sync("--dry-run")
    row = sync("--json")["positive-test"]
    assert (row["replaces_built_in"], row["assigned"]) == (True, ["Homework"])
    assert authoring.get(school.db, school.instructor, "positive-test").published.topic == "bayes"


@on_sqlite
def test_a_new_picture_or_folder_makes_a_version(sync, school, folder):
    (folder / "coin.yaml").write_text(PICTURED.replace("between(0.11, 0.45, 0.001)", "0.3"))
    (folder / "coin.svg").write_bytes(SVG)
    (folder / "unused.png").write_bytes(b"not even a picture")
    assert "Advice: Every student has the same answers" in sync()
    assert sync("--json")["coin"]["status"] == "unchanged"
    (folder / "coin.svg").write_bytes(SVG + b"\n")
    assert sync("--json")["coin"]["version"] == 2
    (folder / "counting").mkdir()
    for name in ("coin.yaml", "coin.svg"):
        (folder / name).rename(folder / "counting" / name)
    assert sync("--json")["coin"]["version"] == 3
    text = authoring.get(school.db, school.instructor, "coin").published
    assert (text.files, text.topic) == ({"coin.svg": SVG + b"\n"}, "counting")


@on_sqlite
def test_a_fault_of_ours_is_not_blamed_on_the_spec(sync, monkeypatch, caplog):
    def fail(*_):
        raise InternalError("a sample bug")

    monkeypatch.setattr(trials, "run", fail)
    row = sync("--json", status=1)["coin"]
    assert (row["status"], row["findings"]) == ("error", []) and "a sample bug" in caplog.text
