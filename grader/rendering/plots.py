"""Curves: densities, distribution functions, a prior beside its posterior."""

import math
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from grader.lazy import lazy
from grader.rendering import svg, terminal
from grader.rendering.axes import BOTTOM, ZERO_TO_ONE, Axes, finite, label, levels, ticks
from grader.rendering.numbers import Number
from grader.rendering.output import Figure, RenderError
from grader.rendering.svg import Point

# A function, or the corners of a line from left to right; two at one x make a jump.
Curve = Callable[[Any], Number] | Sequence[Sequence[Number]]
Interval = Sequence[Number | None]

MAX_CURVES, MAX_POINTS = 4, 2_000
SAMPLES = 96
_STYLES = ("solid", "dashed", "dotted", "dash-dotted")


def plot(
    curves: Mapping[str, Curve],
    low: Number | None = None,
    high: Number | None = None,
    *,
    shade: Interval | None = None,
    at: Number | None = None,
    x_label: str = "x",
    y_label: str = "density",
    y_ticks: bool = True,
    top: Number = 0,
    peaks: Sequence[Number] = (),
) -> Figure:
    """Up to four named curves from `low` to `high`, which corners imply if they are left out.

    The first curve is the main one. The area under it is shaded over the interval `shade`, of
    which an end may be None, and `at` marks its value at one x. Without `y_ticks` no height is
    given away, for when the height is what is asked. The vertical axis reaches at least `top`.
    `peaks` are x's at which functions are sure to be sampled, so that no spike is missed.
    """
    if not 0 < len(curves) <= MAX_CURVES:
        raise RenderError(f"A plot can have 1 to {MAX_CURVES} curves.")
    lines = {name: each if callable(each) else _corners(each) for name, each in curves.items()}
    xs = [x for line in lines.values() if not callable(line) for x, _ in line]
    if not xs and (low is None or high is None):
        raise RenderError("To plot a function, give the range: low and high.")
    left = min(xs) if low is None else finite(low)
    right = max(xs) if high is None else finite(high)
    if not right - left > 1e-9 * max(abs(left), abs(right), 1e-30):
        raise RenderError("The range of a plot must run from a lower number to a higher one.")
    spikes = [finite(x) for x in peaks[:SAMPLES]]
    marked = None if at is None else finite(at)
    chart = _Plot(
        lines, left, right, _ends(shade), marked, x_label, y_label, y_ticks, finite(top), spikes
    )
    return Figure(chart.html, chart.plain)


def density_plot(
    curve: Curve,
    low: Number | None = None,
    high: Number | None = None,
    *,
    shade: Interval | None = None,
    x_label: str = "x",
    y_ticks: bool = True,
) -> Figure:
    """One density, with the probability of an interval shaded."""
    return plot({"": curve}, low, high, shade=shade, x_label=x_label, y_ticks=y_ticks)


def cdf_plot(
    curve: Curve,
    low: Number | None = None,
    high: Number | None = None,
    *,
    at: Number | None = None,
    x_label: str = "x",
) -> Figure:
    """One cumulative distribution function, with its value `at` one point marked."""
    return plot({"": curve}, low, high, at=at, x_label=x_label, y_label="cumulative probability")


def prior_posterior_plot(prior: Curve, posterior: Curve, x_label: str = "θ") -> Figure:
    """Two densities of a probability, such as a Beta before and after the data."""
    return plot({"posterior": posterior, "prior": prior}, 0, 1, x_label=x_label)


def _corners(points: Sequence[Sequence[Number]]) -> list[Point]:
    if not 2 <= len(points) <= MAX_POINTS or any(len(point) != 2 for point in points):
        raise RenderError(f"A curve is a function, or 2 to {MAX_POINTS:,} points (x, y).")
    corners = [(finite(x), finite(y)) for x, y in points]
    if any(a[0] > b[0] for a, b in pairwise(corners)):
        raise RenderError("The points of a curve must go from left to right.")
    return corners


