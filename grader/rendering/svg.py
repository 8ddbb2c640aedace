"""The few SVG elements that figures are made of. Their colours are in figures.css."""

import textwrap
from collections.abc import Iterable, Sequence
from html import escape

from grader.rendering import terminal
from grader.rendering.output import scrolling

Point = tuple[float, float]

WIDTH = 340  # of a chart: what a 360 px phone has room for, so that its text is not shrunk
FONT, SMALL_FONT, LINE = 15, 13, 17
_SHRINKS_LEGIBLY = 440


def picture(width: float, height: float, parts: Iterable[str], alt: str, kind: str = "") -> str:
    body = "".join(parts)
    role = "group" if "<a " in body else "img"  # an image hides its links from screen readers
    html = (
        f'<svg role="{role}" aria-label="{escape(alt)}" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}">{body}</svg>'
    )
    if width > _SHRINKS_LEGIBLY:
        return scrolling(html, "fig fig-wide")
    return f'<div class="{f"fig {kind}".strip()}">{html}</div>'


def text(x: float, y: float, content: str, kind: str = "", anchor: str = "middle") -> str:
    """One line, centred vertically on `y`."""
    classes = f' class="{kind}"' if kind else ""
    place = f'x="{x:.1f}" y="{y + 5:.1f}" text-anchor="{anchor}"'
    return f"<text {place}{classes}>{escape(content)}</text>"


def rect(x: float, y: float, width: float, height: float, kind: str, radius: float = 0) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}" rx="{radius:g}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} class="{kind}"/>'


def circle(x: float, y: float, radius: float, kind: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:g}" class="{kind}"/>'


def path(commands: str, kind: str) -> str:
    return f'<path d="{commands}" class="{kind}"/>'


def line(points: Sequence[Point], kind: str) -> str:
    return path("M" + coordinates(points), kind)


def coordinates(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def text_width(content: str, font: float = FONT) -> float:
    """A generous guess, since the font is the reader's."""
    narrow = sum(map(content.count, " .,:;'|!()iljtfr"))
    capitals = sum(map(str.isupper, content))
    wide = sum(map(content.count, "mwMW%=≈+"))
    return font * (0.62 * terminal.width(content) - 0.24 * narrow + 0.1 * capitals + 0.3 * wide)


def wrap(content: str, width: float, font: float = FONT) -> list[str]:
    """Lines that each fit `width`."""
    letters = max(len(content), 1)
    while True:
        lines = textwrap.wrap(content, letters) or [""]
        widest = max(text_width(each, font) for each in lines)
        if widest <= width or letters == 1:
            return lines
        letters = max(1, min(letters - 1, int(letters * width / widest) + 1))
