"""Graphs and networks that several test modules use."""

import gzip
import random
from fractions import Fraction
from importlib.metadata import distribution
from itertools import combinations
from math import prod
from pathlib import Path

from reference import Network, Node

SATELLITE = [("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")]


def shipped(name):
    """The path of a standard network among pgmpy's installed files."""
    return Path(distribution("pgmpy").locate_file(f"pgmpy/utils/example_models/{name}.bif.gz"))


def shipped_text(name):
    return gzip.decompress(shipped(name).read_bytes()).decode()


def random_graph(rng, size, density=0.35):
    """Arrows and nodes, with the nodes in no causal order."""
    nodes = [f"n{i}" for i in range(size)]
    edges = [pair for pair in combinations(nodes, 2) if rng.random() < density]
    rng.shuffle(nodes)
    return edges, nodes


def random_network(seed, size=7, number=float, zeros=False, density=0.35):
    rng = random.Random(seed)
    edges, nodes = random_graph(rng, size, density)
    states = {node: [f"s{k}" for k in range(rng.choice([1, 2, 2, 2, 3, 4]))] for node in nodes}

    def row(node):
        weights = [rng.choice([0, 0, 1, 3] if zeros else range(1, 10)) for _ in states[node]]
        weights[rng.randrange(len(weights))] += 1
        return [number(Fraction(weight, sum(weights))) for weight in weights]

    def table(node):
        parents = [parent for parent, child in edges if child == node]
        rng.shuffle(parents)
        count = prod(len(states[parent]) for parent in parents)
        return Node(node, states[node], parents, [row(node) for _ in range(count)])

    return Network(map(table, nodes))


def random_query(rng, network, most=4, possible=False):
    query, *seen = rng.sample(network.nodes, 1 + rng.randint(0, most))
    if possible:
        [world] = network.sample(1, rng.getrandbits(32))
        return query, {node: world[node] for node in seen}
    return query, {node: rng.choice(network.states[node]) for node in seen}
