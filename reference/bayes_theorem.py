"""Conditional probability, total probability and Bayes' theorem, applied once or in sequence.

Priors and likelihoods hold one value per hypothesis, in lists or in dicts with the same keys.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction  # noqa: F401 (for the examples)
from itertools import chain
from math import prod
from typing import Any

from reference.arithmetic import (
    Distribution,
    Number,
    aligned,
    cells,
    chance,
    common_digits,
    digits,
    distribution,
    is_fraction,
    items,
    non_negative,
    shaped_like,
    show,
    within_digits,
    within_limit,
    without_underflow,
)
from reference.axioms import complement
from reference.errors import ImpossibleEvidence, InvalidParameter

MAX_LIKELIHOODS = 100_000
MAX_BELIEF_DIGITS = 2_000_000


def conditional(both: Number, given: Number) -> Number:
    """P(A | B) = P(A, B) / P(B).

    >>> conditional(0.1, given=0.4)
    0.25
    """
    both, given = chance(both, "P(A, B)"), chance(given, "P(B)")
    if given == 0 or (isinstance(both, float) and float(given) == 0):
        raise ImpossibleEvidence("the evidence has probability 0")
    return chance(both / given, "P(A, B) / P(B)")


def chain_rule(conditionals: Distribution) -> Number:
    """P(A, B, C, …) = P(A) P(B | A) P(C | A, B) …

    >>> chain_rule([0.5, 0.5, 0.2])
    0.05
    """
    checked = [chance(p) for p in cells(conditionals, "the probabilities")]
    within_digits(digits(checked))
    return prod(checked)


def bayes(prior: Number, likelihood: Number, evidence: Number) -> Number:
    """P(H | E) = P(E | H) P(H) / P(E).

    >>> bayes(Fraction("0.01"), Fraction("0.9"), Fraction("0.0585"))
    Fraction(2, 13)
    """
    joint = chance(likelihood, "the likelihood") * chance(prior, "the prior")
    return conditional(joint, chance(evidence, "the evidence"))


def joint_probabilities(priors: Distribution, likelihoods: Distribution) -> Any:
    """P(Hᵢ, E) = P(E | Hᵢ) P(Hᵢ) for each hypothesis. A likelihood may be a density.

    >>> joint_probabilities([0.25, 0.75], [0.5, 1.0])
    [0.125, 0.75]
    """
    pairs = zip(distribution(priors, "the priors"), _likelihoods(priors, likelihoods), strict=True)
    return shaped_like(priors, (prior * likelihood for prior, likelihood in pairs))


def total_probability(priors: Distribution, likelihoods: Distribution) -> Number:
    """P(E) = Σ P(E | Hᵢ) P(Hᵢ), over hypotheses of which exactly one is true.

    >>> total_probability([0.25, 0.75], [0.5, 1.0])
    0.875
    """
    for likelihood in cells(likelihoods, "the likelihoods"):
        chance(likelihood, "a likelihood")
    return sum(cells(joint_probabilities(priors, likelihoods), "the priors"))


def update(priors: Distribution, likelihoods: Distribution) -> Any:
    """The posterior of every hypothesis after one observation.

    >>> update({"fair": 0.5, "two-headed": 0.5}, {"fair": 0.5, "two-headed": 1.0})["fair"]
    0.3333333333333333
    """
    return update_sequence(priors, [likelihoods])


def update_sequence(priors: Distribution, observations: Iterable[Distribution]) -> Any:
    """The posterior after observations that are independent given the hypothesis.

    Each observation is its likelihood under every hypothesis. Their order does not matter, and
    thousands of them do not underflow.

    >>> heads, tails = [0.5, 0.8], [0.5, 0.2]
    >>> round(update_sequence([0.5, 0.5], [heads, heads, tails])[0], 6)
    0.494071
    """
    return _beliefs(priors, observations, every_step=False)[-1]


def update_history(priors: Distribution, observations: Iterable[Distribution]) -> list[Any]:
    """The prior, then the posterior after each observation in turn.

    >>> update_history([0.5, 0.5], [[0.25, 0.75], [0.75, 0.25]])
    [[0.5, 0.5], [0.25, 0.75], [0.5, 0.5]]
    """
    return _beliefs(priors, observations, every_step=True)


def coin_likelihoods(biases: Distribution, flips: Iterable[str]) -> list[Any]:
    """Flips such as "HHT" as observations, under hypotheses that each give P(heads).

    >>> coin_likelihoods([0.5, 0.75], "HT")
    [[0.5, 0.75], [0.5, 0.25]]
    """
    heads = [chance(p, "a bias") for p in cells(biases, "the biases")]
    sides = {"H": shaped_like(biases, heads), "T": shaped_like(biases, map(complement, heads))}
    return _look_up(sides, flips)


def positive_rate(prevalence: Number, sensitivity: Number, false_alarm: Number) -> Number:
    """P(+) for a test. The false-alarm rate is the complement of the specificity.

    >>> positive_rate(Fraction("0.01"), Fraction("0.9"), Fraction("0.05"))
    Fraction(117, 2000)
    """
    true_positives = chance(prevalence) * chance(sensitivity, "a likelihood")
    return true_positives + complement(prevalence) * chance(false_alarm, "a likelihood")


def after_tests(
    prevalence: Number, sensitivity: Number, false_alarm: Number, results: Iterable[str] = "+"
) -> Number:
    """P(disease | results), for results such as "+", "-" or "++" that are independent given it.

    >>> test = Fraction("0.01"), Fraction("0.9"), Fraction("0.05")
    >>> [str(after_tests(*test, results)) for results in ["+", "-", "++"]]
    ['2/13', '2/1883', '36/47']
    """
    plus = [chance(sensitivity, "the sensitivity"), chance(false_alarm, "the false-alarm rate")]
    minus = [1 - p for p in plus]
    observations = _look_up({"+": plus, "-": minus, "−": minus}, results)
    within_limit(2 * len(observations), MAX_LIKELIHOODS, "likelihoods")
    prior = [chance(prevalence), complement(prevalence)]
    [(sick, _)] = _updated([prior, *observations], every_step=False)
    return sick


def odds(p: Number) -> Number:
    """p / (1 − p). Bayes' theorem multiplies the odds by the likelihood ratio.

    >>> odds(0.75)
    3.0
    """
    if chance(p) == 1:
        raise InvalidParameter("a certain event has no finite odds")
    return chance(p) / complement(p)


def from_odds(ratio: Number) -> Number:
    """The probability with these odds.

    >>> from_odds(3)
    Fraction(3, 4)
    """
    ratio = non_negative(ratio, "the odds")
    return ratio / (1 + ratio)


def _likelihoods(priors: Distribution, likelihoods: Distribution) -> list[Number]:
    values = aligned(priors, likelihoods, "the likelihoods")
    return [non_negative(value, "a likelihood") for value in values]


def _look_up(likelihoods: Mapping[str, Distribution], symbols: Iterable[str]) -> list[Any]:
    seen = list(symbols) if isinstance(symbols, str) else items(symbols, "the observations")
    for symbol in seen:
        if not isinstance(symbol, str) or symbol not in likelihoods:
            raise InvalidParameter(f"{show(symbol)} is not one of {' '.join(likelihoods)}")
    return [likelihoods[symbol] for symbol in seen]


def _beliefs(
    priors: Distribution, observations: Iterable[Distribution], every_step: bool
) -> list[Any]:
    rows = [distribution(priors, "the priors")]
    observations = items(observations, "the observations")
    within_limit(len(priors) * len(observations), MAX_LIKELIHOODS, "likelihoods")
    rows += [_likelihoods(priors, observation) for observation in observations]
    return [shaped_like(priors, belief) for belief in _updated(rows, every_step)]


def _updated(rows: list[list[Number]], every_step: bool) -> list[list[Number]]:
    """The first row is the prior, and each of the others is an observation's likelihoods."""
    exact = all(map(is_fraction, chain(*rows)))
    if exact:
        size = sum(map(common_digits, rows))
        within_digits(size)
        results = len(rows[0]) * (len(rows) if every_step else 1)
        within_limit(size * results, MAX_BELIEF_DIGITS, "digits in the exact posteriors")
    beliefs = []
    with without_underflow(exact) as (widen, narrow):
        weights = list(map(widen, rows[0]))
        for step, row in enumerate(rows, start=1):
            if step > 1:
                weights = [weight * widen(p) for weight, p in zip(weights, row, strict=True)]
            if every_step or step == len(rows):
                if not (evidence := sum(weights)):
                    raise ImpossibleEvidence("the evidence is impossible under every hypothesis")
                beliefs.append([narrow(weight / evidence) for weight in weights])
    return beliefs
