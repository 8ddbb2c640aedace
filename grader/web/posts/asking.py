"""Asking before something that cannot be undone. The server asks, so it knows the present state."""

from flask import Response, request

from grader.web.pages import page
from grader.web.posts.unsent import Unsent

CONFIRMED = "form-confirmed"


def ask_first(question: str, consequence: str, button: str) -> Response | None:
    """A page that asks and then repeats the post, or None once the answer has been yes."""
    if CONFIRMED in request.form:
        return None
    post = Unsent.posted()
    fields = [*post.fields, (CONFIRMED, "yes")]
    words = {"question": question, "consequence": consequence, "button": button}
    return page("ask_first.html", 200, post=post, fields=fields, **words)