def _ends(shade: Interval | None) -> Point | None:
    if shade is None:
        return None
    if len(shade) == 2:
        start = -math.inf if shade[0] in (None, -math.inf) else finite(shade[0])
        end = math.inf if shade[1] in (None, math.inf) else finite(shade[1])
        if start <= end:
            return start, end
    raise RenderError("The interval to shade is a pair: its lower end, then its upper end.")


def _sampled(function: Callable[[float], Number], xs: Sequence[float]) -> list[Point]:
    """Evenly at first, then closer where the curve bends, so that jumps and peaks are sharp."""

    def point(x: float) -> Point:
        y = function(x)
        return x, math.inf if y == math.inf else finite(y)

    def between(a: Point, b: Point, depth: int) -> list[Point]:
        middle = point((a[0] + b[0]) / 2)
        if depth == 0 or abs(middle[1] - (a[1] + b[1]) / 2) <= tolerance:
            return [b]
        return between(a, middle, depth - 1) + between(middle, b, depth - 1)

    even = list(map(point, xs))
    tolerance = _peak(even) / 500
    return [even[0], *(each for a, b in pairwise(even) for each in between(a, b, 5))]


def _peak(points: Sequence[Point]) -> float:
    """The greatest height, leaving out where a density climbs to infinity."""
    poles = [x for x, y in points if y == math.inf]
    near = (points[-1][0] - points[0][0]) / SAMPLES / 2
    return max((y for x, y in points if all(abs(x - pole) > near for pole in poles)), default=1)


def _height(points: Sequence[Point], x: float) -> float:
    """On the line through `points`; at a jump, to its right."""
    index = bisect_right(points, x, key=lambda point: point[0])
    if index in (0, len(points)):
        return points[-1 if index else 0][1]
    (x0, y0), (x1, y1) = points[index - 1 : index + 1]
    return y0 if x == x0 or y0 == math.inf else y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def _within(points: Sequence[Point], low: float, high: float) -> list[Point]:
    inside = [point for point in points if low <= point[0] <= high]
    if not inside or inside[0][0] > low:
        inside.insert(0, (low, _height(points, low)))
    return inside if inside[-1][0] == high else [*inside, (high, _height(points, high))]


