"""Honest work from a rounded or a wrong answer is credited, and a fixed text is not."""

from collections import Counter
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from functools import cache
from itertools import product
from math import erfc, exp, prod, sqrt
from statistics import NormalDist
from types import SimpleNamespace

import pytest

from grader.problems import Library, draw
from grader.problems.printed import value_of
from tests.support.effort import repeats

LIBRARY = Library()
CHAINED = [id for id in LIBRARY.paths if any(part.uses for part in LIBRARY[id].parts.values())]


def share(part, rest):
    return part / (part + rest)


def dot(weights, values):
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def mix(chance, values):
    return (1 - chance) * values[0] + chance * values[1]


def above(z):
    return erfc(z / sqrt(2)) / 2


def integral(coefficients, low, high):
    return sum(c * (high**n - low**n) / n for n, c in enumerate(coefficients, 1))


def after_test(v, prior, result):
    hit, false_alarm = (p if result == "+" else 1 - p for p in (v.sensitivity, v.false_alarm))
    return share(prior * hit, (1 - prior) * false_alarm)


# How a student gets each later part from the params and from their own earlier answers, written
# without the specs' expressions or `reference`.
STEPS = {
    "assignment-probability": {
        "joint": lambda v: v.term * prod(p for name, p in v.terms.items() if name != v.node)
    },
    "bayes-terms": {"posterior": lambda v: v.prior * v.likelihood / v.evidence},
    "beta-density": {"density": lambda v: v.constant * v.shape},
    "beta-update": {
        "next": lambda v: share(v.alpha, v.beta),
        "mode": lambda v: share(v.alpha - 1, v.beta - 1),
    },
    "cdf-from-density": {
        "rising": lambda v: v.height * (v.left - v.low) ** 2 / (v.peak - v.low) / 2,
        "falling": lambda v: 1 - v.height * (v.high - v.right) ** 2 / (v.high - v.peak) / 2,
        "within": lambda v: v.falling - v.rising,
    },
    "central-limit": {
        "above": lambda v: above((v.limit - v.mean) / sqrt(v.variance)),
        "average": lambda v: v.variance / v.n**2,
    },
    "chain-rule": {"three": lambda v: v.two * v.c_ab},
    "conditional-table": {
        "conditional": lambda v: [p / v.x[n] for n, row in enumerate(v.joint) for p in row]
    },
    "continuous-observation": {
        "posterior": lambda v: share(v.priors[0] * v.first, v.priors[1] * v.second)
    },
    "cpt-size": {
        "entries": lambda v: v.rows * v.states,
        "free": lambda v: v.rows * (v.states - 1),
        "joint": lambda v: v.entries - 1,
    },
    "discrete-cdf": {
        "at_least": lambda v: v.mass + sum(p for x, p in v.masses.items() if int(x) > v.k)
    },
    "discrete-posterior": {
        "next": lambda v: dot(v.posterior, v.rates),
        "pair": lambda v: dot(v.posterior, [rate**2 for rate in v.rates]),
    },
    "disjoint-events": {"other": lambda v: 1 - v.either - v.c},
    "factor-conditioning": {"posterior": lambda v: [share(v.zero, v.one), share(v.one, v.zero)]},
    "fair-or-biased": {"last": lambda v: share(v.first * v.fair_rest, (1 - v.first) * v.rest)},
    "gaussian-difference": {"short": lambda v: above(v.mean / sqrt(v.variance))},
    "gaussian-intervals": {
        "above": lambda v: above(v.z_high),
        "within": lambda v: above(v.z_low) - v.above,
        "height": lambda v: NormalDist().pdf(v.z_high) / v.sd,
    },
    "how-you-found-out": {"asked": lambda v: v.p**v.n / v.evidence},
    "inclusion-exclusion": {
        "none_true": lambda v: 1 - v.either,
        "just_one": lambda v: v.either - v.both,
    },
    "leaky-noisy-or": {"two": lambda v: 1 - (1 - v.one) * v.q[1 - v.alone]},
    "loaded-die": {"at_most": lambda v: v.limit * v.other + (v.p - v.other) * (v.face <= v.limit)},
    "log-likelihoods": {
        "posterior": lambda v: share(v.prior, (1 - v.prior) * exp(min(v.log_b - v.log_a, 700)))
    },
    "marginal-density": {"chance": lambda v: integral([v.alpha, v.beta], 0, v.limit)},
    "marginals": {"given": lambda v: v.joint[v.row][v.column] / v.y[v.column]},
    "mean-and-variance": {
        "variance": lambda v: v.square - v.mean**2,
        "scaled": lambda v: v.scale**2 * v.variance,
    },
    "mixture-density": {"height": lambda v: dot(v.weights, [v.first, v.heights[1]])},
    "mixture-moments": {
        "apart": lambda v: dot(v.weights, [(mean - v.mean) ** 2 for mean in v.means]),
        "variance": lambda v: dot(v.weights, v.variances) + v.apart,
    },
    "monty-hall": {"switch": lambda v: v.priors[str(v.other)] / v.evidence},
    "more-data": {"narrowing": lambda v: sqrt(v.variance / v.tighter)},
    "naive-bayes": {"posterior": lambda v: share(v.with_class, v.without_class)},
    "natural-frequencies": {"posterior": lambda v: share(v.hits, v.false_alarms)},
    "negative-test": {
        "missed": lambda v: v.prevalence * (1 - v.sensitivity) / v.negative,
        "found": lambda v: v.prevalence * v.sensitivity / (1 - v.negative),
    },
    "noisy-or": {"three": lambda v: 1 - (1 - v.two) * v.q[v.absent]},
    "normalising-constant": {"chance": lambda v: v.constant * integral(v.shape, v.low, v.high)},
    "positive-test": {"posterior": lambda v: v.prevalence * v.sensitivity / v.positive},
    "predicting-effects": {
        "onward": lambda v: mix(v.effect, v.chances[v.sign]),
        "together": lambda v: mix(v.effect, v.both_given),
    },
    "product-of-marginals": {
        "either": lambda v: v.x[v.row] + v.y[v.column] - v.joint[v.cell],
        "given": lambda v: v.joint[v.cell] / v.y[v.column],
    },
    "repeated-tests": {
        "second": lambda v: after_test(v, v.first, v.results[1]),
        "third": lambda v: after_test(v, v.second, v.results[2]),
    },
    "required-specificity": {
        "ratio": lambda v: v.target / (1 - v.target) / v.prior_odds,
        "false_alarm": lambda v: v.sensitivity / v.ratio,
        "specificity": lambda v: 1 - v.false_alarm,
    },
    "satellite-enumeration": {
        "with_failure": lambda v: v.priors[v.cause] * mix(v.inner, v.signs),
        "posterior": lambda v: share(v.with_failure, v.without_failure),
    },
    "satellite-signs": {
        "cause": lambda v: v.failure * v.deviation[1] / v.evidence,
        "other_sign": lambda v: mix(v.cause, v.loss),
    },
    "several-hypotheses": {
        "posterior": lambda v: v.priors[v.asked] * v.likelihoods[v.asked] / v.evidence
    },
    "three-way-marginals": {"single": lambda v: v.pair[0] + v.pair[1 + v.side]},
    "total-probability": {"total": lambda v: v.joint + sum(v.joints[1:])},
    "uniform-density": {
        "chance": lambda v: v.height * (v.high - v.start),
        "rescaled": lambda v: v.height / v.per,
    },
    "variable-elimination": {
        "second_true": lambda v: dot(v.b_given[1], [v.first_false, v.first_true]),
        "second_false": lambda v: dot(v.b_given[0], [v.first_false, v.first_true]),
        "posterior": lambda v: share(v.prior[1] * v.second_true, v.prior[0] * v.second_false),
    },
}


