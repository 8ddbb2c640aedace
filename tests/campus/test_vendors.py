"""The habits of Moodle, Canvas and Blackboard, as their sources and manuals describe them."""

import pytest
import requests
from click.testing import CliRunner
from flask import Response, abort, request

from grader.campus import platforms, rosters, services
from grader.cli import main
from grader.course.assignments import editing
from grader.course.assignments.terms import Rules
from grader.course.grades import gradebook
from grader.course.people import enrolments
from grader.errors import RefusedError
from tests.support.lms import ASSISTANT, LEARNER, LTI, ROLE, TEACHER
from tests.support.school import RIGHT, School

LMS_PAGE = "/c/sample/staff/lms"
THROTTLED = Response("403 Forbidden (Rate Limit Exceeded)\n", 403, mimetype="text/plain")


@pytest.fixture
def canvas(lms):
    lms.product = "canvas"


@pytest.fixture
def visit(lms, school, teacher, browse):
    """Launches someone, or imports the roster, and returns the role that they then have."""

    def visit(user, how="launch"):
        if how == "roster":
            teacher.press(teacher.press(LMS_PAGE, "Preview its roster"), "Import")
        elif "Start a new account" in (page := lms.open(browser := browse(), user)).text:
            browser.press(page, "Start a new account")
        return enrolments.find(school.db, school.course, user).role

    return visit


def choose(lms, teacher, item):
    choice = {"link": str(item.assignment_id)}
    page = teacher.press(lms.open(teacher, "teacher", "choose"), "Add to the course", choice)
    return page.form("Continue")


@pytest.mark.parametrize(
    ("steps", "roles"),
    [
        (["launch", "roster", "launch"], ["assistant"] * 3),
        (["roster", "launch", "roster"], ["student", "assistant", "assistant"]),
    ],
)
def test_moodles_non_editing_teacher_is_an_assistant(lms, visit, steps, roles):
    lms.add("tutor", TEACHER, listed_as=LEARNER, ext_user_username="tutor")
    assert [visit("tutor", how) for how in steps] == roles
    lms.add("tutor", LEARNER, ext_user_username="tutor")
    assert visit("tutor") == "student"


def test_moodles_non_editing_teacher_cannot_connect_a_course(lms, browse):
    lms.add("tutor", TEACHER, listed_as=LEARNER)
    assert "not set up yet" in lms.open(browse(), "tutor").text


def test_without_moodles_roster_nobody_is_promoted_or_demoted(lms, visit):
    for user in ("known", "new"):
        lms.add(user, TEACHER, ext_user_username=user)
    assert visit("known") == "instructor"
    lms.app.before_request_funcs[None].append(
        lambda: abort(503) if "members" in request.path else None
    )
    assert (visit("known"), visit("new")) == ("instructor", "assistant")


@pytest.mark.parametrize("sub_role", ["Grader", "TeachingAssistant"])
@pytest.mark.parametrize("main_role", [TEACHER, []])
def test_a_grader_is_an_assistant(canvas, lms, visit, sub_role, main_role):
    lms.add("marker", [*main_role, f"{ROLE}/Instructor#{sub_role}"], ext_user_username="marker")
    assert visit("marker") == "assistant"


def test_a_role_that_an_instructor_set_stays(canvas, lms, school, visit):
    lms.add("helper", LEARNER, ext_user_username="helper")
    assert visit("helper") == "student"
    id = enrolments.find(school.db, school.course, "helper").id
    enrolments.edit(school.db, school.instructor, id, role="assistant")
    for roles in (ASSISTANT, LEARNER, TEACHER):
        lms.add("helper", roles, ext_user_username="helper")
        assert visit("helper") == visit("helper", "roster") == "assistant"


