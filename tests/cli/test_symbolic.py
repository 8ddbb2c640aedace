"""Formulas and derivations in the terminal and on paper."""

import csv
import json

from tests.support.commands import grader


def shown(exercise):
    return json.loads(grader("show", exercise, "--seed", 1, "--solution", "--json"))["parts"]


def test_grade_reads_working_of_several_lines_from_one_cell(tmp_path):
    key = shown("enumeration-sums")[0]["answer"]
    formula = shown("posterior-formula")[1]["answer"]
    rows = [
        ("enumeration-sums", "joint", f"1 - (1 - {key})\n= {key}", "correct"),
        ("enumeration-sums", "joint", "P(B) P(S)", "incorrect"),
        ("posterior-formula", "posterior", f"P(D|+) = {formula.replace('/', '÷')}", "correct"),
        ("posterior-formula", "posterior", "pq", "unreadable"),
    ]
    with (table := tmp_path / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["student", "exercise", "seed", "part", "answer"])
        writer.writerows(
            [f"s{n}", id, 1, part, typed] for n, (id, part, typed, _) in enumerate(rows)
        )
    marks = json.loads(grader("grade", table, "--json"))
    assert [mark["verdict"] for mark in marks] == [row[-1] for row in rows]


def test_practice_shows_the_reading_and_names_the_mistake():
    hit = shown("posterior-formula")[0]["answer"].split()[2]
    said = grader("practice", "posterior-formula", "--seed", 1, input=f"p({hit})\nquit\n")
    assert f"Incorrect. Read as p * {hit}" in said and "true positives alone" in said


def test_a_worksheet_has_room_for_working_and_the_key_has_the_answer(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("login\nstudent1\n")
    grader("worksheet", roster, "deriving-bayes", "posterior-formula", "--out", tmp_path / "out")
    sheets, key = (
        (tmp_path / "out" / name).read_text("utf-8") for name in ("sheets.html", "key.html")
    )
    assert 'class="box long tall"' in sheets and "a formula in p." in sheets
    assert "<mfrac" in key and "<mfrac" not in sheets, "the key's formulas are typeset"
