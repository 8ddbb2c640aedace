import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from grader.cli import main
from tests.problems.specs import spec


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_list_adds_a_folder(tmp_path):
    (tmp_path / "mine.yaml").write_text(spec())
    listed = json.loads(run("list", "--json", "--exercises", tmp_path).stdout)
    assert listed[-1].items() >= {"id": "mine", "title": "Sample", "topic": "other"}.items()
    assert "Bayes' theorem\n  " in run("list").stdout


def test_show_keeps_the_keys_back_unless_asked():
    shown = json.loads(run("show", "marginals", "--seed", 7, "--json").stdout)
    assert list(shown) == ["exercise", "seed", "statement", "params", "parts"]
    assert "answer" not in shown["parts"][0]
    assert "Answer:" not in run("show", "marginals").stdout

    solved = json.loads(run("show", "marginals", "--seed", 7, "--json", "--solution").stdout)
    typed = [float(cell) for cell in solved["parts"][0]["answer"].split("; ")]
    assert typed == pytest.approx([sum(row) for row in shown["params"]["joint"]])
    assert "Total" in solved["solution"]


def test_show_letters_the_options_of_a_choice(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(spec(part="kind: choice\noptions: [up, down]\nanswer: down\nshuffle: no"))
    assert "  a) up\n  b) down\n" in run("show", path, "--solution").stdout


def test_a_bad_spec_gets_one_message_and_status_2(tmp_path):
    path = tmp_path / "bad.yaml"
    path.write_text(spec(params="p: 2 ^ 3"))
    result = run("show", path, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr == f"Error: {path}, line 3, params.p: write ** for a power, not ^\n"


def test_show_loads_no_server_or_database():
    command = [sys.executable, "-X", "importtime", "-m", "grader", "show", "positive-test"]
    imports = subprocess.run(command, capture_output=True, check=True).stderr
    assert not any(name in imports for name in (b"flask", b"sqlalchemy", b"gunicorn"))
