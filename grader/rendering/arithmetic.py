"""Keep Markdown from taking arithmetic for formatting, as in 2*3*4 or an option "> 0.5"."""

import re

from grader.rendering.markup import CLOSE, OPEN

# As in `markup`, a noncharacter stands in for each sign while the Markdown is parsed.
SIGNS = {"*": "\ufdd3", "+": "\ufdd4", "-": "\ufdd5", ">": "\ufdd6"}

_LETTER = r"[^\W\d_]"
_ENDS_OPERAND = rf"(?:(?<=[^\W_])|(?<=[)\]%{CLOSE}]))"
_STARTS_OPERAND = rf"(?=[^\W_]|[(\[{OPEN}]|[.−-]\d)"
_STARS = re.compile(
    r"\\."
    # Emphasis that ends within a word, as in *n*th or *P*(A), and emphasis that starts within one.
    rf"|(?<![\w*)\]%{CLOSE}])(\*{{1,3}})[^\s*][^*\n]{{0,80}}(?<!\s)\1(?={_LETTER}|\()"
    rf"|{_ENDS_OPERAND}(\*{{1,3}}){_LETTER}[^*\n]{{0,80}}(?<![\s(])\2(?![\w*(\[{OPEN}])"
    rf"|(?<={_LETTER})\*\*{_LETTER}{{2,40}}\*\*(?={_LETTER})"
    rf"|{_ENDS_OPERAND}(?P<times>\*\*?){_STARTS_OPERAND}"
)
# A whole text that is a sign, or a sign and a number; and a sum that goes on from the line above.
_ALONE = re.compile(rf"\A(?:[-+>*](?:$|(?= ?\.?\d|=))|[-+>](?= {OPEN}\d+{CLOSE}$))")
_GOES_ON = re.compile(rf"\s*[-+*>](?= (?:[\d({OPEN}]|P\()|=)")
_IS_BLOCK = re.compile(r"\s*(?:[-+*>|#]|\d+[.)] )")
_ENDS_WITH_TERM = re.compile(rf"(?:[=+*/×] ?|\bP)\S*[\d)%{CLOSE}]$")


def keep_arithmetic(source: str) -> str:
    """The source with a stand-in for each sign that is arithmetic."""
    if "*" in source:
        source = _STARS.sub(lambda found: _hidden(found[0]) if found["times"] else found[0], source)
    lines = source.split("\n")
    if len(lines) == 1:
        return _ALONE.sub(lambda sign: _hidden(sign[0]), source)
    in_sum = False
    for n, line in enumerate(lines):
        if in_sum and (sign := _GOES_ON.match(line)):
            lines[n] = line = _hidden(sign[0]) + line[sign.end() :]
            in_sum = line.rstrip()[-1] not in ".:"
        else:
            in_sum = not _IS_BLOCK.match(line) and bool(_ENDS_WITH_TERM.search(line.rstrip()[-80:]))
    return "\n".join(lines)


def _hidden(text: str) -> str:
    return text.translate(str.maketrans(SIGNS))
