"""The keys of three topics, against oracles that share no code with them."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from grader.problems import Library, draw
from tests.support.effort import repeats

LIBRARY = Library()


def problems(id, seeds=None):
    return (draw(LIBRARY[id], seed) for seed in range(seeds or repeats(30)))


def params(problem, names):
    return (problem.params[name] for name in names.split())


def assert_keys(problem, **expected):
    for id, value in expected.items():
        key = np.array(problem.parts[id].key, dtype=float)
        assert key == pytest.approx(value, rel=1e-6), (problem.seed, id)


def says_yes(problem, part):
    return problem.parts[part].answer == "yes"


def has_rank_one(table):
    return np.linalg.matrix_rank(table, tol=1e-9) == 1


def share(weights):
    return np.array(weights) / np.sum(weights)


def test_three_way_marginals():
    for problem in problems("three-way-marginals"):
        joint, out, alone = params(problem, "joint out alone")
        assert_keys(
            problem,
            pair=np.sum(joint, axis=out).ravel(),
            single=np.take(joint, 0, axis=alone).sum(),
            third=np.take(joint, 1, axis=out).sum(),
        )


def test_slice_and_renormalise():
    for problem in problems("slice-and-renormalise"):
        cells, x, y = params(problem, "joint x y")
        joint = np.array(cells)
        assert_keys(
            problem,
            evidence=joint[:, y, 0].sum(),
            sliced=share(joint[:, y, 0]),
            partly=share(joint[:, :, 0])[x].sum(),
        )
        _, ys, zs = problem.names["story"]["states"]
        assert not joint[:, 0, 1].any()
        assert problem.parts["undefined"].key.endswith(f"| Y = {ys[0]}, Z = {zs[1]})")


def test_conditional_table():
    for problem in problems("conditional-table"):
        joint = np.array(problem.params["joint"])
        assert_keys(problem, x=joint.sum(axis=1), conditional=np.ravel([*map(share, joint)]))


def test_chain_rule():
    for problem in problems("chain-rule"):
        a, b, c, c_without_b = params(problem, "a b_a c_ab c_a_not_b")
        assert_keys(problem, two=a * b, three=a * b * c, negated=a * (1 - b) * (1 - c_without_b))
        u, v, w = problem.params["sequence"]
        typed = f"P({w}|{v},{u}) P({u}) P({v}|{u})"
        assert problem.mark({"product": typed})["product"].verdict == "correct"


def test_product_of_marginals():
    for problem in problems("product-of-marginals"):
        x, y, row, column = params(problem, "x y row column")
        either = 1 - (1 - x[row]) * (1 - y[column])
        assert_keys(problem, joint=np.outer(x, y).ravel(), either=either, given=x[row])


def test_independence_test():
    cases = Counter()
    for problem in problems("independence-test", 200):
        joint = problem.params["joint"]
        x, y = np.sum(joint, axis=1), np.sum(joint, axis=0)
        assert_keys(problem, x=x, y=y)
        assert says_yes(problem, "independent") == has_rank_one(joint)
        cases[has_rank_one(joint), math.isclose(joint[0][0], x[0] * y[0])] += 1
    assert 80 < cases[True, True] < 120
    assert cases[False, True] > 30  # where one cell misleads


def test_conditional_independence():
    cases = Counter()
    for problem in problems("conditional-independence", 200):
        joint = np.array(problem.params["joint"])
        given = share(joint[:, :, 0])
        assert_keys(problem, x=given[0].sum(), y=given[:, 0].sum(), x_alone=joint[0].sum())
        verdicts = says_yes(problem, "conditionally"), says_yes(problem, "marginally")
        within = all(has_rank_one(joint[:, :, z]) for z in (0, 1))
        assert verdicts == (within, has_rank_one(joint.sum(axis=2)))
        cases[verdicts] += 1
    assert len(cases) == 4 and min(cases.values()) > 30


def test_joint_parameters():
    largest = 0
    for problem in problems("joint-parameters", 100):
        n, few, sizes = params(problem, "n few sizes")
        cells = len(list(product(*map(range, sizes))))
        keys = [part.key for part in problem.parts.values()]
        assert keys == [1 << few, (1 << n) - 1, n, cells - 1, sum(sizes) - 3]
        marks = problem.mark({"entries": f"2^{few}", "free": f"2^{n}"})
        assert (marks["entries"].verdict, marks["free"].mistake) == ("correct", "every_cell")
        largest = max(largest, n)
    assert largest == 100


def test_bayes_terms():
    for problem in problems("bayes-terms"):
        p, h, f = params(problem, "base hit other")
        ways = [p * h, (1 - p) * f]
        assert_keys(problem, prior=p, likelihood=h, evidence=sum(ways), posterior=share(ways)[0])


def test_natural_frequencies():
    for problem in problems("natural-frequencies"):
        n, cases, h, f = params(problem, "population cases hit false_alarm")
        counts = [cases * h, (n - cases) * f]
        assert_keys(problem, hits=counts[0], false_alarms=counts[1], posterior=share(counts)[0])


def test_negative_test():
    for problem in problems("negative-test"):
        p, h, s = params(problem, "prevalence sensitivity specificity")
        plus, minus = [p * h, (1 - p) * (1 - s)], [p * (1 - h), (1 - p) * s]
        assert_keys(problem, negative=sum(minus), missed=share(minus)[0], found=share(plus)[0])


def test_several_hypotheses():
    for problem in problems("several-hypotheses"):
        priors, likelihoods, asked = params(problem, "priors likelihoods asked")
        ways = np.multiply(priors, likelihoods)
        assert_keys(problem, evidence=ways.sum(), posterior=share(ways)[asked])
        names = problem.names["story"]["names"]
        assert list(problem.parts["ranking"].key) == [names[i] for i in np.argsort(-ways)]


def test_required_specificity():
    def excess(f, p, h, target):
        return share([p * h, (1 - p) * f])[0] - target

    for problem in problems("required-specificity"):
        p, h, target = params(problem, "prevalence sensitivity target")
        f = optimize.brentq(excess, 0, 1, args=(p, h, target))
        assert_keys(problem, prior_odds=p / (1 - p), ratio=h / f, false_alarm=f, specificity=1 - f)


def holds_for(equation, joint, names):
    """Evaluates an equation as it is shown, on a joint table of three events."""

    def chance(events):
        index = {event[-1]: int("¬" not in event) for event in events.split(",") if event}
        return joint[tuple(index.get(name, slice(None)) for name in names)].sum()

    def term(match):
        event, _, given = match[1].partition("|")
        return f"({chance(f'{event},{given}') / chance(given)})"

    arithmetic = re.sub(r"P\((.*?)\)", term, "".join(equation.split())).replace(")(", ")*(")
    return math.isclose(*map(eval, arithmetic.split("=")))


def test_which_equations():
    joint = share(np.random.default_rng(0).random((2, 2, 2)))
    for problem in problems("which-equations"):
        part, names = problem.parts["hold"], problem.params["names"]
        equations = [option.plain for option in part.options.values()]
        assert part.key == {each for each in equations if holds_for(each, joint, names)}


def test_how_you_found_out():
    for problem in problems("how-you-found-out"):
        n, p = params(problem, "n p")
        groups = np.array(list(product([1, 0], repeat=n)))
        priors = np.where(groups, p, 1 - p).prod(axis=1)
        told, seen = priors * groups.max(axis=1), priors * groups.mean(axis=1)
        assert_keys(problem, evidence=told.sum(), asked=share(told)[0], looked=share(seen)[0])


def test_monty_hall():
    switches = set()
    for problem in problems("monty-hall", 60):
        priors, mine, other, opened, habit = params(problem, "priors mine other opened habit")
        host, draught = {}, {}
        for prize, prior in enumerate(priors.values(), 1):
            may_open = {1, 2, 3} - {mine, prize}
            host[prize] = prior * (opened in may_open) * (habit if len(may_open) == 2 else 1)
            draught[prize] = prior * (prize != opened) / 2
        evidence, accident = sum(host.values()), draught[other] / sum(draught.values())
        assert_keys(problem, evidence=evidence, switch=host[other] / evidence, accident=accident)
        switches.add((problem.parts["switch"].key, problem.parts["accident"].key))
    assert (Fraction(2, 3), Fraction(1, 2)) in switches  # the classic game


def test_continuous_observation():
    for problem in problems("continuous-observation"):
        x, means, spreads, priors = params(problem, "x means spreads priors")
        kinds = stats.norm(means, spreads)
        nearby = kinds.cdf(x + 1e-4) - kinds.cdf(x - 1e-4)
        first, second = kinds.pdf(x)
        assert_keys(problem, first=first, second=second, posterior=share(nearby * priors)[0])


def test_naive_bayes():
    for problem in problems("naive-bayes"):
        prior, first, second, present, many = params(problem, "prior first second present many")
        ways = stats.bernoulli.pmf(present, [first, second]).prod(axis=1) * [prior, 1 - prior]
        assert_keys(problem, with_class=ways[0], without_class=ways[1], posterior=share(ways)[0])
        assert_keys(problem, parameters=2 * many + 1)


def test_discrete_posterior():
    for problem in problems("discrete-posterior"):
        priors, rates, (successes, failures) = params(problem, "priors rates counts")
        posterior = share(stats.binom.pmf(successes, successes + failures, rates) * priors)
        one, two = (posterior @ stats.binom.pmf(n, n, rates) for n in (1, 2))
        assert_keys(problem, posterior=posterior, next=one, pair=two)


def test_conjugate_priors():
    unknowns = {"coin": "Beta", "shot": "Beta", "spinner": "Dirichlet", "sensor": "Gaussian"}
    grid = np.linspace(0.1, 8, 20)
    for problem in problems("conjugate-priors"):
        a, b, counts = params(problem, "a b counts")
        alpha, beta, family = (part.key for part in problem.parts.values())
        likelihood = stats.poisson.pmf(counts, grid[:, None]).prod(axis=1)
        weights = stats.gamma.pdf(grid, a, scale=1 / b) * likelihood
        assert share(weights) == pytest.approx(share(stats.gamma.pdf(grid, alpha, scale=1 / beta)))
        asked = problem.parts["family"].ask.plain
        assert family == next((unknowns[word] for word in unknowns if word in asked), "Gamma")


def test_repeated_tests():
    for problem in problems("repeated-tests"):
        p, h, f, results = params(problem, "prevalence sensitivity false_alarm results")
        for n, part in enumerate(["first", "second", "third"], 1):
            likelihoods = stats.binom.pmf(results[:n].count("+"), n, [h, f])
            assert_keys(problem, **{part: share(likelihoods * [p, 1 - p])[0]})


def test_fair_or_biased():
    def fair(flips, prior, bias):
        likelihoods = stats.binom.pmf(flips.count("H"), len(flips), [0.5, bias])
        return share(likelihoods * [prior, 1 - prior])[0]

    verdicts = Counter()
    for problem in problems("fair-or-biased", 150):
        flips, other, prior, bias = params(problem, "flips other prior bias")
        first, last, instead = (fair(each, prior, bias) for each in (flips[0], flips, other))
        rest = math.prod(bias if flip == "H" else 1 - bias for flip in flips[1:])
        assert_keys(problem, first=first, rest=rest, last=last)
        verdict = "same" if instead == last else "higher" if instead > last else "lower"
        assert problem.parts["reordered"].key.endswith(verdict)
        verdicts[verdict] += 1
    assert len(verdicts) == 3 and min(verdicts.values()) > 35


def test_log_likelihoods():
    for problem in problems("log-likelihoods"):
        n, heads, prior, *rates = params(problem, "trials heads prior rate_a rate_b")
        exact = [r**heads * (1 - r) ** (n - heads) for r in map(Fraction, map(str, rates))]
        assert list(map(float, exact)) == [0, 0]  # they do underflow
        a, b = (math.log(each.numerator) - math.log(each.denominator) for each in exact)
        posterior = share(stats.binom.pmf(heads, n, rates) * [prior, 1 - prior])[0]
        assert_keys(problem, log_a=a, log_b=b, posterior=posterior)


def test_beta_update():
    for problem in problems("beta-update"):
        a, b, heads, n = params(problem, "a b heads trials")
        alpha, beta = a + heads, b + n - heads
        assert_keys(problem, alpha=alpha, beta=beta, next=stats.beta.mean(alpha, beta))
        grid = np.linspace(0, 1, 1001)
        peak = grid[np.argmax(stats.beta.pdf(grid, a, b) * stats.binom.pmf(heads, n, grid))]
        assert float(problem.parts["mode"].key) == pytest.approx(peak, abs=0.001)


def test_beta_density():
    def weight(theta, a, b, heads, n):
        return theta ** (a - 1 + heads) * (1 - theta) ** (b - 1 + n - heads)

    for problem in problems("beta-density"):
        theta, a, b, heads, n = params(problem, "theta a b heads trials")
        assert_keys(
            problem,
            likelihood=stats.binom.pmf(heads, n, theta),
            constant=1 / integrate.quad(weight, 0, 1, args=(a, b, heads, n))[0],
            density=stats.beta.pdf(theta, a + heads, b + n - heads),
        )


def test_more_data():
    for problem in problems("more-data"):
        a, b, heads, n, times = params(problem, "a b heads trials times")
        small, large = (stats.beta(a + k * heads, b + k * (n - heads)) for k in (1, times))
        assert_keys(problem, mean=small.mean(), variance=small.var(), tighter=large.var())
        assert_keys(problem, narrowing=small.std() / large.std())
        assert 1 < problem.parts["narrowing"].key < times


@pytest.mark.parametrize(
    ("id", "earlier", "later", "follow"),
    [
        ("chain-rule", "two", "three", lambda wrong, p: wrong * p["c_ab"]),
        (
            "negative-test",
            "negative",
            "missed",
            lambda wrong, p: p["prevalence"] * p["miss"] / wrong,
        ),
        ("required-specificity", "false_alarm", "specificity", lambda wrong, p: 1 - wrong),
        (
            "repeated-tests",
            "first",
            "second",
            lambda wrong, p: share(np.multiply([wrong, 1 - wrong], p["likelihoods"][1]))[0],
        ),
    ],
)
def test_an_error_is_carried(id, earlier, later, follow):
    for problem in problems(id, 10):
        wrong = round(float(problem.parts[earlier].key) * 0.613, 6)
        marks = problem.mark({earlier: str(wrong), later: f"{follow(wrong, problem.params):.6f}"})
        assert marks[earlier].verdict == "incorrect" and marks[later].score == 1
