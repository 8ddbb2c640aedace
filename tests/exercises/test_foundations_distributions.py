"""The keys of the first two topics, against oracles that share no code with `reference`."""

from collections import Counter
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scipy import integrate, stats

from grader.problems import Library, draw
from tests.support.effort import repeats

LIBRARY = Library()
ORACLES = {}


def oracle(keys):
    """Registers a function from an exercise's params, by name, to the keys of its parts."""
    ORACLES[keys.__name__.replace("_", "-")] = keys
    return keys


def problems(id, seeds=None):
    return (draw(LIBRARY[id], seed) for seed in range(seeds or repeats(30)))


def area(f, low, high):
    return integrate.quad(f, low, high)[0]


def downwards(comparisons):
    return [(a, b) if sign == ">" else (b, a) for a, sign, b in comparisons]


@oracle
def plausibility_ranking(comparisons, twin, numbers, **_):
    (order,) = (
        order
        for order in permutations("ABCDE")
        if all(order.index(a) < order.index(b) for a, b in downwards(comparisons))
    )
    above = nx.ancestors(nx.DiGraph(downwards(comparisons)), twin)
    return [order, above, sorted(numbers)[4 - len(above)]]


@oracle
def unrankable_beliefs(lists, story, **_):
    graphs = [nx.DiGraph(downwards(comparisons)) for comparisons in lists]
    (sound,) = filter(nx.is_directed_acyclic_graph, graphs)
    (circle,) = (cycle for graph in graphs for cycle in nx.simple_cycles(graph))
    (pair,) = (
        {a, b}
        for a, b in combinations("ABCDE", 2)
        if not nx.has_path(sound, a, b) and not nx.has_path(sound, b, a)
    )
    whose = "first" if sound is graphs[1] else "second"
    return [f"the {whose} {story['who']}'s", set(circle), pair]


@oracle
def broken_axioms(numbers, pair, last, claimed, **_):
    either, total = sum(numbers[name] for name in pair), sum(numbers.values())
    fails = {
        "non-negativity": min(claimed, *numbers.values()) < 0,
        "normalisation": not np.isclose(total, 1),
        "additivity": not np.isclose(either, claimed),
    }
    return [either, 1 - total + numbers[last], {axiom for axiom in fails if fails[axiom]}]


@oracle
def disjoint_events(a, b, c, **_):
    return [1 - c, a + b, 1 - a - b - c]


@oracle
def inclusion_exclusion(a, b, both, **_):
    a, b, both = (round(100 * p) for p in (a, b, both))
    first, second = set(range(a)), set(range(a - both, a - both + b))
    events = first | second, set(range(100)) - first - second, first ^ second
    return [len(event) / 100 for event in events]


@oracle
def total_probability(shares, rates, **_):
    return [shares[0] * rates[0], np.average(rates, weights=shares)]


@oracle
def mass_functions(weights, proposals, **_):
    valid = {name for name, row in proposals.items() if min(row) >= 0 and np.isclose(sum(row), 1)}
    return [1 / sum(weights), np.divide(weights, sum(weights)), valid]


@oracle
def loaded_die(sides, face, p, limit, **_):
    faces, other = np.arange(1, sides + 1), (1 - p) / (sides - 1)
    die = stats.rv_discrete(values=(faces, np.where(faces == face, p, other)))
    return [other, die.cdf(limit), sides - 1]


@oracle
def discrete_cdf(totals, k, low, high, step, **_):
    x = stats.rv_discrete(values=(range(6), np.diff([0, *totals.values()])))
    return [
        x.pmf(k),
        x.pmf(range(k, 6)).sum(),
        x.pmf(range(low, high + 1)).sum(),
        x.cdf(step + 0.5),
    ]


@oracle
def mean_and_variance(values, masses, scale, shift, **_):
    x, y = (
        stats.rv_discrete(values=(points, list(masses.values())))
        for points in (values, [scale * value + shift for value in values])
    )
    return [x.mean(), x.moment(2), x.var(), y.var()]


@oracle
def uniform_density(low, high, start, end, per, **_):
    x, y = (stats.uniform(scale * low, scale * (high - low)) for scale in (1, per))
    assert x.pdf(start) > 1
    return [x.pdf(start), x.cdf(end) - x.cdf(start), y.pdf(per * start)]


@oracle
def normalising_constant(shape, end, low, high, **_):
    f = Polynomial(shape)
    return [1 / area(f, 0, end), area(f, low, high) / area(f, 0, end)]


@oracle
def cdf_from_density(low, peak, high, left, right, **_):
    x = stats.triang((peak - low) / (high - low), low, high - low)
    return [x.pdf(peak), x.cdf(left), x.cdf(right), x.cdf(right) - x.cdf(left)]


@oracle
def valid_cdf(candidates, density, y, **_):
    heights = {name: Polynomial(f)(np.linspace(0, 1, 101)) for name, f in candidates.items()}
    valid = {n for n, h in heights.items() if np.allclose(h[::100], [0, 1]) and min(np.diff(h)) > 0}
    g = Polynomial(density[0][2])
    return [valid, area(g, y, 1), g(y)]


