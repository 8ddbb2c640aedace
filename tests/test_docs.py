"""The manual's examples run, its links and catalogue are right, and the service serves it."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest

from grader.cli import COMMANDS
from grader.problems import Library
from grader.web.manual import chapters, sections
from tests.support import effort
from tests.support.browser import Browser
from tests.support.commands import grader

ROOT = Path(__file__).parent.parent
on_sqlite = pytest.mark.parametrize("data", ["sqlite"], indirect=True)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def run(line):
    """A quick run starts no process for a command that needs no shell."""
    if not effort.is_thorough and re.fullmatch(r"grader [\w ./:-]+", line):
        grader(*line.split()[1:])
    else:
        result = subprocess.run(["sh", "-ec", line], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


def test_the_command_line_examples_run(tmp_path, monkeypatch):
    script = "".join(re.findall(r"```sh\n(.*?)```", text("cli.md"), re.DOTALL))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    for line in script.splitlines():
        run(line)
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


def test_the_contents_list_every_page():
    listed = {*re.findall(r"\]\(([\w-]+)\.md", text("README.md")), "README"}
    assert listed == set(chapters.names())


def test_the_pictures_are_small_and_all_in_use():
    html = "".join(chapters.read(name).html for name in chapters.names())
    used = re.findall(r'<img src="/manual/(.+?)"', html)
    pictures = set(ROOT.glob("docs/**/*.png"))
    assert pictures == {ROOT / "docs" / file for file in used}
    assert max(picture.stat().st_size for picture in pictures) < 100_000


@on_sqlite
def test_every_link_and_picture_of_the_served_manual_works(browse):
    get = cache(browse().get)
    for name in chapters.names():
        page = get(f"/manual/{name}")
        assert page.status == 200 and not page.tree.css("[style]")
        assert all(picture.attributes["alt"] for picture in page.tree.css("main img"))
        for node in page.tree.css("main a[href]:not([href^=http]), main img"):
            address = urljoin(page.url, node.attributes.get("href") or node.attributes["src"])
            assert_leads_somewhere(get, address)


def assert_leads_somewhere(get, address):
    parts = urlsplit(address)
    page = get(parts.path)
    assert page.status == 200, address
    assert not parts.fragment or page.tree.css(f'[id="{parts.fragment}"]'), address


@on_sqlite
def test_every_page_has_a_section_and_every_section_exists(app, browse):
    get = cache(browse().get)
    for name, section in sections.SECTIONS.items():
        assert name in app.view_functions or name in app.blueprints
        assert_leads_somewhere(get, f"/manual/{section}")
    pages = {rule.endpoint for rule in app.url_map.iter_rules() if "GET" in rule.methods}
    without = {page.partition(".")[0] for page in pages if not sections.about(page)}
    assert without == {"home", "manual", "static", "assets", "pictures"}


@on_sqlite
def test_help_leads_to_the_section_about_the_page(make_app):
    browser = Browser(make_app(public_pages=False))
    assert browser.get("/login").link("Help").endswith("/manual/students#getting-in")
    assert browser.get(browser.get("/nowhere").link("Help")).all("h1") == ["The manual"]


@on_sqlite
@pytest.mark.parametrize("path", ["nothing", "nothing.png", "cli.md", "..%2FREADME", "%00"])
def test_only_the_manual_is_served(browse, path):
    assert browse().get(f"/manual/{path}").status == 404


def test_a_page_is_rendered_as_on_github():
    source = "# Title\n\n## A `b`!\n\n## A b\n\n$x_1$, `$y$`, $5 or $6, <b>, [it](../LICENSE)"
    chapter = chapters.render(source)
    assert (chapter.title, chapter.sections) == ("Title", {"a-b": "A b!", "a-b-1": "A b"})
    assert "<msub>" in chapter.html
    assert "<code>$y$</code>, $5 or $6, &lt;b&gt;, <a>it</a>" in chapter.html
