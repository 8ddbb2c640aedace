"""The four core exercises against oracles that share no code with them."""

from collections import Counter
from fractions import Fraction
from itertools import product

import networkx as nx

from grader.problems import Library, draw


def problems(id):
    exercise = Library()[id]
    return (draw(exercise, seed) for seed in range(300))


def exact(number):
    return Fraction(str(number))


def diagnosed(problem, part, typed):
    mark = problem.mark({part: str(typed)})[part]
    return mark.verdict == "incorrect" and mark.mistake is not None


def test_positive_test():
    for problem in problems("positive-test"):
        p, h, f = (exact(problem.params[n]) for n in ("prevalence", "sensitivity", "false_alarm"))
        positive = p * h + (1 - p) * f
        posterior = p * h / positive
        assert (problem.parts["positive"].key, problem.parts["posterior"].key) == (
            positive,
            posterior,
        )
        assert all(f"{float(100 * rate):g}%" in problem.statement.plain for rate in (p, h, f))
        if problem.seed < 100:
            specificity = p * h / (p * h + (1 - p) * (1 - f))
            wrong = [h, p * h, p, h - f, 1 - f, h / (h + f), positive, specificity, 1 - posterior]
            assert all(diagnosed(problem, "posterior", number) for number in wrong)


def test_marginals():
    shapes = set()
    for problem in problems("marginals"):
        joint = [list(map(exact, row)) for row in problem.params["joint"]]
        x, y = tuple(map(sum, joint)), tuple(map(sum, zip(*joint, strict=True)))
        row, column = problem.params["row"], problem.params["column"]
        keys = [part.key for part in problem.parts.values()]
        assert keys == [x, y, joint[row][column] / y[column]]
        shapes.add((len(x), len(y)))
    assert len(shapes) == 4


def test_d_separation():
    verdicts, exposed = Counter(), Counter()
    for problem in problems("d-separation"):
        graph, x, y, given = (problem.params[name] for name in ("edges", "x", "y", "given"))
        graph = nx.DiGraph(graph)
        others = set(graph) - {x, *given}
        connected = {node for node in others if not nx.is_d_separator(graph, x, node, set(given))}
        assert problem.parts["connected"].key == connected - {y}
        assert problem.parts["separated"].answer == ("no" if y in connected else "yes")
        verdicts[y in connected] += 1
        exposed.update(problem.parts["separated"].mistaken_answers().keys())
    assert 130 < verdicts[True] < 170
    assert len(exposed) == 4 and min(exposed.values()) > 20


def test_cpt_size():
    for problem in problems("cpt-size"):
        k, sizes = problem.params["states"], problem.params["parent_states"]
        cells = list(product(range(k), *map(range, sizes)))
        free = sum(cell[0] != 0 for cell in cells)
        keys = [part.key for part in problem.parts.values()]
        assert keys == [len(cells) - free, len(cells), free, len(cells) - 1]
        wrong = [len(cells), len(cells) - 1, (k - 1) * sum(sizes), len(cells) - free]
        assert all(diagnosed(problem, "free", number) for number in wrong)