@cache
def problem_of(id, seed):
    return draw(LIBRARY[id], seed)


def cells(value):
    return value if isinstance(value, list) else [value]


def typed(value, significant=12):
    rounding = Context(significant, ROUND_HALF_UP)
    return "; ".join(str(rounding.create_decimal(f"{cell:.12g}")) for cell in cells(value))


def worked_through(problem, write):
    """A student's answers. `write(id, value)` is what they type for a value, and go on from."""
    steps, answers = STEPS[problem.exercise.id], {}
    needed = set(steps).union(*(problem.parts[id].spec.uses for id in steps))
    known = SimpleNamespace(**problem.params)
    for id, part in problem.parts.items():
        if id in needed:
            key = [*map(float, part.key)] if isinstance(part.key, tuple) else float(part.key)
            answers[id] = write(id, steps[id](known) if id in steps else key)
            numbers = [float(cell) for cell in answers[id].split(";")]
            setattr(known, id, numbers if isinstance(key, list) else numbers[0])
    return answers


@pytest.mark.parametrize("id", STEPS)
@pytest.mark.parametrize("significant", [2, 3])
def test_working_on_from_rounded_answers_is_correct(id, significant):
    for seed in range(repeats(200 if id in ("positive-test", "negative-test") else 20)):
        problem = problem_of(id, seed)

        def rounded(part, value, parts=problem.parts):
            kind, short = parts[part].kind, typed(value, significant)
            is_accepted = kind.equal(kind.read(short), kind.read(typed(value)))
            return short if is_accepted else typed(value)

        answers = worked_through(problem, rounded)
        marks = problem.mark(answers)
        assert {marks[part].verdict for part in answers} == {"correct"}, (seed, answers)


