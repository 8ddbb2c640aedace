"""Finds what changed between showing a form and its post, and merges the two sets of changes."""

import hashlib
import json
from collections.abc import Mapping, Sequence

from flask import request
from werkzeug.datastructures import MultiDict

from grader.web.posts import stamps

# What a page shows of something stored, as its fields would post it: one text or several each.
Values = Mapping[str, str | Sequence[str]]


def digests(values: Values) -> dict[str, str]:
    return {name: _digest(value) for name, value in values.items()}


def texts(value: str | Sequence[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def _digest(value: str | Sequence[str]) -> str:
    """Browsers post line ends as CRLF, and nothing for a group of boxes with none ticked."""
    lines = [text.strip().splitlines() for text in texts(value)]
    return hashlib.sha256(json.dumps(lines if any(lines) else []).encode()).hexdigest()[:12]


def _shown() -> dict[str, str]:
    return stamps.read(request.form.get(stamps.SHOWN))


def changed(now: Values) -> list[str]:
    """The names of the values that are no longer what the posted form showed."""
    shown = _shown()
    return [name for name in now if name in shown and shown[name] != _digest(now[name])]


def untouched(posted: Values) -> list[str]:
    """The names of the values that were posted just as the form showed them."""
    shown = _shown()
    return [name for name in posted if shown.get(name) == _digest(posted[name])]


def merge(now: Values) -> tuple[MultiDict[str, str], list[str]]:
    """The post as if it had been typed into a fresh page, and what someone else has changed.

    A field that this person left alone takes its present value. One that they changed keeps
    their text. A change that both made alike is no news, and is not listed.
    """
    merged = MultiDict(request.form)
    posted = {name: merged.getlist(name) for name in changed(now)}
    for name in untouched(posted):
        merged.setlist(name, texts(now[name]))
    return merged, [name for name in posted if _digest(posted[name]) != _digest(now[name])]
