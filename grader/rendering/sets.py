"""A Venn diagram of two events."""

import math
from collections.abc import Collection, Sequence

from grader.rendering import svg, terminal
from grader.rendering.numbers import Number, exact
from grader.rendering.output import Figure, RenderError

REGIONS = ("a", "both", "b", "neither")

_RADIUS, _OFFSET, _MIDDLE = 76, 42, svg.WIDTH / 2


def venn(
    a: str = "A",
    b: str = "B",
    values: Sequence[Number | str] = ("", "", "", ""),
    *,
    shade: Collection[str] = (),
) -> Figure:
    """`values` are for a only, both, b only and neither; `shade` names any of `REGIONS`.

    >>> print(venn("A", "B", [0.4, 0.1, 0.3, "?"], shade=["neither"]))
    A only   0.4
    A and B  0.1
    B only   0.3
    neither  ?    shaded
    """
    shade = [shade] if isinstance(shade, str) else shade
    if len(values) != len(REGIONS) or not set(shade) <= set(REGIONS):
        raise RenderError(f"A Venn diagram has four regions: {', '.join(REGIONS)}.")
    texts = [value if isinstance(value, str) else exact(value) for value in values]
    names = [f"{a} only", f"{a} and {b}", f"{b} only", "neither"]
    flags = ["shaded" if region in shade else "" for region in REGIONS]
    rows = list(zip(names, texts, flags, strict=True))
    alt = "; ".join(", ".join(filter(None, row)) for row in rows)
    return Figure(
        lambda: _html(a, b, texts, shade, f"A Venn diagram: {alt}."),
        lambda: "\n".join(terminal.columns(rows)),
    )


def _html(a: str, b: str, texts: Sequence[str], shade: Collection[str], alt: str) -> str:
    titles = [svg.wrap(name, _MIDDLE - 24) for name in (a, b)]
    y = 14 + svg.LINE * max(map(len, titles)) + _RADIUS
    height = y + _RADIUS + 22
    outlines = _outlines(y, height)
    parts = [svg.path(outlines[region], "fig-area") for region in REGIONS if region in shade]
    parts.append(svg.rect(1, 1, svg.WIDTH - 2, height - 2, "fig-axis"))
    for side, lines in zip((-1, 1), titles, strict=True):
        parts.append(svg.circle(_MIDDLE + side * _OFFSET, y, _RADIUS, "fig-set"))
        for index, line in enumerate(lines):
            place = _MIDDLE + side * _MIDDLE / 2, 16 + index * svg.LINE
            parts.append(svg.text(*place, line, "fig-name"))
    for side, text in zip((-1, 0, 1), texts, strict=False):
        parts.append(svg.text(_MIDDLE + side * _RADIUS, y, text))
    parts.append(svg.text(svg.WIDTH - 12, height - 18, texts[3], anchor="end"))
    return svg.picture(svg.WIDTH, height, parts, alt, "fig-chart")


def _outlines(y: float, height: float) -> dict[str, str]:
    """Each region as arcs between the two points where the circles cross."""
    rise = math.sqrt(_RADIUS**2 - _OFFSET**2)
    top, bottom = (svg.coordinates([(_MIDDLE, y + side * rise)]) for side in (-1, 1))

    def arcs(down: str, up: str) -> str:
        """Each way is given by SVG's two flags: the long way round, and clockwise."""
        arc = f"A{_RADIUS},{_RADIUS} 0"
        return f"M{top}{arc} {down} {bottom}{arc} {up} {top}Z"

    frame = f"M1,1H{svg.WIDTH - 1}V{height - 1:.0f}H1Z"
    return {
        "a": arcs("1 0", "0 1"),
        "both": arcs("0 0", "0 0"),
        "b": arcs("1 1", "0 0"),
        "neither": frame + arcs("1 0", "1 0"),
    }
