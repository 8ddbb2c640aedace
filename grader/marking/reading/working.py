"""Splits an answer in symbols into its steps, on one line or many, and tidies each of them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from grader.marking.marks import Unreadable
from grader.marking.reading.text import outline, split_outside_brackets, tidy

MAX_STEPS = 40
MAX_LINES = 80
EQUAL, PROPORTIONAL = "=", "∝"

# These patterns are compiled when first used: most problems have no part in symbols.
_SUPERSCRIPTS = "[²³¹ʰ-ʸˠ-ˤᴬ-ᵡᶛ-ᶿ⁰-ⁿ]+"
_SUBSCRIPTS = "[ᵢ-ᵪ₀-ₜⱼ]+(?:['′]*, ?[ᵢ-ᵪ₀-ₜⱼ]+)*"
_LAYOUT = (
    r"\\(?:begin|end|tag|label)\{[^{}]*\}|\\(?:left|right)\."
    r"|\\(?:(?:no)?limits|nonumber|notag|middle|[bB]igg[lr]?|[bB]igm|mathop)(?![a-zA-Z])"
)
_SPELLINGS = [
    (_LAYOUT, ""),
    (r"\^?(?:\\prime|\{\\prime\})|´", "'"),
    (r"\\(?:overset|stackrel)\{[^{}]*\}\{=\}|≡|\\equiv", EQUAL),
    (r"\\mathcal", r"\\mathrm"),
    (r"(\\[dtc]?frac)(?: ?(\d)| ([a-zA-Z]))", r"\1{\2\3}"),  # an argument of one character
    (r"(\\[dtc]?frac\{[^{}]*\}) ?(\w)", r"\1{\2}"),
    (r"\{([^{}]*?)\\over(?![a-z])([^{}]*)\}", r"\\frac{\1}{\2}"),
    (r"\\[dt]?binom", " binom"),
    (r"\\choose", " choose "),
    (r"\\propto|\bpropto\b|\b(?:is )?proportional to\b", PROPORTIONAL),
]
_RELATION = rf"(?<![<>])(?<! !):?=+|{PROPORTIONAL}"
_LEAD_IN = (
    r"(?i)^(?:(?:step |line )?\(?\d\d?[.):] |→|∴|\\therefore"
    rf"|(?:and )?(?:so|therefore|thus|hence|then)[, ])(?=.*[={PROPORTIONAL}])"
    r"|^(?!sum|sigma)(?:[a-z]{3,}(?: [a-z]+)*|pr?\([^()]*\))(?:: | is )|^ans(?:wer)? ?:"
)
_REASON_FIRST = (
    rf"(?i)^(?:by|using|from|applying|we) [a-z' -]+[,:]? ?(?=\b\\?pr?\(.*[={PROPORTIONAL}])"
)
_DEFINITION = r"(?i)(?:^|,? )(?:where|with|and) (?=\\?pr?\([^()]*\) ?=)"
_REASON = (
    r"rule|theorem|bayes|independen|marginali|total prob|definition|normali|separat|conditioning"
    r"|markov|factori|\b(?:by|since|because|using)\b"
)
_REMARK = (
    r"(?i)(?:(?:^| )(?:#|// ?(?!sum\b)[a-z]{3,}(?:[ ',]|$)|← ?[a-z]{2})"
    r"|(?:^|(?<!divided)(?<!multiplied)[ ,])(?:by(?! \(*pr?\([^=]*$)|since|because|using) "
    r"|[ ,](?:where|with) \\?(?:α|alpha)).*"
    rf"|(?:^| )[(\[](?=[a-z][a-z' -]{{2}})(?=[^][()]*(?:{_REASON}))"
    rf"(?:[^][()=]|\([^()]*\))*[)\]](?=\.?$| ?[={PROPORTIONAL}])"
)
_ENDS_OPEN = r"(?:[-+*·/÷^α]|\balpha|(?:sum|[Σ∑]) ?_(?:\w+|\(#*\))'*)$"
_STARTS_OPEN = r"[-+*·/÷]"
_DRAWN_BAR = r"(?m)[-_–—―─]{3}[ \t\r]*$"


@dataclass(slots=True)
class Step:
    line: int
    relation: str  # to the step before; empty where a new chain of steps begins
    text: str


def steps(text: str) -> list[Step]:
    r"""The expressions that = and ∝ join. There is at least one. Raises `Unreadable`.

    >>> [(step.line, step.relation, step.text) for step in steps("a = b +\n c\n∝ d  (by Bayes)")]
    [(1, '', 'a'), (1, '=', 'b + c'), (3, '∝', 'd')]
    """
    _check_layout(text)
    found: list[Step] = []
    for number, line in _lines(text):
        start, *rest = _split(number, line)
        if found and start.text and _continues(found[-1].text, start.text):
            _extend(found[-1], start)
        elif found and start.text and not rest:
            raise Unreadable(
                f"It is not clear how line {number} follows the one before. "
                "Begin it with = for a new step, or with * or + to go on."
            )
        elif start.text:
            found.append(start)
        for step in rest:
            if found and not found[-1].text:  # one line ends with = and the next begins with it
                found.pop()
            found.append(step)
        if len(found) > MAX_STEPS:
            raise Unreadable(f"An answer can have at most {MAX_STEPS} steps.")
    if not found or not found[-1].text:
        raise Unreadable("An expression is missing at the end.")
    return found


def _check_layout(text: str) -> None:
    if len(text.splitlines()) > MAX_LINES or len(re.findall(r"\\\\|(?<!\\);", text)) > MAX_LINES:
        raise Unreadable(f"An answer can have at most {MAX_LINES} lines.")
    if re.search(_DRAWN_BAR, text) or (" \\ " in text and not re.search(r"\\[a-zA-Z]", text)):
        raise Unreadable("Type a fraction as (top) / (bottom).")


def _continues(before: str, after: str) -> bool:
    return not before or bool(
        re.search(_ENDS_OPEN, outline(before)) or re.match(_STARTS_OPEN, after)
    )


def _extend(step: Step, more: Step) -> None:
    if not step.text:
        step.line = more.line
    repeats_sign = more.text[0] in "+*·" and step.text.endswith(more.text[0])
    step.text = f"{step.text} {more.text[repeats_sign:]}".strip()


def _split(number: int, line: str) -> list[Step]:
    relations = [
        PROPORTIONAL if r == PROPORTIONAL else EQUAL for r in re.findall(_RELATION, outline(line))
    ]
    pieces = split_outside_brackets(_RELATION, line)
    return [
        Step(number, relation, piece.rstrip(" .,"))
        for relation, piece in zip(["", *relations], pieces, strict=True)
    ]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, tidy and without remarks. A semicolon also ends one."""
    for number, line in _joined(text):
        for part in split_outside_brackets(";", tidy_symbols(line).strip('"')):
            aligned = " ".join(filter(None, split_outside_brackets("&", part)))  # as in TeX's &=
            said = re.sub(_REMARK, "", re.sub(_REASON_FIRST, "", aligned))
            for chain in re.split(_DEFINITION, said):
                if kept := re.sub(_LEAD_IN, "", chain).strip():
                    yield number, kept


