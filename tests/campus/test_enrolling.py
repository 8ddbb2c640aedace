"""Who gets which enrolment and which account, by a launch or by a roster."""

import pytest
from flask import abort, request
from sqlalchemy import select

from grader.accounts import accounts
from grader.course.people import enrolments, rosters
from grader.course.people.questions import Approval
from grader.spreadsheets import read_roster
from grader.storage import schema
from tests.support.lms import ASSISTANT, ROLE, TEACHER
from tests.support.school import PASSWORD, School

LMS_PAGE = "/c/sample/staff/lms"


@pytest.fixture
def listed(school):
    """An enrolment from a roster file, which nobody has taken up."""
    details = {"name": "Sample Listed", "email": "listed@example.edu", "student_id": "0042"}
    return enrolments.add(school.db, school.instructor, "listed", role="student", **details)


def enrolled(school):
    return {m.login: m for m in school.db.execute(enrolments.everyone(school.course))}


def linked(school):
    return dict(school.db.execute(select(*schema.lms_users.c["subject", "enrolment_id"])).all())


def import_roster(teacher, fields=None):
    return teacher.press(teacher.press(LMS_PAGE, "Preview its roster"), "Import", fields)


@pytest.mark.parametrize(
    ("product", "details", "is_proof"),
    [
        ("moodle", {"ext_user_username": "Listed"}, True),
        ("canvas", {"lis_person_sourcedid": "42"}, True),
        ("moodle", {"lis_person_sourcedid": "0042"}, False),
        ("canvas", {"email": "Listed@example.edu"}, False),
        ("canvas", {"lis_person_sourcedid": "42", "name": "Someone Else"}, False),
        ("moodle", {"ext_user_username": "listed", "roles": TEACHER}, False),
    ],
)
def test_only_what_a_student_cannot_edit_takes_an_enrolment(
    lms, school, listed, browse, request, product, details, is_proof
):
    lms.product = product
    request.getfixturevalue("teacher")
    lms.add("student1", **{"name": "Sample Listed", "email": None} | details)
    browser = browse()
    page = lms.open(browser, "student1")
    page = browser.press(page, "Start a new account") if "Which account" in page.text else page
    assert page.status == (200 if is_proof else 403)
    assert bool(enrolled(school)["listed"].account_id) == is_proof
    assert len(enrolled(school)) == 2


def test_nothing_in_an_lms_opens_an_existing_account(lms, school, teacher, browse):
    victim = School(school.db, "rival").enrol("student1")
    enrolments.join(school.db, school.course, accounts.get(school.db, victim.account_id))
    lms.add("double", email="student1", ext_user_username="student1")
    browser = browse()
    page = lms.open(browser, "double")
    assert "Which account" in page.text
    assert browser.press(page, "Start a new account", {"existing": "yes"}).status == 403
    assert browser.press(page, "Start a new account").path == "/c/sample/"
    assert browser.get("/c/rival/").status == 404
    assert linked(school)["double"] != enrolled(school)["student1"].id


def test_a_confirmed_match_sends_scores_but_opens_no_account(lms, school, teacher, browse):
    actor = school.enrol("student1@example.edu")
    lms.add("student1")
    import_roster(teacher, {"is-student1": actor.enrolment_id})
    assert linked(school)["student1"] == actor.enrolment_id
    browser = browse()
    page = lms.open(browser, "student1")
    assert "Start a new account" not in page.text
    owner = {"login": "student1@example.edu", "password": PASSWORD}
    page = browser.press(page.link("Sign in to it"), "Sign in", owner)
    assert browser.press(page, "Use this account").path == "/c/sample/"
    assert lms.open(browse(), "student1").path == "/c/sample/"
    assert len(enrolled(school)) == 2


def test_a_browser_that_was_left_signed_in_does_not_give_its_account_away(
    lms, school, teacher, browse, wait
):
    school.enrol("student1")
    browser = browse("student1")
    wait(minutes=11)
    lms.add("student2")
    page = lms.open(browser, "student2")
    assert "Use this account" not in page.text
    assert browser.press(page, "Start a new account", {"existing": "yes"}).status == 403


def test_someone_with_two_accounts_works_in_the_one_that_has_the_enrolment(
    lms, school, teacher, browse
):
    lms.add("student1")
    lms.open(browse(), "student1")
    lms.context, later = "course-2", School(school.db, "later")
    actor, colleague = later.enrol("old-login"), browse("later-instructor")
    lms.add("colleague", TEACHER)
    colleague.press(colleague.press(lms.open(colleague, "colleague"), "Use this"), "Connect")
    lms.people["student1"]["ext_user_username"] = "old-login"
    preview = colleague.press("/c/later/staff/lms", "Preview its roster")
    colleague.press(preview, "Import", {"is-student1": actor.enrolment_id})
    assert "Which account" in lms.open(browse(), "student1").text
    assert lms.open(browse("old-login"), "student1").path == "/c/later/"


def import_file(school, text):
    roster = read_roster(text.encode())
    return rosters.enrol(school.db, school.instructor, roster, drop_missing=True)


@pytest.mark.parametrize("user_name", [{"ext_user_username": "double"}, {}])
def test_an_address_typed_into_the_lms_takes_no_row_of_a_roster_file(
    lms, school, teacher, browse, user_name
):
    lms.add("double", name="Sample Double", email="listed@example.edu", **user_name)
    lms.open(browse(), "double")
    before = enrolled(school)
    plan = import_file(school, "name,email,student id\nSample Listed,listed@example.edu,42")
    assert [question.person.name for question in plan.questions] == ["Sample Listed"]
    assert import_file(school, "name,email\nSample Double,listed@example.edu").questions
    assert enrolled(school) == before


