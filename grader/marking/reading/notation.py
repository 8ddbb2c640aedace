"""Rewrites what is written on paper as plain arithmetic: in two ways, where it has two meanings."""

import re
from collections.abc import Callable, Iterable

from grader.marking.marks import Unreadable
from grader.marking.reading import numerals
from grader.marking.reading.text import PERSIAN_SLASH

Rewrite = str | Callable[[re.Match[str]], str]

_N = r"(?:\d+\.?\d*|\.\d+)"
_START = r"(?<![\d.,])"
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_HEDGE = r"(?:about|around|approx(?:imately|\.)?|roughly|exactly|ca\.?|circa)"
_PRECISION = r"(?:to )?\d+ ?(?:s\.? ?f|d\.? ?p|sig\.? figs?|significant \w+|decimal places?)\.?"
_COUNT = r"\d(?:[\d.,']| \d{3})*"
_FREQUENCY = re.compile(
    rf"(?:an? )?({_COUNT})(?: chances?)? ?(?:in|out of) ?(?:every )?"
    rf"({_COUNT}|10\^(?:\d+|\(\d+\)))"
)


def _choose(match: re.Match[str]) -> str:
    n, k = match.groups()
    return f"({n}!/({k}!*({n}-{k})!))"


def _permutations(match: re.Match[str]) -> str:
    n, k = match.groups()
    return f"({n}!/({n}-{k})!)"


def _trailing_off(match: re.Match[str]) -> str:
    """Dots after a decimal say that its last digits repeat, or only that more digits follow."""
    whole, mark, places = match.groups()
    significant = (whole + places).lstrip("0")
    if repeat := re.fullmatch(r"(\d*?)(?:(\d)\2{2,}|(\d{2,}?)\3+)", places):
        block = repeat[2] or repeat[3]
        if block.strip("0") and block.strip("9"):
            return f"{whole}{mark}{repeat[1]}⟮{block}⟯"
    if re.fullmatch(r"([1-8])\1", significant) and len(places) > 1:
        return f"{whole}{mark}{places[:-2]}⟮{places[-1]}⟯"
    if re.fullmatch(r"[1-8]|\d6", significant):  # cut short this early, it would be marked wrong
        raise Unreadable(
            f"The dots after {whole}{mark}{places} could mean that a digit repeats, or that others "
            "follow. Type more digits, or a fraction."
        )
    return f"{whole}{mark}{places}"


def _recurring(match: re.Match[str]) -> str:
    """In "0.16 recurring", the 6 may repeat or the 16."""
    start, places = match.groups()
    repeat = re.fullmatch(r"()(\d)|(\d*?)(\d+?)\4+", places)
    if not repeat:
        raise Unreadable("It is not clear which digits repeat. Type a fraction.")
    return f"{start}{repeat[3] or ''}⟮{repeat[2] or repeat[4]}⟯"


def _split_of_100(match: re.Match[str]) -> str:
    """Chances are spoken of as 60-40."""
    first, second = map(int, match.groups())
    return f"{first}%" if first + second == 100 else f"{first} - {second}"


def _repeating(match: re.Match[str]) -> str:
    whole, fixed, repeated = match.groups()
    repeated = re.sub(r"\D", "", repeated)
    nines = "9" * len(repeated) + "0" * len(fixed)
    return f"({whole or 0}.{fixed or 0}+{int(repeated)}/{nines})"


# These patterns are compiled when first used: most answers need none of them.
_WORDS: list[tuple[str, Rewrite]] = [
    (rf"^{_HEDGE} ?| \(?(?:{_HEDGE}|{_PRECISION}|rounded|chance|probability)\)?$", ""),
    (rf"{_START}(\d*)([.,])(\d{{1,60}}) ?(?:\.{{2,}}(?! ?[\d.]))", _trailing_off),
    (
        rf"{_START}(\d*[.,])(\d{{0,59}}[1-9]) ?\(?(?:repeating|recurring|repeated|rec|r|bar)\b\)?",
        _recurring,
    ),
    (r"(?<=\d) ?\.{2,}(?! ?[\d.])", ""),
    (rf"\b({'|'.join(_SMALL_NUMBERS)})\b", lambda match: str(_SMALL_NUMBERS.index(match[0]))),
    (r" ?(?:%|per ?cent\b)", "%"),
    (r"^% ?([\d.,]+)$", r"\1%"),
    (r"(?<=%) of\b|\b(?:times|multiplied by)\b|(?<![a-z])[xх](?!-ray)(?=[^a-z]|pi|sqrt|e)", "*"),
    (r"^(\d+) of (?=\d)", r"\1 in "),
    (r"\b(?:over|divided by)\b", "÷"),
    (r"\bplus\b", "+"),
    (r"\b(?:minus|negative)\b", "-"),
    (r"\*\*", "^"),
    ("π", " pi "),
    ("√", " sqrt"),
    (r"\b(?:pnorm|normcdf)\b", "Φ"),
    (r"\b(?:c|ncr|nck|comb|combin|choose|binom|binomial) ?\((\d+) ?[,;] ?(\d+)\)", _choose),
    (r"(?<![\w)])\^\((\d+)\) ?c_(\d+)", _choose),  # ⁵C₂
    (rf"{_START}(?:(?<![\w)])_)?(\d+) ?(?:choose|ncr|nck|c_?) ?(\d+)(?![\d.,])", _choose),
    (r"\b(?:npr|perm|permut) ?\((\d+) ?[,;] ?(\d+)\)", _permutations),
    (rf"{_START}(\d+) ?npr ?(\d+)(?![\d.,])", _permutations),
    (
        rf"{_START}(\d*)[.,](\d*?)(⟮\d+⟯|\d\u0307\d+\u0307|(?:\d[\u0304\u0305\u0307])+|(?<=[.,])\(\d+\))",
        _repeating,
    ),
    (r"^(-?0)·(\d+%?)$", r"\1.\2"),
    (r"^(-?0[.,]) (?=\d\d+%?$)", r"\1"),  # a phone adds a space after a full stop
    (r" {2,}", " "),
]

