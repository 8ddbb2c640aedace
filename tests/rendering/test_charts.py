import math
import re
from fractions import Fraction
from statistics import NormalDist

import pytest

from grader import rendering as r
from tests.rendering.inert import inert

HOSTILE = '"><script>'
NORMAL = NormalDist().pdf


def arcsine(x):
    return math.inf if x in (0, 1) else 1 / math.pi / math.sqrt(x * (1 - x))


def area(path):
    points = [tuple(map(float, pair.split(","))) for pair in path.attributes["d"][1:].split()]
    sides = zip(points, points[1:] + points[:1], strict=True)
    return abs(sum(a[0] * b[1] - b[0] * a[1] for a, b in sides)) / 2


@pytest.mark.parametrize(
    "figure",
    [
        r.plot({HOSTILE: NORMAL, "b": [(0, 0), (1, 1)]}, -3, 3, x_label=HOSTILE),
        r.density_plot(lambda x: 0, 0, 1, shade=(None, None)),
        r.density_plot(NORMAL, -3, 3, shade=(5, math.inf)),
        r.cdf_plot([(0, 0), (1, 0), (1, 1), (2, 1)], at=1),
        r.prior_posterior_plot(arcsine, lambda x: 2 * x),
        r.bar_chart({1: 0, 2: 0}),
        r.bar_chart({HOSTILE * 5: Fraction(1, 3)}),
        r.horizontal_bars([(HOSTILE, 0)], title=HOSTILE, notes=[HOSTILE]),
        r.histogram([]),
        r.frequency_tree(1000, Fraction(1, 3), 1, 0, who=HOSTILE),
        r.venn(HOSTILE, "B", shade="both"),
    ],
    ids=lambda figure: "",
)
def test_every_chart_is_inert_described_and_fits_a_phone(figure):
    picture = inert(figure).css_first("svg[role=img]").attributes
    assert len(picture["aria-label"]) > 12
    assert int(picture["width"]) <= 340
    assert not re.search(r"\b(nan|inf)\b", figure.html + figure.plain)
    assert figure.plain


@pytest.mark.parametrize(
    ("curve", "shade", "share"),
    [
        (NORMAL, (-1, 1), 0.682689),
        (lambda x: 4 * (0 <= x <= 0.25), (0.2, None), 0.2),
        ([(0, 0), (2, 0.5), (4, 0)], (None, 1), 0.125),
    ],
)
def test_the_shaded_area_is_the_probability(curve, shade, share):
    part, whole = (
        area(inert(r.density_plot(curve, -4, 4, shade=ends)).css_first(".fig-area"))
        for ends in (shade, (None, None))
    )
    assert part / whole == pytest.approx(share, abs=0.02)


def test_a_spike_between_samples_is_drawn_if_it_is_named():
    figure = r.plot({"": NormalDist(0.31, 0.001).pdf}, -8, 8, peaks=[0.31])
    assert "peaks near 0.31" in figure.html


def test_a_plot_without_y_ticks_gives_no_height_away():
    figure = r.density_plot([(0, 0), (2, 0.37), (5, 0)], y_ticks=False)
    page = inert(figure)
    assert "0.3" not in page.text() + page.css_first("svg").attributes["aria-label"] + figure.plain
    assert "peaks near 2" in figure.html


def test_bars_are_proportional_and_marked_by_more_than_colour():
    page = inert(r.bar_chart({"a": 0.6, "b": 0.3}, marked=["b"]))
    hollow, filled = page.css_first(".fig-bar-hollow"), page.css_first(".fig-bar")
    assert float(hollow.attributes["height"]) == 2 * float(filled.attributes["height"])


def test_a_histogram_counts_edges_upwards_and_keeps_the_top():
    lines = r.histogram([0.3, 0.3, 0.29, 1, 1.2], 0, 1).plain.splitlines()[1:]
    assert [int(line.split()[-1]) for line in lines] == [0, 0, 1, 2, 0, 0, 0, 0, 0, 2]


def test_a_frequency_tree_marks_one_result():
    figure = r.frequency_tree(10_000, 0.01, 0.9, 0.05)
    assert len(inert(figure).css(".fig-box-marked")) == 2
    assert re.findall(r"(\d+) positive  \(marked\)", figure.plain) == ["90", "495"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: r.density_plot(NORMAL),
        lambda: r.density_plot(NORMAL, 1, 1),
        lambda: r.density_plot(NORMAL, 0, 1, shade=(2, 1)),
        lambda: r.density_plot([(1, 0), (0, 1)]),
        lambda: r.density_plot(lambda x: math.nan, 0, 1).html,
        lambda: r.bar_chart({}),
        lambda: r.bar_chart({"a": -1}),
        lambda: r.bar_chart({"a": 1}, marked=["b"]),
        lambda: r.histogram([1], bins=0),
        lambda: r.frequency_tree(100, 2, 0.5, 0.5),
        lambda: r.tree(("a", 1, [("b", 1)] * 40)),
        lambda: r.venn(shade=["c"]),
    ],
)
def test_what_cannot_be_drawn_is_an_error(make):
    with pytest.raises(r.RenderError):
        make()
