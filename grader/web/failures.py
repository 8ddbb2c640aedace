"""Error pages. Each says what happened, and none throws away what someone typed."""

import logging
from collections.abc import Mapping

from flask import Flask, Response, flash, make_response, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import DataError, InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as BusyError
from werkzeug.exceptions import HTTPException

from grader.errors import ForbiddenError, InputError, NotFoundError, RefusedError, TooFastError
from grader.web.access import DroppedError, Rule, access_of
from grader.web.accounts import login_page
from grader.web.pages import go, local_path, page
from grader.web.posts import stamps
from grader.web.posts.unsent import Unsent
from grader.web.visit import current, loggable_path

log = logging.getLogger("grader")

# PostgreSQL's refusal to write, as a standby, is an InternalError.
OUTAGES = (OperationalError, InterfaceError, InternalError, BusyError)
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


def _posted() -> Mapping[str, str]:
    """Only a route limits the size of a body, so none is read for an unknown address."""
    return request.form if access_of(request.endpoint) else {}


def _unsent() -> Unsent | None:
    """The post that has failed, if its text is to be kept."""
    access = access_of(request.endpoint)
    if request.method != "POST" or not access or not access.keeps_text:
        return None
    if access.rule in (Rule.ANYONE, Rule.PUBLIC):
        return None
    unsent = Unsent.posted()
    return unsent if unsent.fields and unsent.is_small else None


def _failure(status: int, title: str, message: str, *, may_pass: bool = False) -> Response:
    """`may_pass` says that the same post could succeed later."""
    visit, posted = current(), _posted() if status != 413 else {}
    if "unsent" in posted and (carried := Unsent.unsealed(posted["unsent"])):
        flash(message, "bad")
        return login_page(unsent=carried, status=status)
    unsent = _unsent() if posted else None
    may_pass = may_pass and unsent is not None and not unsent.had_file
    if unsent is None or not (may_pass or unsent.typed()):
        back = local_path(posted.get(stamps.PAGE))
        return page("failure.html", status, title=title, message=message, back=back)
    if status >= 500 and may_pass and visit.good_csrf_token:
        unsent = unsent.with_arrival(visit.at)
    # Another site can post here too, and must not get its own fields onto one of our buttons.
    is_ours = visit.good_csrf_token or unsent.owner == stamps.owner_mark(visit.signed_in) != ""
    can_resend = may_pass and bool(is_ours)
    return page("unsent.html", status, message=message, unsent=unsent, can_resend=can_resend)


def _ask_to_sign_in(_error: HTTPException) -> ResponseReturnValue:
    if (unsent := _unsent()) and (unsent.typed() or not unsent.had_file):
        return login_page(unsent=unsent, status=401)
    if request.method != "POST":
        return go("accounts.login", next=stamps.here())
    if stamps.ID in request.form:  # someone pressed a button
        again = "choose your file again" if any(request.files.values()) else "try again"
        flash(f"That was not done, because your sign-in had ended. Sign in and {again}.", "bad")
    return go("accounts.login", next=request.form.get(stamps.PAGE))


def _stale_form(_error: CSRFError) -> Response:
    message = "That page was from before you last signed in, or cookies are off for this site."
    return _failure(400, "Please try again", message, may_pass=True)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    message = ADVICE.get(status, error.description or "")
    response = _failure(status, error.name, message, may_pass=status >= 500)
    response.headers.update(dict(error.get_headers()))
    return response


def _input_error(error: InputError) -> Response:
    if isinstance(error, DroppedError):
        return _failure(403, "No longer enrolled", str(error))
    if isinstance(error, TooFastError):
        response = _failure(429, "Too fast", str(error), may_pass=True)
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
    return _failure(503, "Back soon", message, may_pass=True)


def _bug(error: Exception) -> Response:
    log.error("%s %s %s failed", current().id, request.method, loggable_path(), exc_info=error)
    message = f"The server failed. If it happens again, give its operator the id {current().id}."
    return _failure(500, "Something broke", message, may_pass=True)