@dataclass(frozen=True)
class _Plot:
    curves: Mapping[str, Callable[[float], Number] | list[Point]]
    low: float
    high: float
    shade: Point | None
    at: float | None
    x_label: str
    y_label: str
    y_ticks: bool
    top: float
    peaks: list[float]

    @lazy
    def lines(self) -> list[list[Point]]:
        low, high = self.low, self.high
        even = (low + (high - low) * step / SAMPLES for step in range(SAMPLES))
        xs = sorted({*even, high, *(x for x in self.peaks if low < x < high)})
        return [
            _sampled(curve, xs) if callable(curve) else _within(curve, low, high)
            for curve in self.curves.values()
        ]

    def landmarks(self, steps: int) -> list[float]:
        """The x's worth naming, the most important first."""
        main = next(iter(self.curves.values()))
        corners = [x for x, _ in main] if not callable(main) and len(main) <= 16 else []
        grid = ticks(self.low, self.high, steps)
        if len(corners) > 3 and all(x.is_integer() for x in corners):  # faces, or flips
            grid = [x for x in grid if x.is_integer()]
        wanted = [*(self.shade or ()), self.at, *corners, *grid]
        return [x for x in wanted if x is not None and self.low <= x <= self.high]

    def html(self) -> str:
        lines = self.lines
        peak = max(self.top, *map(_peak, lines))
        heights = ZERO_TO_ONE if 0.8 < peak <= 1 else levels(peak)
        axes = Axes(self.low, self.high, heights if self.y_ticks else [0, peak or 1], self.y_ticks)
        parts = self.area(axes, lines[0]) + axes.frame(self.x_label, self.y_label)
        parts += axes.scale([(x, label(x)) for x in self.landmarks(steps=8)])
        for index, line in reversed(list(enumerate(lines))):
            parts.append(svg.line(axes.points(line), f"fig-curve fig-curve-{index}"))
        if self.at is not None and self.low <= self.at <= self.high:
            y = _height(lines[0], self.at)
            guide = axes.points([(self.at, 0), (self.at, y), (self.low, y)])
            parts += [svg.line(guide, "fig-guide"), svg.circle(*guide[1], 4, "fig-dot")]
        legend, bottom = self.legend()
        return svg.picture(svg.WIDTH, bottom, parts + legend, self.alt(lines), "fig-chart")

    def area(self, axes: Axes, line: list[Point]) -> list[str]:
        if self.shade is None or self.shade[0] > self.high or self.shade[1] < self.low:
            return []
        start, end = max(self.shade[0], self.low), min(self.shade[1], self.high)
        outline = axes.points([(start, 0), *_within(line, start, end), (end, 0)])
        sides = [outline[:2]] * (start > self.low) + [outline[-2:]] * (end < self.high)
        return [svg.line(outline, "fig-area"), *(svg.line(side, "fig-guide") for side in sides)]

    def legend(self) -> tuple[list[str], float]:
        parts: list[str] = []
        x, y = 8.0, BOTTOM + 34
        for index, name in enumerate(self.curves if any(self.curves) else ()):
            room = 48 + svg.text_width(name, svg.SMALL_FONT)
            if index == 0 or x + room > svg.WIDTH:
                x, y = 8, y + 20
            parts.append(svg.line([(x, y), (x + 27, y)], f"fig-curve fig-curve-{index}"))
            parts.append(svg.text(x + 33, y, name, "fig-small", "start"))
            x += room
        return parts, y + 12

    def title(self) -> str:
        title = f"{self.y_label[:1].upper()}{self.y_label[1:]} against {self.x_label}"
        title += f", from {label(self.low, 4)} to {label(self.high, 4)}."
        if self.shade:
            start, end = self.shade
            limits = [f"above {label(start)}"] if start > -math.inf else []
            limits += [f"below {label(end)}"] if end < math.inf else []
            title += f" Shaded: {self.x_label} {' and '.join(limits) or 'everywhere'}."
        return title + ("" if self.at is None else f" Marked: {self.x_label} = {label(self.at)}.")

    def alt(self, lines: list[list[Point]]) -> str:
        sentences = [self.title()]
        for name, style, line in zip(self.curves, _STYLES, lines, strict=False):
            subject = f"The {style} line, {name}," if name else "The line"
            sentences.append(f"{subject} {self.course(line)}.")
        return " ".join(sentences)

    def course(self, line: list[Point]) -> str:
        """A line's shape in words: all its corners if it has few, or else its peaks."""
        if len(line) <= 16 and self.y_ticks:
            return "joins " + ", ".join(f"({label(x)}, {label(y)})" for x, y in line)
        heights = [y for _, y in line]
        if heights[0] == min(heights) == max(heights):
            return "is flat"
        if heights == sorted(heights) or heights == sorted(heights, reverse=True):
            return "rises" if heights[0] < heights[-1] else "falls"
        beside = zip([-1, *heights], line, [*heights[1:], -1], strict=False)
        peaks = [x for before, (x, y), after in beside if before < y > after]
        top = [x for x, y in line if y == max(heights)]
        if not peaks:
            return f"is highest from {label(top[0], 3)} to {label(top[-1], 3)}"
        return "peaks near " + " and ".join(label(x, 3) for x in peaks[:4])

    def plain(self) -> str:
        """On its side: a row for each of some x's, with a bar as long as the curve is high."""
        lines = self.lines
        peak = max(map(_peak, lines)) or 1
        rows = [[self.x_label, *(each for name in self.curves for each in (name, "")), ""]]
        for x in sorted({float(f"{x:.12g}") for x in self.landmarks(steps=16)}):
            row = [label(x)]
            for curve, line in zip(self.curves.values(), lines, strict=True):
                y = float(curve(x)) if callable(curve) else _height(line, x)
                value = "∞" if y == math.inf else label(y if y > peak / 1e3 else 0, 2)
                length = terminal.bar(min(max(y / peak, 0), 1), 36 // len(lines))
                row += [length, value if self.y_ticks else ""]
            shaded = self.shade and self.shade[0] <= x <= self.shade[1]
            rows.append([*row, "shaded" if shaded else "marked" if x == self.at else ""])
        return "\n".join([self.title(), *terminal.columns(rows, right={0})])
