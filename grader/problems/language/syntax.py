"""Read an expression with Python's parser, and say what is wrong with it in an author's terms."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any

from quicktions import Fraction

from grader.problems.errors import Fault
from grader.problems.language.budget import allow_bits
from grader.quoting import shorten

MAX_LENGTH = 4_000

_STRING = re.compile(r""""[^"]*"|'[^']*'""")
_NO_HOLES = "this field is an expression, so it needs no {{ }}"
# What was probably meant, where Python's parser finds an error.
_SLIPS = {
    r"\{\{": _NO_HOLES,
    r"\d ?%\s*([,)\]]|$)": "write a percentage as a decimal, such as 0.05",
    "[\xa0\u2000-\u200b\u202f]": "it has a no-break space; type an ordinary one",
    r"[“”‘’]": 'write straight quotes, as in "A"',
    r"\d,\d{3}\b|\d \d{3}\b": "write a number without separators, as 12500",
    r"[−–×·÷]": "write - * and / as on a keyboard",
    r"[≠≤≥]|<>|=[<>]": "the comparisons are == != < <= > and >=",
    r"&&|\|\||!(?![=\s]|$)": "write the words and, or and not",
    r"->|→": 'an arrow is a pair, such as ("A", "B")',
    r"\d\.\.\d": "write between(low, high, step)",
    r":\.\d+[fg%]\s*$": "write decimals(x, 2), rounded(x) or percent(x)",
    r"^[\w\s.+*/-]+=[^=]": "write == to compare",
    r"(\)|\b\d+) ?(?!(and|or|not|in|is|if|else|for)\b|e-?\d)[a-zA-Z]": "is a * or a comma missing?",
}

REFUSALS: dict[type[ast.AST], str] = {
    ast.BitXor: "write ** for a power, not ^",
    ast.Lambda: "lambda is not allowed; use a comprehension",
    ast.NamedExpr: ":= is not allowed; add a param",
    ast.Starred: "* before a value is allowed only within a list or a call",
}


def parse(source: str) -> tuple[ast.expr, list[bytes]]:
    """The tree, and the lines that its positions refer to."""
    if len(source) > MAX_LENGTH:
        raise Fault(f"an expression may have {MAX_LENGTH:,} characters")
    if not source.strip():
        raise Fault("an expression is needed here")
    if source.lstrip().startswith("{{"):
        raise Fault(_NO_HOLES)
    # A backslash stands for itself, or "\times" and "\neg" would begin with a tab and a newline.
    text = "(" + source.replace("\\", "\\\\") + "\n)"
    lines = text.encode().splitlines()
    try:
        tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        code = without_strings(source)
        advice = next((tip for slip, tip in _SLIPS.items() if re.search(slip, code)), error.msg)
        offset = offset_of(lines, error.lineno or 1, (error.offset or 1) - 1)
        raise Fault(f"cannot read {shorten(source)!r}: {advice}", offset) from error
    return tree, lines


def without_strings(source: str) -> str:
    """The same length, with what is within quotes blanked out."""
    return _STRING.sub(lambda string: "'" + " " * (len(string[0]) - 2) + "'", source)


def offset_of(lines: list[bytes], line: int, column: int) -> int:
    """The position in an expression's source of a line and column in the text that was parsed."""
    before = b"\n".join([*lines[: line - 1], b"".join(lines[line - 1 : line])[:column]])
    return len(before.decode(errors="ignore").replace("\\\\", "\\")) - len("(")


def exact_decimal(node: ast.Constant, lines: list[bytes]) -> Fraction:
    """A decimal literal as it is spelt, which a float cannot hold."""
    spelling = repr(node.value)
    # Python 3.11 may misplace what is inside an f-string; the shortest spelling serves there.
    with suppress(ValueError, IndexError):
        written = lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
        spelling = written if float(written) == node.value else spelling
    mantissa, _, exponent = spelling.lower().partition("e")
    allow_bits(3 * (len(mantissa) + abs(float(exponent or 0))))
    return Fraction(Decimal(spelling))


_signature = cache(inspect.signature)


def check_arguments(name: str, function: Callable[..., Any], call: ast.Call) -> None:
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return
    signature = _signature(function)
    try:
        signature.bind(*call.args, **{str(keyword.arg): None for keyword in call.keywords})
    except TypeError as error:
        raise Fault(f"{name}({', '.join(signature.parameters)}): {error}") from error


def refuse(node: ast.AST) -> Any:
    spelling = ast.unparse(node) or type(node).__name__
    raise Fault(REFUSALS.get(type(node), f"{shorten(spelling)!r} is not allowed in a spec"))
