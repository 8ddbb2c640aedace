"""Random numbers, tables, graphs and networks, all with numbers that can be worked by hand."""

from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate, combinations, pairwise
from math import prod
from random import Random
from string import ascii_uppercase
from typing import Any

from quicktions import Fraction

from grader.problems.errors import Fault
from grader.problems.helpers.basics import list_, whole
from grader.problems.language.budget import allow_items, spend
from grader.problems.language.values import Number
from grader.problems.language.writing import exactly
from reference import DAG, Network, Node, binary_network, independent_joint

Names = str | Collection[Hashable]

MAX_OUTCOMES = 1_000
MAX_NODES = 26
TWENTIETH = Fraction(1, 20)

_random: ContextVar[Random] = ContextVar("random")


@contextmanager
def drawing_with(random: Random) -> Iterator[None]:
    token = _random.set(random)
    try:
        yield
    finally:
        _random.reset(token)


def between(low: Number, high: Number, step: Number = 1) -> Fraction:
    """One of low, low + step, … up to and including high."""
    start, end, stride = map(exactly, (low, high, step))
    if stride <= 0 or (span := end - start) < 0:
        raise Fault("between(low, high, step) needs low ≤ high and a step above 0")
    if not (steps := span // stride) and span:
        raise Fault("the step is wider than the range; give one such as between(0.1, 0.9, 0.05)")
    return start + stride * _random.get().randrange(steps + 1)


def pick(items: Any, weights: Any = None) -> Any:
    """One of the items; all are equally likely unless they have weights."""
    if not (listed := list_(items)):
        raise Fault("there is nothing to pick from")
    if weights is None:
        return _random.get().choice(listed)
    sizes = [float(exactly(weight)) for weight in list_(weights)]
    if len(sizes) != len(listed) or min(sizes) < 0:
        raise Fault("each item needs a weight, and none may be negative")
    return _random.get().choices(listed, cum_weights=list(accumulate(sizes)))[0]


def flip(p: Number = Fraction(1, 2)) -> bool:
    """Yes with probability p."""
    if not 0 <= exactly(p) <= 1:
        raise Fault("p must be from 0 to 1")
    return _random.get().random() < p


def sample(items: Any, k: int) -> list[Any]:
    """k different items, in random order."""
    listed = list_(items)
    return _random.get().sample(listed, whole(k, "k", 0, len(listed)))


def shuffle(items: Any) -> list[Any]:
    """All the items, in random order."""
    listed = list_(items)
    return _random.get().sample(listed, len(listed))


def random_distribution(
    outcomes: int | Names, step: Number = TWENTIETH, least: Number | None = None
) -> Any:
    """Multiples of step that sum to 1, none below `least` (one step): n of them as a list, or a
    dict over a list of outcomes."""
    if not isinstance(outcomes, int):
        names = list_(outcomes)
        return dict(zip(names, random_distribution(len(names), step, least), strict=True))
    return _distributions(1, outcomes, step, least)[0]


def _distributions(count: int, outcomes: int, step: Number, least: Number | None) -> list[Any]:
    n, unit = whole(outcomes, "the number of outcomes", 1, MAX_OUTCOMES), exactly(step)
    if unit.numerator != 1 or unit.denominator > 10**6:
        raise Fault("the step must divide 1, as 0.1, 0.05 and 0.01 do")
    floor = 1 if least is None else max(0, -(-exactly(least) // unit))
    spare = unit.denominator - n * floor
    if spare < 0:
        raise Fault(f"{n} outcomes need a smaller step, or a smaller least value")
    spend(count * n)
    random, places, rows = _random.get(), spare + n - 1, []
    for _ in range(count):  # by stars and bars
        bars = pairwise([-1, *sorted(random.sample(range(places), n - 1)), places])
        rows.append([Fraction(b - a - 1 + floor, unit.denominator) for a, b in bars])
    return rows


def random_joint(
    shape: Any,
    step: Number = Fraction(1, 100),
    least: Number | None = None,
    independent: bool = False,
) -> Any:
    """A joint table as nested lists, such as 2 rows of 3 for the shape [2, 3]. An independent one
    is a product of marginals in steps of 0.1, whatever the step."""
    sizes = [whole(size, "each size", 1, MAX_OUTCOMES) for size in list_(shape)]
    whole(len(sizes), "the number of axes", 1, 8)
    whole(prod(sizes), "the number of cells", 1, MAX_OUTCOMES)
    if independent:
        return independent_joint([random_distribution(size, Fraction(1, 10)) for size in sizes])
    cells = random_distribution(prod(sizes), step, least)
    for size in reversed(sizes[1:]):
        cells = [cells[start : start + size] for start in range(0, len(cells), size)]
    return cells


def node_names(nodes: int | Names) -> list[Any]:
    if isinstance(nodes, int):
        return list(ascii_uppercase[: whole(nodes, "the number of nodes", 2, MAX_NODES)])
    names = list(dict.fromkeys(list_(nodes)))
    whole(len(names), "the number of nodes", 2, MAX_NODES)
    return names


def random_dag(
    nodes: int | Names, arrows: int | None = None, max_parents: int = 3
) -> list[tuple[str, str]]:
    """The sorted (parent, child) pairs of a connected DAG. `nodes` is a list of names, or a number
    of letters from A; there are as many arrows as nodes, unless told."""
    order, most = shuffle(node_names(nodes)), whole(max_parents, "max_parents", 1, MAX_NODES)
    n = len(order)
    room = sum(min(place, most) for place in range(n))
    wanted = whole(min(n, room) if arrows is None else arrows, "the number of arrows", n - 1, room)
    while True:
        parents: list[set[int]] = [set() for _ in order]
        piece = list(range(n))
        pairs = shuffle(list(combinations(range(n), 2)))
        for a, b in pairs:  # first a spanning tree
            if piece[a] != piece[b] and len(parents[b]) < most:
                parents[b].add(a)
                piece = [piece[a] if own == piece[b] else own for own in piece]
        missing = wanted - sum(map(len, parents))
        for a, b in pairs:
            if missing > 0 and len(parents[b]) < most and a not in parents[b]:
                parents[b].add(a)
                missing -= 1
        if len(set(piece)) == 1:
            return sorted((order[a], order[b]) for b in range(n) for a in parents[b])


def random_network(
    edges: Any, states: dict[str, Names] | None = None, step: Number = TWENTIETH, nodes: Any = ()
) -> Network:
    """A network on these arrows whose probabilities are multiples of step, never 0 or 1. States
    are False and True, except for the nodes in `states`, a dict from node to list."""
    dag = DAG(edges, nodes)
    domains = {node: list_((states or {}).get(node, (False, True))) for node in dag.nodes}

    def node(name: str) -> Node:
        parents, size = dag.parents(name), len(domains[name])
        allow_items(size * (rows := prod(len(domains[parent]) for parent in parents)))
        return Node(name, domains[name], parents, _distributions(rows, size, step, None))

    return Network([node(name) for name in dag.nodes])


def random_causal_network(edges: Any) -> Network:
    """A true-or-false network in steps of 0.05, for a story about causes: a variable is unlikely
    while its parents are false, and each true parent makes it likelier. Up to three parents."""
    dag = DAG(edges)

    def table(name: str) -> tuple[list[str], list[Fraction]]:
        parents = dag.parents(name)
        rows = 2 ** whole(len(parents), "the number of parents", 0, 3)
        # A row comes after every row with only some of its true parents, so sorting is enough.
        raised = sorted(_random.get().sample(range(9, 20), rows - 1))
        unprompted = _random.get().randint(1, 4 if parents else 8)
        return parents, [n * TWENTIETH for n in (unprompted, *raised)]

    return binary_network({name: table(name) for name in dag.nodes})


HELPERS = [
    *(between, pick, flip, sample, shuffle),
    *(random_distribution, random_joint, random_dag, random_network, random_causal_network),
]
