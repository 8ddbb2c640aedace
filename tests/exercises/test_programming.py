"""The programming exercises, against solutions that share no code with the keys or the models."""

from random import Random

import networkx as nx
import pytest

from grader.marking.programs.values import plain
from grader.problems import Library, draw
from tests.support.sandbox import needs_sandbox

pytestmark = needs_sandbox
LIBRARY = Library()
NUMPY = "import numpy as np\nfrom fractions import Fraction as F\n"
ARRAY = """
def array(f):
    out = np.zeros([max(axis) + 1 for axis in zip(*f["table"])])
    for row, value in f["table"].items():
        out[row] = value
    return out, "".join(f["variables"])
def factor(a, names):
    return {"variables": list(names), "table": dict(np.ndenumerate(a))}
def multiply(f, g):
    (a, i), (b, j) = array(f), array(g)
    both = "".join(sorted({*i, *j}))
    return factor(np.einsum(f"{i},{j}->{both}", a, b), both)
def sum_out(f, variable):
    a, i = array(f)
    return factor(a.sum(i.index(variable)), i.replace(variable, ""))
"""
ENUMERATION = """
def total(network, values):
    for name, node in network.items():
        if name not in values:
            return sum(total(network, {**values, name: state}) for state in node["states"])
    rows = {v: tuple(map(values.get, node["parents"])) for v, node in network.items()}
    return np.prod([node["table"][rows[v]][values[v]] for v, node in network.items()])
joint_probability = total
def enumerate_posterior(network, query, evidence):
    whole = total(network, evidence)
    return {s: total(network, {**evidence, query: s}) / whole for s in network[query]["states"]}
eliminate = enumerate_posterior
"""
EVERY_PATH = """
def d_separated(edges, x, y, given):
    def below(v):
        return {v}.union(*(below(b) for a, b in edges if a == v))
    def passes(a, v, b):
        is_collider = (a, v) in edges and (b, v) in edges
        return bool(below(v) & set(given)) if is_collider else v not in given
    def paths(path):
        if path[-1] == y:
            yield path
        for a, b in [*edges, *(edge[::-1] for edge in edges)]:
            if a == path[-1] != y and b not in path:
                yield from paths([*path, b])
    return not any(all(map(passes, p, p[1:], p[2:])) for p in paths([x]))
"""
# Each with the score that it earns. Three are right, but too slow or too naive for large cases.
SOLUTIONS = [
    ("posterior", "posterior = lambda p, s, f: 1 / (1 + (1 - F(p)) / F(p) * F(f) / F(s))", 1),
    (
        "update",
        "update = lambda p, l: {h: p[h] * l[h] / sum(p[k] * l[k] for k in l) for h in l}",
        1,
    ),
    (
        "many-flips",
        "def which_coin(p, b, flips):\n  p, b = np.array(p), np.array(b)\n  for c in flips:\n"
        "    p *= b if c == 'H' else 1 - b\n    p /= p.sum()\n  return p",
        1,
    ),
    (
        "many-flips",
        "def which_coin(p, b, flips):\n  p, b = np.array(p), np.array(b)\n  for c in flips:\n"
        "    p *= b if c == 'H' else 1 - b\n  return p / p.sum()",
        0.6,
    ),
    ("marginal", "marginal = lambda joint, axis: np.sum(joint, 1 - axis)", 1),
    ("condition", "condition = lambda joint, y: (joint / np.sum(joint, 0))[:, y]", 1),
    ("independence", "independent = lambda joint: np.linalg.matrix_rank(joint, 1e-9) == 1", 1),
    ("chain-rule", ENUMERATION, 1),
    ("factor-product", ARRAY, 1),
    ("sum-out", ARRAY, 1),
    ("enumeration", ENUMERATION, 1),
    ("d-separation", EVERY_PATH, 2 / 3),
    ("variable-elimination", ENUMERATION, 1 / 3),
]


def part_of(name):
    return draw(LIBRARY[f"code-{name}"], 1).parts["function"]


@pytest.mark.parametrize(("name", "source", "score"), SOLUTIONS, ids=[s[0] for s in SOLUTIONS])
def test_an_independent_solution_gets_its_score(name, source, score):
    mark = part_of(name).mark_slowly(NUMPY + source, seed=1)
    assert float(mark.score) == score, mark.feedback


def cases(name, count):
    """The arguments and the key of some cases of every group."""
    part, random = part_of(name), Random(1)
    for group in part.kind.groups:
        for inputs in (group.draw(random) for _ in range(count)):
            yield [plain(inputs[name]) for name in part.kind.arguments], plain(part.key(inputs))


def test_graph_keys_agree_with_networkx():
    verdicts = []
    for (edges, x, y, given), key in cases("d-separation", 30):
        # By the moral graph of the ancestors: `nx.is_d_separator` takes minutes on the large ones.
        graph, asked = nx.DiGraph(edges), {x, y, *given}
        moral = nx.moral_graph(
            graph.subgraph(asked.union(*(nx.ancestors(graph, v) for v in asked)))
        )
        moral.remove_nodes_from(given)
        assert key != nx.has_path(moral, x, y)
        verdicts.append(key)
    assert all(5 < sum(group) < 25 for group in (verdicts[:30], verdicts[30:]))
    for (edges, node), key in cases("markov-blanket", 30):
        assert key == set(nx.moral_graph(nx.DiGraph(edges))[node])


def test_posteriors_agree_with_pgmpy():
    from pgmpy.factors.discrete import TabularCPD  # slow, and every worker imports this file
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    for (network, query, evidence), key in cases("variable-elimination", 3):
        model = DiscreteBayesianNetwork([(p, v) for v in network for p in network[v]["parents"]])
        for name, node in network.items():
            table = [[row[state] for row in node["table"].values()] for state in (False, True)]
            model.add_cpds(TabularCPD(name, 2, table, node["parents"], [2] * len(node["parents"])))
        places = {name: place for place, name in enumerate(network)}
        assert len(network) < 30 or all(0 < places[b] - places[a] <= 3 for a, b in model.edges)
        seen = {name: int(value) for name, value in evidence.items()}
        found = VariableElimination(model).query([query], seen, show_progress=False)
        assert [key[False], key[True]] == pytest.approx(found.values)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "mistake"),
    [
        ("posterior", "hit / (hit + (1 - prior) * false_alarm)", "hit", "forgot_to_normalise"),
        ("posterior", "(1 - prior) * ", "", "unweighted_false_alarms"),
        ("update", "p / evidence", "p", "forgot_to_normalise"),
        ("many-flips", "log(p) + ", "", "base_rate_ignored"),
        ("marginal", "axis == 0", "axis == 1", "other_axis"),
        ("condition", "p / sum(column)", "p", "forgot_to_normalise"),
        ("independence", "all(", "any(", "one_cell_taken_as_enough"),
        ("factor-product", "p * q", "p + q", "added_for_multiplied"),
        ("sum-out", "table.get(rest, 0) + ", "", "rows_overwritten_instead_of_added"),
        ("enumeration", "weight / total", "weight", "forgot_to_normalise"),
        ("markov-blanket", " - {node}", "", "variable_itself_included"),
        (
            "d-separation",
            "(node in given) == from_parent",
            "node not in given",
            "collider_treated_as_a_chain",
        ),
    ],
)
def test_a_bug_is_named(name, right, wrong, mistake):
    part = part_of(name)
    assert right in part.answer
    assert part.mark_slowly(part.answer.replace(right, wrong), seed=1).mistake == mistake