def _joined(text: str) -> Iterator[tuple[int, str]]:
    """A line goes on while a bracket is open, and into the second group of a TeX fraction."""
    first, held = 1, ""
    for number, line in enumerate(text.splitlines(), start=1):
        is_open = sum(map(held.count, "([{")) > sum(map(held.count, ")]}"))
        start = line.lstrip(" \t&")[:1]
        if (is_open and start != "=") or (start == "{" and held.rstrip().endswith("}")):
            held += " " + line.removesuffix("\\\\")
        else:
            yield first, held
            first, held = number, line
    yield first, held


def tidy_symbols(text: str) -> str:
    r"""Like `tidy`, which it follows with what only expressions in symbols need.

    A subscript of TeX or Unicode is kept together by brackets.

    >>> tidy_symbols("θᵏ (1 − θ)ⁿ⁻ᵏ"), tidy_symbols(r"\sum_{b, s}"), tidy_symbols("Σₛ")
    ('θ^(k) (1 - θ)^(n-k)', '\\sum_(b, s)', 'Σ_(s)')
    """
    if not text.isascii():
        text = re.sub(_SUPERSCRIPTS, lambda run: _script("^", run[0]), text)
        text = re.sub(_SUBSCRIPTS, lambda run: _script("_", run[0]), text)
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    return tidy(_plain_groups(text) if "{" in text else text)


def _script(sign: str, run: str) -> str:
    """Digits alone are left to `tidy`, since they may be a part of a small fraction."""
    plain = unicodedata.normalize("NFKC", run)
    return f"{sign}({plain})" if any(map(str.isalpha, plain)) else run


def _plain_groups(text: str) -> str:
    """Turns the braces that are not the argument of a TeX command into round brackets."""
    chars, opened = list(text), list[tuple[int, bool]]()
    argument_at = -1  # where a brace would open an argument
    for token in re.finditer(r"(\\sqrt\[\d+]|\\[a-zA-Z]+|\^|\\?[{}])\s*", text):
        sign, place = token[1], token.end(1) - 1
        if sign.endswith("{"):
            is_argument = token.start() == argument_at or text[place + 1 : place + 3] == ",}"
            opened.append((place, is_argument and sign == "{"))
        elif sign.endswith("}") and opened:
            start, is_argument = opened.pop()
            if is_argument:
                argument_at = token.end()
            else:
                chars[start], chars[place] = "(", ")"
                for escape in (start - 1, place - 1):
                    chars[escape] = chars[escape].replace("\\", "")
        else:
            argument_at = token.end()
    return "".join(chars)
