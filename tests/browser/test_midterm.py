"""A midterm in Chromium against gunicorn, from setting it to its grades and next term's copy."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from grader.course.courses import Role
from tests.browser.test_term import downloaded_rows, in_hours
from tests.support.clicking import PHONE, choose_exercise, fill, follow, press, sign_in_unseen
from tests.support.fast_forward import FastForward
from tests.support.school import RIGHT, TWO_DRAWS
from tests.support.service import Service, wait_for
from tests.support.written import EXPLAIN

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)

STAFF = "/c/sample/staff/"
CODE = "Room 12"
SAVED = "All that you have typed is saved"
POOL = {"urn": "From an urn", "bag": "From a bag"}


@pytest.fixture
def time(tmp_path):
    return FastForward(tmp_path / "lead")


@pytest.fixture
def signed_in(school, data, time, new_tab):
    """Opens a new browser for one of the course's people."""
    school.publish(EXPLAIN)
    for name, title in POOL.items():
        school.publish(TWO_DRAWS.replace("Two draws", title), name)
    for login in ("unlucky", "accommodated", "absent"):
        school.enrol(login)
    for login in ("assistant1", "assistant2"):
        school.enrol(login, Role.ASSISTANT)

    def signed_in(login, **options):
        sign_in_unseen(tab := new_tab(service.url, **options), login)
        return tab

    with Service(data, "--workers", "1", program=time.program) as service:
        yield signed_in


def sees(tab, text, selector="main"):
    tab.locator(selector, has_text=text).first.wait_for()


def press_key(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)


def set_midterm(tab):
    """One of the pool is worth 10. So is Two draws, with 6 of them for its explanation."""
    tab.goto(STAFF)
    follow(tab, "New assignment")
    fill(tab, title="Midterm", opens_at=in_hours(-24), due_at=in_hours(24))
    tab.get_by_text("Exam: time limit").click()
    fill(tab, minutes="60", access_code=CODE)
    for box in ("usual_exam", "manual_release"):
        tab.check(f"[name={box}]")
    for name in ("two-draws", *POOL):
        choose_exercise(tab, name)
    fill(tab, **{f"pool-{name}": "1" for name in POOL})
    sees(tab, "Each student gets 2 exercises, worth 20 points.", "#choice")
    press(tab, "Save the assignment")


def accommodate(tab):
    follow(tab, "People")
    follow(tab, "Sample accommodated")
    follow(tab, "Accommodation")
    fill(tab, factor="1.5")
    press(tab, "Save the accommodation")


def open_midterm(tab, course=STAFF):
    tab.goto(course)
    follow(tab, "Midterm")


def start(tab, minutes):
    """Also answers the student's exercise of the pool, and opens Two draws."""
    tab.goto("/c/sample/")
    follow(tab, "Go to the exam")
    sees(tab, f"You have {minutes} minutes")
    assert "Two draws" not in tab.inner_text("main")
    fill(tab, code=CODE.lower())
    press(tab, "Start")
    (dealt,) = [title for title in POOL.values() if title in tab.inner_text("main")]
    follow(tab, dealt)
    fill(tab, **RIGHT)
    press(tab, "Submit answers")
    sees(tab, "Saved", "#part-red .mark")
    assert "Correct" not in tab.inner_text("main")
    follow(tab, "Review and finish")
    follow(tab, "Two draws")


def type_and_save(tab, **answers):
    fill(tab, **answers)
    sees(tab, SAVED, ".save-status")


def die_while_typing(tab, **answers):
    tab.context.set_offline(True)
    fill(tab, **answers)
    sees(tab, "Not saved", ".save-status")
    tab.context.close()


def sitting(tab, login):
    tab.reload()
    return tab.inner_text(f"#sittings tr:has-text('{login}')")


def grades(tab):
    tab.goto(f"{STAFF}gradebook")
    return {row["Login"]: row["Midterm (out of 20)"] for row in downloaded_rows(tab, "grades")}