# A pattern, and its two meanings. Each is written so that it would be read in one way only.
_AMBIGUOUS: list[tuple[str, tuple[Rewrite, Rewrite]]] = [
    (r"^50/50$", ("0.5", "1")),
    (r"^50%? ?- ?50%?$", ("0.5", "0")),
    (r"^(\d\d)-(\d\d)$", (_split_of_100, r"\1 - \2")),
    (rf"(\d+){PERSIAN_SLASH}(\d+)", (r"\1.\2", r"\1/\2")),
    (r"^(\d+)/(\d+)%$", (r"(\1/\2)%", r"\1/(\2%)")),
    (r"^(-?(?:[1-9]\.\d+|1|\d(?=.*-\d\d))) ?e\^\(?(-?\d+)\)?$", (r"\1e\2", r"\1*exp(\2)")),
    (r"^(-?[1-9]\.\d+) ?\* ?10(-\d+)$", (r"\1e\2", r"(\1*10)\2")),
    (rf"/ ?({_N}) ?\* ?(10\^(?:-?\d+|\(-?\d+\)))", (r"/(\1*\2)", r"/(\1)*\2")),
    (r"\^(-?1)/(\d+)(?![\d.!^])", (r"^(\1/\2)", r"^(\1)/\2")),
    (rf" / ({_N})/({_N})(?![\d.!^e])", (r"/(\1/\2)", r"/(\1)/\2")),
    (r"(?<![\d.^/])(\d+) \((\d+/\d+)\)", (r"(\1+\2)", r"\1*(\2)")),
    (r"^(\d+)\.(\d+)\((\d+)\)$", (_repeating, r"\1.\2*\3")),
    # A raised dot is a decimal point in older British print.
    (r"^(-?\d+)·(\d+)(?=%?$| ?\*)", (r"\1.\2", r"\1*\2")),
    (rf"{_START}0·(\d+)(?![\d.])", (r"0.\1", r"0*\1")),
]
_DIVIDED_BY_FRACTION = re.compile(rf"÷ ?({_N}/{_N})(?![\d.!^e])")
_DATE = re.compile(r"\d\d?/\d\d?/(?:19|20)\d\d|(?:19|20)\d\d-[01]\d-[0-3]\d(?:[ t][\d:]+)?")
MAX_MEANINGS = 4


def without_words(text: str) -> str:
    """Tidy text in lower case, with signs in place of the words and symbols that stand for them.

    >>> without_words("About 15,4 percent"), without_words("0.9 x 0.01")
    ('15,4%', '0.9 * 0.01')
    """
    # Only the capital is the Gaussian's cumulative distribution: the small letter is its density.
    text = "Φ".join(piece.lower() for piece in re.split(r"[ΦФ]|\\?(?:Phi|PHI)\b", text))
    for pattern, rewrite in _WORDS:
        text = re.sub(pattern, rewrite, text).strip()
    return text


def is_frequency(text: str) -> bool:
    return bool(_FREQUENCY.fullmatch(text))


def meanings(text: str, marks: set[str], *, counting: bool) -> list[str]:
    """The plain arithmetic that a text without words may stand for.

    >>> meanings("1 in 1,000", set(), counting=False), meanings("2^1/2", set(), counting=False)
    (['1/1000'], ['2^(1/2)', '2^(1)/2'])
    """
    if _DATE.fullmatch(text):
        raise Unreadable("This looks like a date. A spreadsheet may have made it from a fraction.")
    if re.search(r"\+/?-", text):
        raise Unreadable("This looks like a range, not one value.")
    if frequency := _FREQUENCY.fullmatch(text):
        text, counting = "/".join(frequency.groups()), True
    found = numerals.spellings(text, marks, counting=counting)
    for pattern, rewrites in _AMBIGUOUS:
        found = _distinct(re.sub(pattern, rewrite, one) for one in found for rewrite in rewrites)
    if len(found) > MAX_MEANINGS:
        raise Unreadable("This could be read in many ways. Add brackets, and type * for times.")
    found = [_DIVIDED_BY_FRACTION.sub(r"/(\1)", one) for one in found]
    return [one.replace("÷", "/").replace("·", "*") for one in found]


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
