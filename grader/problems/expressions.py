"""Expressions, and texts with expressions in them, that know their place in the spec."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grader.problems.errors import Fault, Place, SpecError
from grader.problems.language.budget import Job, allow_text, spend
from grader.problems.language.scopes import Code, Names
from grader.problems.language.writing import write
from grader.rendering import Figure, Template, Text

MAX_HOLES = 300
MAX_CELLS = 10_000

_HOLE = re.compile(r"\{\{(?!\{)")
# Within a hole: a string, which may hold any brace, or a brace.
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|[{}]""")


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
        except Exception as error:
            raise self.place.blame(error) from error


def split_holes(text: str) -> Iterator[tuple[str, int]]:
    r"""Literal text and expressions in turn, each with the number of lines before it.

    >>> [piece for piece, _ in split_holes(r"$\frac{{{ a }}}{{{ {1: 2}[1] }}}$")]
    ['$\\frac{', ' a ', '}{', ' {1: 2}[1] ', '}$']
    """
    start = 0
    while opening := _HOLE.search(text, start):
        yield text[start : opening.start()], 0
        end = _end_of_hole(text, opening.end())
        yield text[opening.end() : end], text.count("\n", 0, opening.start())
        start = end + 2
    yield text[start:], 0


def _end_of_hole(text: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth < 0:
            if text.startswith("}}", token.start()):
                return token.start()
            break
    opening = text[start - 2 : start + 20].splitlines()[0]
    raise Fault(f"{opening!r} has no closing }}}}; for two braces of TeX, write {{ {{")


def _allow_tables(markdown: str) -> None:
    """Markdown pads every row of a table to its header, so a short text can hold a vast one."""
    if "|" in markdown:
        lines = markdown.splitlines()
        if len(lines) * max(line.count("|") for line in lines) > MAX_CELLS:
            raise Fault(f"a table may have {MAX_CELLS:,} cells")


class Prose:
    """Markdown with holes."""

    def __init__(self, place: Place, pieces: list[str], holes: list[Expression]) -> None:
        if len(holes) > MAX_HOLES:
            raise Fault(f"a text may have {MAX_HOLES} holes")
        _allow_tables("".join(pieces))
        self.place, self.pieces, self.holes = place, pieces, holes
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
            except Exception as error:
                raise hole.place.blame(error) from error
            values.append(value)
        return values

    def as_written(self, values: list[str | Figure]) -> str:
        """The Markdown with its holes filled, which is far quicker to get than a rendering."""
        written = self.pieces[0]
        with self.place.blamed():
            for value, piece in zip(values, self.pieces[1:], strict=True):
                written += f"{value}{piece}"
                spend(len(str(value)) // 8)
        return written

    def text(self, values: list[str | Figure], seed: int | None) -> Text:
        def render(form: str) -> str:
            if form in self._fixed:
                return self._fixed[form]
            with Job(self.place, seed):
                self._template = self._template or Template(self.pieces)
                for value in values:
                    spend(len(getattr(value, form, "")) // 8)  # draws a figure, and pays for it
                rendered = str(getattr(self._template.fill(values), form))
                spend()
            if not self.holes:
                self._fixed[form] = rendered
            return rendered

        return Text(lambda: render("html"), lambda: render("plain"))
