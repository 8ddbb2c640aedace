"""What the student saw stays. What they did not see follows a later version of the spec."""

import pytest

from grader.problems import SpecError, draw, parse_exercise, restore
from tests.problems.specs import PART, exercise, spec, verdicts

OTHER = "{text: Roll a die., key: 1/6}"


def version(*stories, params="p: pick([1])", statement="{{ story.text }}", answer="story.key"):
    part = f"kind: probability\nanswer: number({answer})"
    more = f"stories: [{', '.join(stories)}]"
    return exercise(params=params, statement=statement, part=part, more=more)


def issued(story, **fields):
    return draw(version(story, **fields), 0).stored


def test_a_key_in_a_story_is_mended():
    stored = issued("{text: Toss a coin., key: 1/6}")
    regraded = restore(version(OTHER, "{text: Toss a coin., key: 0.5}"), stored)
    assert regraded.statement.plain == "Toss a coin."
    assert verdicts(regraded, a="0.5") == ["correct"]


@pytest.mark.parametrize(
    "fields",
    [
        {"statement": "{{ story.case[0] }}", "answer": "story.case[1]"},
        {"params": "case: story.case", "statement": "{{ case[0] }}", "answer": "case[1]"},
    ],
)
def test_so_is_a_key_in_a_list_of_which_the_rest_is_shown(fields):
    stored = issued("{case: [Toss a coin., 0.4]}", **fields)
    regraded = restore(version("{case: [Toss a coin., 0.5]}", **fields), stored)
    assert verdicts(regraded, a="0.5") == ["correct"]


def test_a_reworded_story_stays_as_it_was_told():
    stored = issued("{text: Toss a fair con., key: 0.5}")
    regraded = restore(version(OTHER, "{text: Toss a fair coin., key: 0.5}"), stored)
    assert (regraded.statement.plain, regraded.parts["a"].answer[:3]) == ("Toss a fair con.", "0.5")


def test_a_number_that_was_shown_keeps_its_key():
    fields = {"statement": "{{ story.key }}"}
    regraded = restore(version("{key: 0.3}", **fields), issued("{key: 0.2}", **fields))
    assert verdicts(regraded, a="0.2") == ["correct"]


@pytest.mark.parametrize("story", ["{text: Toss a coin twice., key: 0.25}", OTHER])
def test_a_new_key_for_other_words_is_refused_with_the_reason(story):
    with pytest.raises(SpecError, match=r"reworded or gone.*'key'"):
        restore(version(story), issued("{text: Toss a coin., key: 0.5}"))


def test_a_part_may_be_dropped():
    second = "  b:\n    ask: And 7?\n    kind: choice\n    options: [u, v]\n    answer: u\n"
    before = draw(parse_exercise(spec(part=PART) + second, "sample"), 3)
    marks = restore(exercise(), before.stored).mark({"a": before.parts["a"].answer, "b": "u"})
    assert {id: mark.score for id, mark in marks.items()} == {"a": 1}


def test_a_stored_problem_has_a_format_and_a_later_one_is_refused():
    stored = draw(exercise(), 0).stored
    assert stored["format"] == 1
    with pytest.raises(SpecError, match="later release"):
        restore(exercise(), stored | {"format": 2})
