"""Where the nodes of a DAG go: in layers, every arrow pointing down, few arrows crossing.

This is Sugiyama's method. An arrow that skips layers gets a waypoint in each, which is ordered
and placed like a thin node, so that there is always a lane for it between the real ones.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

from grader.rendering.output import RenderError

Edge = tuple[str, str]
Place = str | tuple[Edge, int]  # a node, or the waypoint of an arrow in a layer
Neighbours = Mapping[Place, list[Place]]

NODE_GAP, LANE_GAP = 34, 19
MAX_PLACES = 1_500


@dataclass(frozen=True)
class Layout:
    layers: list[list[Place]]
    x: dict[Place, float]
    routes: dict[Edge, list[Place]]  # from parent to child, one place in each layer


def lay_out(widths: Mapping[str, float], edges: Sequence[Edge]) -> Layout:
    depth = _depths(list(widths), edges)
    routes: dict[Edge, list[Place]] = {
        (a, b): [a, *(((a, b), layer) for layer in range(depth[a] + 1, depth[b])), b]
        for a, b in edges
    }
    if sum(map(len, routes.values())) > MAX_PLACES:
        raise RenderError("This graph has too many long arrows to draw legibly.")
    above: Neighbours = defaultdict(list)
    below: Neighbours = defaultdict(list)
    for route in routes.values():
        for upper, lower in pairwise(route):
            below[upper].append(lower)
            above[lower].append(upper)
    layers = _untangled(depth, above, below)
    return Layout(layers, _positions(layers, widths, above, below), routes)


def _depths(nodes: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    parents: dict[str, list[str]] = {node: [] for node in nodes}
    children: dict[str, list[str]] = {node: [] for node in nodes}
    for parent, child in edges:
        parents[child].append(parent)
        children[parent].append(child)
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        raise RenderError(f"The arrows form a cycle: {' → '.join(error.args[1])}.") from None
    depth = dict.fromkeys(nodes, 0)
    for node in order:
        depth[node] = max((depth[parent] + 1 for parent in parents[node]), default=0)
    for node in reversed(order):  # sink a node if that shortens more arrows than it stretches
        if len(children[node]) > len(parents[node]):
            depth[node] = min(depth[child] for child in children[node]) - 1
    return depth


def _untangled(depth: Mapping[str, int], above: Neighbours, below: Neighbours) -> list[list[Place]]:
    """The best order found from a few starts. Ties keep the order in which nodes were named."""
    nodes = list(depth)
    best: list[list[Place]] = []
    fewest = None
    for start in range(min(len(nodes), 6 if len(above) < 60 else 1)):
        layers = _depth_first(nodes[start:] + nodes[:start], depth, above, below)
        for sweep in range(4):
            crossings = _crossings(layers, below)
            if fewest is None or crossings < fewest:
                best, fewest = [layer.copy() for layer in layers], crossings
            if fewest == 0:
                return best
            _sweep(layers[::-1] if sweep % 2 else layers, below if sweep % 2 else above)
            _swap_neighbours(layers, above, below)
    return best


def _depth_first(
    nodes: Sequence[str], depth: Mapping[str, int], above: Neighbours, below: Neighbours
) -> list[list[Place]]:
    """A first order that keeps what is connected together."""
    layers: list[list[Place]] = [[] for _ in range(max(depth.values()) + 1)]
    seen: set[Place] = set()
    stack: list[Place] = list(reversed(nodes))
    while stack:
        if (place := stack.pop()) not in seen:
            seen.add(place)
            layers[depth[place] if isinstance(place, str) else place[1]].append(place)
            stack += reversed(below[place] + above[place])
    return layers


def _ranks(layers: Sequence[Sequence[Place]]) -> dict[Place, int]:
    return {place: rank for layer in layers for rank, place in enumerate(layer)}


def _crossings(layers: Sequence[Sequence[Place]], below: Neighbours) -> int:
    rank = _ranks(layers)
    pairs = (pair for layer in layers for pair in combinations(layer, 2))
    return sum(
        rank[a] > rank[b] for left, right in pairs for a in below[left] for b in below[right]
    )


def _sweep(layers: Sequence[list[Place]], neighbours: Neighbours) -> None:
    """Sort each layer by where its neighbours are in the one before."""
    for fixed, layer in pairwise(layers):
        rank = _ranks([fixed, layer])
        centre = {p: fmean([rank[n] for n in neighbours[p] or [p]]) for p in layer}
        layer.sort(key=centre.__getitem__)


def _swap_neighbours(layers: Sequence[list[Place]], above: Neighbours, below: Neighbours) -> None:
    rank = _ranks(layers)

    def crossings(left: Place, right: Place) -> int:
        sides = (above, below)
        return sum(rank[a] > rank[b] for side in sides for a in side[left] for b in side[right])

    for layer in [*layers, *reversed(layers)]:
        for index in range(len(layer) - 1):
            left, right = layer[index : index + 2]
            if crossings(right, left) < crossings(left, right):
                layer[index : index + 2] = right, left
                rank[right], rank[left] = index, index + 1


def _positions(
    layers: Sequence[list[Place]], widths: Mapping[str, float], above: Neighbours, below: Neighbours
) -> dict[Place, float]:
    """Move each place towards its neighbours, again and again, keeping order and distance."""

    def distance(*pair: Place) -> float:
        sizes = [widths[place] for place in pair if isinstance(place, str)]
        return sum(sizes) / 2 + (NODE_GAP if len(sizes) == 2 else LANE_GAP)

    gaps = [[distance(*pair) for pair in pairwise(layer)] for layer in layers]
    x: dict[Place, float] = {}
    for layer, apart in zip(layers, gaps, strict=True):
        x.update(zip(layer, _spread([0.0] * len(layer), apart), strict=True))
    pulls = {place: above[place] + below[place] or [place] for place in x}
    down = list(zip(layers, gaps, strict=True))
    for layer, apart in (down + down[::-1]) * 4:
        wanted = [sum([x[n] for n in pulls[place]]) / len(pulls[place]) for place in layer]
        x.update(zip(layer, _spread(wanted, apart), strict=True))
    return x


def _spread(wanted: Sequence[float], gaps: Sequence[float]) -> list[float]:
    """The positions nearest to those wanted that are `gaps` apart: pool adjacent violators.

    >>> _spread([0, 0, 100], [10, 10])
    [-5.0, 5.0, 100.0]
    """
    offsets = [0.0]
    for gap in gaps:
        offsets.append(offsets[-1] + gap)
    pools: list[tuple[float, int]] = []
    for position, offset in zip(wanted, offsets, strict=False):
        mean, count = position - offset, 1
        while pools and pools[-1][0] > mean:
            other, more = pools.pop()
            mean, count = (mean * count + other * more) / (count + more), count + more
        pools.append((mean, count))
    means = [mean for mean, count in pools for _ in range(count)]
    return [mean + offset for mean, offset in zip(means, offsets, strict=False)]
