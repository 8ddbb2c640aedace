"""Who may use each route. The app does not start if a route has no rule."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from flask import Flask, Response, abort, current_app, make_response, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, Unauthorized

from grader.accounts.accounts import Rank
from grader.course.assignments import sittings
from grader.errors import RefusedError
from grader.web.posts import csrf, repeats, stamps
from grader.web.visit import Visit, current

P = ParamSpec("P")
KIB, MIB = 2**10, 2**20


class DroppedError(RefusedError):
    def __init__(self) -> None:
        super().__init__(
            "You have been dropped from this course. Your work is kept. "
            "If this is a mistake, ask the instructor to enrol you again."
        )


class Rule(Enum):
    ANYONE = auto()
    PUBLIC = auto()  # anyone, unless the operator has switched off the pages that need no account
    SIGNED_IN = auto()
    TEACHER = auto()  # may create courses
    ADMIN = auto()
    ENROLLED = auto()  # this and the next two: of the course in the address
    STAFF = auto()
    INSTRUCTOR = auto()


@dataclass(frozen=True)
class Access:
    rule: Rule
    csrf: bool = True  # off only where a post changes nothing, or carries a proof of its own
    keeps_text: bool = True  # show a failed post's text again; off where that has a password
    once: bool = True  # a second click does nothing; off where the view sees to that itself
    makes_link: bool = False  # the reply shows a new link, so a second click gets the same reply
    max_bytes: int = 64 * KIB


def allow(
    rule: Rule, **options: Any
) -> Callable[
    [Callable[Concatenate[Visit, P], ResponseReturnValue]], Callable[P, ResponseReturnValue]
]:
    """Guard a view, and hand it the `Visit`. The options are those of `Access`."""
    access = Access(rule, **options)

    def guard(
        view: Callable[Concatenate[Visit, P], ResponseReturnValue],
    ) -> Callable[P, ResponseReturnValue]:
        @wraps(view)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> ResponseReturnValue:
            visit = current()
            return _admit(access, visit, lambda: make_response(view(visit, *args, **kwargs)))

        vars(guarded)["access"] = access
        return guarded

    return guard


def _admit(access: Access, visit: Visit, view: Callable[[], Response]) -> Response:
    request.max_content_length = access.max_bytes
    token = request.form.get(csrf.FIELD, "")  # reading the body comes before noting the time
    is_guarded = request.method == "POST" and access.csrf
    if is_guarded and csrf.is_good(token):
        visit.good_csrf_token = token
    visit.arrive()
    if not is_guarded:
        _check(access.rule, visit)
        return view()
    post = repeats.Post(visit) if access.once and stamps.ID in request.form else None
    try:
        _check_post(access.rule, visit)
    except HTTPException:
        if post and (reply := post.earlier_reply()):
            return reply
        raise
    if post is None:
        return view()

    def act() -> Response:
        if stamps.SHOWN in request.form:  # an edit may have waited for one that changed the course
            visit.identify()
            _check(access.rule, visit)
        return view()

    return post.act_once(act, keep_page=access.makes_link)


def _check_post(rule: Rule, visit: Visit) -> None:
    if rule is not Rule.ANYONE and stamps.is_anothers(request.form.get(stamps.OWNER, "")):
        raise Unauthorized
    _check(rule, visit)
    if not visit.good_csrf_token:
        raise CSRFError


def _check(rule: Rule, visit: Visit) -> None:
    if rule is Rule.ANYONE or (rule is Rule.PUBLIC and visit.settings.public_pages):
        return
    if not visit.signed_in:
        abort(401)
    if rule is Rule.PUBLIC and (exam := sittings.in_progress(visit.db, visit.account.id, visit.at)):
        raise RefusedError(f"Practice and the explorers are closed to you while you sit “{exam}”.")
    if rule in (Rule.ENROLLED, Rule.STAFF, Rule.INSTRUCTOR) and not visit.is_enrolled:
        if visit.was_dropped:
            raise DroppedError
        abort(404)  # an outsider is not told that the course exists
    if not _holds(rule, visit):
        abort(403)


def _holds(rule: Rule, visit: Visit) -> bool:
    match rule:
        case Rule.TEACHER:
            return visit.account.rank != Rank.USER
        case Rule.ADMIN:
            return visit.account.rank == Rank.ADMIN
        case Rule.STAFF:
            return visit.actor.is_staff
        case Rule.INSTRUCTOR:
            return visit.actor.is_instructor
    return True


def access_of(endpoint: str | None, app: Flask = current_app) -> Access | None:
    return getattr(app.view_functions.get(endpoint or ""), "access", None)


def require_rules(app: Flask) -> None:
    unruled = [name for name in app.view_functions if name != "static" and not access_of(name, app)]
    if unruled:
        raise RuntimeError(f"These routes have no access rule: {', '.join(unruled)}")
