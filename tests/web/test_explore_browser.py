"""What explore.js adds, in a real browser."""

import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from grader.web.explore import EXPLORERS
from tests.web.test_explore import app_without_accounts

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    app = app_without_accounts(tmp_path_factory.mktemp("explore"))
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        address = f"http://127.0.0.1:{server.port}/explore/"
        yield browser.new_page(base_url=address, viewport={"width": 360, "height": 740})
        browser.close()
    server.shutdown()


def test_typing_updates_the_result_the_slider_and_the_address(page):
    page.goto("medical-test")
    box = page.locator("#prevalence-box")
    box.fill("lots")
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#prevalence-note")).to_contain_text("not a number")
    box.fill("1/2")
    expect(page.get_by_role("status")).to_have_text("P(D | +) = 18/19 ≈ 0.9474")
    expect(box).to_be_focused()
    expect(box).to_have_attribute("aria-invalid", "false")
    expect(page.locator("#prevalence-slider")).to_have_value("0.5")
    assert "prevalence=1%2F2" in page.url


def test_a_slider_works_by_keyboard(page):
    page.goto("beliefs")
    page.locator("#a-slider").press("ArrowRight")
    expect(page.get_by_role("status")).to_have_text("P(A or B) = 0.81")
    expect(page.locator("#a-slider")).to_be_focused()


def test_a_node_keeps_the_focus_and_back_undoes_it(page):
    page.goto("satellite")
    page.locator('[data-node="E"]').press("Enter")
    expect(page.locator("#E-true")).to_be_checked()
    expect(page.locator('[data-node="E"]')).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#E-false")).to_be_checked()
    page.go_back()
    expect(page.locator("#E-true")).to_be_checked()


def test_a_lost_connection_is_reported(page):
    page.goto("beliefs")
    page.route("**/beliefs?*", lambda route: route.abort(), times=1)
    page.locator("#a-box").fill("0.6")
    expect(page.locator("#headline")).to_contain_text("out of date")
    page.locator("#a-box").press("Enter")
    expect(page.locator("#headline")).to_contain_text("0.9")


def test_every_page_fits_a_phone(page):
    for name in EXPLORERS:
        page.goto(name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
