"""What LTI and single sign-on share: binding a handshake to its browser, and greeting a newcomer.

The session cookie cannot do the binding: a platform's posts come without it and would replace it.
"""

from typing import Any

from flask import Response, after_this_request, request, session

from grader.accounts.accounts import Account
from grader.accounts.tokens import new_token, token_hash
from grader.campus import handshakes, identities
from grader.campus.errors import RejectedError
from grader.campus.handshakes import Handshake
from grader.errors import RefusedError
from grader.web import accounts
from grader.web.pages import page
from grader.web.visit import Visit


def is_framed() -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def set_cookie(visit: Visit, name: str, value: str) -> None:
    """In a frame it is a partitioned cookie, which most browsers keep while blocking others.
    An empty value removes it."""
    options: dict[str, Any] = {"secure": visit.settings.is_behind_tls, "samesite": "Lax"}
    if is_framed():
        options = {"secure": True, "samesite": "None", "partitioned": True}

    @after_this_request
    def send(response: Response) -> Response:
        age = handshakes.LIFETIME if value else 0
        response.set_cookie(visit.settings.cookie_name(name), value, age, httponly=True, **options)
        return response


def get_cookie(visit: Visit, name: str) -> str:
    return request.cookies.get(visit.settings.cookie_name(name), "")


def _cookie_name(handshake: Handshake) -> str:
    """One each, so that launches in several tabs do not disturb each other."""
    return f"handshake-{handshake.browser_hash[:8]}"


def begin(visit: Visit, step: str, **notes: Any) -> Handshake:
    secret = new_token()
    handshake = handshakes.begin(visit.db, token_hash(secret), step, **notes)
    set_cookie(visit, _cookie_name(handshake), secret)
    return handshake


def resume(visit: Visit, step: str) -> Handshake:
    """The handshake that the request names, if this browser began it."""
    handshake = handshakes.read(visit.db, request.args.get("state", ""), step)
    if not handshake.is_held_by(get_cookie(visit, _cookie_name(handshake))):
        raise RejectedError(
            "This sign-in was begun in another browser, or this one keeps no cookies here. "
            "Open the link again, in a window of its own."
        )
    return handshake


def end(visit: Visit, handshake: Handshake) -> None:
    """Call it last in the transaction: if that fails, the person can choose again."""
    handshakes.spend(visit.db, handshake)
    set_cookie(visit, _cookie_name(handshake), "")


def enter(visit: Visit, account: Account) -> None:
    """Signing in anew would make the forms in the account's other tabs stale."""
    if visit.signed_in != account:
        accounts.enter(visit, account)


def just_signed_in(visit: Visit) -> Account | None:
    is_fresh = visit.signed_in and identities.is_fresh(visit.db, session["token"])
    return visit.signed_in if is_fresh else None


def chosen_account(visit: Visit) -> Account | None:
    """The account that a newcomer has picked on the page of `ask_who`; None for a new one."""
    if "existing" not in request.form:
        return None
    if account := just_signed_in(visit):
        return account
    raise RefusedError("Sign in to that account again first.")


def ask_who(visit: Visit, name: str, source: str, *, may_be_new: bool = True) -> Response:
    """Ask someone who may have an account already to prove it."""
    return page(
        "campus/who.html",
        name=name,
        source=source,
        account=just_signed_in(visit),
        may_be_new=may_be_new,
        here=request.full_path,
    )
