"""TeX to MathML that needs no inline style and that wraps on a narrow screen."""

import re
from functools import lru_cache
from itertools import pairwise

from math_core import LatexError, LatexToMathML

from grader.quoting import shorten
from grader.rendering.output import RenderError, scrolling

# Pandoc's rule, which leaves "$5 and $6" alone: no space just inside, no digit just after.
# Besides, an amount that a word follows, as in "$6, and so", is money.
_MONEY = r"\d[\d.,]*[;:)]? [A-Za-z]{2,}[ ,.]"
INLINE = rf"\$(?![\s$]|{_MONEY})(?P<inline>(?:\\.|[^\\$\n]|\n(?![ \t]*\n))+?)(?<!\s)\$(?!\d)"

# The converter recurses and allocates without limit, and takes the whole process down if it runs
# out. Short formulas that define no commands of their own cannot get it that far.
MAX_FORMULA = 4_000
_DEFINITION = re.compile(
    r"\\(?:[egx]?def|let|futurelet|(?:re)?newcommand|providecommand)(?![a-zA-Z])"
)

_CONVERTER = LatexToMathML(fancy_error=False, macros={"indep": "⫫"})
_BARE_PERCENT = re.compile(r"(\\.)|%")
_NUMBER = re.compile(r"(-?)(\d[\d,]*(?:\.\d+)?)(?:/(\d+)|e(-?\d+))?(%?)")
_RESULT = re.compile(r"(?:[=≈] [-\d.,/e]+ ?)+")
_WORDS = re.compile(r"[^\W\d_]{2}[\w '’-]*|[^\W\d_] [^\W\d_]{2}[\w '’-]*")
_TAG = re.compile(r"<(/?)(\w+)[^>]*?(/?)>([^<]*)")
# What the content security policy forbids, and anchors, which would clash between formulas.
_UNWANTED = re.compile(r' style="([^"]*)"(?=[^<>]*>)| id="[^"]*"(?=[^<>]*>)|</?a\b[^>]*>')
_CLASS_FOR_STYLE = {
    "text-align: right": "tex-right",
    "text-align: left": "tex-left",
    "padding-right: 0": "tex-tight-right",
    "padding-left: 0": "tex-tight-left",
    "padding-left:1em": "tex-spaced",
    "border-top": "tex-rule-top",
    "border-bottom": "tex-rule-bottom",
    "border-left": "tex-rule-left",
    "border-right": "tex-rule-right",
    "margin-left:-": "tex-back",
    "color:": "tex-accent",
}
_RELATIONS = frozenset(["=", "≈", "≠", "≤", "≥", "&lt;", "&gt;", "∝", "⇒"])
_OPERATORS = frozenset("+−×⋅")
_FITS_A_PHONE = 22  # characters


def as_tex(text: str) -> str:
    r"""A value's text as it must be written inside a formula. TeX stays as it is.

    >>> print(as_tex("2/13"), as_tex("12,000"), as_tex("7.6e-24"), as_tex("Wet grass"))
    {\frac{2}{13}} {12{,}000} {7.6 \times 10^{-24}} \text{Wet grass}
    """
    if number := _NUMBER.fullmatch(text):
        return "{" + _number(number) + "}"  # braces, so that x^12 raises both digits
    if _RESULT.fullmatch(text):
        return _NUMBER.sub(_number, text)
    if _WORDS.fullmatch(text):
        return r"\text{" + text.replace("_", r"\_") + "}"
    return text


def _number(match: re.Match[str]) -> str:
    sign, digits, denominator, exponent, unit = match.groups()
    digits = digits.replace(",", "{,}")
    if denominator:
        digits = rf"\frac{{{digits}}}{{{denominator}}}"
    if exponent:
        digits = rf"{digits} \times 10^{{{exponent}}}"
    return sign + digits + unit


