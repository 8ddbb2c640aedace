"""A roster's preview: the page, and reading back what the instructor chose on it."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from flask import request
from flask.typing import ResponseReturnValue

from grader.course.people import rosters
from grader.course.people.questions import Approval
from grader.errors import InputError
from grader.spreadsheets.columns import FIELDS, ROSTER_LIMITS, Layout, read_layout
from grader.spreadsheets.rosters import roster_of
from grader.web.forms import Form
from grader.web.pages import go, page
from grader.web.visit import Visit

NEW_COLUMNS = "Nothing was imported, because you changed the columns. Check this new preview."


def approval() -> Approval:
    """What was shown and chosen in the form that `staff/roster_macros.html` writes."""
    form = request.form
    answers = {name[3:]: text for name, text in form.items() if name.startswith("is-")}
    listed = form.get("missing-ids", "").split() if "drop-missing" in form else []
    drop = frozenset(int(id) for id in listed if id.isdecimal() and len(id) < 19)
    return Approval(form.get("preview-digest", ""), answers, "confirm-all" in form, drop)


def preview_or_import(visit: Visit) -> ResponseReturnValue:
    """The preview's form carries the file back, so that nothing is stored before the import."""
    is_upload = "file" in request.files
    data = ROSTER_LIMITS.read(request.files["file"].stream) if is_upload else _unpacked()
    form, layout, plan = Form(), read_layout(data), None
    with form.reporting():
        layout = layout.with_choices(_chosen_columns(layout))
        roster = roster_of(layout)
        with form.reporting():
            if not is_upload and "preview-again" not in request.form:
                if request.form.get("previewed-columns") != _summary(layout):
                    raise InputError(NEW_COLUMNS)
                done = rosters.enrol(visit.db, visit.actor, roster, approval())
                return go(".index", f"Imported: {done.summary}.")
        plan = rosters.plan(visit.db, visit.actor, roster)
    return page(
        "staff/roster_preview.html",
        form=form,
        plan=plan,
        columns=layout.columns(),
        fields=FIELDS,
        previewed_columns=_summary(layout),
        file=request.form.get("previewed-file")
        or urlsafe_b64encode(zlib.compress(data, 1)).decode(),
    )


def _unpacked() -> bytes:
    try:
        packed = urlsafe_b64decode(request.form.get("previewed-file", ""))
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(packed, ROSTER_LIMITS.size + 1)
        if unpacker.eof:
            return data
    except (ValueError, zlib.error):
        pass
    raise InputError("The file did not arrive whole. Choose it again.")


def _chosen_columns(guessed: Layout) -> dict[str, str]:
    """Only the corrections, so that a column which gets a new use loses its old one."""
    posted = {field: request.form.get(f"column-{field}") for field in FIELDS}
    usual = {field: str(column + 1) for field, column in guessed.fields.items()}
    return {f: n for f, n in posted.items() if n is not None and n != usual.get(f, "")}


def _summary(layout: Layout) -> str:
    return " ".join(f"{field}:{column}" for field, column in sorted(layout.fields.items()))
