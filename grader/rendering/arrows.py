"""The course of an arrow between two nodes: straight if nothing is in the way, else curved."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from grader.rendering import svg
from grader.rendering.svg import Point

RADIUS = 20  # of a node's corners, so that a node with a short name is a circle
HEAD = 10
CLEARANCE = 7


@dataclass(frozen=True, slots=True)
class Box:
    """A node, or a waypoint of no width, in a layer that is `band` high."""

    x: float
    y: float
    width: float
    height: float
    band: float

    def distance(self, x: float, y: float) -> float:
        """From the outline to a point; negative inside."""
        dx = abs(x - self.x) - self.width / 2 + RADIUS
        dy = abs(y - self.y) - self.height / 2 + RADIUS
        return math.hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - RADIUS

    def exit(self, start: Point, towards: Point, margin: float) -> Point:
        """Where the line from `start`, which is inside, is `margin` outside the outline."""
        point, length, travelled = start, math.dist(start, towards), 0.0
        while (short := margin - self.distance(*point)) > 0.02:  # for a circle, one step
            travelled += short
            point = _along(start, towards, travelled / length)
        return point

    def anchor(self, towards: float) -> Point:
        """What arrows aim at: the centre of a circle, or a little to their side of a wide node."""
        reach = (self.width / 2 - RADIUS) * 0.7
        return self.x + max(-reach, min(reach, (towards - self.x) / 3)), self.y


def arrow(route: Sequence[Box], others: Iterable[Box], kind: str) -> str:
    parent, child = route[0], route[-1]
    start, end = parent.anchor(child.x), child.anchor(parent.x)
    tail, tip = parent.exit(start, end, 0), child.exit(end, start, 2)
    # Straight only within its own lane: elsewhere it could run along another arrow.
    strays = any(
        abs(_along(start, end, (box.y - parent.y) / (child.y - parent.y))[0] - box.x) > CLEARANCE
        for box in route[1:-1]
    )
    if strays or any(_blocks(box, tail, tip) for box in others):
        commands, tail, tip = _curve(route)
    else:
        commands = f"M{svg.coordinates([tail])}L"
    neck = _along(tip, tail, HEAD / math.dist(tip, tail))
    across_x, across_y = (neck[1] - tip[1]) * 0.45, (tip[0] - neck[0]) * 0.45
    barbs = [(neck[0] + side * across_x, neck[1] + side * across_y) for side in (1, -1)]
    shaft = svg.path(commands + svg.coordinates([neck]), "fig-shaft")
    head = svg.path(f"M{svg.coordinates([tip, *barbs])}Z", "fig-head")
    return f'<g class="{kind}">{shaft}{head}</g>'


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _blocks(box: Box, tail: Point, tip: Point) -> bool:
    reach_x, reach_y = box.width / 2 + CLEARANCE, box.height / 2 + CLEARANCE
    if not min(tail[0], tip[0]) - reach_x < box.x < max(tail[0], tip[0]) + reach_x:
        return False
    if not tail[1] - reach_y < box.y < tip[1] + reach_y:
        return False
    length, travelled = math.dist(tail, tip), 0.0
    while travelled < length:  # each step is as long as is sure to be free
        room = box.distance(*_along(tail, tip, travelled / length)) - CLEARANCE
        if room < 0:
            return True
        travelled += max(room, 2)
    return False


def _curve(route: Sequence[Box]) -> tuple[str, Point, Point]:
    """A path that moves sideways only between layers, where there are no nodes.

    Gives its commands without the last point, the point it last heads from, and its tip.
    """
    parent, child = route[0], route[-1]
    leave, enter = _gate(parent, route[1], 1), _gate(child, route[-2], -1)
    tail = parent.exit(parent.anchor(route[1].x), leave, 0)
    tip = child.exit(child.anchor(route[-2].x), enter, 2)
    corners = [tail, leave]
    for box in route[1:-1]:
        corners += [(box.x, box.y - box.band / 2 - 2), (box.x, box.y + box.band / 2 + 2)]
    corners += [enter]
    # Each corner is rounded off as far as the middle of its two sides.
    commands = f"M{svg.coordinates([tail])}"
    for corner, following in pairwise(corners[1:]):
        commands += f"Q{svg.coordinates([corner, _along(corner, following, 0.5)])}"
    return f"{commands}Q{svg.coordinates([enter])} ", enter, tip


def _gate(node: Box, neighbour: Box, side: int) -> Point:
    """Just clear of the node's layer, leaning towards where the arrow goes next."""
    reach = node.width / 2 + 16
    lean = reach * math.tanh((neighbour.x - node.x) / (1.5 * reach))
    return node.x + lean, node.y + side * (node.band / 2 + HEAD + 4)
