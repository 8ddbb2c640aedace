"""Who may use each route. The app does not start if a route has no rule."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from flask import Flask, abort, current_app, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, validate_csrf
from wtforms import ValidationError

from grader.accounts.accounts import Rank
from grader.web.visit import Visit, current

P = ParamSpec("P")
KIB, MIB = 2**10, 2**20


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
    keeps_text: bool = False  # if a post fails, show what was typed and offer to send it again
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
            return view(_admit(access), *args, **kwargs)

        vars(guarded)["access"] = access
        return guarded

    return guard


def _admit(access: Access) -> Visit:
    visit, posted = current(), request.method == "POST"
    request.max_content_length = access.max_bytes
    token = request.form.get("csrf_token") if posted else None
    visit.arrive()
    _check(access.rule, visit)
    if posted and access.csrf:
        try:
            validate_csrf(token)
        except ValidationError as error:
            raise CSRFError from error
    return visit


def _check(rule: Rule, visit: Visit) -> None:
    if rule is Rule.ANYONE or (rule is Rule.PUBLIC and visit.settings.public_pages):
        return
    if not visit.signed_in:
        abort(401)
    if rule in (Rule.ENROLLED, Rule.STAFF, Rule.INSTRUCTOR) and not visit.is_enrolled:
        abort(404)  # that the course exists is no outsider's business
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
