"""Turns the many ways of typing a symbol into one, for the readers of all kinds."""

import re
import unicodedata

from grader.marking.reading.tex import without_tex

MAX_LENGTH = 500
PERSIAN_SLASH = "⧸"  # between Persian digits, a slash is a decimal point or a division
BRACKETS = {"(": ")", "[": "]", "{": "}"}

_LOOKALIKES = {
    "-": "−‐‑‒–—―➖ー",
    "+": "➕\u2064",
    "*": "×⋅∙•∗✕✖⨉⨯・\u2062",
    "/": "∕⁄",
    "÷": "➗",
    "^": "ˆ‸",
    ".": "٫。⎖",
    ",": "،、‚",
    ";": "؛",
    ":": "∶",
    "'": "٬’‘ʼ′`",
    '"': "“”„«»",
    "%": "٪",
    "=": "≈≃≅∼≐≒",
    "|": "∣│¦ǀ",
    ">": "≻",
    "<": "≺",
    "(": "⟨〈",
    ")": "⟩〉",
    "[": "【",
    "]": "】",
    "∅": "⌀",
    "→": "\uf0e0\uf0e8",  # Word turns --> and ==> into these
    "←": "\uf0df\uf0e7",
    "...": "⋯",
}
_PLAIN = {sign: plain for plain, signs in _LOOKALIKES.items() for sign in signs}
# Invisible, though Unicode does not class them as formatting.
_FILLERS = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")
_UNUSUAL = re.compile(r"[^ -~\s]")
_SUPERSCRIPT, _SUBSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_SMALL_FRACTION = re.compile(
    rf"(?:(?<![\d.,^/])((?!0)\d+)\s?)?([¼-¾⅐-⅞↉]|[{_SUPERSCRIPT}]+[⁄/][{_SUBSCRIPT}]+)"
)
_RAISED = re.compile(rf"\^?([{_SUPERSCRIPT}⁺⁻⁽⁾ⁿ]+)")
_LOWERED = re.compile(rf"[{_SUBSCRIPT}]+")
_PERSIAN_SLASH = re.compile(r"(?<![۰-۹٠-٩])([۰-۹٠-٩]+)/(?=[۰-۹٠-٩])")
_ARROW = re.compile(r"(<)?(?:-+|=+)( ?>)?")


def is_blank(text: str) -> bool:
    """Whether there is nothing to see."""
    if text.isascii():
        return not text.strip()
    return all(char.isspace() or _is_invisible(char) for char in text)


def is_too_long(text: str, limit: int = MAX_LENGTH) -> bool:
    """One character can stand for many, so they are also counted spelled out."""
    return len(text) > limit or len(unicodedata.normalize("NFKC", text)) > limit


def tidy(text: str) -> str:
    """The same text with ASCII digits and signs, no TeX, single spaces and lines joined by ";".

    >>> tidy("２¹⁰ − 1"), tidy("1½"), tidy(r"$A \\to B$"), tidy("A --> B")
    ('2^(10) - 1', '(1+1/2)', 'A → B', 'A → B')
    """
    if not text.isascii():
        # Compatibility forms would run these into their neighbours: 2⁵ is not 25.
        text = "".join(char for char in text if char in _PLAIN or not _is_invisible(char))
        text = _PERSIAN_SLASH.sub(lambda m: m[1] + (PERSIAN_SLASH if int(m[1]) else "."), text)
        text = _SMALL_FRACTION.sub(_spell_fraction, text)
        text = _LOWERED.sub(r"_\g<0>", _RAISED.sub(r"^(\1)", text))
        text = unicodedata.normalize("NFKC", text)
    text = without_tex(_UNUSUAL.sub(lambda match: _plain(match[0]), text))
    lines = (" ".join(line.split()) for line in _ARROW.sub(_arrow, text).splitlines())
    return re.sub(r"[,;]?\n", "; ", "\n".join(filter(None, lines)))


def bare(text: str) -> str:
    """Tidy text without quotation marks around it or punctuation behind it.

    >>> bare('"0.6."'), bare("0.666...?")
    ('0.6', '0.666...')
    """
    text = text.lstrip(" \"'")
    kept = text.rstrip(" \"'.,;?")
    trails_off = kept[-1:].isdecimal() and text[len(kept) :].lstrip().startswith("..")
    return kept + "..." * trails_off


def quote(text: str) -> str:
    """A piece of tidy text, for a message."""
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"


def outline(text: str) -> str:
    """The text with everything inside brackets blotted out.

    >>> outline("P(X=1) = 0.2")
    'P(###) = 0.2'
    """
    depth, chars = 0, []
    for char in text:
        depth -= depth > 0 and char in ")]}"
        chars.append("#" if depth else char)
        depth += char in BRACKETS
    return "".join(chars)


def split_outside_brackets(separator: str, text: str) -> list[str]:
    """Splits where a pattern matches, and strips the pieces."""
    cuts = [end for match in re.finditer(separator, outline(text)) for end in match.span()]
    edges = [0, *cuts, len(text)]
    return [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]


def unwrap(text: str) -> str:
    """The text without one pair of brackets around the whole of it."""
    return text[1:-1].strip() if re.fullmatch(r"\(#*\)|\[#*]|\{#*}", outline(text)) else text


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char) == "Cf" or bool(_FILLERS.match(char))


def _plain(char: str) -> str:
    if char in _PLAIN:
        return _PLAIN[char]
    if char.isdecimal():
        return str(int(char))
    name = unicodedata.name(char, "")
    if "ARROW" in name and not re.search("STROKE|UP|DOWN|NORTH|SOUTH", name):
        return _point("LEFT" in name, "RIGHT" in name) or char
    return char if char.isprintable() else "\ufffd"  # a message may quote it in a terminal


def _spell_fraction(match: re.Match[str]) -> str:
    whole, fraction = match.groups()
    fraction = unicodedata.normalize("NFKC", fraction)
    return f"({whole}+{fraction})" if whole else f"({fraction})"


def _arrow(match: re.Match[str]) -> str:
    # "<=" is a comparison, unless it is the start of "<=>" or "<==".
    return match[0] if match[0] == "<=" else _point(bool(match[1]), bool(match[2])) or match[0]


def _point(left: bool, right: bool) -> str:
    return "↔" if left and right else "←" if left else "→" if right else ""
