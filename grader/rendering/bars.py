"""Bar charts: upright for mass functions and histograms, lying down for long labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from grader.rendering import svg, terminal
from grader.rendering.axes import BOTTOM, RIGHT, Axes, finite, label, levels
from grader.rendering.numbers import Number, exact, rounded
from grader.rendering.output import Figure, RenderError

Label = str | Number
Bars = Mapping[str, Number] | Mapping[int, Number] | Iterable[tuple[Label, Number]]

MAX_BARS = 200


def bar_chart(
    bars: Bars,
    *,
    marked: Collection[Label] = (),
    x_label: str = "",
    y_label: str = "probability",
) -> Figure:
    """Upright bars, as for a mass function. If some are `marked`, the others are hollow.

    >>> print(bar_chart({"heads": 0.75, "tails": 0.25}, marked=["tails"]))
    Probability
    heads  ████████████████████████  0.75
    tails  ████████                  0.25  marked
    """
    names, values, notes = _read(bars)
    chart = _Chart(_title(y_label, x_label), names, values, notes, {_name(n) for n in marked})
    if stray := set(chart.marked).difference(names):
        raise RenderError(f"The chart has no bar {min(stray)} to mark.")
    room = (svg.WIDTH - 60) / len(names)
    if len(names) <= 12 and any(svg.text_width(name, svg.SMALL_FONT) > room for name in names):
        return Figure(chart.lying, chart.plain)
    scale = [(index + 0.5, name) for index, name in enumerate(names)]
    return Figure(lambda: chart.upright(x_label, y_label, scale), chart.plain)


def horizontal_bars(
    bars: Bars, *, title: str = "", notes: Sequence[str] | None = None, top: Number | None = None
) -> Figure:
    """Each bar under its label, which may be a sentence. A bar of length `top` fills the width.

    `notes` replace the numbers at the ends of the bars, as in "42% (210)".
    """
    names, values, numbers = _read(bars)
    if notes is not None and len(notes) != len(names):
        raise RenderError(f"The chart has {len(names)} bars, but {len(notes)} notes.")
    chart = _Chart(title, names, values, notes or numbers, top=finite(top or 0))
    return Figure(chart.lying, chart.plain)


def histogram(
    values: Iterable[Number],
    low: Number = 0,
    high: Number = 100,
    bins: int = 10,
    *,
    x_label: str = "",
    y_label: str = "count",
) -> Figure:
    """A bin holds its lower edge. The outer bins also hold whatever lies beyond them."""
    start, span = finite(low), finite(high) - finite(low)
    if span <= 0 or bins not in range(1, MAX_BARS + 1):
        raise RenderError(f"A histogram needs low below high, and 1 to {MAX_BARS} bins.")
    counts = [0] * bins
    for value in values:
        # The small addition keeps 0.3, which a float holds as 0.2999…, out of the bin below.
        counts[min(max(int((finite(value) - start) / span * bins + 1e-9), 0), bins - 1)] += 1
    edges = [label(start + span * index / bins, 4) for index in range(bins + 1)]
    names = [f"{left} to {right}" for left, right in pairwise(edges)]
    chart = _Chart(_title(y_label, x_label), names, counts, list(map(exact, counts)))
    scale = list(enumerate(edges))[:: 1 + bins // 8]
    return Figure(lambda: chart.upright(x_label, y_label, scale, binned=True), chart.plain)


def _read(bars: Bars) -> tuple[list[str], list[float], list[str]]:
    pairs = list(bars.items() if isinstance(bars, Mapping) else bars)
    if not 0 < len(pairs) <= MAX_BARS:
        raise RenderError(f"A chart can have 1 to {MAX_BARS} bars.")
    values = [finite(value) for _, value in pairs]
    if min(values) < 0:
        raise RenderError("A bar cannot be negative.")
    return [_name(name) for name, _ in pairs], values, [_note(value) for _, value in pairs]


def _name(name: Label) -> str:
    return name if isinstance(name, str) else exact(name)


def _note(value: Number) -> str:
    """Exact if that is short, since a student may have to work with it."""
    return text if len(text := exact(value)) <= 7 else rounded(value, 3)


def _title(y_label: str, x_label: str) -> str:
    return y_label[:1].upper() + y_label[1:] + (f" by {x_label}" if x_label else "")


@dataclass(frozen=True)
class _Chart:
    title: str
    names: Sequence[str]
    values: Sequence[float]
    notes: Sequence[str]
    marked: Collection[str] = ()
    top: float = 0

    def bars(self) -> Iterable[tuple[str, float, str]]:
        """Each bar's name, its share of the greatest length, and its note."""
        longest = max(self.top, *self.values) or 1
        return zip(self.names, [value / longest for value in self.values], self.notes, strict=True)

    def kind(self, name: str) -> str:
        return "fig-bar" if name in self.marked or not self.marked else "fig-bar-hollow"

    def upright(
        self, x_label: str, y_label: str, scale: Sequence[tuple[float, str]], binned: bool = False
    ) -> str:
        axes = Axes(0, len(self.names), levels(max(self.values), whole=binned))
        room = (RIGHT - axes.left) / len(self.names)
        width = room * 0.94 if binned else min(room * 0.7, 56)
        noted = all(svg.text_width(note, svg.SMALL_FONT) <= room for note in self.notes)
        tops = axes.points([(index + 0.5, value) for index, value in enumerate(self.values)])
        parts = axes.frame(x_label, y_label) + axes.scale(scale)
        for (x, y), name, note in zip(tops, self.names, self.notes, strict=True):
            parts.append(svg.rect(x - width / 2, y, width, BOTTOM - y, self.kind(name)))
            if noted:
                parts.append(svg.text(x, y - 9, note, "fig-small"))
        return self.picture(parts, BOTTOM + (46 if x_label else 26))

    def lying(self) -> str:
        track = svg.WIDTH - 8 - max(svg.text_width(note, svg.SMALL_FONT) for note in self.notes)
        parts, y = [], 0
        for line in svg.wrap(self.title, svg.WIDTH) if self.title else ():
            parts.append(svg.text(0, y + 9, line, "fig-name", "start"))
            y += svg.LINE + 5
        for name, share, note in self.bars():
            for line in svg.wrap(name, svg.WIDTH, svg.SMALL_FONT):
                parts.append(svg.text(0, y + 8, line, "fig-small", "start"))
                y += svg.LINE
            parts.append(svg.rect(0, y + 2, track, 12, "fig-track", 2))
            parts.append(svg.rect(0, y + 2, track * share, 12, self.kind(name), 2))
            parts.append(svg.text(svg.WIDTH, y + 8, note, "fig-small", "end"))
            y += 22
        return self.picture(parts, y)

    def picture(self, parts: list[str], height: float) -> str:
        bars = (
            f"{name}: {note}" + " (marked)" * (name in self.marked) for name, _, note in self.bars()
        )
        alt = ". ".join(filter(None, ["Bar chart", self.title, "; ".join(bars)])) + "."
        return svg.picture(svg.WIDTH, height, parts, alt, "fig-chart")

    def plain(self) -> str:
        rows = [
            [name, terminal.bar(share), note, "marked" * (name in self.marked)]
            for name, share, note in self.bars()
        ]
        return "\n".join(filter(None, [self.title, *terminal.columns(rows)]))
