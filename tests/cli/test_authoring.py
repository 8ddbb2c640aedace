import json

import pytest
from click.testing import CliRunner

from grader.cli import main
from tests.problems.specs import spec


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def test_a_new_spec_passes_and_is_never_overwritten(tmp_path):
    assert run("new", "week-1/two-machines").exit_code == 0
    result = run("check", "week-1", "--seeds", "100")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith("ok     two-machines: 100 seeds")

    path = tmp_path / "week-1" / "two-machines.yaml"
    path.write_text("mine")
    assert run("new", "week-1/two-machines.yaml").exit_code == 2
    assert path.read_text() == "mine"


def test_findings_give_status_1(tmp_path):
    (tmp_path / "good.yaml").write_text(spec())
    (tmp_path / "wide.yaml").write_text(spec(part="kind: probability\nanswer: p + 1"))
    result = run("check", "--exercises", ".", "--seeds", "20", "--json")
    good, wide = json.loads(result.stdout)
    assert (result.exit_code, good["passed"], wide["passed"]) == (1, True, False)
    assert wide["findings"][0].items() >= {"field": "parts.a.answer", "line": 10, "seed": 0}.items()
    assert (
        "wide.yaml, line 10, parts.a.answer: " in run("check", "wide.yaml", "--seeds", "2").stdout
    )


def test_an_unreadable_spec_gives_status_2_and_the_rest_are_checked(tmp_path):
    (tmp_path / "bad.yaml").write_text("title: [")
    result = run("check", "bad.yaml", "cpt-size", "--seeds", "5")
    assert result.exit_code == 2
    assert "bad.yaml, line" in result.stderr
    assert "ok     cpt-size" in result.stdout


def test_an_empty_folder_does_not_pass():
    assert run("check", ".").exit_code == 2
