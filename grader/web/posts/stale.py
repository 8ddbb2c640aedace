"""Finds what changed between showing a form and its post, and merges the two sets of changes."""

import hashlib
import json
from collections.abc import Mapping, Sequence, Set

from flask import request
from werkzeug.datastructures import MultiDict

from grader.web.posts import stamps

# What a page shows of something stored, as its field would post it. A set is a group of boxes.
Value = str | Sequence[str] | Set[str]
Values = Mapping[str, Value]


def digests(values: Values) -> dict[str, str]:
    return {name: _digest(value) for name, value in values.items()}


def texts(value: Value) -> list[str]:
    if isinstance(value, str):
        return [value]
    return sorted(value) if isinstance(value, Set) else list(value)


def _digest(value: Value) -> str:
    """Browsers post line ends as CRLF, and nothing for a box that is not ticked."""
    if isinstance(value, Set):
        return " ".join(sorted(map(_digest, value)))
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
    merged, shown, news = MultiDict(request.form), _shown(), []
    for name in changed(now):
        stored, typed = now[name], merged.getlist(name)
        posted = frozenset(typed) if isinstance(stored, Set) else typed
        if _digest(posted) != _digest(stored):
            news.append(name)
        if isinstance(stored, Set):
            merged.setlist(name, _merge_ticks(shown[name].split(), frozenset(typed), stored))
        elif _digest(posted) == shown[name]:
            merged.setlist(name, texts(stored))
    return merged, news


def _merge_ticks(shown: Sequence[str], posted: Set[str], stored: Set[str]) -> list[str]:
    """A box stays ticked unless either person unticked it, and is ticked if either ticked it."""
    added = {each for each in posted | stored if _digest(each) not in shown}
    return sorted(added | (posted & stored))
