"""Error pages. Each says what happened, and none throws away what someone typed."""

import json
import logging
from contextlib import suppress
from functools import partial
from typing import IO

from flask import Flask, Response, make_response, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import DataError, InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as BusyError
from werkzeug.exceptions import HTTPException

from grader.errors import ForbiddenError, InputError, NotFoundError, RefusedError, TooFastError
from grader.web.access import MIB, access_of
from grader.web.accounts import login_page
from grader.web.forms import LoginForm
from grader.web.pages import go, page
from grader.web.visit import current, loggable_path

log = logging.getLogger("grader")

# PostgreSQL's refusal to write, as a standby, is an InternalError.
OUTAGES = (OperationalError, InterfaceError, InternalError, BusyError)
DISCARDED_MIB = 16
ADVICE = {
    403: "Your role does not let you use this page.",
    404: "There is nothing at this address, or nothing that your account can see.",
    405: "This address takes another kind of request. Go back and use the page's own buttons.",
    413: "That is more than this form takes. Go back and send less.",
}


def install(app: Flask) -> None:
    app.register_error_handler(401, _ask_to_sign_in)
    app.register_error_handler(CSRFError, _stale_form)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(InputError, _input_error)
    app.register_error_handler(DataError, _unstorable)
    for outage in OUTAGES:
        app.register_error_handler(outage, _outage)
    app.register_error_handler(Exception, _bug)


def _typed() -> list[tuple[str, str]]:
    """The posted fields, on routes that keep them."""
    access = access_of(request.endpoint)
    if not access or not access.keeps_text:
        return []
    return [field for field in request.form.items(multi=True) if field[0] != "csrf_token"]


def _failure(status: int, title: str, message: str) -> Response:
    if status != 413 and (fields := _typed()):
        return page("unsent.html", status, message=message, action=request.path, fields=fields)
    return page("failure.html", status, title=title, message=message)


def _ask_to_sign_in(_error: HTTPException) -> ResponseReturnValue:
    if fields := _typed():
        form = LoginForm(formdata=None, next=request.path, unsent=json.dumps(fields))
        return login_page(form, 401)
    back = request.full_path.rstrip("?") if request.method == "GET" else None
    return go("accounts.login", next=back)


def _stale_form(_error: CSRFError) -> Response:
    message = "That page was from before you last signed in, or cookies are off for this site."
    return _failure(400, "Please try again", message)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    response = _failure(status, error.name, ADVICE.get(status, error.description or ""))
    response.headers.update(dict(error.get_headers()))
    if status == 413:
        response.call_on_close(partial(_discard, request.input_stream))
    return response


def _discard(body: IO[bytes]) -> None:
    """Hanging up on a sender resets the connection, and the page that says why is lost."""
    with suppress(OSError):
        for _ in range(DISCARDED_MIB):
            body.read(MIB)


def _input_error(error: InputError) -> Response:
    if isinstance(error, TooFastError):
        response = _failure(429, "Too fast", str(error))
        response.headers["Retry-After"] = str(error.seconds)
        return response
    if isinstance(error, NotFoundError):
        return _failure(404, "Not found", str(error))
    if isinstance(error, ForbiddenError):
        return _failure(403, "Forbidden", str(error))
    if isinstance(error, RefusedError):
        return _failure(409 if request.method == "POST" else 403, "Not now", str(error))
    return _failure(400, "That did not work", str(error))


def _unstorable(_error: DataError) -> Response:
    return _failure(400, "That did not work", "The request holds a character that is not text.")


def _outage(error: Exception) -> Response:
    log.error("%s the database failed: %s", current().id, getattr(error, "orig", error))
    if request.endpoint == "home.health":
        return make_response({"database": "down"}, 503)
    message = "The server cannot use its database just now. Try again in a minute."
    return _failure(503, "Back soon", message)


def _bug(error: Exception) -> Response:
    log.error("%s %s %s failed", current().id, request.method, loggable_path(), exc_info=error)
    message = f"The server failed. If it happens again, give its operator the id {current().id}."
    return _failure(500, "Something broke", message)
