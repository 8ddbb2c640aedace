"""Slips: valid YAML and valid expressions that do not say what their author meant.

Each function raises a `Fault` for one kind. A spec with a slip is refused, unless it is a published
version: the problems that were issued from that must stay as they are.
"""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from grader.problems.errors import Fault
from grader.problems.language.syntax import without_strings
from grader.problems.passages import Passage
from grader.problems.yaml_errors import BACKSLASH
from grader.quoting import shorten

SPLIT = "within [ ] or { }, a comma ends the item; put it in single quotes, or on a line of its own"

# "\times" would begin with a tab, and "\Pr" with a paragraph break.
_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\(?:[0abefrvLNP_]|[nt][a-z]|x[01]|u00[01]|U000000[01])")
_ESCAPE_IN_TEX = re.compile(r"(?<!\\)(?:\\\\)*\\(?:[nt][A-Z]| )")
_TEX = re.compile(r"\$[^\s$][^$]*(?<!\s)\$")
_UNFINISHED = re.compile(r"(?:\b(?:the|an?|of|by|and|or|is|expected|total|let)|[=(/,])$", re.I)

_INNERMOST = re.compile(r"(?:\b(\w+))?[(\[{]([^()\[\]{}]*)[)\]}]")
_GROUPED = re.compile(r"(?<![\w.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)")
_SURELY_GROUPED = re.compile(r"(?<![\w.])\d{1,3}(?:,\d{3})*,0\d\d(?:,\d{3})*(?!\d)")
_ALL_GROUPED = re.compile(r"\d\d?,\d{3}(?:,\d\d?,\d{3})+")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_PERCENTAGE = re.compile(r"\d%\s*[-+]")
_PICTURE = r"(?<![`\\])!\[[^\[\]]*\]\("
_NESTING = 60


def check_escapes(typed: Passage) -> None:
    """`typed` is text in double quotes."""
    formulas = (_ESCAPE_IN_TEX.search(typed.text, *tex.span()) for tex in _TEX.finditer(typed.text))
    if escape := _ESCAPE.search(typed.text) or next(filter(None, formulas), None):
        raise Fault(BACKSLASH, escape.start())


def check_comment(passage: Passage) -> None:
    """Of "Is ball #1 red?", YAML keeps two words, and takes the rest for a comment."""
    text, comment = passage.text, passage.comment
    gap, _, words = comment.partition("#")
    if not comment or not words.strip():
        return
    if text.endswith((".", "?", "!")) or len(gap) > 1:
        is_comment = not words[0].isdigit()
    else:
        goes_on = re.match(r"\S| (?:of\b|\d)", words) or words.rstrip().endswith((".", "?"))
        is_comment = not (goes_on or _UNFINISHED.search(text))
    if not is_comment:
        raise Fault(
            "YAML takes everything after ' #' for a comment. Put this text in single quotes or, if"
            " it is a comment, put two spaces before the # and one after it",
            len(text),
        )


def check_items(items: list[str]) -> None:
    """YAML ends an item of `[a, b]` at every comma, even that of `P(C|A,B)` or "No, never"."""
    for n, item in enumerate(items):
        later = items[n + 1 : n + 9]
        in_brackets = _depth(item) > 0 and any(_depth(each) < 0 for each in later)
        opens_tex = item.count("$") % 2 and not re.search(r"\$\d[\d.]*(?: \w+)*$|\d ?\$$", item)
        in_tex = opens_tex and any(each.count("$") % 2 for each in later)
        if in_brackets or in_tex:
            raise Fault(f"{shorten(item)!r} is cut short: {SPLIT}")
    goes_on = {first for first, second in pairwise(items) if second[:1].islower()}
    if goes_on >= {"Yes", "No"}:
        raise Fault(f"'Yes' is cut short: {SPLIT}")


