import subprocess
import sys
import time

import pytest
from sqlalchemy import func, select

from grader.campus.messages import Participant
from grader.course.assignments import editing
from grader.course.assignments.terms import Rules
from grader.storage import schema
from tests.support.browser import Browser
from tests.support.lms import ASSISTANT, CLIENT, LEARNER, LTI, ROLE, TEACHER
from tests.support.school import School


def count(db, table):
    return db.scalar(select(func.count()).select_from(table))


def test_the_fixed_addresses_answer_before_any_platform_is_registered(browse):
    browser = browse()
    (key,) = browser.client.get("/lti/jwks").json["keys"]
    assert key.keys() == {"kty", "n", "e", "kid", "alg", "use"}
    assert browser.client.get("/lti/jwks").json == {"keys": [key]}
    assert "No platform is registered" in browser.get("/lti/login?iss=a%00&login_hint=b").text
    assert [browser.get(path).status for path in ("/lti/login", "/lti/launch")] == [400, 400]


def test_a_server_without_a_platform_loads_none_of_the_libraries(tmp_path):
    program = f"""
import sys, pathlib, grader.cli.serve as serve
from grader.storage import leases, upgrading
with upgrading.connect(pathlib.Path({str(tmp_path)!r}), create=True) as db:
    serve.create_app(serve.Settings(db.engine.url, "key")).test_client().get("/login")
    leases.run_due(db)
print(sorted({{"authlib", "joserfc", "requests", "cryptography"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_a_student_lands_on_the_chosen_assignment(lms, school, link_to, browse):
    item = link_to(school.assign())
    assert lms.links["Homework"]["lineItem"]["scoreMaximum"] == 10
    lms.add("student1")
    for browser in (browse(), browse()):
        page = lms.open(browser, "student1", "Homework")
        assert page.path == f"/c/sample/assignments/{item.assignment_id}"
    assert count(school.db, schema.accounts) == count(school.db, schema.enrolments) == 2
    assert count(school.db, schema.handshakes) == 0


def test_an_instructor_who_is_new_starts_a_course(lms, browse):
    lms.add("student1")
    assert "not set up yet" in lms.open(browse(), "student1").text
    browser = browse()
    assert "not connected yet" in lms.open(browser, "teacher", "choose").text
    page = browser.press(lms.open(browser, "teacher"), "Start a new account")
    assert browser.press(page, "Create and connect", {"short_name": "no good"}).status == 400
    page = browser.press(page, "Create and connect", {"short_name": "new"})
    assert page.path == "/c/new/staff/lms"
    assert lms.open(browse(), "student1").path == "/c/new/"


def test_only_a_course_that_one_teaches_can_be_connected(lms, school, browse):
    School(school.db, "rival")
    browser = browse("rival-instructor")
    page = browser.press(lms.open(browser, "teacher"), "Use this account")
    assert "not an instructor of" in browser.press(page, "Connect", {"course": "sample"}).text
    assert count(school.db, schema.lms_courses) == 0


@pytest.mark.parametrize(
    ("roles", "ours"),
    [
        (LEARNER, "student"),
        (["Learner"], "student"),
        (["Instructor"], "instructor"),
        (TEACHER + LEARNER, "instructor"),
        (ASSISTANT, "assistant"),
        (
            [*LEARNER, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
            "student",
        ),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"], None),
        ([f"{ROLE}#Mentor"], None),
        ([], None),
    ],
)
def test_roles(roles, ours):
    assert Participant.model_validate({"user_id": 7, "roles": roles}).role == ours


def test_a_role_follows_the_lms_until_an_instructor_sets_it(lms, teacher, browse):
    lms.add("student1")
    browser = browse()
    lms.open(browser, "student1")
    lms.add("student1", ASSISTANT)
    assert lms.open(browser, "student1").path == "/c/sample/staff/"
    assert browser.get("/c/sample/staff/lms").status == 403
    teacher.press("/c/sample/staff/people/2/edit", "Save", {"role": "instructor"})
    lms.add("student1")
    lms.open(browser, "student1")
    assert browser.get("/c/sample/staff/lms").status == 200


def test_bad_launches_are_refused(lms, teacher, browse):
    lms.add("student1")
    browser, now = browse(), int(time.time())
    form = lms.launch_form(browser, "student1")
    for changes in [
        {"key": "another"},
        {"algorithm": "none"},
        {"algorithm": "HS256"},
        {"iss": "https://other.example"},
        {"aud": "another-tool"},
        {"aud": [CLIENT, "another-tool"], "azp": None},
        {"azp": "another-tool"},
        {"exp": now - 90},
        {"exp": None},
        {"iat": now + 600},
        {"nonce": "another"},
        {"nonce": None},
        {"sub": None},
        {"sub": "\0"},
        {LTI + "deployment_id": "8:another"},
        {LTI + "version": "1.1"},
        {LTI + "message_type": "LtiSubmissionReviewRequest"},
        {LTI + "message_type": "LtiDeepLinkingRequest"},
        {LTI + "context": None},
        {LTI + "resource_link": None},
        {LTI + "roles": [f"{ROLE}#Mentor"]},
    ]:
        assert browser.request("POST", "/lti/launch", lms.forge(form, **changes)).status == 400, (
            changes
        )
    for field in ("id_token", "state"):
        for text in ("", "é\0", "a.b.c", "W10.W10.W10", "e30.e30.e30"):
            assert browser.request("POST", "/lti/launch", form | {field: text}).status == 400
    assert browser.get("/account").path == "/login"
    assert lms.calls.count("/keys") <= 3
    assert browser.request("POST", "/lti/launch", lms.forge(form)).path == "/c/sample/"


def test_a_launch_works_once_on_any_node(lms, teacher, browse, make_app):
    lms.add("student1")
    browser, other_node = browse(), Browser(make_app())
    form = lms.launch_form(browser, "student1")
    onward = other_node.request("POST", "/lti/launch", form, follow=False).headers["Location"]
    assert browser.get(onward).path == "/c/sample/"
    assert "has been used" in browser.get(onward).text
    assert "has been used" in browser.request("POST", "/lti/launch", form).text
    new_state = {"state": lms.launch_form(browser, "student1")["state"]}
    assert "nonce" in browser.request("POST", "/lti/launch", form | new_state).text


@pytest.mark.parametrize("link", ["menu", "choose"])
def test_a_launch_works_only_in_the_browser_that_began_it(lms, teacher, browse, link):
    beginner, other = browse(), browse()
    form = lms.launch_form(beginner, "teacher", link)
    page = other.request("POST", "/lti/launch", form)
    assert "another browser" in page.text
    assert beginner.get(f"{page.path}?state={form['state']}").status == 400
    assert [browser.get("/account").path for browser in (beginner, other)] == ["/login"] * 2


def test_a_launch_that_was_left_lying_expires(lms, teacher, wait):
    form = lms.launch_form(teacher, "teacher")
    wait(minutes=21)
    form = lms.forge(form, exp=int(time.time()) + 60)
    assert "expired" in teacher.request("POST", "/lti/launch", form).text


def test_the_platform_may_rotate_its_key(lms, teacher, wait):
    lms.use_key("second")
    assert lms.open(teacher, "teacher").path == "/c/sample/staff/"
    form = lms.launch_form(teacher, "teacher")
    lms.use_key("first")
    wait(seconds=301)  # a withdrawn key is not kept for ever
    assert "not valid" in teacher.request("POST", "/lti/launch", form).text
    assert lms.open(teacher, "teacher").status == 200


def test_students_cannot_choose_and_a_reply_goes_only_to_the_platform(lms, teacher, browse):
    lms.add("student1")
    assert "Only a course's staff" in lms.open(browse(), "student1", "choose").text
    settings = {"deep_link_return_url": "http://localhost:1/", "accept_types": ["ltiResourceLink"]}
    claim = {"https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings": settings}
    form = lms.forge(lms.launch_form(teacher, "teacher", "choose"), **claim)
    assert "not among the service hosts" in teacher.request("POST", "/lti/launch", form).text


def test_a_link_reaches_only_the_connected_courses_assignments(lms, school, teacher):
    theirs = School(school.db, "rival").assign()
    lms.links["copied"] = {"title": "Homework", "custom": {"assignment": theirs.assignment_id}}
    assert "does not have" in lms.open(teacher, "teacher", "copied").text
    ours = school.assign()
    assert lms.open(teacher, "teacher", "copied").path.endswith(f"/{ours.assignment_id}")


def test_a_title_that_is_a_number_is_not_taken_for_an_id(lms, school, teacher):
    theirs = School(school.db, "last-term").assign().assignment_id
    points = {"positive-test": 10}
    editing.create(school.db, school.instructor, str(theirs), Rules(), points)
    ours = school.assign().assignment_id
    lms.links["copied"] = {"title": "Homework", "custom": {"assignment": theirs}}
    assert lms.open(teacher, "teacher", "copied").path.endswith(f"/{ours}")


def test_in_a_frame_without_any_cookies_a_new_window_is_offered(lms, teacher, app):
    browser, framed = Browser(app), {"Sec-Fetch-Dest": "iframe"}
    browser.client = app.test_client(use_cookies=False)
    for link in ("menu", "choose"):
        page = browser.get(lms.login_url("teacher", link), headers=framed)
        assert "frame-ancestors" not in page.headers["Content-Security-Policy"]
        onward = teacher.get(page.link("Open Bayes grader"), follow=False)
        assert onward.headers["Location"].startswith(f"{lms.url}/auth?")
