"""The manual's examples run, and its links and catalogue are right."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from grader.cli import COMMANDS
from grader.problems import Library

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_command_line_examples_run(tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", text("cli.md"), re.DOTALL))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True}
    result = subprocess.run(["sh", "-ec", script], capture_output=True, **options)
    assert result.returncode == 0, result.stderr
    assert "Sample Two" in (tmp_path / "links.csv").read_text()
    assert (tmp_path / "restored" / "grader.sqlite3").exists()


def test_every_command_is_described():
    assert [name for name in COMMANDS if f"`{name}" not in text("cli.md")] == []


def test_the_catalogue_lists_the_built_ins_in_order():
    listed = re.findall(r"^\| `([\w-]+)` \| (.+?) \| (\w+) \|", text("exercises.md"), re.MULTILINE)
    assert listed == [(each.id, each.title, each.difficulty) for each in Library()]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]+`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
