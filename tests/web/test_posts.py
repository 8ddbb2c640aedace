"""Stale pages, second clicks and unsent text, on any form."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from sqlalchemy import func, select

from grader import clock
from grader.course import courses
from grader.course.assignments import assignments
from grader.course.courses import Role
from grader.storage import schema
from tests.support.browser import Browser
from tests.support.school import PASSWORD, RIGHT

NEW_ASSIGNMENT = "/c/sample/staff/assignments/new"
SETTINGS = "/c/sample/staff/settings"
HOMEWORK = {"title": "Week one", "exercises": "positive-test"}
NEWCOMER = {"name": "Sample Person", "login": "person", "password": PASSWORD}


@pytest.fixture
def teacher(school, browse):
    return browse("sample-instructor")


def later(**time):
    return time_machine.travel(clock.now() + timedelta(**time))


def twin(app, browser):
    """The browser as it is now: a second click leaves before the first one's cookie is back."""
    copy = Browser(app)
    copy.client.set_cookie("grader", browser.client.get_cookie("grader").value)
    return copy


def count(db, table):
    return db.scalar(select(func.count()).select_from(table))


def test_simultaneous_clicks_set_one_assignment_and_all_say_so(app, school, teacher):
    page, clicks = teacher.get(NEW_ASSIGNMENT), [twin(app, teacher) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda each: each.press(page, "Save", HOMEWORK), clicks))
    assert len(assignments.of_course(school.db, school.course)) == 1
    assert all(
        reply.all(".notice.good") == replies[0].all(".notice.good") != [] for reply in replies
    )


def test_a_form_sent_again_later_says_that_nothing_was_done(school, teacher):
    page = teacher.get(NEW_ASSIGNMENT)
    teacher.press(page, "Save", HOMEWORK)
    with later(minutes=5):
        assert "nothing was done again" in teacher.press(page, "Save", HOMEWORK).text
        teacher.press(page, "Save", HOMEWORK | {"title": "Week two"})
    assert len(assignments.of_course(school.db, school.course)) == 2


@pytest.mark.parametrize("cookie_arrived", [False, True])
def test_a_second_click_on_create_my_account_is_signed_in_too(app, school, browse, cookie_arrived):
    first = browse()
    page = first.get(f"/join/{courses.join_code(school.db, school.course)}")
    second = first if cookie_arrived else twin(app, first)
    first.press(page, "Create my account", NEWCOMER, follow=False)
    reply = second.press(page, "Create my account", NEWCOMER)
    assert reply.path == "/c/sample/" and len(reply.all(".notice.good")) == 1


def test_a_copied_post_signs_no_other_browser_in(school, browse):
    first, other = browse(), browse()
    page = first.get(f"/join/{courses.join_code(school.db, school.course)}")
    first.press(page, "Create my account", NEWCOMER)
    assert other.press(page, "Create my account", NEWCOMER).status == 400
    assert other.get("/account").path == "/login"


def test_a_second_click_on_change_the_password_reports_the_change(app, teacher):
    page, second = teacher.get("/account"), twin(app, teacher)
    change = {"current": PASSWORD, "password": "another password"}
    teacher.press(page, "Change", change)
    assert "Your password is changed" in second.press(page, "Change", change).text


def test_a_second_click_gets_the_same_invitation_which_the_receipt_does_not_show(school, browse):
    school.account("admin", "admin")
    admin = browse("admin")
    page = admin.get("/admin")
    first, second = (admin.press(page, "invitation").value("#invitation") for _ in range(2))
    assert first == second and count(school.db, schema.links) == 1
    assert first.rpartition("/")[2] not in str(school.db.execute(select(schema.receipts)).all())


def test_a_stale_form_comes_back_with_both_changes(school, teacher):
    old = teacher.get(SETTINGS)
    teacher.press(SETTINGS, "Save", {"time_zone": "Asia/Tokyo"})
    notice = teacher.press(old, "Save", {"title": "A new title"})
    assert "“Time zone” is now “Asia/Tokyo”" in notice.text
    assert courses.get(school.db, school.course.id).title == "Course sample"
    teacher.press(notice, "Save")
    saved = courses.get(school.db, school.course.id)
    assert (saved.title, saved.time_zone) == ("A new title", "Asia/Tokyo")


