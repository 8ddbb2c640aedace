"""A formula on one line of a terminal. It is read from the MathML, so TeX is parsed only once."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from grader.rendering.terminal import columns
from grader.rendering.tex import mathml, unreadable

_RAISED = dict(zip("0123456789+−nki", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵏⁱ", strict=True))
_LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_RELATIONS = frozenset("=≈≠≤≥<>∝∼≡⇒⇔⟹⟺→←↔∈∉⊂⊆≻≺⪰⪯∣|⟂⊥⫫∪∩∧∨∖×⋅·÷")
_SIGNS = frozenset("+−±")
_ACCENTS = {"¯": "\u0304", "\u0332": "\u0304", "‾": "\u0304", "ˆ": "\u0302", "~": "\u0303"}
_RESPELT = str.maketrans({"∣": "|", "⋅": "·", "⟂": "⊥", "\xa0": " "})
_INVISIBLE = re.compile("[\u2061-\u2064\ufe00-\ufe0f\u200b]")
_BRACKETED = re.compile(r"\([^()]*\)")


@lru_cache(maxsize=1024)
def formula_plain(tex: str, display: bool = False) -> str:
    r"""
    >>> formula_plain(r"P(D \mid +) = \frac{0.9 \times 0.01}{P(+)} \approx 10^{-1}")
    'P(D | +) = (0.9 × 0.01)/P(+) ≈ 10⁻¹'
    """
    try:
        text = _write(fromstring(mathml(tex, display)))
    except RecursionError:
        raise unreadable(tex, "It is nested too deeply.") from None
    except ParseError:
        raise unreadable(tex, "It holds a character that cannot be shown.") from None
    text = _INVISIBLE.sub("", text).translate(_RESPELT)
    return re.sub("([⊥⫫])\u0338", r"not \1", text).strip("\n")


def _write(element: Element) -> str:
    if element.tag in ("mi", "mn", "mo", "mtext"):
        return "".join(map(_unstyled, "".join(element.itertext())))
    if element.tag == "mspace":
        return " " if "width" in element.attrib else ""
    if element.tag == "mtable":
        return _table(element)
    if element.tag in ("mfrac", "msqrt", "mroot"):
        return _fraction_or_root(element)
    if element.tag in ("msub", "msup", "msubsup", "munder", "mover", "munderover"):
        return _scripts(element)
    return "" if element.tag == "mphantom" else _row(element)


def _unstyled(letter: str) -> str:
    """Terminals' fonts lack the bold, italic and script alphabets."""
    return unicodedata.normalize("NFKC", letter) if letter >= "\U0001d400" else letter


def _row(row: Element) -> str:
    items = [(child, _write(child)) for child in row]
    text = ""
    for index, (child, item) in enumerate(items):
        following = next((later for _, later in items[index + 1 :] if later != " "), "")
        item = _spaced(child, item, text.rstrip(), following)
        if "\n" in item:  # the cases of a definition, one under the other
            item = item.replace("\n", "\n" + " " * len(text.rpartition("\n")[2]))
        text += item.lstrip(" ") if text.endswith(" ") else item
    return text.strip(" ")


def _spaced(child: Element, item: str, before: str, after: str) -> str:
    """An item with the spaces that its neighbours call for: P(+ | D), but a + b."""
    between = bool(before) and before[-1] not in "([{," and after not in ("", ")", "]", "}", ",")
    if child.tag == "mo" and item[:1] in _RELATIONS:
        return f" {item} " if between else item
    if item in _SIGNS:
        binary = between and before[-1] not in _RELATIONS | _SIGNS and after not in _RELATIONS
        return f" {item} " if binary else item
    if child.tag == "mo" and item in (",", ";", ":"):
        return item if child.get("rspace") == "0" else f"{item} "  # 1{,}024
    if child.tag == "mfrac" and "/" in item and _touches(before, after):
        return f"({item})"
    applies_function = item == "\u2061" and after[:1].isalnum()  # log x, but log(x)
    if applies_function:
        return " "
    if item[:1] in ("∑", "∏", "∫"):
        return f" {item} " if before[-1:].isalnum() else f"{item} "
    return f" {item}" if before.endswith(")") and item[:1].isalnum() else item


def _touches(before: str, after: str) -> bool:
    """Whether a fraction has a neighbour that would seem to be part of it."""
    return before[-1:].isalnum() or before.endswith("/") or after[:1].isalnum() or after[:1] == "("


def _grouped(text: str, atom: str = r"[\w.,%!√]+") -> str:
    """In brackets, unless it is one thing already, such as 0.5 or P(A | B)."""
    outline = text
    while (shorter := _BRACKETED.sub("\0", outline)) != outline:
        outline = shorter
    return text if re.fullmatch(rf"(?:{atom})?\0?[⁰¹²³⁴-⁹⁻ⁿ]*", outline) else f"({text})"


def _fraction_or_root(element: Element) -> str:
    if element.tag == "msqrt":
        return "√" + _grouped(_row(element), r"[\d.]+|\w")
    first, second = map(_write, element)
    if element.tag == "mroot":
        return f"{_grouped(first)}^(1/{second})"
    if element.get("linethickness") == "0":
        return f"{first} choose {second}"
    # 1/2σ would be read as σ/2.
    one_factor = r"[\d.,]+%?|√?[^\W\d]\w*!?|√?[\d.]+!?"
    return f"{_grouped(first)}/{_grouped(second, one_factor)}"


def _scripts(element: Element) -> str:
    base, *scripts = map(_write, element)
    if any(each.tag == "mfrac" for each in element[0].iter()) and not base.endswith(")"):
        base = f"({base})"
    if element.tag == "mover" and scripts[0] in _ACCENTS:
        return "".join(letter + _ACCENTS[scripts[0]] for letter in base)
    if scripts[0] in ("⏟", "⏞"):
        return base
    if element.tag not in ("msup", "mover"):
        base += _script(scripts.pop(0), _LOWERED, "_")
    return base + "".join(_script(script, _RAISED, "^") for script in scripts)


def _script(text: str, small: dict[str, str], mark: str) -> str:
    tight = text.replace(" ", "")
    if all(letter in small for letter in tight):
        return "".join(small[letter] for letter in tight)
    if tight in ("′", "″"):
        return tight
    return mark + (text if re.fullmatch(r"[\w.]+|.", text) else f"({text})")


def _table(table: Element) -> str:
    rows = [[_cell(cell) for cell in row] for row in table]
    aligned = table.get("displaystyle") == "true"
    return "\n".join(columns(rows, right={0} if aligned else (), gap=" " if aligned else "   "))


def _cell(cell: Element) -> str:
    """The right half of an aligned line begins with its sign, which then needs its space."""
    text = _row(cell)
    return f"{text[0]} {text[1:].lstrip()}" if text[:1] in _RELATIONS else text