def mathml(tex: str, display: bool = False) -> str:
    """The bare conversion. A `%` is a percent sign, never the start of a comment."""
    if len(tex) > MAX_FORMULA:
        raise unreadable(tex, f"It is longer than {MAX_FORMULA:,} characters.")
    if definition := _DEFINITION.search(tex):
        raise unreadable(tex, f"{definition[0]} is not supported. Write the command out.")
    escaped = _BARE_PERCENT.sub(lambda match: match[1] or r"\%", tex) if "%" in tex else tex
    escaped = escaped.replace(r"\perp\!\!\!\perp", r"\indep")
    try:
        html = _CONVERTER.convert_with_local_state(escaped, displaystyle=display)
    except LatexError as error:
        position = re.match(r"(\d+): ", str(error))
        refusal = unreadable(tex, str(error)[position.end() if position else 0 :])
        refusal.lines_in = escaped[: int(position[1]) if position else 0].lstrip().count("\n")
        raise refusal from None
    # Two entities of HTML that XML lacks.
    return html.replace("&ApplyFunction;", "\u2061").replace("&InvisibleTimes;", "\u2062")


def unreadable(tex: str, reason: str) -> RenderError:
    return RenderError(f"Cannot read the formula ${shorten(tex, 200)}$: {reason}")


@lru_cache(maxsize=1024)
def formula_html(tex: str, display: bool = False, before: str = "", after: str = "") -> str:
    """`before` and `after` are punctuation, from which no line break parts an inline formula."""
    html, widest = mathml(tex, display), 0
    if "style=" in html or "<a " in html or " id=" in html:
        html = _UNWANTED.sub(_classes, html)
    if len(tex) > _FITS_A_PHONE:
        html, widest = _with_breaks(html)
    is_wide = widest > _FITS_A_PHONE
    if display:
        return (
            scrolling(html, "fig-formula") if is_wide else f'<div class="fig-formula">{html}</div>'
        )
    if before or after:
        runs = f"{before}{html}{after}".split("<wbr>")
        html = "<wbr>".join(f'<span class="fig-tied">{run}</span>' for run in runs)
    return f'<span class="fig-scroll-inline" tabindex="0">{html}</span>' if is_wide else html


def _classes(unwanted: re.Match[str]) -> str:
    names = [name for style, name in _CLASS_FOR_STYLE.items() if style in (unwanted[1] or "")]
    return f' class="{" ".join(names)}"' if names else ""


def _with_breaks(html: str) -> tuple[str, int]:
    """Cut a formula into runs between which a line may break; browsers break none themselves.

    Also gives the number of characters in the longest run.
    """
    start, end = html.index(">") + 1, len(html) - len("</math>")
    sides = _sides(html, start, end)
    if sum(width for side in sides for _, width in side) <= _FITS_A_PHONE:
        return html, 0
    runs: list[tuple[int, int]] = []
    for side in sides:  # a side of an equation stays whole if it fits a line
        whole = sum(width for _, width in side)
        runs += [(side[0][0], whole)] if whole <= _FITS_A_PHONE else side
    opening = html[:start]
    if len(runs) > 1:
        opening = opening.replace('display="block"', 'displaystyle="true"')
    pieces = (html[left:right] for left, right in pairwise([*(cut for cut, _ in runs), end]))
    # An empty first operand keeps the space around an operator that begins a run.
    joined = f"</math><wbr>{opening}<mi></mi>".join(pieces)
    return f"{opening}{joined}</math>", max(width for _, width in runs)


def _sides(html: str, start: int, end: int) -> list[list[tuple[int, int]]]:
    """For each side of a relation, where its terms and factors start and how wide they are."""
    sides = [[(start, 0)]]
    depth = brackets = 0
    previous = ""
    for tag in _TAG.finditer(html, start, end):
        closing, name, empty, text = tag.groups()
        if depth == 0:
            if not brackets and tag.start() > start and previous not in _RELATIONS | _OPERATORS:
                if name == "mo" and text in _RELATIONS:
                    sides.append([(tag.start(), 0)])
                elif (name == "mo" and text in _OPERATORS) or (previous, text) == (")", "P"):
                    sides[-1].append((tag.start(), 0))
            brackets += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            previous = previous if name == "mspace" else text
        depth += -1 if closing else 0 if empty else 1
        cut, width = sides[-1][-1]
        sides[-1][-1] = cut, width + len(text)
    return sides