def sit(signed_in, instructor, time):
    """Both browsers die. One student never comes back, and the other goes on with a phone."""
    unlucky, laptop = signed_in("unlucky"), signed_in("accommodated")
    start(unlucky, minutes=60)
    type_and_save(unlucky, red=RIGHT["red"], twice="0.37 *", why="The draws are independent, so")
    die_while_typing(unlucky, twice="0.37 * 0.37")

    start(laptop, minutes=90)
    laptop.context.set_offline(True)
    fill(laptop, red=RIGHT["red"])
    sees(laptop, "Not saved", ".save-status")
    laptop.context.set_offline(False)
    sees(laptop, SAVED, ".save-status")
    die_while_typing(laptop, twice="0.1")

    open_midterm(instructor)
    follow(instructor, "Sittings and release")
    time.by(minutes=3)
    assert "Lost contact" in sitting(instructor, "unlucky")
    assert "Not started" in sitting(instructor, "absent")
    time.by(minutes=57)
    assert "Time ran out" in sitting(instructor, "unlucky")

    phone = signed_in("accommodated", **PHONE)
    phone.goto("/c/sample/")
    follow(phone, "Two draws")
    assert 25 <= int(phone.inner_text("[role=timer]").split(":")[0]) < 30
    assert [phone.input_value(f"[name={id}]") for id in RIGHT] == [RIGHT["red"], ""]
    type_and_save(phone, twice=RIGHT["twice"], why="Independent, so $P(R_1) P(R_2)$.")
    time.by(minutes=30)
    phone.evaluate("examClock.ask() && null")  # as it does twice a minute
    sees(phone, "Your time is up", ".notice")
    return phone


def mark(one, two):
    """Each has an answer open at the same time, and ticks only the first item of the rubric."""
    for tab in (one, two):
        tab.goto(f"{STAFF}marking")
        follow(tab, "Two draws, part 3")
        press(tab, "Mark the next answer")
    assert [tab.inner_text("h1") for tab in (one, two)] == ["Sample unlucky", "Sample accommodated"]
    sees(one, "The draws are independent, so")
    for tab in (one, two):
        tab.keyboard.type("1")
        press_key(tab, "Enter")
    sees(two, "2 of 2 marked")


def ask_for_more(student, assistant):
    student.get_by_text("Query a mark").click()
    student.select_option("[name=query-part]", "why")
    student.fill("#query-text", "I did write the product.")
    student.get_by_role("button", name="Send the request").click()
    sees(student, "Waiting for a reply")

    assistant.goto(f"{STAFF}marking")
    follow(assistant, "Sample accommodated")
    follow(assistant, "Change the mark by its rubric")
    assistant.keyboard.type("2")
    press_key(assistant, "Enter")
    fill(assistant, reply="So you did.")
    press(assistant, "Send the reply")
    student.reload()
    sees(student, "So you did.")


def settings_of_midterm(tab, course):
    open_midterm(tab, course)
    follow(tab, "Edit")
    names = ("minutes", "access_code", "pool-urn", "pool-bag", "take-1")
    due_at = datetime.fromisoformat(tab.input_value("[name=due_at]"))
    return due_at, [tab.input_value(f"[name={name}]") for name in names]


def copy_course(tab):
    due_at, settings = settings_of_midterm(tab, STAFF)
    follow(tab, "Settings")
    follow(tab, "Copy this course")
    fill(tab, short_name="next")
    press(tab, "Copy the course")
    assert settings == ["60", CODE, "1", "1", "1"]
    assert settings_of_midterm(tab, "/c/next/staff/") == (due_at + timedelta(weeks=52), settings)
    follow(tab, "Marking")
    sees(tab, "Two draws, part 3")
    sees(tab, "No request is waiting")
    follow(tab, "Gradebook")
    expect(tab.locator("tbody tr")).to_have_count(0)


def test_a_midterm(signed_in, time):
    instructor = signed_in("sample-instructor")
    set_midterm(instructor)
    accommodate(instructor)
    student = sit(signed_in, instructor, time)

    markers = signed_in("assistant1"), signed_in("assistant2")
    wait_for(lambda: grades(instructor)["accommodated"] == "waiting")
    assert grades(instructor) == {"absent": "", "accommodated": "waiting", "unlucky": "waiting"}
    mark(*markers)
    assert grades(instructor) == {"absent": "", "accommodated": "18", "unlucky": "16"}

    time.by(minutes=48 * 60)
    student.reload()
    assert "Says that the draws" not in student.inner_text("main")
    open_midterm(instructor)
    follow(instructor, "Sittings and release")
    press(instructor, "Release now")
    student.reload()
    sees(student, "Says that the draws")
    assert student.inner_text(".score") == "8 / 10"
    ask_for_more(student, markers[0])
    assert student.inner_text(".score") == "10 / 10"

    copy_course(instructor)
    assert grades(instructor) == {"absent": "", "accommodated": "20", "unlucky": "16"}
