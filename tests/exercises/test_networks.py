"""The exercises on Bayesian networks, against brute force and networkx."""

import re
from fractions import Fraction
from itertools import combinations, pairwise, permutations, product
from math import prod

import networkx as nx
import pytest

from grader.problems import Library, draw, restore
from grader.problems.storage import encode
from tests.support.effort import repeats

LIBRARY = Library()
SATELLITE = [("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")]
ORACLES = {}


def oracle(function):
    """Registers a function from an exercise's params to its keys, under the exercise's id."""
    ORACLES[function.__name__.replace("_", "-")] = function
    return function


def exact(number):
    return Fraction(str(number))


def subsets(items):
    items = sorted(items)
    return [set(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]


def apart(graph, x, y, given=()):
    return nx.is_d_separator(graph, set(x), set(y), set(given))


def arrows(edges):
    return set(map(tuple, edges))


def free_parameters(edges, states):
    graph = nx.DiGraph(list(edges))
    return sum(prod(states[p] for p in graph.pred[node]) * (states[node] - 1) for node in graph)


def cell(factor, world):
    rows = list(product(*factor["states"].values()))
    return exact(factor["values"][rows.index(tuple(world[name] for name in factor["states"]))])


def chance(net, event, given=None):
    """P(event | given), by adding up every full assignment of a true-or-false network."""

    def term(node, world):
        row = int("0" + "".join(str(int(world[parent])) for parent in node["parents"]), 2)
        return exact(node["rows"][row][world[node["name"]]])

    def total(fixed):
        names, tables = net["nodes"], net["tables"].values()
        choices = product(*([fixed[n]] if n in fixed else [False, True] for n in names))
        worlds = (dict(zip(names, states, strict=True)) for states in choices)
        return sum(prod(term(node, world) for node in tables) for world in worlds)

    return total(event | (given or {})) / total(given or {})


def some_cause_acts(strengths):
    outcomes = product([False, True], repeat=len(strengths))
    return sum(
        prod(p if acts else 1 - p for p, acts in zip(strengths, outcome, strict=True))
        for outcome in outcomes
        if any(outcome)
    )


@oracle
def factor_product(phi, psi, at, y, sizes, further, **_):
    values = [cell(phi, at | {y: s}) * cell(psi, at | {y: s}) for s in phi["states"][y]]
    return [values[at[y]], sum(values), prod(sizes) * further]


@oracle
def factor_conditioning(phi, evidence, query, hidden, **_):
    tau = [sum(cell(phi, evidence | {query: q, hidden: h}) for h in (0, 1)) for q in (0, 1)]
    return [*tau, tuple(value / sum(tau) for value in tau)]


@oracle
def invalid_network(edges, rows, **_):
    bad = [min(row) < 0 or sum(map(exact, row)) != 1 for row in rows]
    cycle = set().union(*nx.simple_cycles(nx.DiGraph(edges)))
    return [cycle, {f"row {n}" for n, is_bad in enumerate(bad, 1) if is_bad}]


@oracle
def satellite_factorisation(edges, node, **_):
    assert arrows(edges) > set(SATELLITE)
    graph = nx.DiGraph(edges)
    factors = tuple((name, set(graph.pred[name])) for name in sorted(graph))
    return [factors, {name for name, parents in factors if node in {name, *parents}}]


@oracle
def graph_from_product(written, node, **_):
    graph = nx.DiGraph(written).reverse()
    return [set(graph.edges), nx.ancestors(graph, node)]


@oracle
def assignment_probability(net, world, node, row, rest, **_):
    return [chance(net, {node: world[node]}, row), chance(net, world), chance(net, rest)]


@oracle
def markov_condition(edges, node, others, second, known, **_):
    graph = nx.DiGraph(edges)
    enough = [kept for kept in subsets(known) if apart(graph, second, set(known) - kept, kept)]
    return [{name for name in others if apart(graph, node, name, graph.pred[node])}, enough[0]]


@oracle
def satellite_parameters(states, arrow, **_):
    return [
        states["B"] * states["S"] * (states["E"] - 1),
        free_parameters(SATELLITE, states),
        prod(states.values()) - 1,
        free_parameters([*SATELLITE, arrow], states),
    ]


@oracle
def predicting_effects(net, middle, signs, **_):
    return [chance(net, dict.fromkeys(names, True)) for names in ([middle], signs[:1], signs)]


@oracle
def satellite_enumeration(net, cause, seen, **_):
    joints = [chance(net, seen | {cause: state}) for state in (True, False)]
    return [chance(net, {"E": True}, {cause: True}), *joints, chance(net, {cause: True}, seen)]


@oracle
def explaining_away(net, cause, rival, **_):
    tests = [{}, {rival: True}, {rival: False}]
    suspected, explained, cleared = (chance(net, {cause: True}, {"E": True} | t) for t in tests)
    assert 2 * explained < suspected < cleared  # as the solution says
    return [chance(net, {"E": True}), suspected, explained, cleared]


@oracle
def variable_elimination(net, a, b, seen, **_):
    taus = [chance(net, seen, {name: state}) for name in (b, a) for state in (True, False)]
    return [*taus, chance(net, {a: True}, seen)]


@oracle
def elimination_cost(edges, x, y, states, **_):
    moral = nx.moral_graph(nx.DiGraph(edges))
    first = set(moral[x])
    moral.add_edges_from(combinations(first, 2))
    second = set(moral[y]) - {x}
    return [first, second, prod(states[name] for name in second)]


@oracle
def three_structures(story, x, y, z, **_):
    edges, given = {
        "chain": ({(x, y), (y, z)}, y),
        "fork": ({(y, x), (y, z)}, y),
        "collider": ({(x, y), (z, y)}, "nothing"),
    }[story["shape"]]
    return [edges, story["shape"], f"{min(x, z)} and {max(x, z)}, given {given}"]


@oracle
def structures_in_numbers(net, seen, edges, turned, **_):
    beliefs = [chance(net, {"Z": True}, seen | {"X": state}) for state in (True, False)]
    assert (beliefs[0] == beliefs[1]) == apart(nx.DiGraph(edges), "X", "Z", seen)
    redrawn = nx.DiGraph([edge[::-1] if edge == turned else edge for edge in edges])
    return [*beliefs, apart(redrawn, "X", "Z", seen)]


@oracle
def active_paths(edges, x, y, given, found, **_):
    graph, routes = nx.DiGraph(edges), [path["nodes"] for path in found]
    assert sorted(routes) == sorted(nx.all_simple_paths(graph.to_undirected(), x, y))

    def colliders(route):
        alone = graph.edge_subgraph([*pairwise(route), *pairwise(route[::-1])])
        return {node for node, count in alone.in_degree if count == 2}

    def is_active(route):
        opened = all({c, *nx.descendants(graph, c)} & set(given) for c in colliders(route))
        return opened and not (set(route) - colliders(route)) & set(given)

    active = {f"path {n}" for n, route in enumerate(routes, 1) if is_active(route)}
    assert bool(active) != apart(graph, x, y, given)
    return [colliders(routes[-1]), active]


@oracle
def satellite_separation(edges, a, b, x, y, given, **_):
    graph = nx.DiGraph(edges)
    assert apart(graph, a, b)
    opening = {name for name in set(graph) - {a, b} if not apart(graph, a, b, name)}
    return [opening, apart(graph, x, y, given)]


@oracle
def separating_sets(edges, xs, ys, given, instead, others, **_):
    graph = nx.DiGraph(edges)
    largest = max((s for s in subsets(others) if apart(graph, xs, s, instead)), key=len)
    return [apart(graph, xs, ys, given), largest]


@oracle
def minimal_parents(edges, order, states, **_):
    graph, parents = nx.DiGraph(edges), {}
    for k, node in enumerate(order):
        earlier = set(order[:k])
        parents[node] = next(s for s in subsets(earlier) if apart(graph, node, earlier - s, s))
    built = {(parent, node) for node in order for parent in parents[node]}
    return [parents[order[-1]], built, free_parameters(built, dict.fromkeys(order, states))]


@oracle
def noisy_or(q, absent, many, **_):
    strengths = [1 - exact(p) for p in q]
    present = strengths[:absent] + strengths[absent + 1 :]
    return [some_cause_acts(present), some_cause_acts(strengths), 2**many, many]


@oracle
def leaky_noisy_or(q, leak, alone, measured, many, **_):
    strengths, leak = [1 - exact(p) for p in q], exact(leak)
    assert some_cause_acts([strengths[2], leak]) == exact(measured)
    rows = [some_cause_acts([*causes, leak]) for causes in ([strengths[alone]], strengths[:2])]
    return [*rows, exact(q[2]), many + 1]


@oracle
def factor_table(phi, psi, x, y, z, **_):
    worlds = [dict(zip((x, y, z), states, strict=True)) for states in product([0, 1], repeat=3)]
    cells = [cell(phi, world) * cell(psi, world) for world in worlds]
    return [tuple(cells), tuple(cells[n] + cells[n + 2] for n in (0, 1, 4, 5))]


@oracle
def satellite_signs(net, **_):
    seen = {"D": True}
    return [chance(net, seen), chance(net, {"E": True}, seen), chance(net, {"C": True}, seen)]


@oracle
def markov_blanket(edges, node, second, **_):
    graph = nx.DiGraph(edges)
    others = set(graph) - {node}
    blanket = next(s for s in subsets(others) if apart(graph, node, others - s, s))
    return [blanket, {name for name in graph if second in {name, *graph.pred[name]}}]


def independences(graph):
    return {
        (x, y, frozenset(seen))
        for x, y in combinations(sorted(graph), 2)
        if not graph.has_edge(x, y) and not graph.has_edge(y, x)
        for seen in subsets(set(graph) - {x, y})
        if apart(graph, x, y, seen)
    }


def test_markov_equivalence():
    for problem in problems("markov-equivalence", 8):
        edges, listed = problem.params["edges"], problem.params["listed"]
        graph = nx.DiGraph(edges)
        turned = {n: nx.DiGraph([e[::-1] if e in listed[n] else e for e in edges]) for n in listed}
        stated = independences(graph)
        assert [part.key for part in problem.parts.values()] == [
            {middle for _, middle, _ in nx.dag.v_structures(graph)},
            {label for label in turned if independences(turned[label]) == stated},
        ]


def test_which_independences():
    for problem in problems("which-independences"):
        graph, part = nx.DiGraph(problem.params["edges"]), problem.parts["hold"]
        shown = {text.plain: re.findall("[A-F]", text.plain) for text in part.options.values()}
        assert part.key == {s for s, (x, y, *seen) in shown.items() if apart(graph, x, y, seen)}


@oracle
def network_from_story(sentences, story, states, **_):
    def arrow(sentence):
        places = {sentence.lower().find(phrase.lower()): n for n, phrase in story["means"].items()}
        ends = tuple(places[place] for place in sorted(places) if place >= 0)
        return ends[::-1] if re.search("sign of|result from", sentence) else ends

    edges = set(map(arrow, sentences))
    assert len(states) in (5, 6)
    return [edges, free_parameters(edges, states)]


def elimination_cost_of(edges, order, states):
    moral, sizes = nx.moral_graph(nx.DiGraph(edges)), []
    for node in order:
        sizes.append(prod(states[name] for name in [node, *moral[node]]))
        moral.add_edges_from(combinations(list(moral[node]), 2))
        moral.remove_node(node)
    return max(sizes)


def test_every_cheapest_elimination_order_is_right_and_no_other():
    for problem in problems("elimination-order", 15):
        edges, proposal, states = (problem.params[n] for n in ("edges", "proposal", "states"))
        costs = {o: elimination_cost_of(edges, o, states) for o in permutations(proposal)}
        assert problem.parts["cost"].key == costs[tuple(proposal)]
        right = {order for order in costs if marked(problem, "order", order).verdict == "correct"}
        assert right == {order for order in costs if costs[order] == min(costs.values())}


def problems(id, count=None):
    return (draw(LIBRARY[id], seed) for seed in range(count or repeats(30)))


def marked(problem, part, names):
    return problem.mark({part: ", ".join(names) or "none"})[part]


@pytest.mark.parametrize("id", ORACLES)
def test_keys(id):
    for problem in problems(id):
        assert [part.key for part in problem.parts.values()] == ORACLES[id](**problem.params)


def test_every_minimal_separator_is_right_and_no_other_set():
    for problem in problems("minimal-separator"):
        edges, x, y, others = (problem.params[name] for name in ("edges", "x", "y", "others"))
        graph = nx.DiGraph(edges)
        minimal = [s for s in subsets(others) if nx.is_minimal_d_separator(graph, x, y, s)]
        for names in subsets(others):
            mark = marked(problem, "separator", names)
            assert (mark.verdict == "correct") == (names in minimal)
            assert (mark.mistake == "separator_not_minimal") == any(
                s < names and apart(graph, x, y, names) for s in minimal
            )
        assert problem.parts["useful"].key == set().union(*minimal)


def test_a_minimal_separator_need_not_be_the_smallest():
    exercise = LIBRARY["minimal-separator"]
    edges = [("A", "X"), ("A", "B"), ("B", "X"), ("C", "B"), ("C", "Y")]
    params = {"edges": encode(edges), "nodes": encode(list("XYABC"))}
    parts = {part: list("ABC") for part in exercise.parts}
    stored = {"spec": exercise.version, "params": params, "parts": parts, "saw": []}
    problem = restore(exercise, stored)
    marks = {names: marked(problem, "separator", names) for names in ("C", "AB", "B", "AC")}
    assert {names: mark.mistake or mark.verdict for names, mark in marks.items()} == {
        "C": "correct",
        "AB": "correct",
        "B": "collider_opened",
        "AC": "separator_not_minimal",
    }


def test_every_causal_order_is_right_and_no_other():
    for problem in problems("causal-order"):
        graph, proposal = nx.DiGraph(problem.params["edges"]), problem.params["proposal"]
        orders = set(map(tuple, nx.all_topological_sorts(graph)))
        for order in [*orders, *list(permutations(proposal))[::60]]:
            assert (marked(problem, "order", order).verdict == "correct") == (order in orders)
        early = {node for k, node in enumerate(proposal) if set(graph.pred[node]) & {*proposal[k:]}}
        before = [set(order[: order.index(problem.params["node"])]) for order in orders]
        assert problem.parts["early"].key == early
        assert problem.parts["before"].key == set.intersection(*before)


@pytest.mark.parametrize(
    ("id", "part"),
    [
        ("structures-in-numbers", "independent"),
        ("satellite-separation", "separated"),
        ("separating-sets", "separated"),
    ],
)
def test_yes_and_no_are_balanced(id, part):
    assert 80 <= sum(problem.parts[part].key for problem in problems(id, 200)) <= 120
