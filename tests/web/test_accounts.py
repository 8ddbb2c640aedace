from datetime import timedelta

import pytest
import time_machine

from grader import clock
from grader.accounts import accounts, links
from grader.accounts.accounts import PER_ADDRESS, PER_BROWSER
from grader.course import courses
from grader.course.courses import Role
from grader.course.people import enrolments, personal_links
from grader.errors import NotFoundError, RefusedError
from tests.support.school import PASSWORD, School

NEW = {"name": "Sample Person", "login": "Person", "password": PASSWORD}


def place(school, login):
    return enrolments.find(school.db, school.course, login)


def link_for(school, login):
    return f"/link/{personal_links.personal(school.db, school.instructor, place(school, login))}"


def test_the_set_up_link_makes_one_administrator(db, browse):
    first, second = (f"/link/{links.set_up(db)}" for _ in range(2))
    assert "New course" in browse().press(first, "Create my account", NEW).text
    assert browse().get(first).status == browse().get(second).status == 404
    assert links.set_up(db) is None
    assert browse("person").get("/admin").status == 200


def test_an_invitation_makes_an_instructor_but_no_administrator(db, browse):
    School(db, rank="admin")
    link = browse("sample-instructor").press("/admin", "invitation").value("#invitation")
    invited = browse()
    invited.press(link, "Create my account", NEW)
    assert (invited.get("/courses/new").status, invited.get("/admin").status) == (200, 403)


def test_joining_with_a_new_account_or_an_old_one(school, browse):
    link = browse("sample-instructor").get("/c/sample/staff/").value("#join-link")
    assert browse().press(link, "Create my account", NEW).path == "/c/sample/"
    assert "is taken" in browse().press(link, "Create my account", NEW).text
    school.account("returning")
    assert browse("returning").press(link, "Continue").path == "/c/sample/"
    browse("sample-instructor").press("/c/sample/staff/", "Switch the link off")
    assert browse().get(link).status == 404


def test_the_join_link_does_not_take_a_classmates_place_on_the_roster(school, browse):
    enrolments.add(school.db, school.instructor, "person", name="Sample Person", role="student")
    link = f"/join/{courses.join_code(school.db, school.course)}"
    assert "personal link" in browse().press(link, "Create my account", NEW).text
    assert browse().sign_in("person", PASSWORD).status == 401, "no account is left behind"


def test_a_personal_link_activates_once_and_the_next_resets(school, browse):
    enrolments.add(school.db, school.instructor, "person", name="Sample Person", role="student")
    link, student = link_for(school, "person"), browse()
    student.get(link)
    assert "Course sample" in student.press(link, "Create my account", {"password": PASSWORD}).text
    assert browse().get(link).status == 404
    browse().press(link_for(school, "person"), "Set the password", {"password": "another password"})
    assert student.get("/c/sample/").path == "/login"
    assert browse().sign_in("PERSON ", "another password").path == "/"


def test_links_expire(school, browse):
    school.enrol()
    link = link_for(school, "student1")
    with time_machine.travel(clock.now() + timedelta(days=15)):
        assert browse().get(link).status == 404


def test_a_roster_row_and_its_link_give_no_hold_on_another_courses_student(school, browse):
    school.enrol("victim")
    rival = School(school.db, "rival")
    enrolments.add(rival.db, rival.instructor, "victim", name="Sample", role="student")
    link = link_for(rival, "victim")
    assert "is taken" in browse().press(link, "Create my account", {"password": "x" * 12}).text
    assert "Course rival" in browse("victim").press(link, "Continue").text
    for course in (school, rival):
        with pytest.raises(RefusedError, match="uses this account elsewhere"):
            link_for(course, "victim")


