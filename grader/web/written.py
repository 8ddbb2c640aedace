"""A student's side of marking by staff: attached files, and regrade requests."""

from collections.abc import Mapping

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader.course.work import attachments, regrade_requests, saving
from grader.course.work.work import SheetPart, Work
from grader.marking.kinds.text import Written
from grader.rendering.written import written_html
from grader.web.access import Rule, allow
from grader.web.opened import opened
from grader.web.pages import go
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
    """The answers, where each written one has its latest files, and those just chosen."""
    db, merged = visit.db, dict(answers)
    for id, part in written_parts(work).items():
        posted, changes = Written.of("\n".join(request.form.getlist(id))), file_changes(id)
        # A box that was left as the page showed it may be out of date.
        is_left = id not in request.form or stale.untouched({id: str(posted)})
        if is_left and not any(changes):
            continue
        if work.terms.is_sitting(work.at):
            new = saving.change_files(db, work, part, *changes)
        else:
            new = attachments.revised(db, work, part, saving.latest_written(db, work, id), *changes)
        merged[id] = str(new if is_left else Written(posted.typed, new.files))
    return merged


def written_parts(work: Work) -> dict[str, SheetPart]:
    return {part["id"]: part for part in work.parts if part.get("is_written")}


def file_changes(id: str) -> tuple[list[attachments.Upload], list[str]]:
    """The files that the post adds to a part, and the names of those that it removes."""
    chosen = filter(None, request.files.getlist(f"upload-{id}"))
    uploads = [(file.filename or "", file.read()) for file in chosen]
    return uploads, request.form.getlist(f"remove-{id}")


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
    work = opened(visit, item_id)
    form = request.form
    regrade_requests.send(visit.db, work, form.get("query-part", ""), form.get("query-text", ""))
    where = {"item_id": item_id, "number": work.issued.number, "_anchor": "requests"}
    return go(
        "student.problem", "Your request is sent. The reply will appear on this page.", **where
    )
