"""The frame of a chart: its scales, ticks and labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from grader.rendering import svg
from grader.rendering.numbers import rounded
from grader.rendering.output import RenderError

TOP, BOTTOM, RIGHT = 36, 186, svg.WIDTH - 14
ZERO_TO_ONE = [0, 0.25, 0.5, 0.75, 1]


def finite(number: object) -> float:
    """Charts are drawn in floats, whatever kind of number they are given."""
    try:
        value = float(number)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        value = math.nan
    if not abs(value) < 1e100:
        raise RenderError(f"A chart needs ordinary numbers, not {number!r:.40}.")
    return value


def _step(span: float, most: int) -> float:
    """The least of 1, 2 or 5 times a power of ten that cuts `span` into at most `most` steps."""
    unit = 10.0 ** math.floor(math.log10(span / most))
    return next(size * unit for size in (1, 2, 5, 10) if span / (size * unit) <= most + 1e-9)


def ticks(low: float, high: float, most: int = 7) -> list[float]:
    """Round numbers within a range.

    >>> ticks(-3.2, 3.2)
    [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0]
    """
    step = _step(high - low, most)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [count * step for count in range(first, last + 1)]


def levels(peak: float, whole: bool = False) -> list[float]:
    """Round numbers from zero to `peak` or just beyond; `whole` ones for counts."""
    peak = peak if peak > 1e-100 else 1
    step = max(_step(peak, 5), whole)
    return [count * step for count in range(math.ceil(peak / step - 1e-9) + 1)]


def label(number: float, digits: int = 6) -> str:
    return rounded(float(number), digits).replace("-", "−")


@dataclass(frozen=True)
class Axes:
    low: float
    high: float
    levels: list[float]
    numbered: bool = True

    @property
    def left(self) -> float:
        return max(svg.text_width(label(level), svg.SMALL_FONT) for level in self.shown) + 10

    @property
    def shown(self) -> list[float]:
        return self.levels if self.numbered else [0]

    def points(self, points: list[svg.Point]) -> list[svg.Point]:
        """From the chart's units to the picture's. What is above the top is cut off there."""
        left, peak = self.left, self.levels[-1]
        return [
            (
                left + (x - self.low) / (self.high - self.low) * (RIGHT - left),
                BOTTOM - min(max(y / peak, 0), 1) * (BOTTOM - TOP),
            )
            for x, y in points
        ]

    def frame(self, x_label: str, y_label: str) -> list[str]:
        parts = [svg.text(0, 8, y_label, "fig-small", "start")]
        heights = self.points([(self.low, level) for level in self.shown])
        for level, (left, y) in zip(self.shown, heights, strict=True):
            parts.append(svg.line([(left, y), (RIGHT, y)], "fig-grid" if level else "fig-axis"))
            parts.append(svg.text(left - 6, y, label(level), "fig-tick", "end"))
        return [*parts, svg.text((self.left + RIGHT) / 2, BOTTOM + 34, x_label, "fig-small")]

    def scale(self, marks: Sequence[tuple[float, str]]) -> list[str]:
        """Labels under the axis. Of two that would collide, the earlier is kept."""
        parts: list[str] = []
        taken: list[tuple[float, float]] = []
        for (x, _), (_, text) in zip(self.points([(m[0], 0) for m in marks]), marks, strict=True):
            half = svg.text_width(text, svg.SMALL_FONT) / 2
            centre = min(x, svg.WIDTH - half)
            if all(abs(centre - other) >= half + room + 4 for other, room in taken):
                taken.append((centre, half))
                parts.append(svg.line([(x, BOTTOM), (x, BOTTOM + 4)], "fig-axis"))
                parts.append(svg.text(centre, BOTTOM + 14, text, "fig-tick"))
        return parts
