import json

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course.exercises import authoring
from tests.support.specs import COIN, COIN_WRONG_KEY

on_sqlite = pytest.mark.parametrize("data", ["sqlite"], indirect=True)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "specs").mkdir()
    (tmp_path / "specs/coin.yaml").write_text(COIN)
    return tmp_path / "specs"


@pytest.fixture
def sync(school, data, folder):
    def run(*options, status=0):
        command = ["sync", str(folder), "--course", "sample", "--data", str(data), *options]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == status, result.output
        if "--json" not in options:
            return result.output
        return {row["exercise"]: row for row in json.loads(result.stdout)}

    return run


def published(school):
    return {s.name: s.own.number for s in authoring.of_course(school.db, school.course) if s.own}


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
    (folder / "dull.yaml").write_text(COIN.replace("between(0.11, 0.45, 0.001)", "pick([0.3])"))
    assert "dull.yaml, line 3, params: too few distinct" in sync(status=1)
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
