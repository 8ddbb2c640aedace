"""Serves the manual, from the Markdown in docs/."""

from flask import Blueprint, Response, request, send_from_directory

from grader.web.access import Rule, allow
from grader.web.manual import chapters, sections
from grader.web.pages import page
from grader.web.visit import Visit

blueprint = Blueprint("manual", __name__, url_prefix=chapters.ADDRESS)


@blueprint.get("/")
@allow(Rule.ANYONE)
def contents(visit: Visit) -> Response:
    return page("manual.html", chapter=chapters.read(chapters.CONTENTS), is_contents=True)


@blueprint.get("/<chapter>")
@allow(Rule.ANYONE)
def show(visit: Visit, chapter: str) -> Response:
    return page("manual.html", chapter=chapters.read(chapter), is_contents=False)


@blueprint.get("/<path:picture_file>.png")
@allow(Rule.ANYONE)
def picture(visit: Visit, picture_file: str) -> Response:
    return send_from_directory(chapters.FOLDER, f"{picture_file}.png")


@blueprint.app_template_global()
def help_link() -> str:
    """Where "Help" leads from the page being shown."""
    return f"{chapters.ADDRESS}/{sections.about(request.endpoint or '')}"
