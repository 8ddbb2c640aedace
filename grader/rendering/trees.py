"""A natural-frequency tree: a population split by a cause, and then by what is seen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from grader.rendering import svg
from grader.rendering.numbers import Number, exact, rounded
from grader.rendering.output import Figure, RenderError

MAX_LEAVES, MAX_DEPTH = 32, 4
GAP, ROW_GAP = 22, 8


@dataclass(frozen=True)
class _Branch:
    label: str
    count: str
    children: list["_Branch"]
    marked: bool

    @property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1


def tree(root: Sequence[Any], *, marked: Collection[str] = ()) -> Figure:
    """A branch is (label, number) or (label, number, branches). `marked` labels stand out.

    >>> print(tree(("coins", 4, [("fair", 3), ("bent", 1)]), marked=["bent"]))
    4 coins
    ├─ 3 fair
    └─ 1 bent  (marked)
    """
    top = _branch(root, marked, MAX_DEPTH)
    if top.leaves > MAX_LEAVES:
        raise RenderError(f"A tree can have at most {MAX_LEAVES} leaves.")
    return Figure(lambda: _html(top), lambda: "\n".join(_lines(top)))


def frequency_tree(
    population: Number,
    prior: Number,
    hit: Number,
    false_alarm: Number,
    *,
    who: str = "people",
    causes: Sequence[str] = ("ill", "healthy"),
    results: Sequence[str] = ("positive", "negative"),
    marked: int | None = 0,
) -> Figure:
    """The tree of a two-way test. `marked` says which of the two results stands out.

    >>> print(frequency_tree(10_000, 0.01, 0.9, 0.05, marked=None))
    10,000 people
    ├─ 100 ill
    │  ├─ 90 positive
    │  └─ 10 negative
    └─ 9,900 healthy
       ├─ 495 positive
       └─ 9,405 negative
    """
    if len(causes) != 2 or len(results) != 2 or marked not in (0, 1, None):
        raise RenderError("A frequency tree has two causes and two results, numbered 0 and 1.")
    if not all(0 <= chance <= 1 for chance in (prior, hit, false_alarm)):
        raise RenderError("The prior, hit rate and false-alarm rate must be between 0 and 1.")
    sizes = population * prior, population * (1 - prior)
    branches = [
        (cause, size, [(results[0], size * rate), (results[1], size * (1 - rate))])
        for cause, size, rate in zip(causes, sizes, (hit, false_alarm), strict=True)
    ]
    return tree((who, population, branches), marked=() if marked is None else [results[marked]])


def _branch(given: Sequence[Any], marked: Collection[str], depth: int) -> _Branch:
    is_listed = isinstance(given, list | tuple) and len(given) in (2, 3)
    if not is_listed or not all(isinstance(children, list | tuple) for children in given[2:]):
        raise RenderError("A branch is (label, number) or (label, number, branches).")
    label, count, children = given[0], given[1], given[2] if len(given) == 3 else ()
    if depth == 0 or len(children) > MAX_LEAVES:
        raise RenderError(f"A tree can have at most {MAX_DEPTH} levels and {MAX_LEAVES} leaves.")
    below = [_branch(child, marked, depth - 1) for child in children]
    return _Branch(str(label), _count(count), below, label in marked)


def _count(count: Number | str) -> str:
    if isinstance(count, str):
        return count
    text = exact(count)
    if text.isdigit():  # 9,900 beside 10,000
        return f"{int(text):,}"
    return text if len(text) <= 10 else f"≈ {rounded(count)}"


def _lines(branch: _Branch) -> list[str]:
    lines = [f"{branch.count} {branch.label}" + "  (marked)" * branch.marked]
    for child in branch.children:
        first, *rest = _lines(child)
        fork, stem = ("└─ ", "   ") if child is branch.children[-1] else ("├─ ", "│  ")
        lines += [fork + first, *(stem + line for line in rest)]
    return lines


def _words(branch: _Branch) -> str:
    parts = f" ({' and '.join(map(_words, branch.children))})" if branch.children else ""
    return f"{branch.count} {branch.label}" + ", marked" * branch.marked + parts


def _html(root: _Branch) -> str:
    """From left to right, so that leaves stack up instead of crowding a phone."""
    width = max((svg.WIDTH - 2 - GAP * (root.depth - 1)) / root.depth, 84)
    labels = {each.label: svg.wrap(each.label, width - 6, svg.SMALL_FONT) for each in _all(root)}
    pitch = _height(max(labels.values(), key=len)) + ROW_GAP

    def draw(branch: _Branch, x: float, top: float) -> list[str]:
        y, lines = top + branch.leaves * pitch / 2, labels[branch.label]
        parts = []
        for child in branch.children:
            end = top + child.leaves * pitch / 2
            bend = [(x + width + GAP / 2, y), (x + width + GAP / 2, end), (x + width + GAP, end)]
            parts.append(svg.line([(x + width, y), *bend], "fig-shaft"))
            parts += draw(child, x + width + GAP, top)
            top += child.leaves * pitch
        upper = y - _height(lines) / 2
        kind = "fig-box fig-box-marked" if branch.marked else "fig-box"
        parts.append(svg.rect(x, upper, width, _height(lines), kind, 6))
        parts.append(svg.text(x + width / 2, upper + 13, branch.count, "fig-name"))
        for index, line in enumerate(lines):
            parts.append(svg.text(x + width / 2, upper + 30 + 15 * index, line, "fig-small"))
        return parts

    size = root.depth * (width + GAP) - GAP + 2, root.leaves * pitch
    return svg.picture(*size, draw(root, 1, 0), f"A tree: {_words(root)}.", "fig-chart")


def _height(lines: Sequence[str]) -> float:
    return 28 + 15 * len(lines)


def _all(branch: _Branch) -> list[_Branch]:
    return [branch, *(each for child in branch.children for each in _all(child))]
