"""From the set-up link to marks that outlive a restart, in Chromium against gunicorn."""

import csv
import json

from sqlalchemy import select

from grader.problems import Library, draw
from grader.storage import schema, upgrading
from tests.support.clicking import (
    PHONE,
    answer,
    choose_exercise,
    create_account,
    fill,
    follow,
    press,
    start_course,
)
from tests.support.service import run_grader

CORE = ["positive-test", "marginals", "d-separation", "cpt-size"]


def latest_problem(service, name):
    """The test may look the seed up; the student cannot."""
    with upgrading.connect(service.data) as db:
        seed = db.scalar(select(schema.problems.c.seed).order_by(schema.problems.c.id.desc()))
    return draw(Library()[name], seed)


def wrong_answer(problem):
    id, part = next(iter(problem.parts.items()))
    if part.kind.name == "boolean":
        return {id: "no" if part.answer == "yes" else "yes"}
    return {id: next(iter(part.mistaken_answers().values()))}


def set_assignment(tab, exercises):
    follow(tab, "New assignment")
    fill(tab, title="Week 1")
    for name in exercises:
        choose_exercise(tab, name)
    press(tab, "Save the assignment")
    return tab.input_value("#join-link")


def test_the_four_core_exercises_end_to_end(service, new_tab, tmp_path):
    instructor = new_tab(service.url)
    start_course(instructor, service.set_up_link)
    join_link = set_assignment(instructor, CORE)

    student = new_tab(service.url, java_script_enabled=False, **PHONE)
    create_account(student, join_link, name="Sample Student", login="student")
    for name in CORE:
        student.goto("/c/sample/")
        follow(student, Library()[name].title)
        problem = latest_problem(service, name)
        assert set(answer(student, problem, wrong_answer(problem)).values()) == {"incorrect"}
        if name == "d-separation":  # a yes or no has one attempt
            press(student, "new numbers")
            problem = latest_problem(service, name)
        right = {id: part.answer for id, part in problem.parts.items()}
        assert set(answer(student, problem, right).values()) == {"correct"}

    assert service.stop() == 0
    service.start()
    assert "/link/" not in service.log.read_text()
    student.goto("/c/sample/")
    assert student.inner_text(".score") == "40 / 40"
    follow(instructor, "Gradebook")
    assert instructor.inner_text("tbody tr").split() == ["Sample", "Student", "40", "40"]

    exported = run_grader("export", "submissions", "--data", service.data).stdout
    stored = [row for row in csv.DictReader(exported.splitlines()) if row["answer"]]
    with (tmp_path / "answers.csv").open("w") as file:
        table = csv.DictWriter(
            file, ["student", "exercise", "seed", "part", "answer"], extrasaction="ignore"
        )
        table.writeheader()
        table.writerows(row | {"student": f"sheet {row['submission']}"} for row in stored)
    graded = json.loads(run_grader("grade", tmp_path / "answers.csv", "--json").stdout)
    assert [row["verdict"] for row in graded] == [row["verdict"] for row in stored]


def test_typing_survives_a_reload_and_the_focus_keeps_its_place(service, new_tab):
    tab = new_tab(service.url)
    start_course(tab, service.set_up_link)
    set_assignment(tab, ["positive-test"])
    follow(tab, "View as a student")
    follow(tab, Library()["positive-test"].title)
    fill(tab, positive="0.987")
    tab.reload()
    assert tab.input_value("[name=positive]") == "0.987"
    with tab.expect_navigation():
        tab.press("[name=positive]", "Enter")
    assert tab.evaluate("document.activeElement.name") == "positive"
    fill(tab, positive="0.986")
    press(tab, "Submit answers")
    assert tab.evaluate("document.activeElement.id") == "feedback"
    assert tab.evaluate("localStorage.length") == 0
