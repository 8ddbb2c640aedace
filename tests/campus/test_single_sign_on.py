from base64 import urlsafe_b64encode
from hashlib import sha256
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from flask import request

from grader.accounts import accounts, links
from grader.campus.provider import from_environment
from grader.course import courses
from grader.course.people import enrolments, personal_links
from grader.errors import InputError
from tests.support.browser import Browser
from tests.support.provider import describe_user, running_provider
from tests.support.school import PASSWORD, RIGHT


class Campus:
    def __init__(self, make_app, provider_app, environment):
        self.provider, self.token_requests = from_environment(environment), []
        self.app = make_app(provider=self.provider)
        self.without_passwords = make_app(provider=self.provider, passwords=False)
        provider_app.before_request(self._note)

    def _note(self):
        if request.path.endswith("/token"):
            self.token_requests.append(request.form)

    def ask(self, browser, page="/login"):
        start = browser.get(page).link("Continue with Sample ID")
        return browser.get(start, follow=False).headers["Location"]

    def answer(self, asked, **form):
        return requests.post(asked, form, allow_redirects=False, timeout=30).headers["Location"]

    def sign_in(self, browser, subject, page="/login", **claims):
        describe_user(self.provider.issuer, subject, **{"name": f"Sample {subject}"} | claims)
        return browser.get(self.answer(self.ask(browser, page), sub=subject))


@pytest.fixture
def campus(make_app):
    with running_provider() as (app, environment):
        yield Campus(make_app, app, environment)


def test_a_subject_keeps_its_account_whatever_its_address(campus):
    for email in ("first@example.edu", "second@example.edu"):
        browser = Browser(campus.app)
        page = campus.sign_in(browser, "s1", "/account", email=email, email_verified=True)
        assert "Signed in as first@example.edu" in page.text


def test_pkce_and_a_foreign_next(campus):
    browser = Browser(campus.app)
    asked = campus.ask(browser, "/login?next=//other.example")
    assert browser.get(campus.answer(asked, sub="s1")).url == "http://localhost/"
    digest = sha256(campus.token_requests[0]["code_verifier"].encode()).digest()
    query = dict(parse_qsl(urlsplit(asked).query))
    assert query["code_challenge"] == urlsafe_b64encode(digest).decode().rstrip("=")
    assert query["code_challenge_method"] == "S256"


def test_bad_answers_are_refused(campus):
    browser, other = Browser(campus.app), Browser(campus.app)
    asked = campus.ask(browser)
    assert browser.get(campus.answer(asked, action="deny")).status == 400
    assert "nonce" in browser.get(campus.answer(asked.replace("nonce=", "nonce=x"), sub="s1")).text
    back = campus.answer(asked, sub="s1")
    assert "another browser" in other.get(back).text
    assert "answered 400" in browser.get(back.replace("code=", "code=x")).text
    assert browser.get("/account").path == "/login"
    assert "Your courses" in browser.get(back).text
    assert "has been used" in browser.get(back).text


@pytest.mark.parametrize("verified", [True, False])
def test_an_address_never_opens_an_existing_account(campus, school, verified):
    school.enrol("student1@example.edu")
    browser = Browser(campus.app)
    page = campus.sign_in(browser, "s1", email="student1@example.edu", email_verified=verified)
    assert browser.press(page, "Start a new account", {"existing": "yes"}).status == 409
    assert "no course yet" in browser.press(page, "Start a new account").text


def test_its_owner_connects_an_existing_account_with_the_password(campus, school):
    school.enrol("student1@example.edu")
    browser = Browser(campus.app)
    page = campus.sign_in(browser, "s1", email="student1@example.edu")
    owner = {"login": "student1@example.edu", "password": PASSWORD}
    browser.press(browser.press(page.link("Sign in to it"), "Sign in", owner), "Use this account")
    assert "Course sample" in campus.sign_in(Browser(campus.app), "s1").text


@pytest.mark.parametrize("verified", [True, False, "false", None])
def test_only_a_verified_address_takes_a_place_on_a_roster(campus, school, verified):
    details = {"role": "student", "name": "Sample Student", "email": "Student1@example.edu"}
    enrolments.add(school.db, school.instructor, "student1", **details)
    claims = {"email": "student1@example.edu", "preferred_username": "student1"}
    page = campus.sign_in(Browser(campus.app), "s1", **claims, email_verified=verified)
    assert ("Course sample" in page.text) == (verified is True)


