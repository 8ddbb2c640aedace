"""The code box, and a page that follows its job, in Chromium."""

import pytest

from grader.storage import upgrading
from tests.browser.test_accessibility import AXE, violations
from tests.support.sandbox import DOUBLING, RIGHT, SQUARED, needs_sandbox
from tests.support.school import PASSWORD, School

pytestmark = needs_sandbox


@pytest.fixture
def open_problem(service, new_tab):
    def opened(**options):
        with upgrading.connect(service.data) as db:
            school = School(db)
            school.enrol()
            path = school.path(school.assign(DOUBLING))
        tab = new_tab(service.url, **options)
        tab.goto(f"/login?next={path}")
        tab.fill("[name=login]", "student1")
        tab.fill("[name=password]", PASSWORD)
        tab.press("[name=password]", "Enter")
        tab.wait_for_selector("textarea")
        return tab

    return opened


def test_typing_running_and_uploading(open_problem):
    tab = open_problem()
    tab.wait_for_selector(".source-copy")
    tab.fill("textarea", "")
    tab.keyboard.type("def f(x):\nreturn x**2  # <b>\n")
    for key in ("Shift+Tab", "Tab", "Shift+Tab", "Escape", "Tab"):
        tab.keyboard.press(key)
    assert tab.input_value("textarea") == "def f(x):\n    return x**2  # <b>\n"
    assert tab.evaluate("document.activeElement.tagName") != "TEXTAREA"
    assert tab.locator(".token-keyword").all_inner_texts() == ["def", "return"]
    assert tab.inner_text(".token-comment") == "# <b>"
    tab.click("text=Run the examples")
    tab.wait_for_selector("#examples :text('passes 0 of the 3')")
    tab.click("text=Submit answers")
    tab.wait_for_selector(".mark.incorrect .report")
    tab.wait_for_selector(".source-copy")
    if AXE.exists():
        assert violations(tab) == []
    upload = {"name": "mine.py", "mimeType": "text/x-python", "buffer": RIGHT.encode()}
    tab.set_input_files("[type=file]", upload)
    tab.click("text=Submit answers")
    tab.wait_for_selector(".mark.correct")
    assert tab.input_value("textarea") == RIGHT


def test_the_page_follows_the_job_without_javascript(open_problem):
    tab = open_problem(java_script_enabled=False)
    tab.fill("textarea", SQUARED)
    tab.click("text=Submit answers")
    assert "squared" in tab.inner_text(".mark.incorrect")
