"""Bar charts: upright for mass functions and histograms, lying down for long labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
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
    chosen = {_name(each) for each in marked}
    if stray := chosen.difference(names):
        raise RenderError(f"The chart has no bar {min(stray)} to mark.")
    flags = ["marked" if name in chosen else "" for name in names]
    title = _title(y_label, x_label)
    room = (svg.WIDTH - 60) / len(names)
    if len(names) <= 12 and any(svg.text_width(name, svg.SMALL_FONT) > room for name in names):
        return _lying(title, names, values, notes, flags, max(values))

    def html() -> str:
        axes = Axes(0, len(names), levels(max(values)))
        parts = axes.frame(x_label, y_label) + _upright(axes, values, notes, flags, fill=0.7)
        parts += axes.scale([(index + 0.5, name) for index, name in enumerate(names)])
        height = BOTTOM + (46 if x_label else 26)
        return svg.picture(svg.WIDTH, height, parts, _alt(title, names, notes, flags), "fig-chart")

    return Figure(html, lambda: _plain(title, names, values, notes, flags, max(values)))


def horizontal_bars(
    bars: Bars, *, title: str = "", notes: Sequence[str] | None = None, top: Number | None = None
) -> Figure:
    """Each bar under its label, which may be a sentence. A bar of length `top` fills the width.

    `notes` replace the numbers at the ends of the bars, as in "42% (210)".
    """
    names, values, numbers = _read(bars)
    if notes is not None and len(notes) != len(names):
        raise RenderError(f"The chart has {len(names)} bars, but {len(notes)} notes.")
    longest = max(*values, finite(top or 0))
    return _lying(title, names, values, notes or numbers, [""] * len(names), longest)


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
    title, notes, flags = _title(y_label, x_label), list(map(exact, counts)), [""] * bins

    def html() -> str:
        axes = Axes(0, bins, levels(max(counts), whole=True))
        parts = axes.frame(x_label, y_label) + _upright(axes, counts, notes, flags, fill=0.94)
        parts += axes.scale(list(enumerate(edges))[:: 1 + bins // 8])
        alt = _alt(title, names, notes, flags)
        return svg.picture(svg.WIDTH, BOTTOM + 46, parts, alt, "fig-chart")

    return Figure(html, lambda: _plain(title, names, counts, notes, flags, max(counts)))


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


def _kind(flag: str, flags: Sequence[str]) -> str:
    return "fig-bar" if flag or not any(flags) else "fig-bar-hollow"


def _upright(
    axes: Axes, values: Sequence[float], notes: Sequence[str], flags: Sequence[str], fill: float
) -> list[str]:
    room = (RIGHT - axes.left) / len(values)
    width = min(room * fill, 56)
    noted = all(svg.text_width(note, svg.SMALL_FONT) <= room for note in notes)
    tops = axes.points([(index + 0.5, value) for index, value in enumerate(values)])
    parts = []
    for (x, y), note, flag in zip(tops, notes, flags, strict=True):
        parts.append(svg.rect(x - width / 2, y, width, BOTTOM - y, _kind(flag, flags)))
        if noted:
            parts.append(svg.text(x, y - 9, note, "fig-small"))
    return parts


def _lying(
    title: str,
    names: Sequence[str],
    values: Sequence[float],
    notes: Sequence[str],
    flags: Sequence[str],
    top: float,
) -> Figure:
    def html() -> str:
        track = svg.WIDTH - 8 - max(svg.text_width(note, svg.SMALL_FONT) for note in notes)
        parts, y = [], 0
        for line in svg.wrap(title, svg.WIDTH) if title else ():
            parts.append(svg.text(0, y + 9, line, "fig-name", "start"))
            y += svg.LINE + 5
        for name, value, note, flag in zip(names, values, notes, flags, strict=True):
            for line in svg.wrap(name, svg.WIDTH, svg.SMALL_FONT):
                parts.append(svg.text(0, y + 8, line, "fig-small", "start"))
                y += svg.LINE
            parts.append(svg.rect(0, y + 2, track, 12, "fig-track", 2))
            parts.append(svg.rect(0, y + 2, track * value / (top or 1), 12, _kind(flag, flags), 2))
            parts.append(svg.text(svg.WIDTH, y + 8, note, "fig-small", "end"))
            y += 22
        return svg.picture(svg.WIDTH, y, parts, _alt(title, names, notes, flags), "fig-chart")

    return Figure(html, lambda: _plain(title, names, values, notes, flags, top))


def _alt(title: str, names: Sequence[str], notes: Sequence[str], flags: Sequence[str]) -> str:
    bars = (
        f"{name}: {note}{f' ({flag})' if flag else ''}"
        for name, note, flag in zip(names, notes, flags, strict=True)
    )
    return f"Bar chart. {f'{title}. ' if title else ''}{'; '.join(bars)}."


def _plain(
    title: str,
    names: Sequence[str],
    values: Sequence[float],
    notes: Sequence[str],
    flags: Sequence[str],
    top: float,
) -> str:
    bars = [terminal.bar(value / (top or 1)) for value in values]
    lines = terminal.columns(list(zip(names, bars, notes, flags, strict=True)))
    return "\n".join([title, *lines] if title else lines)