def slipped(part, value):
    if isinstance(value, list):
        return [0.8137 * value[0], *value[1:-1], value[-1] + 0.1863 * value[0]]
    if part.kind.name == "count":
        return value + 11
    return value - 0.7 if abs(value) > 100 and value < 0 else 0.9137 * value


@pytest.mark.parametrize("id", STEPS)
def test_an_early_slip_is_carried(id):
    verdicts = Counter()
    for problem in (problem_of(id, seed) for seed in range(10)):
        for early in set().union(*(problem.parts[part].spec.uses for part in STEPS[id])):

            def write(part, value, early=early, parts=problem.parts):
                return typed(slipped(parts[part], value) if part == early else value)

            answers = worked_through(problem, write)
            marks = problem.mark(answers)
            wrong = [answers[part] for part in answers if marks[part].verdict != "correct"]
            printed = {0, 1, *map(value_of, problem.numerals)}
            if any(marks[part].verdict == "unreadable" for part in answers) or any(
                Fraction(cell) in printed for text in wrong for cell in text.split(";")
            ):
                continue  # the slip led to a probability above 1, or to a number that takes no work
            verdicts.update(marks[part].verdict for part in answers if part != early)
    assert set(verdicts) - {"correct"} == {"carried"}


def in_every_box(problem, texts):
    answers = {}
    for (id, part), text in zip(problem.parts.items(), texts, strict=False):
        boxes = len(part.key) if part.kind.is_numeric and isinstance(part.key, tuple) else 1
        answers[id] = "; ".join([text] * boxes)
    return answers


@pytest.mark.parametrize("id", CHAINED)
def test_a_fixed_text_earns_no_carried_part(id):
    same = ["0", "1", "2", "0.5", "0.01", "0.99", "0.999999", "100", "1000", "1e-9", "-1"]
    absurd = ["1e30", "1e60", "1e-30", "-1e30", "1 - 1e-30"]
    texts = [[text] * 20 for text in same]
    texts += [[first] + [rest] * 19 for first, rest in product(absurd, [*absurd, "0.5"])]
    for problem, each in product([problem_of(id, seed) for seed in range(repeats(4, 1))], texts):
        marks = problem.mark(in_every_box(problem, each))
        for part, mark in marks.items():
            # By luck, 0.5 is sometimes what a named mistake gives.
            is_luck = any(marks[used].mistake for used in problem.parts[part].spec.uses)
            assert mark.verdict != "carried" or is_luck, (problem.seed, each[:2], part)


@pytest.mark.parametrize(
    ("id", "part"), [("satellite-separation", "opening"), ("invalid-network", "cycle")]
)
def test_no_one_set_is_right_in_over_a_quarter_of_problems(id, part):
    keys = Counter(draw(LIBRARY[id], seed).parts[part].answer for seed in range(300))
    assert max(keys.values()) <= 75
