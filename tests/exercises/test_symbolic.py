"""The exercises in symbols, against answers that are worked out here in another way."""

import re
from fractions import Fraction
from itertools import count, product
from math import prod

import networkx as nx
import pytest
import sympy
from sympy import Rational, integrate, symbols

from grader.marking import spelling
from grader.problems import Library, draw, restore
from grader.problems.language import budget

LIBRARY = Library()
DERIVATIONS = [
    id
    for id in LIBRARY.paths
    if "kind: derivation" in LIBRARY.paths[id].read_text(encoding="utf-8")
]


def problems(id, seeds=6):
    return (draw(LIBRARY[id], seed) for seed in range(seeds))


def exact(problem, *names):
    return (Rational(str(problem.params[name])) for name in names)


def assert_correct(problem, **answers):
    marks = problem.mark({part: str(answer) for part, answer in answers.items()})
    assert {part: marks[part].verdict for part in answers} == dict.fromkeys(answers, "correct")


def posterior(prior, if_true, if_false):
    return prior * if_true / (prior * if_true + (1 - prior) * if_false)


def test_density_formula():
    x, y, b = symbols("x y b", positive=True)
    for problem in problems("density-formula", 3):
        power, stretch = exact(problem, "power", "stretch")
        constant = 1 / integrate(x**power, (x, 0, b))
        cdf = constant * integrate(x**power, x)
        stretched = cdf.subs(x, y / stretch).diff(y)
        assert_correct(problem, constant=constant, cdf=cdf, stretched=stretched)


def test_posterior_formula():
    p = symbols("p")
    for problem in problems("posterior-formula", 3):
        hit, alarm, target = exact(problem, "hit", "alarm", "target")
        (threshold,) = sympy.solve(posterior(p, hit, alarm) - target)
        assert_correct(
            problem, positive=alarm + p * (hit - alarm), posterior=posterior(p, hit, alarm)
        )
        assert problem.parts["threshold"].key == Fraction(threshold.p, threshold.q)


def test_a_wrong_formula_is_carried_unless_it_makes_the_next_one_trivial():
    problem = next(problems("posterior-formula"))
    s, f = problem.params["hit"], problem.params["alarm"]
    marks = problem.mark({"positive": f"{s}p + {f}", "posterior": f"p/(p + {f}/{s})"})
    assert [marks["positive"].mistake, marks["posterior"].verdict] == [
        "unweighted_false_alarms",
        "carried",
    ]
    for positive, posterior in [(f"{s}p", "1"), ("p", f"{s}"), ("2p", f"{s}/2"), ("2", f"{s}p/2")]:
        marks = problem.mark({"positive": positive, "posterior": posterior})
        assert marks["posterior"].verdict == "incorrect"


def test_repeated_tests_formula():
    p, n, k, m = symbols("p n k m")
    for problem in problems("repeated-tests-formula"):
        hit, alarm, sure, rare = exact(problem, "hit", "alarm", "sure", "rare")
        mixed = posterior(p, hit**k * (1 - hit) ** m, alarm**k * (1 - alarm) ** m)
        assert_correct(
            problem,
            all_positive=posterior(p, hit**n, alarm**n),
            mixed_odds=mixed / (1 - mixed),
            tests_needed=next(t for t in count() if posterior(rare, hit**t, alarm**t) > sure),
        )


def test_beta_mean_formula():
    theta, w = symbols("theta w")
    for problem in problems("beta-mean-formula", 3):
        a, b, n, k = exact(problem, "a", "b", "trials", "wins")
        density = sympy.Poly(theta ** (a - 1 + k) * (1 - theta) ** (b - 1 + n - k))
        mean = (density * theta).integrate().eval(1) / density.integrate().eval(1)
        key = problem.parts["mean"].answer.replace("α", str(a)).replace("β", str(b))
        assert sympy.parse_expr(key) == mean
        (weight,) = sympy.solve(w * a / (a + b) + (1 - w) * k / n - mean) or [None]
        found = sympy.parse_expr(problem.parts["weight"].answer).subs("n", n)
        assert found == weight or a / (a + b) == k / n


def test_noisy_or_formula():
    for problem in problems("noisy-or-formula"):
        inhibitions = [sympy.Symbol(f"q_{i}") for i in problem.params["present"]]
        some = sum(
            prod(1 - q if works else q for q, works in zip(inhibitions, outcome, strict=True))
            for outcome in product([False, True], repeat=len(inhibitions))
            if any(outcome)
        )
        (leak,) = exact(problem, "leak")
        assert_correct(problem, some=some, leaky=f"{leak} + (1 - {leak})(1 - q^n)")


def sides(term):
    return [set(re.findall("¬?[A-Z]", side)) for side in term.split("|")]


@pytest.mark.parametrize("id", DERIVATIONS)
def test_a_derivation_is_marked_against_the_probability_that_it_asks_for(id):
    """A key that differs from `of` is refused on drawing, so `of` is what is left to check."""
    for problem in problems(id):
        asked = None
        for part in problem.parts.values():
            if part.kind.name == "derivation":
                if "the same probability" not in part.ask.plain:
                    asked = re.search(r"Write[^$]*?P\((.+?)\)", part.ask.plain)[1]
                assert sides(spelling.typed(part.kind.task.of)[1:]) == sides(asked)


def from_the_whole_joint(edges, events, given):
    """P(events | given) with no table left out."""
    graph = nx.DiGraph(edges)

    def marginal(fixed):
        value = {name: name for name in graph} | {event[-1]: event for event in fixed}
        tables = (
            f"P({value[name]} | {', '.join(map(value.get, graph.pred[name]))})" for name in graph
        )
        sums = (f"sum_{name}" for name in graph if name not in {event[-1] for event in fixed})
        return f"({' '.join(sums)} {' '.join(tables)})".replace(" | )", ")")

    return f"{marginal(events | given)} / {marginal(given)}"


SATELLITE = [("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")]


@pytest.mark.parametrize(
    ("id", "part"),
    [
        ("enumeration-sums", "joint"),
        ("enumeration-sums", "posterior"),
        ("elimination-sums", "first"),
        ("rewriting-in-tables", "marginal"),
        ("rewriting-in-tables", "diagnosis"),
        ("given-all-others", "posterior"),
    ],
)
def test_plain_enumeration_answers_a_question_about_tables(id, part):
    for problem in problems(id):
        edges = SATELLITE if id.endswith("sums") else problem.params["edges"]
        asked = re.search(r"P\((.+?)\)", problem.parts[part].ask.plain)[1]
        events, given, *_ = [*sides(asked), set()]
        assert_correct(problem, **{part: from_the_whole_joint(edges, events, given)})


def test_the_time_that_a_heavy_answer_takes_is_not_blamed_on_the_spec(monkeypatch):
    exercise = LIBRARY["posterior-formula"]
    problem = restore(exercise, draw(exercise, 0).stored)
    answers = {"positive": "p", "posterior": str(problem.params["hit"])}
    monkeypatch.setattr(budget, "MAX_SECONDS", 0)
    marks = problem.mark(answers)
    assert marks["posterior"].mistake == "inverse"


def test_given_all_others():
    for problem in problems("given-all-others", 20):
        graph, node = nx.DiGraph(problem.params["edges"]), problem.params["node"]
        others = set(graph) - {node}
        idle = {one for one in others if nx.is_d_separator(graph, node, one, others - {one})}
        assert problem.parts["irrelevant"].key == idle