def test_when_both_changed_a_field_the_typing_is_kept_and_the_other_named(teacher):
    old = teacher.get(SETTINGS)
    teacher.press(SETTINGS, "Save", {"title": "Theirs"})
    notice = teacher.press(old, "Save", {"title": "Mine"})
    assert "“Title” is now “Theirs”" in notice.text and notice.value("[name=title]") == "Mine"
    assert teacher.press(old, "Save", {"title": "Theirs"}).status == 200


def test_a_staff_form_survives_an_expired_sign_in(school, teacher):
    page = teacher.get(NEW_ASSIGNMENT)
    with later(days=15):
        page = teacher.press(page, "Save", HOMEWORK)
        assert page.status == 401 and "Week one" in page.text
        page = teacher.press(page, "Sign in", {"login": "sample-instructor", "password": PASSWORD})
        teacher.press(page, "Send it again")
    assert [a.title for a in assignments.of_course(school.db, school.course)] == ["Week one"]


def test_a_password_is_never_shown_back(teacher):
    page = teacher.get("/account")
    with later(days=15):
        page = teacher.press(page, "Change", {"current": PASSWORD, "password": "a new password"})
    assert "was not done" in page.text and "a new password" not in page.html


def test_unsent_answers_are_never_offered_to_another_account(school, browse):
    school.enrol("first"), school.enrol("second")
    browser = browse("first")
    problem = browser.get(school.path(school.assign()))
    with later(days=15):
        expired = browser.press(problem, "Submit", RIGHT)
        signed_in = browser.press(expired, "Sign in", {"login": "second", "password": PASSWORD})
        in_another_tab = browser.press(expired, "in another tab")
        old_tab = browser.press(problem, "Submit", RIGHT)
    for page in (signed_in, in_another_tab, old_tab):
        assert "another account" in page.text
        assert RIGHT["twice"] not in page.html and "Send it again" not in page.text
    assert count(school.db, schema.submissions) == 0


def test_unsent_answers_wait_for_a_sign_in_in_another_tab(school, browse):
    school.enrol()
    browser = browse("student1")
    page = browser.get(school.path(school.assign()))
    with later(days=15):
        page = browser.press(browser.press(page, "Submit", RIGHT), "in another tab")
        assert page.status == 401 and RIGHT["twice"] in page.text
        browser.sign_in("student1", PASSWORD)
        page = browser.press(browser.press(page, "in another tab"), "Send it again")
    assert page.all(".score") == ["10 / 10"]


def test_fields_from_another_site_get_no_button(school, teacher, browse):
    school.enrol("rival", Role.INSTRUCTOR)
    owner = browse("rival").get(SETTINGS).value("[name=form-owner]")
    for stamp in ({}, {"form-owner": owner}):
        page = teacher.request("POST", SETTINGS, {"title": "Planted"} | stamp)
        assert page.status in (400, 401) and "Send it again" not in page.text


def test_signing_out_on_a_link_stays_on_the_link(school, teacher):
    link = f"/join/{courses.join_code(school.db, school.course)}"
    page = teacher.press(link, "Not you? Sign out")
    assert page.path == link and "Create my account" in page.text


def test_unsent_text_survives_a_sign_in_form_that_has_gone_stale_too(school, teacher):
    page = teacher.get(NEW_ASSIGNMENT)
    with later(days=15):
        page = teacher.press(page, "Save", HOMEWORK)
        teacher.sign_in("sample-instructor", PASSWORD)
        for _ in range(2):
            page = teacher.press(
                page, "Sign in", {"login": "sample-instructor", "password": PASSWORD}
            )
        teacher.press(page, "Send it again")
    assert len(assignments.of_course(school.db, school.course)) == 1


def test_a_post_that_crashed_can_be_sent_again(school, teacher, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(courses, "edit", lambda *_, **__: 1 / 0)
        page = teacher.press(SETTINGS, "Save", {"title": "A new title"})
    assert page.status == 500 and "A new title" in page.text
    teacher.press(page, "Send it again")
    assert courses.get(school.db, school.course.id).title == "A new title"


def test_of_simultaneous_edits_one_is_saved_and_the_rest_are_told(app, teacher):
    edits = [(twin(app, teacher), teacher.get(SETTINGS), f"Title {n}") for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda edit: edit[0].press(edit[1], "Save", {"title": edit[2]}), edits)
    assert sorted(reply.status for reply in replies) == [200, 400, 400, 400]
