"""Single sign-on and LTI in Chromium. The other side is on `localhost`, which is another site."""

import time

import pytest

from grader.storage import upgrading
from tests.support.chromium import launch
from tests.support.clicking import fill, follow, press
from tests.support.lms import TEACHER, running_lms
from tests.support.provider import describe_user, running_provider
from tests.support.school import PASSWORD, RIGHT, School
from tests.support.service import Service


@pytest.fixture
def strict_tab(chromium):
    """Opens a tab in a Chromium that blocks third-party cookies."""
    browser = launch(chromium.browser_type, "--test-third-party-cookie-phaseout")

    def open_tab(**options):
        context = browser.new_context(**options)
        context.set_default_timeout(60_000)
        return context.new_page()

    yield open_tab
    browser.close()


def test_single_sign_on_without_passwords_or_javascript(tmp_path, strict_tab):
    with (
        running_provider() as (_, environment),
        Service(tmp_path / "data", "--no-passwords", "--workers", "1", env=environment) as service,
    ):
        issuer = environment["GRADER_OIDC_ISSUER"]
        describe_user(issuer, "s1", name="Sample Instructor")
        for start in (service.set_up_link, f"{service.url}/login"):
            tab = strict_tab(java_script_enabled=False)
            # The provider's page would fetch its styles from the internet.
            tab.route(lambda url: not url.startswith((issuer, service.url)), lambda r: r.abort())
            tab.goto(start)
            follow(tab, "Continue with Sample ID")
            tab.fill("input[name=sub]", "s1")
            press(tab, "Authorize")
            if "/link/" in start:
                press(tab, "Continue with this account")
            assert "Signed in as Sample Instructor" in tab.inner_text("main")
            assert tab.get_by_role("link", name="Server").is_visible()


def open_from_frame(tab, address):
    tab.goto(address)
    link = tab.frame_locator("iframe").get_by_role("link", name="Open Bayes grader")
    link.wait_for()
    cookies = tab.frames[1].evaluate("document.cookie='a=b;Secure;SameSite=None'; document.cookie")
    assert cookies == "", "third-party cookies are not blocked"
    with tab.expect_popup() as opened:
        link.press("Enter")  # a click is lost if another site's frame is not yet painted
    opened.value.wait_for_selector("header.top")
    return opened.value


def test_from_a_frame_to_a_score_with_third_party_cookies_blocked(service, strict_tab):
    with running_lms() as lms, upgrading.connect(service.data) as db:
        school = School(db)
        school.assign()
        lms.install(db, service.url)
        lms.add("teacher", TEACHER), lms.add("student1")

        tab = strict_tab()
        window = open_from_frame(tab, f"{lms.url}/page?user=teacher&link=menu")
        follow(window, "Sign in to it")
        fill(window, login="sample-instructor", password=PASSWORD)
        press(window, "Sign in")
        press(window, "Use this account")
        with window.expect_navigation():
            window.get_by_role("button", name="Connect", exact=True).click()

        tab.goto(f"{lms.url}/page?user=teacher&link=choose")
        frame = tab.frame_locator("iframe")
        frame.get_by_label("Homework").press("Space")
        frame.get_by_role("button", name="Add to the course").press("Enter")
        frame.get_by_text("Added 1").wait_for()

        window = open_from_frame(strict_tab(), f"{lms.url}/page?user=student1&link=Homework")
        follow(window, "Two draws")
        fill(window, **RIGHT)
        press(window, "Submit answers")
        deadline = time.monotonic() + 60
        while not lms.scores and time.monotonic() < deadline:
            time.sleep(0.1)
        assert lms.points("Homework") == {"student1": 10}
