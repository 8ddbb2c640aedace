"""Choosing exercises, and reading a gradebook that is wider than the screen."""

from playwright.sync_api import expect

from grader.course.assignments import assignments
from grader.course.assignments.pools import Pool
from tests.support.clicking import PHONE, choose_exercise, fill, press, sign_in_unseen
from tests.support.school import TWO_DRAWS

STAFF = "/c/sample/staff"


def test_exercises_are_found_ordered_and_pooled(school, line, new_tab):
    school.publish(TWO_DRAWS.replace("between(1000, 9999, 1)", "1000"))
    tab = new_tab(line.url)
    sign_in_unseen(tab, "sample-instructor")
    tab.goto(f"{STAFF}/assignments/new")
    assert tab.evaluate("document.documentElement.scrollHeight") < 1500
    tab.fill("#search", "no such words")
    expect(tab.locator("#found")).to_have_text("0 exercises to add")
    for name in ("marginals", "cpt-size", "noisy-or", "two-draws"):
        choose_exercise(tab, name)
    expect(tab.locator("#chosen .notes").last).to_contain_text("one set of numbers")
    tab.click("[name=exercises][value=noisy-or]")
    tab.get_by_role("button", name="Move Two draws up").focus()
    tab.keyboard.press("Enter"), tab.keyboard.press("Enter")
    fill(
        tab,
        title="Quiz",
        **{"pool-marginals": "1", "pool-cpt-size": "1", "points-two-draws": "2,5"},
    )
    expect(tab.locator("#choice")).to_have_text("Each student gets 2 exercises, worth 12.5 points.")
    press(tab, "Save the assignment")
    (quiz,) = assignments.of_course(school.db, school.course)
    assert [item.name for item in quiz.items] == ["two-draws", "marginals", "cpt-size"]
    assert (quiz.pools, quiz.points) == ([Pool(["marginals", "cpt-size"], 1)], 12.5)


def test_names_stay_in_view_while_the_gradebook_scrolls(school, line, new_tab):
    school.enrol(), [school.assign("cpt-size") for _ in range(8)]
    tab = new_tab(line.url, **PHONE)
    sign_in_unseen(tab, "sample-instructor")
    tab.goto(f"{STAFF}/gradebook")
    tab.locator("tbody td:last-child a").focus()
    for cell in ("tbody th", "tbody td:last-child a"):
        expect(tab.locator(cell)).to_be_in_viewport(ratio=0.9)
    assert tab.locator(".gradebook .scroll").evaluate("table => table.scrollLeft") > 300
