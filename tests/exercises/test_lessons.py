"""Each exercise makes its point often enough, and none gives its own keys away."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from math import exp, log

import networkx as nx
import pytest

from grader.problems import Library, draw
from grader.problems.printed import numerals_in, value_of
from reference.arithmetic import AnyFraction

LIBRARY = Library()


@cache
def problems(id, seeds=100):
    return [draw(LIBRARY[id], seed) for seed in range(seeds)]


def share(conditions):
    conditions = list(conditions)
    return sum(conditions) / len(conditions)


def test_a_positive_test_is_often_far_from_conclusive():
    keys = [problem.parts["posterior"].key for problem in problems("positive-test")]
    assert 0.42 <= share(key < 0.25 for key in keys) <= 0.58
    assert share(key > 0.5 for key in keys) >= 0.1


def active_paths(graph, xs, ys, given):
    def passes(before, node, after):
        if graph.has_edge(before, node) and graph.has_edge(after, node):
            return not {node, *nx.descendants(graph, node)}.isdisjoint(given)
        return node not in given

    routes = (r for x in xs for y in ys for r in nx.all_simple_paths(graph.to_undirected(), x, y))
    return {tuple(route) for route in routes if all(map(passes, route, route[1:], route[2:]))}


@pytest.mark.parametrize(
    ("id", "x", "y"),
    [("d-separation", "x", "y"), ("active-paths", "x", "y"), ("separating-sets", "xs", "ys")],
)
def test_the_evidence_blocks_a_path_in_a_third_and_opens_one_in_a_third(id, x, y):
    blocks, opens = [], []
    for params in (problem.params for problem in problems(id)):
        question = nx.DiGraph(params["edges"]), params[x], params[y]
        before, after = active_paths(*question, []), active_paths(*question, params["given"])
        blocks.append(bool(before - after))
        opens.append(bool(after - before))
    assert 0.26 <= share(blocks) <= 0.41 and 0.26 <= share(opens) <= 0.41


def test_the_sets_do_not_settle_the_yes_or_no():
    for problem in problems("d-separation"):
        assert problem.params["y"] not in problem.parts["connected"].options
    guesses = (
        (set(problem.params["ys"]) <= problem.parts["largest"].key)
        == problem.parts["separated"].key
        for problem in problems("separating-sets")
    )
    assert 0.3 < share(guesses) < 0.7


def test_the_numbers_do_not_settle_the_yes_or_no():
    guesses = (
        (problem.parts["with_x"].key == problem.parts["without_x"].key)
        == problem.parts["independent"].key
        for problem in problems("structures-in-numbers")
    )
    assert 0.3 < share(guesses) < 0.7
    for problem in problems("conditional-independence", 30):
        # Each number is about one variable, and a message is about its own part.
        asked = [part.ask.plain.partition("|")[0] for part in problem.parts.values()]
        assert not any("X" in ask and "Y" in ask for ask in asked[:3])
        assert not problem.parts["marginally"].mistaken_answers()


@pytest.mark.parametrize("id", ["bayes-terms", "joint-parameters"])
def test_a_key_typed_into_another_part_is_not_identified(id):
    for problem in problems(id, 20):
        for part in problem.parts.values():
            others = [other for other in problem.parts.values() if other.key != part.key]
            named = {problem.mark({part.id: other.answer})[part.id].mistake for other in others}
            assert id != "bayes-terms" or named <= {None, "terms_confused"}
            said = " ".join(part.say(mistake).plain for mistake in named - {None})
            assert not re.search(r"looks like (P\(|the number of free)", said)


def numbers_in(texts):
    return {value_of(numeral) for text in texts for numeral in numerals_in(text.plain)}


@pytest.mark.parametrize("id", LIBRARY.paths)
def test_no_question_hint_or_message_always_prints_a_key(id):
    printed = Counter()
    for problem in problems(id, 6):
        parts = problem.parts.values()
        texts = [text for part in parts for text in (part.ask, *part.hints)]
        texts += [part.say(mistake) for part in parts for mistake in part.spec.mistakes]
        shown = numbers_in(texts) - numbers_in([problem.statement])
        printed.update(p.id for p in parts if isinstance(p.key, AnyFraction) and p.key in shown)
    chosen_from_a_list = {"plausibility-ranking": ["chance"]}
    assert [part for part in printed if printed[part] == 6] == chosen_from_a_list.get(id, [])


def test_the_decimal_places_that_the_statement_asks_for_earn_the_marks():
    for problem in problems("log-likelihoods"):
        assert re.findall(r"(\w+)\s+decimal\s+places", problem.statement.plain) == ["six", "two"]
        heads, tails, prior = (problem.params[name] for name in ("heads", "tails", "prior"))
        a, b = (
            round(heads * round(log(rate), 6) + tails * round(log(1 - rate), 6), 2)
            for rate in (problem.params["rate_a"], problem.params["rate_b"])
        )
        posterior = f"{1 / (1 + (1 - prior) / prior * exp(b - a)):.4g}"
        marks = problem.mark({"log_a": str(a), "log_b": str(b), "posterior": posterior})
        assert [mark.verdict for mark in marks.values()] == ["correct"] * 3
        assert problem.mark({"posterior": posterior})["posterior"].verdict == "correct"


def test_every_instruction_about_precision_has_a_test():
    """Those about tables of Φ are followed in test_foundations_distributions.py."""
    precision = re.compile(r"decimal\s+place|-place|significant\s+(digit|figure)|\bround\s+to")
    assert {each.id for each in LIBRARY if precision.search(each.source)} == {
        *("gaussian-intervals", "gaussian-difference", "central-limit", "mixture-density"),
        "log-likelihoods",
    }


def test_the_satellite_is_sometimes_the_textbooks():
    keys = [
        (p.parts["network"].key, p.parts["joint"].key) for p in problems("satellite-parameters")
    ]
    assert share(pair == (10, 31) for pair in keys) >= 0.1


def test_the_stories_have_plausible_numbers():
    for problem in problems("total-probability", 30):
        assert all(low < high for low, high in pairwise(problem.params["rates"]))
    for problem in problems("assignment-probability", 30):
        tables = problem.params["net"]["tables"]
        for table in tables.values():  # a cause makes its effect likelier
            trues = [row[1] for row in table["rows"]]
            assert (trues[0], trues[-1]) == (min(trues), max(trues))
        if "accident" in problem.statement.plain:
            assert tables["A"]["rows"][1][1] <= 0.1


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("marginals", "marginal-density"),
        ("independence-test", "gaussian-difference"),
        ("gaussian-difference", "central-limit"),
        ("mean-and-variance", "mixture-moments"),
        ("required-specificity", "log-likelihoods"),
        ("satellite-factorisation", "invalid-network"),
        ("factor-product", "variable-elimination"),
        ("d-separation", "markov-blanket"),
        ("cpt-size", "satellite-parameters"),
        ("cpt-size", "minimal-parents"),
    ],
)
def test_an_exercise_comes_after_what_it_needs(first, then):
    ids = [exercise.id for exercise in LIBRARY]
    assert ids.index(first) < ids.index(then)
