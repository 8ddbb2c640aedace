"""Single sign-on through OpenID Connect."""

from secrets import token_urlsafe

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.accounts.accounts import Account
from grader.campus import identities
from grader.campus.errors import RejectedError
from grader.campus.handshakes import Handshake, advance
from grader.campus.messages import Person, plain
from grader.campus.provider import Provider
from grader.course.courses import Course
from grader.errors import InputError
from grader.storage.database import writing
from grader.web import handshakes
from grader.web.access import Rule, allow
from grader.web.pages import go, local_path, site
from grader.web.visit import Visit

blueprint = Blueprint("sso", __name__, url_prefix="/sso")
IN_DOUBT = (
    "The roster of {} has your email address, but its other details do not prove that it means "
    "you. Ask the instructor for your personal link."
)


def _provider(visit: Visit) -> Provider:
    if visit.settings.provider is None:
        raise InputError("Single sign-on is not set up on this server.")
    return visit.settings.provider


def _callback() -> str:
    return site() + url_for("sso.callback")


@blueprint.get("/login")
@allow(Rule.ANYONE)
def login(visit: Visit) -> ResponseReturnValue:
    provider, target = _provider(visit), local_path(request.args.get("next", "")[:2000])
    from grader.campus import oidc

    proofs = {"nonce": token_urlsafe(), "verifier": token_urlsafe(48)}
    state = handshakes.begin(visit, "sso callback", next=target, proofs=proofs).token
    return redirect(oidc.sign_in_url(provider, _callback(), state, **proofs))


@blueprint.get("/callback")
@allow(Rule.ANYONE)
def callback(visit: Visit) -> ResponseReturnValue:
    provider, asked = _provider(visit), handshakes.resume(visit, "sso callback")
    if "code" not in request.args:
        reason = plain(request.args.get("error_description") or request.args.get("error"))
        raise RejectedError(f"The provider did not sign you in: {reason}")
    from grader.campus import oidc

    person = oidc.redeem(provider, _callback(), request.args["code"], **asked.notes["proofs"])
    notes = {"next": asked.notes["next"], "person": person.model_dump()}
    return go(".enter", state=advance(visit.db, asked, "sso enter", **notes).token)


@blueprint.route("/enter", methods=["GET", "POST"])
@allow(Rule.ANYONE)
def enter(visit: Visit) -> ResponseReturnValue:
    provider, handshake = _provider(visit), handshakes.resume(visit, "sso enter")
    person = Person.model_validate(handshake.notes["person"], by_name=True)
    account = identities.find(visit.db, provider.issuer, person.subject)
    if account is None and request.method != "POST" and _may_have_account(visit, person):
        return handshakes.ask_who(visit, person.name or _login(person), provider.name)
    account, in_doubt = _settle(visit, handshake, person, account)
    handshakes.enter(visit, account)
    for course in in_doubt:
        flash(IN_DOUBT.format(course.title), "bad")
    return redirect(handshake.notes["next"])


def _login(person: Person) -> str:
    return person.verified_email or person.preferred_username


def _may_have_account(visit: Visit, person: Person) -> bool:
    logins = (person.email, person.preferred_username) if visit.settings.passwords else ()
    return bool(visit.signed_in) or any(identities.is_taken(visit.db, login) for login in logins)


def _settle(
    visit: Visit, handshake: Handshake, person: Person, account: Account | None
) -> tuple[Account, list[Course]]:
    db, issuer = visit.db, _provider(visit).issuer
    with writing(db):
        if account is None and (account := handshakes.chosen_account(visit)):
            identities.attach(db, issuer, person.subject, account)
        account = account or identities.create(db, issuer, person, _login(person))
        in_doubt = identities.claim_enrolments(db, account, person)
        handshakes.end(visit, handshake)
    return account, in_doubt
