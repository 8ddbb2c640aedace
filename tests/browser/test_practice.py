"""Reloading, going back and slow lines on the public pages, in Chromium and in Firefox."""

import pytest

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)


def test_reloading_and_going_back_show_the_same_problem_and_answers(tab):
    tab.go("/practice/positive-test")
    statement = tab.texts(".statement")
    tab.type("positive", "1/8")
    tab.wait_for(".reading", "0.125")
    tab.reload()
    assert (tab.texts(".statement"), tab.value("positive")) == (statement, "1/8")
    tab.press("Show the solution")
    tab.wait_for("#solution")
    tab.press("Explore these numbers")
    tab.wait_for("#explorer")
    tab.back()
    tab.wait_for("#solution")
    assert (tab.texts(".statement"), tab.value("positive")) == (statement, "1/8")
    assert not tab.texts(".unsent-note")


def test_a_hint_stays_open_after_a_check(tab):
    tab.go("/practice/positive-test")
    tab.press("Hint 1")
    tab.type("positive", "0.999")
    tab.press("Check my answers")
    tab.wait_for("#feedback")
    assert len(tab.texts("details[open]")) == 1


def test_four_clicks_on_a_slow_line_add_four_heads(tab, line):
    tab.go("/explore/coin-flips?flips=T")
    line.delay = 0.3
    button = """document.querySelector("[data-action='Add heads']")"""
    tab.run(f"[1, 2, 3, 4].map(() => {button}.click())")
    tab.wait_for("#headline", "4 H")
    assert tab.value("flips") == "THHHH"
