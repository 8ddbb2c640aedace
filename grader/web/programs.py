"""Code on a problem's page: uploaded files, and what was sent to the examples but not submitted."""

from collections.abc import Mapping
from dataclasses import replace

from flask import abort, request

from grader.course.work import code_jobs
from grader.course.work.views import PartView
from grader.course.work.work import Work
from grader.paper.programs import read_program
from grader.storage.jobs import Job
from grader.web.access import KIB, MIB

MAX_BYTES = 11 * MIB  # of a post, which may hold a notebook with its plots
_MAX_TYPED = 64 * KIB  # characters in all the answers, if none is code
_MAX_SOURCE = 200_000  # more for each that is; the kind explains its own, lower limit


def with_uploads(answers: Mapping[str, str], work: Work) -> dict[str, str]:
    """A chosen file takes the place of what is in its part's box."""
    parts, merged = code_jobs.code_parts(work.issued.sheet), dict(answers)
    for id in parts:
        if file := request.files.get(f"upload-{id}"):
            merged[id] = read_program(file.filename or "", file.stream)
        merged[id] = merged[id].replace("\r\n", "\n")  # as a form sends it without JavaScript
    if sum(map(len, merged.values())) > _MAX_TYPED + _MAX_SOURCE * len(parts):
        abort(413)
    return merged


def as_last_sent(parts: list[PartView], examples: Job | None) -> list[PartView]:
    """Running the examples loads the page again, and must not empty its boxes."""
    tried = examples.arguments["answers"] if examples else {}
    shown = []
    for part in parts:
        text = tried.get(part.sheet["id"], "")
        if text.strip() not in ("", part.text.strip()) and not part.locked:
            earlier = " The mark is for the answer that you submitted before." * bool(part.mark)
            part = replace(part, text=text, note=f"This is not submitted yet.{earlier}")
        shown.append(replace(part, takes_file=not part.locked))
    return shown