def test_a_reset_goes_by_the_accounts_login_and_not_the_rosters(school, browse):
    id = enrolments.add(school.db, school.instructor, "listed", name="Sample", role="student")
    browse().press(link_for(school, "listed"), "Create my account", NEW)
    enrolments.join(
        school.db, School(school.db, "other").course, accounts.find(school.db, "person")
    )
    assert (
        "Signs in as person" in browse("sample-instructor").get(f"/c/sample/staff/people/{id}").text
    )
    with pytest.raises(RefusedError, match="which is “person”"):
        link_for(school, "listed")
    with pytest.raises(NotFoundError, match="lists it for the account person"):
        personal_links.for_operator(school.db, "listed")


def test_a_reset_link_dies_once_the_account_joins_another_course(school, browse):
    school.enrol("student1")
    link, other = link_for(school, "student1"), School(school.db, "other")
    enrolments.join(school.db, other.course, accounts.find(school.db, "student1"))
    assert browse().get(link).status == 404


def test_no_instructor_resets_another(school):
    school.enrol("colleague", Role.INSTRUCTOR)
    with pytest.raises(RefusedError):
        link_for(school, "colleague")


def test_signing_out_ends_the_sign_in_on_the_server(school, browse):
    browser, thief = browse("sample-instructor"), browse()
    thief.client.set_cookie("grader", browser.client.get_cookie("grader").value)
    assert thief.get("/account").path == "/account"
    browser.press("/account", "Sign out")
    assert thief.get("/account").path == "/login"


def test_a_new_password_signs_other_browsers_out(school, browse):
    here, there = browse("sample-instructor"), browse("sample-instructor")
    change = {"current": "not the password", "password": "another password"}
    assert here.press("/account", "Change", change).status == 400
    here.press("/account", "Change", change | {"current": PASSWORD})
    assert (here.get("/account").path, there.get("/account").path) == ("/account", "/login")


@pytest.mark.parametrize(
    "target",
    ["//example.com", "https://example.com", "/\\example.com", "/\t/example.com", "/\r\nA: b"],
)
def test_signing_in_never_leads_off_the_site(school, browse, target):
    fields = {"login": "sample-instructor", "password": PASSWORD, "next": target}
    assert browse().press("/login", "Sign in", fields, follow=False).headers["Location"] == "/"


def test_signing_in_leads_back_to_the_page_that_was_asked_for(school, browse):
    browser, fields = browse(), {"login": "sample-instructor", "password": PASSWORD}
    assert (
        browser.press("/c/sample/staff/people", "Sign in", fields).path == "/c/sample/staff/people"
    )


@time_machine.travel("2027-01-01", tick=False)
def test_guessing_is_slow_but_locks_nobody_out(school, browse):
    school.enrol("victim"), school.enrol("neighbour")
    laptop, guesser = browse("victim"), browse()
    laptop.press("/account", "Sign out")

    tries = [guesser.sign_in("victim", "a guess").status for _ in range(PER_BROWSER.burst + 2)]
    assert tries == [401] * PER_BROWSER.burst + [429] * 2
    assert guesser.sign_in("victim", PASSWORD).status == 429
    assert browse().sign_in("victim", PASSWORD).path == "/"

    tries = [browse().sign_in("victim", "a guess").status for _ in range(PER_ADDRESS.burst + 2)]
    assert tries == [401] * PER_ADDRESS.burst + [429] * 2, "dropping cookies is no way round"
    assert laptop.sign_in("victim", PASSWORD).path == "/"
    assert browse().sign_in("neighbour", PASSWORD).path == "/"


def test_five_hundred_students_sign_in_from_one_address(school, monkeypatch):
    monkeypatch.setattr(accounts, "_matches", lambda _hash, password: password == PASSWORD)
    for number in range(500):
        login, caller = school.account(f"s{number}").login, accounts.Caller("campus", str(number))
        with pytest.raises(RefusedError, match="do not match"):
            accounts.authenticate(school.db, login, "a typo", caller)
        assert accounts.authenticate(school.db, login, PASSWORD, caller).login == login