def test_an_address_that_someone_typed_into_the_lms_gives_no_place(campus, lms, teacher):
    lms.add("double", email="student1@example.edu")
    teacher.press(teacher.press("/c/sample/staff/lms", "Preview its roster"), "Import")
    claims = {"email": "student1@example.edu", "email_verified": True}
    assert "no course yet" in campus.sign_in(Browser(campus.app), "s1", **claims).text


def test_every_link_works_without_passwords(campus, school):
    db, actor = school.db, school.instructor
    listed = enrolments.get(
        db, actor.course, enrolments.add(db, actor, "s", role="student", name="Sample")
    )
    paths = {
        "Server": links.address("", links.set_up(db)),
        "New course": links.address("", links.invite(db, school.teacher)),
        "Student · sample": links.address("", personal_links.personal(db, actor, listed)),
        "Course sample": f"/join/{courses.join_code(db, actor.course)}",
    }
    for number, (gained, path) in enumerate(paths.items()):
        browser = Browser(campus.without_passwords)
        assert not browser.get(path).all("[type=password]")
        browser.press(campus.sign_in(browser, f"s{number}", path), "Continue with this account")
        assert gained in browser.get("/").text


def test_a_reset_link_moves_an_account_to_single_sign_on(campus, school):
    browser = Browser(campus.without_passwords)
    browser.press(
        links.address("", personal_links.for_operator(school.db, school.teacher.login)),
        "Open the account",
    )
    browser.press(campus.sign_in(browser, "s1"), "Use this account")
    assert "Course sample" in campus.sign_in(Browser(campus.without_passwords), "s1").text


def test_a_reset_link_shuts_out_whoever_was_connected(campus, school):
    browser = Browser(campus.app)
    browser.sign_in("sample-instructor", PASSWORD)
    browser.press(campus.sign_in(browser, "intruder"), "Use this account")
    link = links.address("", personal_links.for_operator(school.db, "sample-instructor"))
    Browser(campus.app).press(link, "Set the password", {"password": "another password"})
    assert "no course yet" in campus.sign_in(browser, "intruder").text


def test_passwords_that_are_off_are_refused_too(campus, school):
    browser, join = Browser(campus.app), f"/join/{courses.join_code(school.db, school.course)}"
    pages = browser.get("/login"), browser.get(join)
    browser.client.application = campus.without_passwords
    browser.press(pages[0], "Sign in", {"login": "sample-instructor", "password": PASSWORD})
    browser.press(pages[1], "Create my", {"login": "new", "name": "Sample", "password": PASSWORD})
    assert browser.get("/account").path == "/login"
    with pytest.raises(InputError, match="No account"):
        accounts.find(school.db, "new")


def test_the_settings_are_checked():
    assert from_environment({}) is None
    with pytest.raises(InputError, match="needs both"):
        from_environment({"GRADER_OIDC_ISSUER": "https://id.example.edu"})
    with pytest.raises(InputError, match=r"GRADER_OIDC_ISSUER: .* not an https address"):
        from_environment({"GRADER_OIDC_ISSUER": "http://id.example", "GRADER_OIDC_CLIENT_ID": "a"})


def test_answers_wait_while_a_lost_sign_in_is_renewed_in_another_tab(campus, school):
    browser, item = Browser(campus.without_passwords), school.assign()
    campus.sign_in(browser, "s1", email="first@example.edu", email_verified=True)
    browser.press(f"/join/{courses.join_code(school.db, school.course)}", "Continue")
    problem = browser.get(school.path(item))
    browser.press("/account", "Sign out")
    waiting = browser.press(problem, "Submit", RIGHT)
    assert waiting.all("a[target=_blank]") == ["Continue with Sample ID"]
    asked = browser.get(waiting.link("Continue with"), follow=False).headers["Location"]
    assert browser.get(campus.answer(asked, sub="s1")).path == school.path(item)
    sent = browser.press(browser.press(waiting, "in another tab"), "Send it again")
    assert sent.all(".score") == ["10 / 10"]
