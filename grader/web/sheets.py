"""A problem that is not stored, on a page: practice and the editor's preview."""

from typing import Any

from flask import request

from grader.course.exercises.previews import Fields, Preview
from grader.course.work.views import PartView


def posted() -> Fields:
    return request.form.to_dict(flat=False)


def shown(preview: Preview) -> dict[str, Any]:
    """What the macros of `problem.html` need for a preview."""
    parts = [
        PartView(part, preview.answers[part["id"]], preview.marks.get(part["id"]), part["hints"])
        for part in preview.sheet["parts"]
    ]
    marked, solved = bool(preview.marks), preview.solution
    return {"sheet": preview.sheet, "parts": parts, "marked": marked, "solved": solved}