def check_sentences(items: list[str]) -> None:
    """As `check_items`, for a list of sentences such as hints."""
    for first, second in pairwise(items):
        if first[:1].isupper() and not first.endswith((".", "?", "!")) and second[:1].islower():
            raise Fault(f"{shorten(first)!r} is cut short: {SPLIT}")


def check_pictures(text: str) -> None:
    """Pictures that Markdown would print as text."""
    if found := re.search(r"(?<!`)<img\s[^<>]*\bsrc=", text):
        raise Fault("HTML is shown as text; write ![what it shows](name.png)", found.start())
    if found := re.search(_PICTURE + "data:", text):
        raise Fault("a picture cannot be pasted in; save it beside the spec", found.start())
    if found := re.search(_PICTURE + r"""[^\s<>(){]+ [^"'\s][^\n]{0,99}?\.\w{3,4}\)""", text):
        raise Fault("a name with a space goes in < >, as in ![…](<my net.png>)", found.start())


def _depth(text: str) -> int:
    return text.count("(") - text.count(")")


def check_numbers(source: str) -> None:
    """10,000 and 0,25 are two numbers each. So is the 100,500 of `between(100,500)`, as meant."""
    code = without_strings(source)
    if percentage := _PERCENTAGE.search(code):
        raise Fault("write a percentage as a decimal, such as 0.05", percentage.start())
    if not re.search(r"\d,\d", code):
        return
    if found := _SURELY_GROUPED.search(code) or next(filter(None, _with_commas(code)), None):
        raise Fault(
            f"{found[0]} would be read as separate numbers. Write one number as 12500 or 0.25, and"
            " put a space after a comma that parts two",
            code.find(found[0]),
        )


def _with_commas(code: str) -> Iterator[re.Match[str] | None]:
    """Each list in the code, from the inside out, gives the number with a comma that it holds."""
    for _ in range(_NESTING):
        lists = _INNERMOST.findall(code)
        if not lists:
            break
        yield from (_in_list(function, items.strip()) for function, items in lists)
        code = _INNERMOST.sub("_", code)
    yield _GROUPED.search(code) or _DECIMAL_COMMA.fullmatch(code.strip())


def _in_list(function: str, items: str) -> re.Match[str] | None:
    """Where some commas have a space after them, those without are likely within numbers."""
    spaced = re.split(r",\s+", items)
    if function in ("between", "range"):  # between(1, 1,500) has a step above its upper end
        grouped = _GROUPED.fullmatch(spaced[-1]) if len(spaced) == 2 else None
        return grouped if grouped and grouped[0].index(",") < 3 else None
    if function not in ("", "min", "max"):  # one argument too many is an error anyway
        return None
    if len(spaced) == 1:
        return _ALL_GROUPED.fullmatch(items) and _GROUPED.search(items)
    if all(map(_DECIMAL_COMMA.fullmatch, spaced)):
        return _DECIMAL_COMMA.match(items)
    joined = [each.replace(",", "") for each in spaced]
    return None if _rises(items.split(",")) and not _rises(joined) else _GROUPED.search(items)


def _rises(items: list[str]) -> bool:
    """Whether these are whole numbers in rising order."""
    numbers = [int(item) for item in items if re.fullmatch(r"\s*[0-9]{1,30}\s*", item)]
    return len(numbers) == len(items) and numbers == sorted(set(numbers))


def check_story_numbers(source: str, numeric: Collection[str]) -> None:
    """A story's field is text, so `story.n * 2` is "55" if n is 5. `numeric` names such fields."""
    field = rf"\bstory\.(?:{'|'.join(map(re.escape, numeric))})\b(?![.\[])"
    arithmetic = (
        rf"{field}\s*(?:\*|[=!]=\s*\d|(?:\+|[<>]=?)\s*{field})|(?:\*|\b\d+\s*[=!]=)\s*{field}"
    )
    if numeric and (found := re.search(arithmetic, without_strings(source))):
        name = re.findall(field, found[0])[0]
        raise Fault(f"{name} is text; write number({name}) to calculate with it", found.start())
