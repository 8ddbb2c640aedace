"""The wheel, installed as a user would, far from this checkout."""

import json
import subprocess
import sys
from pathlib import Path

import click

from tests.support import effort
from tests.support.browser import Browser
from tests.support.service import Service
from tests.support.students import health

ROOT = Path(__file__).parents[2]


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(folder):
    """The wheel is built from the source archive, so a file missing from either shows."""
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT)
    (wheel,) = (folder / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", folder / "venv")
    pins = ("--constraint", ROOT / "constraints.txt")
    run(folder / "venv/bin/pip", "install", "--quiet", "--no-compile", *pins, wheel)
    return folder / "venv/bin/grader"


def install_beside_ours(folder):
    """Quicker: the wheel's dependencies are those of this environment. The checkout is not."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", ROOT)
    (wheel,) = (folder / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip = (sys.executable, "-m", "pip", "--python", folder / "venv/bin/python")
    run(*pip, "install", "--quiet", "--no-deps", "--no-index", wheel)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "ours.pth").write_text(str(Path(click.__file__).parents[1]))
    return folder / "venv/bin/grader"


def test_the_installed_wheel_grades_and_serves(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    grader = (install if effort.is_thorough else install_beside_ours)(tmp_path)
    work = tmp_path / "work"
    for name in ("exercises", "migrations", "reference"):  # an instructor's own folders
        (work / name).mkdir(parents=True)
        (work / name / "__init__.py").write_text("raise SystemExit('not ours')")

    listed = {each["id"] for each in json.loads(run(grader, "list", "--json", cwd=work))}
    assert listed == {path.stem for path in ROOT.glob("exercises/*/*.yaml")}
    shown = run(grader, "show", "positive-test", "--seed", "7", "--solution", "--json", cwd=work)
    part = json.loads(shown)["parts"][0]
    rows = [
        f"{who},positive-test,7,{part['id']},{text}"
        for who, text in (("a", part["answer"]), ("b", "0"))
    ]
    (work / "answers.csv").write_text("\n".join(["student,exercise,seed,part,answer", *rows]))
    marks = json.loads(run(grader, "grade", "answers.csv", "--json", cwd=work))
    assert [mark["verdict"] for mark in marks] == ["correct", "incorrect"]
    run(grader, "new", "mine", cwd=tmp_path)

    service = Service(work / "data", program=[grader])
    try:
        browser = Browser(service.start(cwd=work).url)
        assert health(service) == (200, "ok")
        for path in ("/practice/positive-test", "/explore", "/static/site.css"):
            assert browser.get(path).status == 200
        for path in ("/manual/instructors", "/manual/pictures/gradebook.png"):
            assert browser.get(path).status == 200
        assert "Create the first instructor" in browser.get(service.set_up_link).text
        assert service.stop() == 0
    finally:
        service.kill()
