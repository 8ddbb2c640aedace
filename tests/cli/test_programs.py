"""Programs in `grader grade`, `practice` and `show`."""

import csv
import json
import zipfile
from io import BytesIO

import pytest
from click.testing import CliRunner

from grader.cli import main
from tests.support.sandbox import needs_sandbox, take_away_confinement

pytestmark = needs_sandbox

RIGHT = "# Bayes’ theorem\ndef posterior(p, s, f):\n\treturn p * s / (p * s + (1 - p) * f)\n"
JOINT = "def posterior(p, s, f):\n    return p * s\n"


def grader(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def notebook(*sources):
    cells = [{"cell_type": "markdown", "source": "# Not code"}]
    cells += [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return json.dumps({"cells": cells, "nbformat": 4})


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["folder", "zip"])
def download(request, tmp_path):
    def write(files):
        if request.param == "zip":
            (tmp_path / "all.zip").write_bytes(zipped(files))
            return tmp_path / "all.zip"
        zipfile.ZipFile(BytesIO(zipped(files))).extractall(tmp_path / "all")
        return tmp_path / "all"

    return write


def grade(path, *options):
    return grader("grade", path, "--exercise", "code-posterior", "--json", *options)


def verdicts(result):
    return {row["student"]: row["verdict"] for row in json.loads(result.stdout)}


@pytest.mark.parametrize(
    ("first", "second", "students"),
    [
        ("s1.py", "s2.ipynb", ["s1", "s2"]),
        ("hw/s1/a.py", "hw/s2/deep/a.ipynb", ["s1", "s2"]),
        ("s1/ps_1_2_final.py", "s2/ps_1_2_final.ipynb", ["s1", "s2"]),
        ("a_sample_101_901_a.py", "b_sample_102_902_a.ipynb", ["a_sample_101", "b_sample_102"]),
        ("anon_a1B2c_901_a.py", "anon_z9Y8x_902_a.ipynb", ["anon_a1B2c", "anon_z9Y8x"]),
        (
            "onesample_101_901_a_b.py",
            "twosample_LATE_102_902_a-1.ipynb",
            ["onesample_101", "twosample_102"],
        ),
        (
            "Sample One_101_assignsubmission_file/a.py",
            "Sample One_102_assignsubmission_file_a.ipynb",
            ["Sample One_101", "Sample One_102"],
        ),
        (
            "Week_1_a_sample_attempt_2027-01-02-10-00-00_a.py",
            "Week_1_b_sample_attempt_2027-01-02-10-00-00_a.ipynb",
            ["a_sample", "b_sample"],
        ),
        (
            "101-77 - Sample One-Two - Jan 2, 2027 904 AM/a.py",
            "102-77 - Sample Two - Jan 2, 2027 1104 PM - a.ipynb",
            ["Sample One-Two_101", "Sample Two_102"],
        ),
    ],
)
def test_each_platforms_download_is_read(download, first, second, students):
    junk = {"__MACOSX/._a.py": b"\0", ".ipynb_checkpoints/a.ipynb": "{", "index.html": ""}
    cells = notebook("%matplotlib inline\nimport matplotlib", JOINT, "posterior(1)")
    result = grade(download({first: RIGHT, second: cells, **junk}))
    assert (result.exit_code, result.stderr) == (0, "")
    assert verdicts(result) == dict(zip(students, ["correct", "incorrect"], strict=True))
    assert json.loads(result.stdout)[1]["mistake"] == "forgot_to_normalise"


def test_the_latest_attempt_counts(download):
    files = {
        "101-77 - Sample One - Jan 30, 2027 1104 AM/a.py": JOINT,
        "101-77 - Sample One - Feb 2, 2027 904 AM/a.py": JOINT,
        "101-77 - Sample One - Feb 2, 2027 104 PM/a.py": RIGHT,
    }
    assert verdicts(grade(download(files))) == {"Sample One_101": "correct"}


def test_files_as_people_save_them(download):
    encodings = ("utf-8-sig", "utf-16", "cp1252")
    files = {f"{name}.PY": RIGHT.replace("\n", "\r\n").encode(name) for name in encodings}
    files["packed.zip"] = zipped({"work/helper.py": "x = 1", "work/main.py": RIGHT})
    assert verdicts(grade(download(files))) == dict.fromkeys([*encodings, "packed"], "correct")


def test_faulty_files_are_reported_and_the_rest_are_marked(download, tmp_path):
    files = {"s1/a.py": RIGHT, "s2/a.ipynb": "{", "s3/a.pdf": "", "s4/a.py": "x = 1"}
    files |= {"s5/a.py": RIGHT, "s5/b.py": JOINT, "s6/a.py": "#" * 10_000_001}
    result = grade(download(files), "--totals", tmp_path / "totals.csv")
    assert (result.exit_code, verdicts(result)) == (2, {"s1": "correct", "s4": "unreadable"})
    for note in ("not a Jupyter", "s3 handed in no", "defines posterior too", "larger than 10 MB"):
        assert note in result.stderr
    assert len((tmp_path / "totals.csv").read_text("utf-8").splitlines()) == 7


def test_a_table_holds_source_and_feedback_keeps_its_lines(tmp_path):
    rows = [[s, "code-posterior", 1, "function", code] for s, code in [("a", RIGHT), ("b", JOINT)]]
    with (table := tmp_path / "answers.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["student", "exercise", "seed", "part", "answer"], *rows])
    result = grader("grade", table, "--feedback", tmp_path / "back")
    assert "Marked 2: 1 correct, 1 incorrect." in result.stdout
    letter = (tmp_path / "back/b.txt").read_text("utf-8")
    assert "\n        return p * s\n" in letter
    assert "\n  Expected: " in letter


def test_bad_requests_are_explained(tmp_path, monkeypatch):
    (broken := tmp_path / "all.zip").write_text("not a zip")
    assert "--exercise ID" in grader("grade", tmp_path).stderr
    assert "cannot be read" in grade(broken).stderr
    assert "holds no .py file" in grade(tmp_path).stderr
    (tmp_path / "s1.py").write_text(JOINT)
    assert "asks for no code" in grader("grade", tmp_path, "--exercise", "positive-test").stderr
    take_away_confinement(monkeypatch)
    assert "cannot confine" in grade(tmp_path).stderr


@pytest.mark.parametrize("is_confined", [True, False])
def test_practice_marks_a_file_on_any_machine(tmp_path, monkeypatch, is_confined):
    if not is_confined:
        take_away_confinement(monkeypatch)
    (path := tmp_path / "mine.py").write_text(JOINT)
    wrong = grader("practice", "code-posterior", "--file", path)
    assert (wrong.exit_code, "still has to be divided" in wrong.stdout) == (1, True)
    path.write_text(RIGHT, "utf-8")
    assert grader("practice", "code-posterior", "--file", path).exit_code == 0


def test_practice_asks_for_a_path(tmp_path):
    (path := tmp_path / "mine.ipynb").write_text(notebook(RIGHT))
    result = grader("practice", "code-posterior", input=f"{tmp_path}/no.py\n'{path}'\nn\n")
    for said in ("Cannot read", "Correct.", "Score: 1 of 1", "\n    def posterior(prior"):
        assert said in result.stdout


def test_show_gives_the_model_only_with_the_solution():
    assert "hit =" not in grader("show", "code-posterior").stdout
    (part,) = json.loads(grader("show", "code-posterior", "--solution", "--json").stdout)["parts"]
    assert part["answer"].startswith("def posterior(prior, sensitivity, false_alarm):\n    hit =")


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_many_rows_get_the_same_marks_on_all_cores(tmp_path, monkeypatch, start_method):
    rows = [f"s{n % 9},positive-test,{n % 7},posterior,0.{n}" for n in range(40)]
    rows.insert(5, f"s1,positive-test,{10**25},posterior,0.5")
    (table := tmp_path / "a.csv").write_text(
        "\n".join(["student,exercise,seed,part,answer", *rows])
    )
    alone = grader("grade", table, "--json")
    monkeypatch.setattr("grader.parallel.START_METHOD", start_method)
    monkeypatch.setattr("grader.cli.grade.SECONDS_A_PROBLEM", 1)
    shared = grader("grade", table, "--json")
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)
    assert (len(json.loads(shared.stdout)), "Row 7" in shared.stderr) == (40, True)
