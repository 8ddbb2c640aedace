"""A directed acyclic graph, with its evidence, its query and a path through it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from grader.rendering import svg
from grader.rendering.arrows import RADIUS, Box, arrow
from grader.rendering.layout import Edge, Layout, Place, lay_out
from grader.rendering.output import Figure, RenderError

MAX_NODES, MAX_EDGES, MAX_NAME = 80, 200, 80
MARGIN = 8
LAYER_GAP = 44


def dag(
    edges: Iterable[Sequence[str]],
    nodes: Iterable[str] = (),
    *,
    given: Collection[str] = (),
    query: Collection[str] = (),
    path: Sequence[str] = (),
    captions: Mapping[str, str] | None = None,
    links: Mapping[str, str] | None = None,
) -> Figure:
    """`edges` are (parent, child) pairs, and `nodes` adds any that have no arrow.

    Nodes that are `given` are shaded, those of the `query` have a double outline, and the arrows
    along `path` are thick. A caption stands under a node's name, and a link, which is an address
    on this site, makes the node clickable.

    >>> print(dag([("B", "E"), ("S", "E"), ("E", "D")], given=["D"], path=["B", "E", "S"]))
    B → E
    S → E
    E → D
    Observed: D
    Path: B → E ← S
    """
    pairs = list(dict.fromkeys(map(_edge, edges)))
    names = list(dict.fromkeys([*_names(nodes), *(node for pair in pairs for node in pair)]))
    graph = _Graph(
        names, pairs, _names(given), _names(query), _names(path), captions or {}, links or {}
    )
    graph.check()
    return Figure(graph.html, lambda: "\n".join(graph.description()))


def _edge(pair: Sequence[str]) -> Edge:
    if isinstance(pair, str) or len(pair) != 2:
        raise RenderError(f"An arrow is a pair (parent, child), not {pair!r:.40}.")
    return str(pair[0]), str(pair[1])


def _names(nodes: Iterable[str]) -> list[str]:
    """One name counts as a list of one. A set is sorted, so that the figure never varies."""
    if isinstance(nodes, str):
        return [nodes]
    return sorted(map(str, nodes)) if isinstance(nodes, set | frozenset) else list(map(str, nodes))


@dataclass(frozen=True)
class _Graph:
    nodes: list[str]
    edges: list[Edge]
    given: list[str]
    query: list[str]
    path: list[str]
    captions: Mapping[str, str]
    links: Mapping[str, str]

    def check(self) -> None:
        if not 0 < len(self.nodes) <= MAX_NODES or len(self.edges) > MAX_EDGES:
            raise RenderError(f"A graph can have 1 to {MAX_NODES} nodes and {MAX_EDGES} arrows.")
        if max(map(len, [*self.nodes, *self.captions.values()])) > MAX_NAME:
            raise RenderError(f"A node's name or caption can have at most {MAX_NAME} characters.")
        for node in [*self.given, *self.query, *self.path, *self.captions, *self.links]:
            if node not in self.nodes:
                raise RenderError(f"The graph has no node {node}.")
        for a, b in pairwise(self.path):
            if (a, b) not in self.edges and (b, a) not in self.edges:
                raise RenderError(f"The path goes from {a} to {b}, but no arrow joins them.")
        for address in self.links.values():
            if not re.match(r"[?#]|/\w", address):
                raise RenderError(f"A node can link only within this site, not to {address}.")

    def description(self, to: str = "→", back: str = "←") -> list[str]:
        children: dict[str, list[str]] = {}
        for parent, child in self.edges:
            children.setdefault(parent, []).append(child)
        lines = [", ".join(f"{a} {to} {b}" for b in each) for a, each in children.items()]
        joined = {node for edge in self.edges for node in edge}
        lists = {
            "No arrows": [node for node in self.nodes if node not in joined],
            "Observed": self.given,
            "Asked about": self.query,
        }
        lines += [f"{title}: {', '.join(nodes)}" for title, nodes in lists.items() if nodes]
        if self.path:
            steps = (f" {to if s in self.edges else back} {s[1]}" for s in pairwise(self.path))
            lines.append(f"Path: {self.path[0]}{''.join(steps)}")
        return lines + [f"{node}: {caption}" for node, caption in self.captions.items()]

    def label(self, node: str) -> list[tuple[str, int]]:
        """The lines inside a node, each with the size of its font. Words are never split."""
        lines = []
        for text, font in (node, svg.FONT), (self.captions.get(node, ""), svg.SMALL_FONT):
            for part in text.splitlines():
                room = max([96, *(svg.text_width(word, font) for word in part.split())])
                lines += [(line, font) for line in svg.wrap(part, room, font)]
        return lines or [("", svg.FONT)]

    def html(self) -> str:
        labels = {node: self.label(node) for node in self.nodes}
        sizes = {node: _size(label) for node, label in labels.items()}
        layout = lay_out({node: size[0] for node, size in sizes.items()}, self.edges)
        boxes = _boxes(layout, sizes)
        on_path = {*pairwise(self.path), *pairwise(reversed(self.path))}
        arrows = [
            arrow(
                [boxes[place] for place in route],
                (boxes[node] for node in self.nodes if node not in edge),
                "fig-arrow fig-on-path" if edge in on_path else "fig-arrow",
            )
            for edge, route in layout.routes.items()
        ]
        nodes = [self.node(node, boxes[node], labels[node]) for node in self.nodes]
        width = max(box.x + box.width / 2 for box in boxes.values()) + MARGIN
        height = max(box.y + box.height / 2 for box in boxes.values()) + MARGIN
        alt = ". ".join(["A directed graph", *self.description("to", "from")]) + "."
        return svg.picture(width, height, arrows + nodes, alt)

    def node(self, node: str, box: Box, label: list[tuple[str, int]]) -> str:
        def outline(grown: float, kind: str) -> str:
            width, height = box.width + 2 * grown, box.height + 2 * grown
            left, top = box.x - width / 2, box.y - height / 2
            return svg.rect(left, top, width, height, kind, RADIUS + grown)

        parts = [outline(0, "fig-shape")]
        if node in self.query:
            parts.append(outline(-3.5, "fig-ring"))
        for index, (line, font) in enumerate(label):
            y = box.y + (index - (len(label) - 1) / 2) * svg.LINE
            parts.append(svg.text(box.x, y, line, "fig-name" if font == svg.FONT else "fig-small"))
        kind = (
            "fig-node" + " fig-given" * (node in self.given) + " fig-query" * (node in self.query)
        )
        if node not in self.links:
            return f'<g class="{kind}">{"".join(parts)}</g>'
        name = ", ".join([node, *self.captions.get(node, "").splitlines()])
        name += " (observed)" * (node in self.given)
        link = f'href="{escape(self.links[node])}" aria-label="{escape(name)}"'
        return f'<a {link} data-node="{escape(node)}" class="{kind}">{" ".join(parts)}</a>'


def _size(label: Sequence[tuple[str, int]]) -> tuple[float, float]:
    widest = max(svg.text_width(*line) for line in label)
    width = 2 * RADIUS if widest < 26 and len(label) == 1 else max(widest + 22, 2 * RADIUS)
    return width, 2 * RADIUS + (len(label) - 1) * svg.LINE


def _boxes(layout: Layout, sizes: Mapping[str, tuple[float, float]]) -> dict[Place, Box]:
    def size(place: Place) -> tuple[float, float]:
        return sizes[place] if isinstance(place, str) else (0, 0)

    left = min(x - size(place)[0] / 2 for place, x in layout.x.items()) - MARGIN
    steps = [step for route in layout.routes.values() for step in pairwise(route)]
    boxes: dict[Place, Box] = {}
    top: float = MARGIN
    for layer in layout.layers:
        band = max((size(place)[1] for place in layer), default=0)
        for place in layer:
            boxes[place] = Box(layout.x[place] - left, top + band / 2, *size(place), band)
        # Arrows that go far sideways get more height, or they would lie almost flat.
        reach = max((abs(layout.x[a] - layout.x[b]) for a, b in steps if a in layer), default=0)
        top += band + max(LAYER_GAP, min(reach / 3.5, 2.5 * LAYER_GAP))
    return boxes
