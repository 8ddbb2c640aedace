from fractions import Fraction
from random import Random

import networkx as nx
import pytest

from grader.problems import SpecError
from grader.problems.helpers import GROUPS, HELPERS
from grader.problems.helpers.chance import drawing_with
from grader.problems.helpers.separation import METHODS
from grader.problems.language.writing import write
from tests.problems.specs import evaluate


def draws(source, count=100):
    with drawing_with(Random(0)):
        return [evaluate(source) for _ in range(count)]


def test_no_helper_hides_another():
    assert sum(map(len, GROUPS.values())) == len(HELPERS)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "[round(0.125, 2), round(-2.5), int(-2.7), floor(-2.5), ceil(2.1)]",
            "0.13, -3, -2, -3, 3",
        ),
        ("[sqrt(4 / 9), abs(-2), comb(5, 2), factorial(4), log(8, 2)]", "2/3, 2, 10, 24, 3"),
        ("[number('5%'), number('-1/4'), prod([0.5, 3]), min(2, 1)]", "0.05, -0.25, 1.5, 1"),
        ("[argmax({'a': 1, 'b': 2}), argmax([3, 1]), distinct([1, 1.0])]", "b, 0, no"),
        ("flatten(transpose([[1, 2], [3, 4]]))", "1, 3, 2, 4"),
        ("[join(row, '') for row in assignments('ab', [0, 1])]", "a0, a1, b0, b1"),
        (
            "[decimals(0.5, 2), operand(-2), spelled(3), plural(2, 'row')]",
            "0.50, (-2), three, rows",
        ),
        ("[words([]), words('A'), words('ABC', 'or')]", "nothing, A, A, B or C"),
        ("[braces([]), braces('AB'), capitalized('the LED')]", "∅, {A, B}, The LED"),
        ("event({'B': yes, 'S': no, 'X': 2})", "B, ¬S, X = 2"),
        ("factors(factorization([('A', 'B')]))", "P(A) P(B | A)"),
        ("corners(triangular_density(0, 1, 4))", "0, 0, 1, 0.5, 4, 0"),
    ],
)
def test_plain_helpers(source, text):
    assert write(evaluate(source)) == text


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("network_tables(satellite())", "0.96"),
        ("network_tables(satellite(), 'D')", "0.97"),
        ("show_factor(satellite().factor('C'))", "0.98"),
        ("gaussian_plot(0, 4, shade=[1, None], x_label='height')", "height"),
        ("mixture_plot([(0.3, -2, 1), (0.7, 3, 4)], x_label='wait')", "wait"),
        ("beta_plot({'after': beta_update(1, 1, 7, 3), 'before': (0.5, 0.5)})", "before"),
        ("density_plot(corners([(0, 1, [0, 0, 3])]), shade=[0, 0.5], x_label='load')", "load"),
    ],
)
def test_figures_have_both_forms(source, words):
    figure = evaluate(source)
    assert words in figure.html
    assert words in figure.plain


def test_between_reaches_both_ends_exactly():
    assert set(draws("between(0.1, 0.3, 0.1)")) == {Fraction(n, 10) for n in (1, 2, 3)}


@pytest.mark.parametrize(
    "source",
    [
        "between(0.1, 0.9)",
        "between(2, 1)",
        "pick([])",
        "pick([1, 2], [1])",
        "sample([1], 2)",
        "random_distribution(3, 0.3)",
        "random_distribution(11, 0.1)",
        "random_dag(4, 2)",
        "d_separated_wrongly('guess', [('A', 'B')], 'A', 'B')",
    ],
)
def test_requests_that_cannot_be_met(source):
    with pytest.raises(SpecError):
        draws(source, 1)


def test_weights():
    assert set(draws("pick('abc', [1, 0, 2])")) == {"a", "c"}


def test_tables_sum_to_one_in_steps():
    for table in draws("random_joint([2, 3, 2], 0.02, least=0.04)"):
        cells = [cell for layer in table for row in layer for cell in row]
        assert (len(table), len(table[0]), len(cells), sum(cells)) == (2, 3, 12, 1)
        assert all(cell >= Fraction("0.04") and (cell * 50).denominator == 1 for cell in cells)
    assert all(draws("is_independent(random_joint([2, 3], independent=yes))", 20))
    assert list(draws("random_distribution(['u', 'v'])", 1)[0]) == ["u", "v"]


@pytest.mark.parametrize(("arrows", "most"), [(5, 1), (5, 3), (9, 2), (15, 5)])
def test_random_dags_are_connected_and_acyclic(arrows, most):
    for edges in draws(f"random_dag(6, {arrows}, {most})", 30):
        graph = nx.DiGraph(edges)
        assert nx.is_directed_acyclic_graph(graph) and nx.is_weakly_connected(graph)
        assert (len(graph), len(edges)) == (6, arrows)
        assert max(degree for _, degree in graph.in_degree) <= most


def test_random_networks_have_no_certainties():
    for net in draws("random_network([('A', 'C'), ('B', 'C')], {'A': range(3)}, 0.1)", 20):
        assert net.free_parameters == 2 + 1 + 6
        assert all(0 < p < 1 for node in net.tables.values() for row in node.rows for p in row)


def test_each_cause_makes_its_effect_likelier():
    for net in draws("random_causal_network([('A', 'D'), ('B', 'D'), ('C', 'D')])", 20):
        chances = [row[True] for row in net.tables["D"].rows]
        assert 0 < chances[0] <= Fraction(1, 5) and chances[-1] < 1
        assert all(chances[n] < chances[n | on] for n in range(8) for on in (1, 2, 4) if not n & on)


@pytest.mark.parametrize(
    ("arrows", "given", "wrong"),
    [
        ("XC YC", "C", {"observed_collider_blocks"}),
        ("XC YC CD", "D", {"descendant_overlooked"}),
        ("XC YC", "", {"collider_open"}),
        ("XA AY XB BC CY", "A", {"one_path"}),
        ("XA AY", "A", set()),
    ],
)
def test_each_wrong_method_fails_on_its_own_graph(arrows, given, wrong):
    names = {"g": [tuple(arrow) for arrow in arrows.split()], "z": list(given)}
    source = "d_separated_wrongly(m, g, 'X', 'Y', z) != d_separated(g, 'X', 'Y', z)"
    assert {m for m in METHODS if evaluate(source, m=m, **names)} == wrong
    assert {
        m
        for m in METHODS
        if evaluate("d_connected_wrongly(m, g, 'X', z)", m=m, **names) is not None
    } >= wrong
