"""TeX to MathML that needs no inline style and that wraps on a narrow screen."""

import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from grader.rendering.output import RenderError, scrolling

# Pandoc's rule, which leaves "$5 and $6" alone: no space just inside, no digit just after.
# Besides, an amount that a word follows, as in "$6, and so", is money.
_MONEY = r"\d[\d.,]*[;:)]? [A-Za-z]{2,}[ ,.]"
INLINE = rf"\$(?![\s$]|{_MONEY})(?P<inline>(?:\\.|[^\\$\n]|\n(?![ \t]*\n))+?)(?<!\s)\$(?!\d)"

_CONVERTER = LatexToMathML(fancy_error=False, macros={"indep": r"\mathrel{⫫}"})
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
    "color:": "tex-accent",
}
_BREAK_BEFORE = frozenset(["=", "≈", "≠", "≤", "≥", "&lt;", "&gt;", "∝", "⇒", "+", "−", "×", "⋅"])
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
    escaped = _BARE_PERCENT.sub(lambda match: match[1] or r"\%", tex) if "%" in tex else tex
    try:
        return _CONVERTER.convert_with_local_state(escaped, displaystyle=display)
    except LatexError as error:
        reason = re.sub(r"^\d+: ", "", str(error))
        raise RenderError(f"Cannot read the formula ${' '.join(tex.split())}$: {reason}") from None


@lru_cache(maxsize=1024)
def formula_html(tex: str, display: bool = False) -> str:
    html = mathml(tex, display)
    if "style=" in html or "<a " in html or " id=" in html:
        html = _UNWANTED.sub(_classes, html)
    if len(tex) > _FITS_A_PHONE:
        html, widest = _with_breaks(html)
        if widest > _FITS_A_PHONE:
            if display:
                return scrolling(html, "fig-formula")
            return f'<span class="fig-scroll-inline" tabindex="0">{html}</span>'
    return f'<div class="fig-formula">{html}</div>' if display else html


def _classes(unwanted: re.Match[str]) -> str:
    names = [name for style, name in _CLASS_FOR_STYLE.items() if style in (unwanted[1] or "")]
    return f' class="{" ".join(names)}"' if names else ""


def _with_breaks(html: str) -> tuple[str, int]:
    """Group a formula into runs between which a line may break; browsers break none themselves.

    Also gives the number of characters in the longest run.
    """
    start, end = html.index(">") + 1, len(html) - len("</math>")
    cuts, widths = [start], [0]
    depth = brackets = 0
    previous = ""
    for tag in _TAG.finditer(html, start, end):
        closing, name, empty, text = tag.groups()
        if depth == 0:
            operator = name == "mo" and text in _BREAK_BEFORE and previous not in _BREAK_BEFORE
            next_factor = previous == ")" and name == "mi" and text == "P"
            if widths[-1] and not brackets and (operator or next_factor):
                cuts.append(tag.start())
                widths.append(0)
            brackets += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            previous = previous if name == "mspace" else text
        depth += -1 if closing else 0 if empty else 1
        widths[-1] += len(text)
    if len(cuts) == 1 or sum(widths) <= _FITS_A_PHONE:
        return html, max(widths)
    # An empty first operand keeps the space around an operator that begins a run.
    runs = "</mrow><mrow><mi></mi>".join(
        html[left:right] for left, right in zip(cuts, [*cuts[1:], end], strict=True)
    )
    return f'{html[: start - 1]} class="tex-wrap"><mrow>{runs}</mrow></math>', max(widths)