def test_canvass_test_student_is_not_enrolled(canvas, lms, school, teacher, browse):
    lms.add("test", [*LEARNER, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"])
    assert "Leave the student view" in lms.open(browse(), "test").text
    assert enrolments.read(school.db, enrolments.students(school.course)) == []


def test_canvass_throttling_is_waited_out(canvas, lms, school, link_to, student, send):
    school.submit(student(), link_to(school.assign()), **RIGHT)
    lms.before_score = lambda score: abort(THROTTLED)
    send()
    lms.before_score = lambda score: None
    send(seconds=16)
    assert lms.points("Homework") == {"student1": 10}


def test_a_throttled_page_of_the_roster_is_asked_for_again(canvas, lms, visit, monkeypatch):
    monkeypatch.setattr(services, "THROTTLED_SECONDS", 0)
    for user in "abc":
        lms.add(user, ext_user_username=user)
    replies = [None, THROTTLED]
    lms.app.before_request_funcs[None].append(
        lambda: replies.pop(0) if replies and "members" in request.path else None
    )
    assert visit("c", "roster") == "student"


def test_a_roster_too_slow_for_the_page_is_left_to_the_command(lms, teacher, data, monkeypatch):
    monkeypatch.setattr(rosters, "PAGE_SECONDS", -1)
    assert "grader lti roster" in teacher.press(LMS_PAGE, "Preview its roster").text
    lms.add("student1")
    result = CliRunner().invoke(main, ["lti", "roster", "--course", "sample", "--data", data])
    assert "1 new" in result.output


def test_only_a_submission_is_an_attempt_in_canvas(canvas, lms, school, link_to, student, send):
    item, actor, idle = link_to(school.assign()), student(), student("idle")
    school.submit(actor, item, red="0.37"), send()
    school.submit(actor, item, **RIGHT), send()
    for id in (actor.enrolment_id, idle.enrolment_id):
        gradebook.override(school.db, school.instructor, id, item.id, 7, "a sample reason")
    send()
    assert lms.points("Homework") == {"student1": 7, "idle": 7}
    assert lms.attempts == {"student1": 2, "idle": 0}


def test_scores_arrive_after_the_clock_was_set_back(lms, school, link_to, student, send):
    item, actor = link_to(school.assign()), student()
    school.submit(actor, item, red="0.37"), send()
    school.submit(actor, item, **RIGHT), send(hours=-1)
    assert lms.points("Homework") == {"student1": 10}


@pytest.mark.parametrize("points", [7.5, 150])
def test_moodle_gets_a_maximum_that_it_takes(lms, school, link_to, student, send, teacher, points):
    item = school.assign()
    rules = "Homework", Rules(), {"two-draws": points}
    editing.edit(school.db, school.instructor, item.assignment_id, *rules)
    school.submit(student(), link_to(item), red="0.37"), send()
    assert lms.points("Homework") == {"student1": points / 2}
    assert teacher.get(LMS_PAGE).all("td.num") == ["1", "0", "0", "0"]


def test_a_grade_that_moodle_keeps_is_shown(lms, school, link_to, student, send, teacher):
    lms.edited["Homework", "student1"] = 3
    school.submit(student(), link_to(school.assign()), **RIGHT), send()
    page = teacher.get(LMS_PAGE)
    assert page.all("td.num") == ["0", "0", "0", "1"]
    assert page.all("td")[-2:] == ["10 / 10", "3 / 10"]
    lms.edited.clear()
    teacher.press(page, "Compare with its gradebook"), send()
    assert teacher.get(LMS_PAGE).all("td.num") == ["1", "0", "0", "0"]
    assert lms.attempts == {"student1": 1}


def test_scores_are_sent_though_nobody_opens_the_link(lms, school, student, send, teacher):
    item = school.assign()
    school.submit(student(), item, **RIGHT)
    reply = choose(lms, teacher, item)
    send()  # the instructor has yet to save the LMS's form
    requests.post(*reply, timeout=30)
    send(seconds=30), send()
    assert lms.points("Homework") == {"student1": 10}
    lms.open(teacher, "teacher", "Homework")
    assert len(teacher.get(LMS_PAGE).all("tbody tr")) == 1


@pytest.mark.parametrize("made_by_an_earlier_release", [False, True])
def test_a_renamed_link_in_a_copied_course(
    lms, school, link_to, browse, made_by_an_earlier_release
):
    link_to(school.assign())
    item, browser = School(school.db, "next").assign(), browse("next-instructor")
    lms.context, lms.links["Homework"]["title"] = "course-2", "Week 1"
    if made_by_an_earlier_release:
        del lms.links["Homework"]["custom"]["title"]
    lms.add("colleague", TEACHER)
    browser.press(browser.press(lms.open(browser, "colleague"), "Use this account"), "Connect")
    lms.add("student1")
    page = lms.open(browse(), "student1", "Homework")
    assert page.path == f"/c/next/assignments/{item.assignment_id}"


def test_a_launch_shaped_like_blackboards(lms, school, teacher, browse):
    lms.product = "BlackboardLearn"
    lms.add(
        "561ac476", [*LEARNER, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Student"]
    )
    lms.more_claims = {
        LTI + "lis": {"person_sourcedid": "batch-17", "course_section_sourcedid": "stats"},
        LTI + "ext": {},
        LTI + "custom": {"login": "student7"},
        "https://blackboard.com/lti/claim/one_time_session_token": "sample",
    }
    lms.open(browse(), "561ac476")
    assert enrolments.find(school.db, school.course, "student7").role == "student"


def test_blackboard_has_keys_for_each_application(db):
    def register(client_id, **details):
        site, ids = "https://learn.example.edu", {"client_id": client_id, "deployments": ["1"]}
        return platforms.register(db, platforms.describe("blackboard", site, **ids, **details))

    assert register("first").keys_url != register("second").keys_url
    with pytest.raises(RefusedError, match="other keys"):
        register("third", keys_url="https://other.example/jwks.json")


def test_our_key_is_rotated(lms, school, link_to, student, send, browse, data, wait):
    def rotate(*options):
        assert (
            not CliRunner().invoke(main, ["lti", "rotate-key", "--data", data, *options]).exit_code
        )
        return published()

    def published():
        return browse().client.get("/lti/jwks").json["keys"]

    item, (first,) = link_to(school.assign()), published()
    second, retired = rotate()
    assert retired == first != second
    assert "d" not in second | retired
    lms.registration.set_tool_key_set({"keys": [second]})
    school.submit(student(), item, **RIGHT), send()
    assert lms.points("Homework") == {"student1": 10}
    wait(days=1, minutes=1)
    assert published() == [second]
    rotate()
    assert len(rotate("--withdraw")) == 1
