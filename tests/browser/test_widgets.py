"""Drawing a graph, moving an ordering and tapping a set, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.clicking import PHONE


@pytest.fixture
def page(site, new_tab):
    return new_tab(f"{site.url}/practice/", **PHONE)


def check(page):
    page.locator(
        "form:has(.part) button[type=submit], form:has(.part) button:not([type])"
    ).first.click()
    expect(page.locator("#feedback")).to_be_visible()


def test_a_graph_is_drawn_by_tapping_and_follows_the_typing(page):
    page.goto("graph-from-product?seed=1")
    nodes, field = page.locator(".board button"), page.locator("answer-graph input")
    arrows = page.locator(".board path")
    a, b, c, *_ = nodes.all_inner_texts()
    for index in (0, 1, 2, 1):
        nodes.nth(index).click()
    expect(field).to_have_value(f"{a} -> {b}, {c} -> {b}")
    nodes.nth(1).press("Enter")
    nodes.nth(0).press("Space")
    expect(field).to_have_value(f"{c} -> {b}, {b} -> {a}")
    field.fill(f"{a.lower()} → {b} <- {c}, what?")
    expect(arrows).to_have_count(2)
    nodes.nth(0).click()
    nodes.nth(1).click()
    expect(field).to_have_value(f"{c} -> {b}, what?")
    check(page)
    expect(arrows).to_have_count(1)
    nodes.nth(0).click()
    nodes.nth(2).click()
    expect(field).to_have_value(f"{c} -> {b}, what?, {a} -> {c}")


def test_an_ordering_is_moved_by_buttons_and_by_dragging(page):
    page.goto("causal-order?seed=1")
    items, field = page.locator(".movable li"), page.locator("answer-order input")
    a, b, c, *rest = (item.get_attribute("data-name") for item in items.all())
    expect(field).to_have_value("")
    page.get_by_role("button", name=f"Move {a} later").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(field).to_have_value(", ".join([b, c, a, *rest]))
    items.nth(2).locator(".handle").drag_to(items.nth(0).locator(".handle"))
    expect(field).to_have_value(", ".join([a, b, c, *rest]))
    field.fill(c.lower())
    expect(items.first).to_have_attribute("data-name", c)


def test_a_set_is_tapped_in_the_figure_ticked_or_typed(page):
    page.goto("minimal-separator?seed=1")
    first, second = page.locator("answer-set").all()
    a, b = (first.locator("[type=checkbox]").nth(n).get_attribute("value") for n in (0, 1))
    box, none = first.locator(".answer"), first.get_by_label("None of them")
    node = page.locator(f".fig-node[aria-label='{a}']")
    none.check()
    node.click()
    page.locator(f".fig-node[aria-label='{b}']").press("Space")
    expect(box).to_have_value(f"{a}, {b}")
    expect(none).not_to_be_checked()
    box.fill(b.lower())
    expect(node).to_have_attribute("aria-checked", "false")
    check(page)
    expect(first.locator(":checked")).to_have_value(b)
    expect(page.locator(".tapping button")).to_have_count(2)
    page.locator(".tapping button").last.click()
    page.locator(".fig-node[aria-checked]").first.click()
    expect(second.locator(":checked")).to_have_count(1)
    expect(first.locator(":checked")).to_have_value(b)


def test_other_pages_do_not_load_the_script(page):
    page.goto("positive-test?seed=1")
    assert "widgets" not in page.content()
