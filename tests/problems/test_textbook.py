"""Well-known problems, restated: each is short, passes its check, and accepts the usual answers."""

from pathlib import Path

import pytest

from grader.problems import Library, check, draw, is_fixed

LIBRARY = Library([Path(__file__).with_name("textbook")])
# As books print them, which is often rounded.
PRINTED = {
    "asia": {"breathless": "43.6%", "cancer": "0.489", "size": "18"},
    "birthdays": {"pairs": "253", "shared": "0.507"},
    "burglary": {"false_alarm": "0.000628", "burglary": "0.284, 0.716"},
    "cab": {"blue": "0.41"},
    "dentist": {"cavity": "0.2", "aching": "0.6, 0.4"},
    "mammography": {"positive": "0.103", "cancer": "7.8%"},
    "monty-hall": {"switching": "2/3", "best": "switch"},
    "sprinkler": {"wet": "0.6471", "sprinkler": "0.430", "explained": "0.1945"},
    "succession": {"alpha": "8", "next": "2/3"},
    "three-boxes": {"gold": "2/3"},
}


def test_there_are_ten():
    assert sorted(LIBRARY.added) == sorted(PRINTED) and len(PRINTED) == 10


@pytest.mark.parametrize("id", PRINTED)
def test_it_is_short_passes_and_accepts_the_printed_answers(id):
    exercise = LIBRARY[id]
    assert len(exercise.source.splitlines()) < 25
    assert check(exercise).findings == []
    assert is_fixed(exercise)
    marks = draw(exercise, 0).mark(PRINTED[id])
    assert {mark.verdict.value for mark in marks.values()} == {"correct"}


@pytest.mark.parametrize(
    ("id", "part", "typed", "mistake"),
    [
        ("cab", "blue", "80%", "inverse"),
        ("mammography", "cancer", "0.008", "forgot_to_normalise"),
        ("monty-hall", "switching", "1/2", "host_ignored"),
        ("asia", "cancer", "0.055", "evidence_ignored"),
        ("asia", "size", "36", "every_cell"),
    ],
)
def test_the_famous_wrong_answers_are_named(id, part, typed, mistake):
    assert draw(LIBRARY[id], 0).mark({part: typed})[part].mistake == mistake
