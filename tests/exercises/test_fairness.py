"""Working on from rounded answers is not punished, and ticking the same boxes is not rewarded."""

from collections import Counter

import pytest

from grader.marking import example
from grader.marking.decimals import digits
from grader.problems import Library, draw

LIBRARY = Library()
CHAINED = [id for id in LIBRARY.paths if any(part.uses for part in LIBRARY[id].parts.values())]


def worked_through(problem, significant):
    """A student's answers, each from their earlier ones and rounded wherever that is accepted."""
    answers, values = {}, {}
    for id, part in problem.parts.items():
        with problem.working():
            key = example(part.kind.key(part.question().key(values)))
        answers[id] = part.kind.write(key)
        if part.kind.name in ("probability", "number"):
            short = digits(key, significant)
            if part.kind.equal(part.kind.read(short), key):
                answers[id] = short
        values[id] = part.kind.read(answers[id])
    return answers


@pytest.mark.parametrize("id", CHAINED)
@pytest.mark.parametrize("significant", [2, 3])
def test_working_on_from_rounded_answers_is_correct(id, significant):
    for seed in range(200 if id in ("positive-test", "negative-test") else 20):
        problem = draw(LIBRARY[id], seed)
        marks = problem.mark(worked_through(problem, significant))
        assert {mark.verdict for mark in marks.values()} == {"correct"}, seed


@pytest.mark.parametrize(
    ("id", "part"), [("satellite-separation", "opening"), ("invalid-network", "cycle")]
)
def test_no_one_set_is_right_in_over_a_quarter_of_problems(id, part):
    keys = Counter(draw(LIBRARY[id], seed).parts[part].answer for seed in range(300))
    assert max(keys.values()) <= 75
