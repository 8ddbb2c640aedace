"""Text that a student or a marker typed: its TeX is typeset, and the rest stays as it is.

It is not Markdown, so it can hold no link or picture, and `a*b*c` keeps its stars.
"""

import re
from html import escape

from grader.rendering.output import RenderError
from grader.rendering.tex import INLINE, formula_html

_FORMULA = re.compile(
    r"\\\$"
    r"|\$\$(?P<display>(?:\\[\s\S]|[^\\$])+)\$\$\n?"
    r"|\\\[(?P<bracketed>(?:\\[^\[\]]|[^\\])+)\\\]\n?"
    r"|(?P<aligned>\\begin\{(?P<name>(?:align|equation|gather)\*?)\}"
    r"(?:(?!\\begin\{(?:align|equation|gather)\*?\})[\s\S])+?\\end\{(?P=name)\})\n?"
    r"|\\\((?P<parenthesized>(?:\\[^()]|[^\\])+)\\\)"
    rf"|{INLINE}"
    r"|\$ (?P<spaced>[^$\n]+) \$"
)


def written_html(text: str) -> str:
    """A formula that cannot be read is shown as it was typed.

    >>> written_html(r"<b> costs \\$5, and $\\oops$")
    '&lt;b&gt; costs $5, and <code>$\\\\oops$</code>'
    """
    pieces, end = list[str](), 0
    for match in _FORMULA.finditer(text):
        pieces += escape(text[end : match.start()]), _formula(match)
        end = match.end()
    return "".join([*pieces, escape(text[end:])])


def _formula(match: re.Match[str]) -> str:
    displayed = match["display"] or match["bracketed"] or match["aligned"]
    if not (tex := displayed or match["inline"] or match["parenthesized"] or match["spaced"]):
        return "$"
    try:
        return formula_html(tex, display=bool(displayed))
    except RenderError:
        return f"<code>{escape(match[0])}</code>"
