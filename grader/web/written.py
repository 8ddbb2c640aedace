"""A student's side of marking by staff: attached files, and regrade requests."""

from collections.abc import Mapping

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader.course.work import attachments, issuing, regrade_requests, saving
from grader.course.work.work import Work
from grader.marking.kinds.text import Written
from grader.rendering.written import written_html
from grader.web.access import Rule, allow
from grader.web.pages import go, whole_number
from grader.web.posts import stale
from grader.web.visit import Visit

blueprint = Blueprint("written", __name__, url_prefix="/c/<course>")
blueprint.add_app_template_global(Written.of, "written_answer")

# Opened by itself, a file can run nothing and load nothing, and has no origin.
INERT = "default-src 'none'; sandbox; frame-ancestors 'none'"


@blueprint.app_template_filter()
def typeset(text: str) -> Markup:
    return Markup(written_html(text))


def with_attachments(visit: Visit, answers: Mapping[str, str], work: Work) -> dict[str, str]:
    """The answers, where each written one has the files that it had, and those just chosen."""
    merged = dict(answers)
    for part in work.parts:
        if not part.get("is_written"):
            continue
        id = part["id"]
        chosen = filter(None, request.files.getlist(f"upload-{id}"))
        uploads = [(file.filename or "", file.read()) for file in chosen]
        removed = request.form.getlist(f"remove-{id}")
        posted = Written.of("\n".join(request.form.getlist(id)))
        # A box that was left as the page showed it may be out of date.
        is_left = id not in request.form or stale.untouched({id: str(posted)})
        if uploads or removed or not is_left:
            saved = saving.of_work(visit.db, work).get(id)  # in an exam, the latest text
            typed = (Written.of(saved.text).typed if saved else None) if is_left else posted.typed
            merged[id] = attachments.revised(visit.db, work, part, typed, uploads, removed)
    return merged


@blueprint.get("/attachments/<attachment>")
@allow(Rule.ENROLLED)
def download(visit: Visit, attachment: str) -> ResponseReturnValue:
    content, media_type = attachments.read(visit.db, visit.actor, attachment)
    response = Response(content, content_type=media_type)
    shown = "inline" if media_type.startswith("image/") else "attachment"  # a PDF can hold scripts
    response.headers.set("Content-Disposition", shown, filename=attachment)
    response.headers["Content-Security-Policy"] = INERT
    return response


@blueprint.post("/problems/<id:item_id>/regrade-requests")
@allow(Rule.ENROLLED)
def query(visit: Visit, item_id: int) -> ResponseReturnValue:
    work = issuing.issued(visit.db, visit.actor, item_id, visit.at, whole_number("problem-number"))
    form = request.form
    regrade_requests.send(visit.db, work, form.get("query-part", ""), form.get("query-text", ""))
    where = {"item_id": item_id, "number": work.issued.number, "_anchor": "requests"}
    return go(
        "student.problem", "Your request is sent. The reply will appear on this page.", **where
    )
