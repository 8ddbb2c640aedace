"""Expressions, and texts with expressions in them, that know their place in the spec."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grader.problems.errors import REFUSALS, WRONG_VALUES, Fault, Place, SpecError
from grader.problems.files import Files
from grader.problems.language.budget import Job, allow_text, spend
from grader.problems.language.scopes import Code, Names
from grader.problems.language.writing import write
from grader.problems.passages import Passage
from grader.rendering import Figure, RenderError, Template, Text
from grader.rendering.markup import with_pictures

MAX_HOLES = 300
MAX_CELLS = 10_000

_HOLE = re.compile(r"\{\{(?!\{)")
# Within a hole: a string, which may hold any brace, or a brace.
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|[{}]""")
_FAULTS = REFUSALS + WRONG_VALUES


@dataclass(frozen=True, slots=True)
class Expression:
    place: Place
    code: Code
    names: frozenset[str]
    is_random: bool
    size: int

    def __call__(self, names: Names) -> Any:
        try:
            spend(self.size)
            return self.code(names)
        except SpecError:
            raise
        except _FAULTS as error:
            raise self.place.blame(error) from error


def split_holes(text: str) -> Iterator[tuple[str, int]]:
    r"""Literal text and expressions in turn, each with its position.

    >>> [piece for piece, _ in split_holes(r"$\frac{{{ a }}}{{{ {1: 2}[1] }}}$")]
    ['$\\frac{', ' a ', '}{', ' {1: 2}[1] ', '}$']
    """
    start = 0
    while opening := _HOLE.search(text, start):
        yield text[start : opening.start()], start
        end = _end_of_hole(text, opening.end())
        yield text[opening.end() : end], opening.end()
        start = end + 2
    yield text[start:], start


def _end_of_hole(text: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth < 0:
            if text.startswith("}}", token.start()):
                return token.start()
            break
    opening = text[start - 2 : start + 20].splitlines()[0]
    raise Fault(f"{opening!r} has no closing }}}}; for two braces of TeX, write {{ {{", start - 2)


def _allow_tables(markdown: str) -> None:
    """Markdown pads every row of a table to its header, so a short text can hold a vast one."""
    if "|" in markdown:
        lines = markdown.splitlines()
        if len(lines) * max(line.count("|") for line in lines) > MAX_CELLS:
            raise Fault(f"a table may have {MAX_CELLS:,} cells")


class Prose:
    """Markdown with holes. `passage` is where it was written, and `files` has its pictures."""

    def __init__(
        self,
        place: Place,
        pieces: list[str],
        holes: list[Expression],
        passage: Passage | None = None,
        files: Files | None = None,
    ) -> None:
        if len(holes) > MAX_HOLES:
            raise Fault(f"a text may have {MAX_HOLES} holes")
        _allow_tables("".join(pieces))
        self.place, self.pieces, self.holes = place, pieces, holes
        self._passage, self._files = passage, files
        self._template: Template | None = None
        self._fixed: dict[str, str] = {}  # without holes, it is the same in every problem

    def values(self, names: Names) -> list[str | Figure]:
        values: list[str | Figure] = []
        length = 0
        for hole in self.holes:
            value = hole(names)
            try:
                if not isinstance(value, Figure):
                    value = write(value)
                    allow_text(length := length + len(value))
                    _allow_tables(value)
            except REFUSALS as error:
                raise hole.place.blame(error) from error
            values.append(value)
        return values

    def as_written(self, values: list[str | Figure]) -> str:
        """The Markdown with its holes filled, which is far quicker to get than a rendering."""
        self._draw_figures(values, "plain")
        written = self.pieces[0]
        for value, piece in zip(values, self.pieces[1:], strict=True):
            written += f"{value}{piece}"
        return written

    def text(self, values: list[str | Figure], seed: int | None) -> Text:
        def render(form: str) -> str:
            if form in self._fixed:
                return self._fixed[form]
            with Job(self.place, seed):
                self._draw_figures(values, form)
                rendered = self._rendered(values, form)
                spend()
            if not self.holes:
                self._fixed[form] = rendered
            return rendered

        return Text(lambda: render("html"), lambda: render("plain"))

    def _draw_figures(self, values: list[str | Figure], form: str) -> None:
        """A figure first uses its arguments when it is drawn, so this is part of its expression."""
        for hole, value in zip(self.holes, values, strict=True):
            if isinstance(value, Figure):
                try:
                    spend(len(getattr(value, form)) // 8)
                except REFUSALS as error:
                    raise hole.place.blame(error) from error

    def _rendered(self, values: list[str | Figure], form: str) -> str:
        try:
            self._template = self._template or Template(self.pieces)
            rendered = str(getattr(self._template.fill(values), form))
        except RenderError as error:
            raise self.place_of(error).blame(error) from error
        if form == "html" and self._files and self._files.pictures:
            return with_pictures(rendered, self._files.address_of)
        return rendered

    def place_of(self, error: RenderError) -> Place:
        """The line of the formula that cannot be read or, within it, of the command named."""
        if self._passage is None:
            return self.place
        text = self._passage.text
        start, end = _span_of(error.near, text)
        start += sum(map(len, text[start:end].splitlines(keepends=True)[:-1][: error.lines_in]))
        if named := re.search(r'"(\\?[A-Za-z]+)"[^"$]*$', str(error)):
            found = re.compile(re.escape(named[1]) + "(?![A-Za-z])").search(text, start, end)
            start = found.start() if found else start
        return self._passage.at(start)


def _span_of(pieces: tuple[str, ...], text: str) -> tuple[int, int]:
    """Where the text has these pieces with a hole between each two; else its start."""
    marked = "".join(
        "\0" * (len(piece) + 4) if n % 2 else piece
        for n, (piece, _) in enumerate(split_holes(text))
    )
    pattern = r"\s*+\0+\s*+".join(map(re.escape, pieces))
    whole = re.search(rf"(?:\$|\\[(\[])\s*+({pattern})\s*+(?:\$|\\[)\]])", marked)
    found = whole or re.search(f"({pattern})", marked)
    return found.span(1) if found else (0, 0)
