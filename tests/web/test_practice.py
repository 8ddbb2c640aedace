import pytest

from grader.problems import Library
from grader.problems.practice import is_in_practice

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)
PROBLEM = "/practice/positive-test"


def test_the_list_holds_exactly_the_exercises_that_practice_offers(browse):
    listed = browse().get("/practice").all(".rows a")
    assert listed == [it.title for it in Library() if is_in_practice(it)]


def test_the_address_alone_gives_the_same_problem_and_answers(browse):
    first = browse().get(PROBLEM)
    assert browse().get(first.url).all(".statement") == first.all(".statement")
    again = browse().get(browse().press(first, "Check", {"positive": "1/8 & more"}).url)
    assert again.all(".statement") == first.all(".statement")
    assert again.value("[name=positive]") == "1/8 & more" and again.all(".mark")


def test_an_answer_too_long_for_an_address_is_marked_all_the_same(browse):
    page = browse().press(PROBLEM, "Check", {"positive": "é" * 2000}, follow=False)
    assert page.status == 200 and page.all(".mark")


@pytest.mark.parametrize("words", ["POSITIVE test", "bayes’ positive", "tést posit"])
def test_search_ignores_case_accents_order_and_punctuation(browse, words):
    found, everything = browse().get(f"/practice?q={words}"), browse().get("/practice")
    assert found.link("positive test").endswith(PROBLEM)
    assert len(found.all(".rows li")) < len(everything.all(".rows li"))


def test_a_search_that_finds_nothing_says_so(browse):
    assert "No exercise mentions “<b>zzz”" in browse().get("/practice?q=<b>zzz").text


def test_the_reading_of_an_answer_is_the_same_whether_it_is_right_or_wrong(browse):
    key = browse().get(f"{PROBLEM}?seed=1&show-solution").all(".keys strong")[0]
    readings = {
        browse().request("POST", f"{PROBLEM}/reading?seed={seed}", {"positive": key}).html
        for seed in (1, 2, 3)
    }
    assert len(readings) == 1 and "Reads as" in readings.pop()
    unreadable = browse().request("POST", f"{PROBLEM}/reading?seed=1", {"positive": "<b>1 +"})
    assert "Cannot be read yet" in unreadable.text and "<b>" not in unreadable.html


def test_a_pages_own_header_replaces_the_usual_one(browse):
    assert browse().get("/practice").headers.getlist("Cache-Control") == ["no-store"]
    assert browse().get(PROBLEM).headers.getlist("Cache-Control") == ["private, no-cache"]
