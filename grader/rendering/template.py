"""Markdown with `$TeX$` and holes, parsed once and filled for each problem.

Formulas are taken out before the Markdown is parsed, so a `|`, `*` or `_` in one is never
mistaken for a table's border or for emphasis. Values are put in afterwards, so none can change
the structure of the text around it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape
from textwrap import indent
from typing import TYPE_CHECKING

from grader.lazy import lazy
from grader.rendering import markup
from grader.rendering.arithmetic import SIGNS, keep_arithmetic
from grader.rendering.markup import BAR, CLOSE, OPEN
from grader.rendering.numbers import Number, exact, with_minus
from grader.rendering.output import Figure, Output, RenderError, Text
from grader.rendering.tex import INLINE, as_tex, formula_html
from grader.rendering.tex_plain import formula_plain

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

Value = str | Number | Figure | Text

_SLOT = re.compile(f"{OPEN}(\\d+){CLOSE}")
_PUNCTUATED = re.compile(f"([(\\[“‘]{{0,3}}){OPEN}(\\d+){CLOSE}([.,;:!?)\\]”’]{{0,3}})")
_UNPRINTABLE = re.compile(f"[\0-\x08\x0b-\x1f\x7f-\x9f{OPEN}-\ufdef\ud800-\udfff\ufffe\uffff]")
_SPECIAL = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`+)(?!`)[\s\S]+?(?<!`)(?P=ticks)(?!`)|^~~~[\s\S]+?^~~~)"
    r"|\\[\\$`|]"
    r"|\$\$(?P<display>(?:\\.|[^\\$]|\\\n)+?)\$\$"
    r"|\\\[(?P<bracketed>(?:\\[^\[\]]|[^\\])+)\\\]"  # LaTeX's spellings of the two
    r"|\\\((?P<parenthesized>(?:\\[^()]|[^\\])+)\\\)"
    rf"|{INLINE}"
    r"|(?P<conditional>\bP\([^()$`\\|\n]+\|[^()$`\\|\n]+\))"
    rf"|{OPEN}(?P<hole>\d+){CLOSE}",
    re.MULTILINE,
)
_BLOCK = ("<div", "<p>", "<ul", "<ol", "<h", "<blockquote")
_EMPTY_PARAGRAPH = re.compile(r"<p>\s*</p>")
_IN_PLAIN = {ord(stand_in): sign for sign, stand_in in (SIGNS | {"|": BAR}).items()}
_IN_HTML = {stand_in: escape(sign) for stand_in, sign in _IN_PLAIN.items()}


def _text(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return _UNPRINTABLE.sub("", value)
    return value.plain if isinstance(value, Output) else exact(value)


@dataclass(frozen=True, slots=True)
class _Hole:
    index: int
    verbatim: bool = False

    def content(self, values: Sequence[Value]) -> str | Output:
        value = values[self.index]
        if isinstance(value, Output) and not self.verbatim:
            return value
        text = _text(value)
        if self.verbatim or not isinstance(value, str):
            return text
        return text if "$" not in text and markup.is_prose(text) else _phrase(text)

    def html(self, values: Sequence[Value]) -> str:
        content = self.content(values)
        if isinstance(content, str):
            return escape(content if self.verbatim else with_minus(content), quote=False)
        return str(content.inline if isinstance(content, Text) else content.html)

    def plain(self, values: Sequence[Value]) -> str:
        content = self.content(values)
        text = str(content)
        stands_alone = isinstance(content, Figure) or ("\n" in text and not self.verbatim)
        return f"\f{text}\f" if stands_alone else text


def _phrase(source: str) -> Text:
    """A value's own Markdown. One line is part of a sentence, even if it begins "1." or "-",
    unless a line break comes before it, as in a list of one item."""
    if "\n" in source.rstrip():
        return markdown(source)
    line = source.strip()
    # An empty hole keeps a block from starting, but would make an opening quote look like a close.
    # It would also make a star that opens emphasis look like one that multiplies.
    is_safe = re.match(r"""['"]|\*+[^\s*]""", line)
    text = markdown(line) if is_safe else _template(("", line)).fill([""])
    before, after = " " * source[0].isspace(), " " * source[-1].isspace()
    return Text(lambda: f"{before}{text.inline}{after}", lambda: f"{before}{text}{after}")


@dataclass(frozen=True, slots=True)
class _Formula:
    pieces: list[str]  # TeX, with the number of a hole at each odd place
    display: bool
    before: str = ""  # punctuation, on a page
    after: str = ""

    def tex(self, values: Sequence[Value]) -> str:
        pieces = self.pieces.copy()
        for place in range(1, len(pieces), 2):
            value = values[int(pieces[place])]
            if isinstance(value, Figure):
                raise RenderError("A table or a figure cannot stand inside a formula.")
            pieces[place] = as_tex(_text(value).strip("$"))
        return "".join(pieces)

    def html(self, values: Sequence[Value]) -> str:
        try:
            return formula_html(self.tex(values), self.display, self.before, self.after)
        except RenderError as error:
            error.near = self._source()
            raise

    def plain(self, values: Sequence[Value]) -> str:
        try:
            text = formula_plain(self.tex(values), self.display)
        except RenderError as error:
            error.near = self._source()
            raise
        return f"\f{indent(text, '    ')}\f" if self.display else text

    def _source(self) -> tuple[str, ...]:
        return tuple(piece.strip() for piece in self.pieces[::2])


class Template:
    r"""Text with a hole between each two of its `pieces`.

    A string is Markdown in prose and TeX in a formula. A number is written exactly.

    >>> template = Template(["**", "** are ill: $P(D) = ", "$."])
    >>> template.fill(["15%", 0.15]).plain
    '15% are ill: P(D) = 0.15.'
    """

    def __init__(self, pieces: Sequence[str]) -> None:
        self._slots: list[_Hole | _Formula] = []
        first, *rest = (_UNPRINTABLE.sub("", piece) for piece in pieces)
        source = first + "".join(f"{OPEN}{n}{CLOSE}{piece}" for n, piece in enumerate(rest))
        self._source = keep_arithmetic(_SPECIAL.sub(self._take_out, source).strip())

    def fill(self, values: Sequence[Value] = ()) -> Text:
        return Text(lambda: self._html(values), lambda: self._plain(values))

    @property
    def links(self) -> list[markup.Link]:
        return list(markup.links(self._tree)) if self._tree else []

    def _take_out(self, match: re.Match[str]) -> str:
        if match["hole"]:
            return self._slot(_Hole(int(match["hole"])))
        displayed = match["display"] or match["bracketed"]
        if tex := displayed or match["inline"] or match["parenthesized"]:
            # The space keeps a value from running on into the name of a command.
            pieces = _SLOT.split(re.sub(rf"(\\[a-zA-Z]+){OPEN}", rf"\1 {OPEN}", tex))
            return self._slot(_Formula(pieces, display=bool(displayed)))
        if match["code"] or match["conditional"]:
            verbatim = bool(match["code"])
            text = match[0].replace("|", BAR)
            return _SLOT.sub(lambda hole: self._slot(_Hole(int(hole[1]), verbatim)), text)
        return match[0]

    def _slot(self, slot: _Hole | _Formula) -> str:
        self._slots.append(slot)
        return f"{OPEN}{len(self._slots) - 1}{CLOSE}"

    @lazy
    def _tree(self) -> "SyntaxTreeNode | None":
        return None if markup.is_prose(self._source) else markup.parse(self._source)

    @lazy
    def _skeleton(self) -> tuple[str, list[tuple[_Hole | _Formula, bool, str]]]:
        """The HTML up to the first slot; then each slot, if it is in a `<p>`, and what follows."""
        if markup.is_prose(self._source):
            html = f"<p>{escape(self._source, quote=False)}</p>"
        else:
            html = markup.to_html(markup.parse(self._source, curly_quotes=True))
        pieces = _SLOT.split(_PUNCTUATED.sub(self._tie, html).translate(_IN_HTML))
        steps, open_paragraphs = [], 0
        for before, number, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
            open_paragraphs += before.count("<p>") - before.count("</p>")
            steps.append((self._slots[int(number)], open_paragraphs > 0, after))
        return pieces[0], steps

    def _tie(self, match: re.Match[str]) -> str:
        """Give an inline formula the punctuation around it, which must stay on its line."""
        before, number, after = match.groups()
        slot = self._slots[int(number)]
        if isinstance(slot, _Hole) or slot.display:
            return match[0]
        return self._slot(replace(slot, before=before, after=after))

    def _html(self, values: Sequence[Value]) -> str:
        start, steps = self._skeleton
        parts = [start]
        for slot, in_paragraph, after in steps:
            html = slot.html(values)
            interrupts = in_paragraph and html.startswith(_BLOCK)
            parts += (f"</p>{html}<p>" if interrupts else html, after)
        return _EMPTY_PARAGRAPH.sub("", "".join(parts))

    def _plain(self, values: Sequence[Value]) -> str:
        def fill(text: str) -> str:
            text = text.translate(_IN_PLAIN)
            return _SLOT.sub(lambda slot: self._slots[int(slot[1])].plain(values), text)

        if self._tree is None:
            return markup.tidy(fill(self._source))
        return markup.to_plain(self._tree, fill)


_template = lru_cache(maxsize=1024)(Template)


def markdown(source: str) -> Text:
    """Markdown that has no holes.

    >>> markdown("It costs $5 or $6, and *$x^2$* is <b>.").plain
    'It costs $5 or $6, and x² is <b>.'
    """
    return _template((source,)).fill()
