"""Practice never shows the keys of a graded problem."""

from itertools import count

import pytest

from grader.problems import Library, draw, parse_exercise
from grader.problems.practice import (
    draw_graded,
    draw_practice,
    is_in_practice,
    is_kept_for_practice,
)
from tests.support.specs import COIN

LIBRARY = Library()
FEW = """
title: Few
stories: [{thing: coin}, {thing: drawing pin}]
params:
  heads: between(0.1, 0.9, 0.05)
  ends: shuffle([1, 2])
statement: A {{ story.thing }}, numbered {{ ends }}, lands up with probability {{ heads }}.
parts:
  tails: {ask: And down, kind: probability, answer: 1 - heads}
"""


def answers(problem):
    return tuple(part.answer for part in problem.parts.values())


def test_the_same_numbers_are_never_on_both_sides_whatever_the_story():
    exercise, seeds = parse_exercise(FEW, "positive-test"), count()
    practised = {answers(draw_practice(exercise, seed)) for seed in range(100)}
    graded = {answers(draw_graded(exercise, seeds.__next__)[1]) for _ in range(300)}
    assert practised and graded and practised.isdisjoint(graded)
    assert len(practised | graded) == 17


def test_graph_problems_are_kept_apart_too():
    exercise, seeds = LIBRARY["satellite-factorisation"], count()
    practised = {answers(draw_practice(exercise, seed)) for seed in range(40)}
    assert practised.isdisjoint(
        answers(draw_graded(exercise, seeds.__next__)[1]) for _ in range(150)
    )


def test_a_graded_problem_is_the_one_that_its_seed_gives():
    exercise = LIBRARY["positive-test"]
    for start in range(20):
        seed, problem = draw_graded(exercise, count(start).__next__)
        assert problem.stored == draw(exercise, seed).stored


def test_an_instructors_own_exercise_loses_no_problems():
    exercise = parse_exercise(COIN, "coin")
    assert all(draw_graded(exercise, count(seed).__next__)[0] == seed for seed in range(30))


def test_one_fixed_answer_keeps_an_exercise_out_of_practice():
    fixed = FEW + "  sides: {ask: How many sides, kind: count, answer: 2}\n"
    assert is_in_practice(parse_exercise(FEW, "positive-test"))
    assert not is_in_practice(parse_exercise(fixed, "positive-test"))


@pytest.mark.parametrize("id", [each.id for each in LIBRARY if is_in_practice(each)])
def test_a_built_in_in_practice_varies_and_has_problems_for_both_sides(id):
    exercise = LIBRARY[id]
    seen = {part: set() for part in [*exercise.parts, "side"]}
    for problem in (draw(exercise, seed) for seed in range(40)):
        seen["side"].add(is_kept_for_practice(problem))
        for part in problem.parts.values():
            seen[part.id].add(part.answer)
        if all(len(values) > 1 for values in seen.values()):
            return
    pytest.fail(f"these never vary: {[name for name in seen if len(seen[name]) == 1]}")
