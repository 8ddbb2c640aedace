import pytest
from playwright.sync_api import expect

from grader.course.exercises import authoring
from grader.course.exercises.versions import Text
from grader.storage import leases
from grader.web.staff.editor import PREVIEWS
from tests.support.clicking import press, sign_in, sign_in_unseen
from tests.support.editing import EDITOR, try_in_process
from tests.support.specs import COIN, PICTURED, SVG

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)
FAULTY = "\n" + COIN.replace("1 - heads", "1 - haeds")
FIXED = COIN.replace("between(0.11, 0.45, 0.001)", "0.3")


@pytest.fixture
def open_editor(school, line, new_tab, monkeypatch):
    """Its jobs wait until the test runs them."""

    def open_tab(**options):
        tab = new_tab(line.url, **options)
        sign_in_unseen(tab, "sample-instructor")
        tab.goto(EDITOR)
        return tab

    try_in_process(monkeypatch)
    expect.set_options(timeout=30_000)
    save(school, COIN)
    return open_tab


def save(school, source):
    authoring.save(school.db, school.instructor, "coin", Text(source))


def spec_of(school):
    return authoring.look_up(school.db, school.instructor, "coin")


def click(tab, name, message=None):
    tab.get_by_role("button", name=name, exact=True).click()
    if message:
        expect(tab.locator("#results")).to_contain_text(message)


def test_it_works_without_scripts(school, open_editor):
    tab = open_editor(java_script_enabled=False)
    tab.fill("#source", FAULTY)
    press(tab, "New numbers")
    assert tab.inner_text(".gutter .faulty") == "10" and tab.input_value("#source") == FAULTY
    tab.fill("#source", FIXED)
    press(tab, "Publish")
    assert not tab.is_editable("#source")
    leases.run_due(school.db)
    expect(tab.locator("main")).to_contain_text("Version 1 is published")


def test_the_preview_follows_the_typing_and_saves_nothing(school, open_editor):
    tab = open_editor()
    tab.fill("#source", FAULTY)
    expect(tab.locator(".line.faulty")).to_have_text("answer: 1 - haeds")
    tab.get_by_role("link", name="Line 10").click()
    tab.keyboard.type("    answer: 0.25")
    expect(tab.locator("#preview .keys strong").first).to_have_text("0.25")
    tab.fill("#preview [name=source]", "1/4")
    tab.keyboard.press("Enter")
    expect(tab.locator(".mark .verdict").first).to_have_text("✓ Correct")
    tab.reload()
    assert "answer: 0.25" in tab.input_value("#source") and spec_of(school).text.source == COIN
    assert "Restored from this browser" in tab.inner_text(".unsent-note")
    click(tab, "Undo")
    assert tab.input_value("#source") == COIN


def test_words_are_completed_and_explained(open_editor):
    tab = open_editor()
    tab.fill("#source", "")
    with tab.expect_response("**/spec-words"):
        tab.reload()
    tab.focus("#source")
    tab.keyboard.type("para\n\nprior: betw")
    assert tab.inner_text("#word-help").startswith("between(")
    tab.keyboard.type("\n0.1, 0.5, 0.1)\n")
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.type("statem\nWe pic {{ prio\n }}\nparts:\nfirst:\nki\nprobab\n\nansw\nprior\n")
    assert tab.input_value("#source").replace(" \n", "\n") == (
        "params:\n  prior: between(0.1, 0.5, 0.1)\nstatement: We pic {{ prior }}\n"
        "parts:\n  first:\n    kind: probability\n    answer: prior\n    "
    )


def test_what_is_typed_while_publish_runs_is_kept(school, open_editor):
    tab = open_editor()
    tab.fill("#source", FIXED)
    tab.get_by_role("button", name="Publish").dblclick()
    expect(tab.locator("#jobs")).to_contain_text("waiting its turn")
    tab.fill("#source", f"{FIXED}# later")
    assert leases.run_due(school.db) == 1
    expect(tab.locator("#messages")).to_have_text("Version 1 is published.")
    assert tab.input_value("#source") == f"{FIXED}# later" and tab.is_visible(".unsent-note")
    click(tab, "Save and preview", "The draft is saved")
    assert spec_of(school).text.source == f"{FIXED}# later" and not tab.is_visible(".unsent-note")


def test_neither_text_is_lost_after_a_colleague_saved(school, open_editor):
    tab = open_editor()
    tab.fill("#source", FIXED)
    save(school, f"{COIN}# theirs")
    click(tab, "New numbers", "probability 0.3.")
    tab.get_by_text("Discard this draft").click()
    click(tab, "Discard it", "-# theirs")
    tab.reload()
    assert (tab.input_value("#source"), spec_of(school).text.source) == (FIXED, f"{COIN}# theirs")


def test_restored_text_does_not_replace_a_colleagues_unseen(school, open_editor):
    tab = open_editor()
    tab.fill("#source", FIXED)
    save(school, f"{COIN}# theirs")
    tab.reload()
    click(tab, "Save and preview", "-# theirs")
    assert spec_of(school).text.source == f"{COIN}# theirs"
    click(tab, "Save and preview", "The draft is saved")
    assert spec_of(school).text.source == FIXED


def test_a_preview_that_met_a_busy_server_is_asked_for_again(open_editor):
    with PREVIEWS, PREVIEWS:
        tab = open_editor()
        assert "too busy" in tab.inner_text("#report")
    expect(tab.locator("#preview h2").first).to_have_text("Two tosses")


def test_a_discarded_text_does_not_come_back_as_a_version(school, open_editor):
    school.publish(FIXED, "coin")
    tab = open_editor()
    tab.fill("#source", FAULTY)
    tab.get_by_text("Discard this draft").click()
    click(tab, "Discard it", "is discarded")
    for query in ("", "?version=1"):
        tab.goto(EDITOR + query)
        assert tab.input_value("#source") == FIXED


def test_a_chosen_picture_is_saved_and_shown(open_editor):
    tab = open_editor()
    tab.fill("#source", PICTURED)
    picture = {"name": "coin.svg", "mimeType": "image/svg+xml", "buffer": SVG}
    with tab.expect_file_chooser() as chooser:
        tab.click("[name=new-files]")
    expect(tab.locator(".findings")).to_contain_text("no file coin.svg")  # while it is open
    chooser.value.set_files(picture)
    expect(tab.get_by_alt_text("A sample coin")).to_have_js_property("naturalWidth", 80)


def test_the_text_survives_an_expired_sign_in(school, open_editor):
    tab = open_editor()
    tab.fill("#source", FIXED)
    tab.context.clear_cookies()
    press(tab, "Save and preview")
    assert "Sign in" in tab.inner_text("h1")
    sign_in(tab, "sample-instructor")
    tab.goto(EDITOR)
    assert tab.input_value("#source") == FIXED