def test_user_names_in_a_roster_file_undo_a_copied_name_and_address(lms, school, teacher, browse):
    lms.add("double", name="Sample Listed", email="listed@example.edu", ext_user_username="double")
    lms.open(browse(), "double")
    rows = "listed,Sample Listed,listed@example.edu\ndouble,Sample Double,double@example.edu"
    roster = read_roster(f"login,name,email\n{rows}".encode())
    answers = {"2": "new", "3": str(enrolled(school)["double"].id)}
    approval = Approval(rosters.plan(school.db, school.instructor, roster).digest, answers)
    rosters.enrol(school.db, school.instructor, roster, approval)
    found = enrolled(school)
    assert (found["listed"].account_id, found["double"].email) == (None, "double@example.edu")


def test_a_roster_of_several_pages(lms, school, teacher, browse):
    for number in range(5):
        lms.add(f"student{number}")
    lms.add("helper", ASSISTANT, name="<b>Sample\0helper")
    lms.add("parent", [f"{ROLE}#Mentor"])
    lms.add("gone", status="Inactive")
    lms.add("private", name=None, email=None)
    lms.calls.clear()
    preview = teacher.press(LMS_PAGE, "Preview its roster")
    assert "7 to add, 1 matched" in preview.text
    assert "<b>Sample helper" in preview.text
    assert (len(enrolled(school)), lms.calls.count("/members")) == (1, 5)
    teacher.press(preview, "Import")
    assert enrolled(school)["helper@example.edu"].role == "assistant"
    assert "0 new, 8 matched" in import_roster(teacher).text
    lms.open(browse(), "student3")
    assert enrolled(school)["student3@example.edu"].account_id
    assert len(enrolled(school)) == 8


def test_students_who_leave_are_dropped_on_request_and_may_return(lms, school, teacher, browse):
    lms.add("student1"), school.enrol("guest")
    lms.open(browse(), "student1")
    del lms.people["student1"]
    import_roster(teacher)
    assert not enrolled(school)["student1@example.edu"].dropped
    import_roster(teacher, {"drop-missing": "on"})
    assert [login for login, m in enrolled(school).items() if m.dropped] == ["student1@example.edu"]
    lms.add("student1")
    assert "dropped" in lms.open(browse(), "student1").text
    import_roster(teacher)
    assert lms.open(browse(), "student1").path == "/c/sample/"


def test_a_contested_enrolment_needs_the_instructors_own_tick(lms, school, listed, teacher, browse):
    lms.add("listed"), lms.add("double", lis_person_sourcedid="0042")
    assert "2 in doubt" in import_roster(teacher, {"confirm-all": "on"}).text
    both = {"is-listed": listed, "is-double": listed}
    assert "Only one person" in import_roster(teacher, both).text
    import_roster(teacher, {"is-double": listed})
    teacher.press(LMS_PAGE, "Undo the match", {"login": "listed"})
    import_roster(teacher, {"is-listed": listed, "is-double": "new"})
    lms.open(browse(), "listed"), lms.open(browse(), "double")
    assert linked(school)["listed"] == listed != linked(school)["double"]


def test_an_import_does_what_its_preview_showed(lms, school, teacher, browse):
    lms.add("early"), lms.add("late")
    import_roster(teacher)
    del lms.people["early"]
    preview = teacher.press(LMS_PAGE, "Preview its roster")
    del lms.people["late"]
    again = teacher.press(preview, "Import", {"drop-missing": "on"})
    assert "Nothing was imported" in again.text
    assert not any(each.dropped for each in enrolled(school).values())
    assert "2 dropped" in teacher.press(again, "Import", {"drop-missing": "on"}).text


@pytest.mark.parametrize("fault", ["fails", "loops", "leads elsewhere"])
def test_a_roster_that_breaks_off_changes_nothing(lms, school, teacher, fault):
    whole = lms.app.view_functions["members"]

    def broken():
        if "page" not in request.args:
            return whole()
        following = (
            request.url if fault == "loops" else request.url.replace("localhost", "127.0.0.1")
        )
        return (
            abort(503)
            if fault == "fails"
            else ({"members": []}, {"Link": f'<{following}>; rel="next"'})
        )

    lms.add("student1"), lms.add("student2")
    preview = teacher.press(LMS_PAGE, "Preview its roster")
    lms.app.view_functions["members"] = broken
    reason = {"fails": "answered 503", "loops": "come to an end"}.get(fault, "not among the")
    assert reason in teacher.press(preview, "Import").text
    assert len(enrolled(school)) == 1


def test_another_instructor_cannot_touch_the_connection(lms, school, teacher, browse):
    School(school.db, "rival")
    rival = browse("rival-instructor")
    token = rival.get("/account").value("[name=csrf_token]")
    for action in ("roster", "send", "forget-column", "unlink", "disconnect"):
        page = rival.request(
            "POST", f"/c/rival/staff/lms/{action}", {"csrf_token": token, "lms": 1}
        )
        assert "not connected to this course" in page.text
    assert "No LMS course is connected" in teacher.press(LMS_PAGE, "Disconnect").text
