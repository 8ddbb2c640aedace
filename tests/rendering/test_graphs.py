import random
import re
from itertools import combinations, pairwise

import pytest

from grader.rendering import RenderError, dag
from grader.rendering.layout import lay_out
from tests.rendering.inert import inert

LONG_NAMES = ["Battery failure", "Rain", "Communication loss", "WetGrass", "X", "A very long name"]
SATELLITE = [("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")]


def random_graph(seed):
    rng = random.Random(seed)
    names = LONG_NAMES + list("ABC") if seed % 2 else list("ABCDEFGHI")
    nodes = rng.sample(names, rng.randint(3, 9))
    return [pair for pair in combinations(nodes, 2) if rng.random() < 0.4], nodes


def points(commands):
    return [complex(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", commands)]


def along(commands):
    """Points all along a straight line or a chain of quadratic curves."""
    corners, steps = points(commands), [step / 20 for step in range(21)]
    if "Q" not in commands:
        return [corners[0] + (corners[1] - corners[0]) * t for t in steps]
    curves = zip(corners[::2], corners[1::2], corners[2::2], strict=False)
    return [(1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for a, b, c in curves for t in steps]


def distance(rect, point):
    x, y, width, height, radius = (
        float(rect.attributes[name]) for name in ("x", "y", "width", "height", "rx")
    )
    nearest = complex(
        min(max(point.real, x + radius), x + width - radius),
        min(max(point.imag, y + radius), y + height - radius),
    )
    return abs(point - nearest) - radius


@pytest.mark.parametrize("first_seed", range(0, 120, 30))
def test_arrows_join_their_nodes_and_touch_no_other(first_seed):
    for seed in range(first_seed, first_seed + 30):
        edges, nodes = random_graph(seed)
        page = inert(dag(edges, nodes))
        size = page.css_first("svg").attributes
        shapes = dict(zip(nodes, page.css(".fig-shape"), strict=True))
        for (parent, child), arrow in zip(edges, page.css(".fig-arrow"), strict=True):
            shaft = along(arrow.css_first(".fig-shaft").attributes["d"])
            tip = points(arrow.css_first(".fig-head").attributes["d"])[0]
            assert abs(distance(shapes[parent], shaft[0])) < 1
            assert 0 < distance(shapes[child], tip) < 3
            assert all(0 <= point.real <= int(size["width"]) for point in shaft)
            for other in set(nodes) - {parent, child}:
                assert min(distance(shapes[other], point) for point in shaft) > 3, seed


def test_trees_have_no_crossings():
    rng = random.Random(0)
    for _ in range(50):
        edges = [(str(rng.randrange(child)), str(child)) for child in range(1, 12)]
        rng.shuffle(edges)
        layout = lay_out({str(node): 40 for node in rng.sample(range(12), 12)}, edges)
        x, depth = layout.x, {p: n for n, layer in enumerate(layout.layers) for p in layer}
        steps = [step for route in layout.routes.values() for step in pairwise(route)]
        for (a, b), (c, d) in combinations(steps, 2):
            assert depth[a] != depth[c] or (x[a] - x[c]) * (x[b] - x[d]) >= 0


def test_evidence_query_and_path_are_drawn_and_described():
    page = inert(dag(SATELLITE, ["Z"], given={"D"}, query=["B", "S"], path=["B", "E", "S"]))
    assert [node.text() for node in page.css(".fig-given")] == ["D"]
    assert len(page.css(".fig-query .fig-ring")) == len(page.css(".fig-on-path")) == 2
    assert page.css_first("svg[role=img]").attributes["aria-label"] == (
        "A directed graph. B to E. S to E. E to D, E to C. No arrows: Z. Observed: D. "
        "Asked about: B, S. Path: B to E from S."
    )


def test_names_stay_text_and_links_stay_reachable():
    name = '"><script>'
    page = inert(dag([(name, "B")], captions={name: "<b>"}, links={name: '?a="&b'}))
    link = page.css_first("svg[role=group] a").attributes
    assert (link["href"], link["aria-label"]) == ('?a="&b', f"{name}, <b>")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"edges": [("A", "B"), ("B", "A")]}, "cycle"),
        ({"edges": [("A", "A")]}, "cycle"),
        ({"edges": ["AB"]}, "pair"),
        ({"edges": []}, "1 to 80 nodes"),
        ({"edges": SATELLITE, "given": ["Q"]}, "no node Q"),
        ({"edges": SATELLITE, "path": ["B", "S"]}, "no arrow joins"),
        ({"edges": SATELLITE, "links": {"B": "javascript:x"}}, "within this site"),
        ({"edges": SATELLITE, "links": {"B": "//example.org"}}, "within this site"),
    ],
)
def test_what_cannot_be_drawn_is_an_error(arguments, message):
    with pytest.raises(RenderError, match=message):
        _ = dag(**arguments).html
