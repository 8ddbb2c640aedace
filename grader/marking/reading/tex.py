"""Spells simple TeX out as it would be typed without it."""

import re

_COMMANDS = {
    "": "left right big Big bigl bigr Bigl Bigr displaystyle textstyle",
    " ": "quad qquad",
    "*": "times cdot ast",
    "÷": "div",
    "=": "approx simeq sim doteq",
    "...": "dots ldots cdots",
    "|": "mid vert",
    "→": "to rightarrow longrightarrow Rightarrow implies mapsto",
    "←": "gets leftarrow longleftarrow Leftarrow",
    "↔": "leftrightarrow",
    ">": "succ gt",
    "<": "prec lt",
    "∅": "emptyset varnothing",
    "∩": "cap land wedge",
    "¬": "neg lnot",
    "(": "langle",
    ")": "rangle",
    "π": "pi",
    "√": "sqrt",
    " exp": "exp",
    " ln": "ln",
    " Pr": "Pr",
}
_SIGNS = {name: sign for sign, names in _COMMANDS.items() for name in names.split()}
_GROUP = r"\s*\{([^{}]*)\}"
_WRAPPER = r"\\(?:text(?:rm|bf|it)?|math(?:rm|bf|it|bb|sf)|operatorname|boxed)"
_WHOLE_AND_FRACTION = r"(?<![\d.,^/])(\d+)\s*\\[dtc]?frac\{(\d+)\}\{(\d+)\}"


def _fraction(match: re.Match[str]) -> str:
    top, bottom = (side if side.isdigit() else f"({side})" for side in match.groups())
    return f" ({top}/{bottom})"


# These work from the innermost braces outwards.
_GROUPS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\{([,.])\}", r"\1"),
        (_WRAPPER + _GROUP, r"\1"),
        (r"_" + _GROUP, r"_\1"),
        (r"\^" + _GROUP, r"^(\1)"),
        (r"\\sqrt\s*\[(\d+)\]" + _GROUP, r"((\2)^(1/\1))"),
        (r"\\sqrt" + _GROUP, r"√(\1)"),
        (r"\\[dt]?binom" + _GROUP * 2, r" C(\1,\2)"),
        (r"(?<=[\d.,])\\(?:overline|bar|dot)\{(\d+)\}", r"⟮\1⟯"),  # repeating digits
    )
]
_FRACTION = re.compile(r"\\[dtc]?frac" + _GROUP * 2)


def without_tex(text: str) -> str:
    r"""Commands that are not known keep their backslash.

    >>> without_tex(r"$\frac{2}{13}$").strip(), without_tex(r"1{,}5 \times 10^{-3}")
    ('(2/13)', '1,5 * 10^(-3)')
    """
    if "\\" not in text and "{" not in text and "$" not in text:
        return text
    text = re.sub(r"\$|\\[][()!]", "", text)
    text = re.sub(r"\\\\|\\[,;: ]", lambda match: "\n" if match[0] == "\\\\" else " ", text)
    text = re.sub(r"(\\[dtc]?frac)\s*(\d)\s*(\d)", r"\1{\2}{\3}", text)
    text = re.sub(rf"(^|=)(\s*-?){_WHOLE_AND_FRACTION}(?=\s*(\\?%|$))", r"\1\2\3 \4/\5", text)
    before = None
    while text != before:
        before = text
        for pattern, plain in _GROUPS:
            text = pattern.sub(plain, text)
        text = _FRACTION.sub(_fraction, text)
    text = re.sub(r"\\([a-zA-Z]+)", lambda match: _SIGNS.get(match[1], match[0]), text)
    return re.sub(r"\\([%{}_&|])", r"\1", text)
