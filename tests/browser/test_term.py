"""A term in Chromium against gunicorn: roster, own exercise, late work, regrade, export."""

import csv
from datetime import timedelta

from grader import clock
from tests.support.clicking import (
    PHONE,
    choose_exercise,
    create_account,
    fill,
    follow,
    press,
    start_course,
)

ROSTER = (
    b"Name,Login,Student ID\nSample Early,early,001\nSample Late,late,002\nSample Away,away,003\n"
)
SPEC = """\
title: Socks in a drawer
params:
  pairs: between(2, 999, 1)
statement: A drawer holds {{ pairs }} pairs of socks.
parts:
  socks:
    ask: How many socks is that?
    kind: count
    answer: 3 * pairs
"""
STAFF = "/c/sample/staff/"


def in_hours(hours):
    return f"{clock.now() + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def downloaded_rows(tab, button):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=button).click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def import_roster(tab):
    follow(tab, "Import a roster")
    tab.set_input_files("[name=file]", {"name": "r.csv", "mimeType": "text/csv", "buffer": ROSTER})
    press(tab, "Preview")
    press(tab, "Import")
    return {row["login"]: row["link"] for row in downloaded_rows(tab, "activation links")}


def publish(tab, spec):
    tab.fill("#source", spec)
    tab.get_by_role("button", name="Publish").click()
    tab.locator("#messages", has_text="is published").wait_for()


def set_assignment(tab, title, due_in_hours):
    tab.goto(STAFF)
    follow(tab, "New assignment")
    fill(tab, title=title, due_at=in_hours(due_in_hours), closes_at=in_hours(48))
    choose_exercise(tab, "socks")
    press(tab, "Save the assignment")


def count_socks(tab, assignment):
    tab.goto("/c/sample/")
    tab.locator("section", has_text=assignment).get_by_role("link").click()
    pairs = tab.inner_text(".statement").split()[3]
    fill(tab, socks=f"2 × {pairs}")
    press(tab, "Submit answers")
    return tab.inner_text(".mark .verdict")


def regrade(tab, assignment):
    tab.goto(STAFF)
    follow(tab, assignment)
    follow(tab, "Regrade")
    press(tab, "Preview the regrade")
    tab.get_by_text("1 would rise, 0 would fall").wait_for()
    press(tab, "Apply the regrade")
    tab.get_by_text("The regrade was applied").wait_for()


def grades(tab):
    follow(tab, "Gradebook")
    rows = downloaded_rows(tab, "Download grades")
    return {row["Login"]: (row["Week 1 (out of 10)"], row["Week 2 (out of 10)"]) for row in rows}


def test_a_term(service, new_tab):
    instructor = new_tab(service.url)
    start_course(instructor, service.set_up_link)
    links = import_roster(instructor)

    follow(instructor, "Exercises")
    follow(instructor, "New exercise")
    fill(instructor, name="socks")
    with instructor.expect_navigation():
        instructor.press("[name=name]", "Enter")
    editor = instructor.url
    publish(instructor, SPEC)
    set_assignment(instructor, "Week 1", due_in_hours=-2)
    set_assignment(instructor, "Week 2", due_in_hours=24)

    early, late = new_tab(service.url, **PHONE), new_tab(service.url, **PHONE)
    create_account(early, links["early"])
    create_account(late, links["late"])
    assert count_socks(early, "Week 2") == count_socks(late, "Week 1") == "✗ Incorrect"
    assert "Late" in late.inner_text(".history") and "Late" not in early.inner_text(".history")
    assert grades(instructor) == {"away": ("", ""), "early": ("", "0"), "late": ("0", "")}

    instructor.goto(editor)
    publish(instructor, SPEC.replace("3 * pairs", "2 * pairs"))
    regrade(instructor, "Week 1")
    regrade(instructor, "Week 2")
    assert grades(instructor) == {"away": ("", ""), "early": ("", "10"), "late": ("5", "")}

    follow(instructor, "Sample Late")
    instructor.locator("section", has_text="Week 1").get_by_text("Grant an extension").click()
    fill(instructor, days="1")
    instructor.get_by_text("That makes it due").wait_for()
    press(instructor, "Save the extension")
    assert grades(instructor)["late"] == ("10", "")
    late.reload()
    assert (late.inner_text(".score"), late.inner_text(".mark .verdict")) == (
        "10 / 10",
        "✓ Correct",
    )
