"""Writes the stamp with which every form that posts begins."""

import json
from collections.abc import Iterable, Mapping
from html import escape
from secrets import token_urlsafe
from typing import Protocol

from flask import request
from markupsafe import Markup

from grader.course.work.views import PartView
from grader.marking.kinds.text import Written
from grader.web.posts import csrf, stale, stamps
from grader.web.visit import current

_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Stamped(Protocol):
    stored: stale.Values
    labels: dict[str, str]


def stamp(
    form: Stamped | None = None,
    shown: stale.Values | None = None,
    labels: Mapping[str, str] | None = None,
    page: str | None = None,
) -> Markup:
    """Give it the `Form`, or else the stored values that the page shows and its fields' labels.

    `page` leads back to the page.
    """
    if form is not None:
        shown, labels = form.stored, form.labels
    fields = {
        csrf.FIELD: csrf.token(),
        stamps.ID: token_urlsafe(12),
        stamps.OWNER: stamps.owner_mark(current().signed_in),
        stamps.PAGE: page or request.form.get(stamps.PAGE) or stamps.here(),
        stamps.LABELS: labels and _compact(labels),
        stamps.SHOWN: shown and _compact(stale.digests(shown)),
    }
    return hidden((name, value) for name, value in fields.items() if value)


def stamp_answers(parts: Iterable[PartView], page: str) -> Markup:
    """With what each part's box showed, and its number for a "not saved" page."""
    shown = {
        part.sheet["id"]: Written.of(part.text).typed or part.sheet.get("starter", "")
        for part in parts
    }
    labels = {id: f"Part {number}" for number, id in enumerate(shown, 1)}
    return stamp(shown=shown, labels=labels, page=page)


def hidden(fields: Iterable[tuple[str, object]]) -> Markup:
    inputs = [
        f'<input type="hidden" name="{escape(name)}" value="{escape(str(value))}">'
        for name, value in fields
    ]
    return Markup("".join(inputs))
