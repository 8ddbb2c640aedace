import pytest

from grader.course.exercises import authoring
from tests.support.school import PASSWORD
from tests.support.service import Service
from tests.support.specs import COIN

FAULTY = "\n" + COIN.replace("1 - heads", "1 - haeds")


@pytest.mark.parametrize("data", ["sqlite"], indirect=True)
def test_the_editor_keeps_the_text_with_scripts_and_without(chromium, school, data):
    def open_editor(context):
        tab = context.new_page()
        tab.goto(f"{service.url}/c/sample/staff/exercises/coin")
        tab.fill("[name=login]", "sample-instructor")
        tab.fill("[name=password]", PASSWORD)
        tab.get_by_role("button", name="Sign in").click()
        return tab

    authoring.save(school.db, school.instructor, "coin", COIN)
    with Service(data, "--workers", "1") as service:
        with chromium.new_context(java_script_enabled=False) as context:
            tab = open_editor(context)
            tab.get_by_label("Spec").fill(FAULTY)
            tab.get_by_role("button", name="Save and preview").click()
            assert tab.inner_text(".gutter .faulty") == "10"
            assert tab.input_value("#source") == FAULTY
            assert authoring.get(school.db, school.course, "coin").text == FAULTY

        with chromium.new_context() as context:
            tab = open_editor(context)
            tab.get_by_role("link", name="Line 10").click()
            tab.keyboard.type("    answer: 1 - heads\n")
            tab.reload()
            unsaved = "\n" + COIN.replace("1 - heads", "1 - heads\n")
            assert tab.input_value("#source") == unsaved
            assert tab.locator(".gutter span").count() == unsaved.count("\n") + 1
