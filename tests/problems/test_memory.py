"""A memory makes drawing quicker, and changes nothing."""

from collections import Counter

import pytest

from grader.problems import Library, SpecError, check, draw, memory
from grader.problems.language import budget
from grader.problems.memory import Memory
from grader.problems.sampling import FULLY_TRIED
from tests.problems.specs import PART, exercise


def issued(built_in, seed, remembered=None):
    rejections = Counter()
    problem = draw(built_in, seed, rejections, remembered)
    with problem.working():
        wrong = [part.mistaken_answers() for part in problem.parts.values()]
    return problem.stored, wrong, rejections


@pytest.mark.parametrize("name", ["bayes-terms", "required-specificity", "three-structures"])
def test_a_seed_gives_the_same_problem_whatever_was_drawn_before(name):
    built_in, remembered = Library()[name], Memory()
    expected = [issued(built_in, seed) for seed in range(40)]
    assert [issued(built_in, seed, remembered) for seed in [*range(40)] * 2] == expected * 2


@pytest.mark.parametrize("mistake", ["answer: q", "answer: twice / 2", "answer: p, when: q == 0.3"])
def test_a_number_that_only_a_mistake_reads_decides_too(mistake):
    params, remembered = "p: 0.3\nq: pick([0.3, 0.8])\ntwice: 2 * q", Memory()
    sample = exercise(params=params, part=f"{PART}\nmistakes:\n  m: {{{mistake}}}")
    assert {draw(sample, seed, memory=remembered).params["q"] for seed in range(20)} == {0.8}


def test_candidates_that_are_ruled_out_from_memory_still_use_up_the_budget(monkeypatch):
    monkeypatch.setattr(budget, "MAX_STEPS", 20_000)
    costly = "require: ['len([p] * 1000) > 0', p < 0.15]"
    sample, remembered = exercise(params="p: between(0.1, 0.9, 0.1)", more=costly), Memory()

    def fails(seed, remembered=None):
        try:
            draw(sample, seed, memory=remembered)
        except SpecError:
            return True
        return False

    failing = {seed for seed in range(20, 60) if fails(seed)}
    noticed = {seed for seed in range(60) if fails(seed, remembered) and seed >= 20}
    assert noticed and noticed <= failing


def test_a_check_times_its_first_seeds_without_a_memory(monkeypatch):
    monkeypatch.setattr(Memory, "judge", lambda *_: pytest.fail("the memory was asked"))
    assert check(exercise(), FULLY_TRIED).passed


def test_it_is_bounded(monkeypatch):
    monkeypatch.setattr(memory, "MAX_CANDIDATES", 5)
    sample, remembered = exercise(params="p: between(0.001, 0.9, 0.001)"), Memory()
    for seed in range(20):
        draw(sample, seed, memory=remembered)
    assert len(remembered._judged) == 5
