"""Say which line of a spec is not valid YAML, and why. The parser often stops a line away."""

import re
from itertools import islice

import yaml

QUOTING = (
    "text that starts with a bracket, a quote or {{, or that contains ': ', goes on its own"
    " indented line after >"
)
BACKSLASH = "in double quotes YAML takes a backslash for an escape; use single quotes or >"
COLON = "each field is `name: value`, with a colon and then a space"
ODD_SPACES = "this line has no-break spaces, as pasted text often does; type ordinary spaces"

_ADVICE: dict[str | None, str] = {
    "while scanning a simple key": f"check the indentation; {COLON}",
    "while parsing a flow sequence": "put this value on its own indented line after >",
    "while parsing a quoted scalar": BACKSLASH,
}
_MAX_EVENTS = 3_000
_ODD = "\xa0\u2000-\u200b\u202f\u3000"
# In the indentation, after a list's dash, or after a field's colon.
_ODD_SPACE = re.compile(f"^[ {_ODD}]*(?:-|[\\w-]+:)?[ {_ODD}]*[{_ODD}]")
_FIELD = re.compile(r"\s*(?:- +)?[^\s:#][^:]*:(?:\s|$)")


def split_lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def line_with_odd_spaces(source: str) -> int | None:
    """The first line on which a space that YAML depends on is not an ordinary one."""
    lines = enumerate(split_lines(source), 1)
    return next((number for number, line in lines if _ODD_SPACE.match(line[:200])), None)


def with_ordinary_spaces(source: str) -> str:
    return re.sub(f"[{_ODD}]", " ", source)


def explain(error: yaml.MarkedYAMLError, source: str) -> tuple[int, str]:
    """The line at fault, and what to do about it."""
    lines = [*split_lines(source), ""]
    stopped = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    context = error.context or ""
    is_unclosed = "scanning" in context or "flow" in context
    began = error.context_mark.line if error.context_mark and is_unclosed else stopped
    for index in (began, stopped):
        if re.match(r" *\t", lines[index]):
            return index + 1, "indent with spaces, not tabs"
        if lines[index].startswith("```"):
            return index + 1, "remove the ``` lines around the spec"
    if (shifted := _shifted(lines, stopped)) is not None:
        return shifted + 1, "this line is indented one space too far, or too little"
    if not is_unclosed and (above := _without_colon(lines, stopped)) is not None:
        return above + 1, COLON
    return began + 1, _ADVICE.get(context, f"check the indentation; {QUOTING}")


def _shifted(lines: list[str], stopped: int) -> int | None:
    """The line with an odd indentation, if moving it by a space mends the YAML."""
    odd = [n for n, line in enumerate(lines[: stopped + 1]) if re.match(r"(  )* \S", line)]
    for n in odd[-3:]:
        for moved in (lines[n][1:], " " + lines[n]):
            if _is_yaml("\n".join([*lines[:n], moved, *lines[n + 1 :]])):
                return n
    return None


def _is_yaml(source: str) -> bool:
    """It gives up on a text that is too involved to be a spec."""
    try:
        events = islice(yaml.parse(source, Loader=yaml.CBaseLoader), _MAX_EVENTS)
        return any(isinstance(event, yaml.StreamEndEvent) for event in events)
    except yaml.YAMLError:
        return False


def _without_colon(lines: list[str], stopped: int) -> int | None:
    """Without its colon, the first field of a group is text, which runs on to the next field."""
    index = None
    for above in range(stopped - 1, -1, -1):
        line = lines[above].partition(" #")[0].strip()
        if _FIELD.match(line):
            return index if line.endswith(":") else None
        if line and not line.startswith(("#", "---")):
            index = above
            if line.startswith("- "):
                break
    return index