@oracle
def marginal_density(a, b, c, width, depth, limit, y, **_):
    def of_x(x):
        return area(lambda y: c * (a * x + b * y), 0, depth)

    assert area(of_x, 0, width) == pytest.approx(1)
    of_y = area(lambda x: c * (a * x + b * y), 0, width)
    return [of_x(0), of_x(1) - of_x(0), area(of_x, 0, limit), of_y]


@oracle
def gaussian_intervals(mean, variance, low, high, **_):
    x = stats.norm(mean, variance**0.5)
    scores = stats.norm.ppf(x.cdf([low, high]))
    return [*scores, x.sf(high), x.cdf(high) - x.cdf(low), x.pdf(high)]


@oracle
def gaussian_difference(mean_x, var_x, mean_y, var_y, **_):
    x, y = stats.norm(mean_x, var_x**0.5), stats.norm(mean_y, var_y**0.5)
    grid = np.linspace(*x.interval(1 - 1e-12), 2001)
    return [mean_x - mean_y, var_x + var_y, integrate.trapezoid(x.pdf(grid) * y.sf(grid), grid)]


@oracle
def central_limit(n, each_mean, each_variance, limit, **_):
    average = stats.norm(each_mean, (each_variance / n) ** 0.5)
    return [n * each_mean, n * each_variance, average.sf(limit / n), average.var()]


@oracle
def mixture_density(mixture, x, **_):
    weights, means, variances = np.transpose(mixture)
    components = stats.norm(means, variances**0.5)
    return [components.pdf(x)[0], weights @ components.pdf(x), weights @ components.cdf(x)]


@oracle
def mixture_moments(weights, means, variances, **_):
    grid = np.linspace(-20, 60, 2001)
    density = stats.norm.pdf(grid[:, None], means, np.sqrt(variances)) @ weights
    mean = np.average(grid, weights=density)
    apart = stats.rv_discrete(values=(means, weights)).var()
    return [mean, apart, np.average((grid - mean) ** 2, weights=density)]


@pytest.mark.parametrize("id", ORACLES)
def test_keys(id):
    for problem in problems(id):
        for part, key in zip(problem.parts.values(), ORACLES[id](**problem.params), strict=True):
            if isinstance(key, set | tuple | str):
                assert part.key == key, (problem.seed, part.id)
            else:
                assert np.array(part.key, float) == pytest.approx(key), (problem.seed, part.id)


def phi(x, mean, variance):
    """From a table with two places of z and four of probability."""
    return round(stats.norm.cdf(round((x - mean) / variance**0.5, 2)), 4)


@pytest.mark.parametrize(
    ("id", "part", "from_table"),
    [
        ("gaussian-intervals", "above", lambda p: 1 - phi(p["high"], p["mean"], p["variance"])),
        (
            "gaussian-intervals",
            "within",
            lambda p: (
                phi(p["high"], p["mean"], p["variance"]) - phi(p["low"], p["mean"], p["variance"])
            ),
        ),
        (
            "gaussian-difference",
            "short",
            lambda p: phi(p["mean_y"], p["mean_x"], p["var_x"] + p["var_y"]),
        ),
        (
            "central-limit",
            "above",
            lambda p: 1 - phi(p["limit"], p["n"] * p["each_mean"], p["n"] * p["each_variance"]),
        ),
        (
            "mixture-density",
            "below",
            lambda p: sum(w * phi(p["x"], m, v) for w, m, v in p["mixture"]),
        ),
    ],
)
def test_a_four_place_table_is_enough(id, part, from_table):
    for problem in problems(id, repeats(100)):
        assert problem.mark({part: f"{from_table(problem.params):.4f}"})[part].verdict == "correct"


@pytest.mark.parametrize(
    ("id", "earlier", "later", "onward"),
    [
        ("inclusion-exclusion", "either", "none_true", lambda wrong, p: 1 - wrong),
        ("uniform-density", "height", "rescaled", lambda wrong, p: wrong / p["per"]),
        ("gaussian-intervals", "z_high", "above", lambda wrong, p: stats.norm.sf(wrong)),
        ("central-limit", "variance", "average", lambda wrong, p: wrong / p["n"] ** 2),
        (
            "cdf-from-density",
            "height",
            "rising",
            lambda wrong, p: wrong * (p["left"] - p["low"]) ** 2 / (p["peak"] - p["low"]) / 2,
        ),
    ],
)
def test_an_error_carries(id, earlier, later, onward):
    for problem in problems(id, 10):
        wrong = round(0.713 * float(problem.parts[earlier].key), 6)
        marks = problem.mark({earlier: f"{wrong:f}", later: f"{onward(wrong, problem.params):.8f}"})
        assert (marks[earlier].verdict, marks[later].verdict) == ("incorrect", "carried")


@pytest.mark.parametrize(
    ("id", "part", "most"),
    [
        ("unrankable-beliefs", "whose", 0.6),
        ("broken-axioms", "broken", 0.25),
        ("mass-functions", "valid", 0.2),
        ("valid-cdf", "valid", 0.2),
    ],
)
def test_no_one_guess_does_well(id, part, most):
    answers = Counter(problem.parts[part].answer for problem in problems(id, 200))
    assert max(answers.values()) <= most * answers.total()
