"""What all pages share: rendering, addresses, downloads, and the templates' filters."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, current_app, flash, redirect, request, session, url_for
from flask import get_flashed_messages as flashed
from werkzeug.routing import IntegerConverter
from werkzeug.wrappers import Response as Redirect

from grader import clock, points
from grader.course.assignments.terms import Terms
from grader.course.grades.reasons import explain
from grader.problems import TOPICS, mistake_title
from grader.rendering import markdown
from grader.scoring.score import Score
from grader.web.posts import csrf, stamping
from grader.web.templating import OPTIONS, Templates, static_path
from grader.web.visit import current


class IdConverter(IntegerConverter):
    regex = r"[0-9]{1,9}"  # what both databases hold in an integer


def install(app: Flask) -> None:
    app.jinja_environment, app.jinja_options = Templates, OPTIONS
    app.add_url_rule(f"{static_path()}<path:filename>", "static")
    app.url_map.converters["id"] = IdConverter
    app.url_defaults(_stay_in_course)
    app.jinja_env.filters.update(
        when=when,
        markdown=markdown,
        points=points.show,
        share=points.percent,
        reasons=reasons,
        words=words,
        mistake=mistake_title,
        topic=topic_title,
    )
    app.jinja_env.globals.update(
        stamp=stamping.stamp,
        stamp_answers=stamping.stamp_answers,
        hidden=stamping.hidden,
        csrf_token=csrf.token,
        flashed=flashed,
        page_url=page_url,
    )


def _stay_in_course(endpoint: str, values: dict[str, Any]) -> None:
    if "course" not in values and current_app.url_map.is_endpoint_expecting(endpoint, "course"):
        values["course"] = current().course_name


def page(template: str, status: int = 200, **context: Any) -> Response:
    """Render a template. A page whose `form` has errors answers 400."""
    if status == 200 and "form" in context and context["form"].errors:
        status = 400
    html = current_app.jinja_env.get_template(template).render(
        context, visit=current(), has_sign_in="token" in session
    )
    return Response(html, status)


def go(endpoint: str, message: str = "", **values: Any) -> Redirect:
    """Redirect, with a message for the next page."""
    if message:
        flash(message)
    return redirect(url_for(endpoint, **values))


def local_path(path: str | None) -> str:
    """`path` if it stays on this site, otherwise the home page."""
    return path if path and re.fullmatch(r"/(?!/)[!-\[\]-~]*", path) else "/"


def site() -> str:
    """The service's address, for links that are handed to someone."""
    return current().settings.url or request.host_url.rstrip("/")


def whole_number(name: str) -> int | None:
    """A positive number from the query or the form, if one is there."""
    text = request.values.get(name, "")
    return int(text) or None if re.fullmatch(r"[0-9]{1,7}", text) else None


def page_url(number: int) -> str:
    return "?" + urlencode(request.args.to_dict() | {"page": number})


def download(filename: str, media_type: str, chunks: Iterable[bytes]) -> Response:
    """Stream a file, which may go on reading from the visit's connection."""
    response = Response(chunks, content_type=media_type)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    if db := current().detach():
        response.call_on_close(db.close)
    return response


def when(moment: datetime) -> str:
    return clock.show(moment, current().actor.course.zone)


def reasons(score: Score, terms: Terms) -> list[str]:
    return explain(score, terms, current().actor.course.zone)


def words(identifier: str) -> str:
    return identifier.replace("_", " ").replace("-", " ")


def topic_title(topic: str) -> str:
    return TOPICS.get(topic) or words(topic).capitalize() or "Other"
