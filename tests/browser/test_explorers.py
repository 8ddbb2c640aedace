"""What explore.js adds, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.clicking import PHONE


@pytest.fixture
def page(site, new_tab):
    return new_tab(f"{site.url}/explore/", **PHONE)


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


@pytest.mark.parametrize(("width", "columns"), [(1024, 3), (1280, 3), (1280, 6)])
def test_the_joint_tables_totals_are_in_view_on_a_desktop(page, width, columns):
    page.set_viewport_size({"width": width, "height": 900})
    row = ",".join(map(str, range(1, columns + 1)))
    page.goto(f"joint-table?joint={row};{row}")
    expect(page.get_by_role("columnheader", name="Total")).to_be_in_viewport(ratio=0.99)
