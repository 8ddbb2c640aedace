"""Signing in and out, one-time links, joining a course, changing a password."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from secrets import token_hex

from flask import Blueprint, Response, after_this_request, flash, redirect, request, session
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer

from grader.accounts import accounts
from grader.accounts.accounts import Account, Caller
from grader.accounts.links import Purpose
from grader.campus import identities
from grader.course import courses
from grader.course.people import enrolments, personal_links
from grader.course.people.personal_links import Link
from grader.errors import InputError, RefusedError, TooFastError
from grader.storage.database import writing
from grader.web.access import MIB, Rule, allow
from grader.web.forms import ChangePasswordForm, Form, LoginForm, NewAccountForm, ResetForm
from grader.web.pages import go, local_path, page
from grader.web.posts import stamps
from grader.web.posts.unsent import Unsent
from grader.web.visit import Visit

blueprint = Blueprint("accounts", __name__)
NOT_YOURS = "That text was typed under another account, so it was not sent."


@blueprint.route("/login", methods=["GET", "POST"])
@allow(Rule.ANYONE, max_bytes=6 * MIB)  # it may carry an unsent spec
def login(visit: Visit) -> ResponseReturnValue:
    form = LoginForm(next=request.args.get("next"))
    unsent = Unsent.unsealed(form.unsent.data) if form.unsent.data else None
    if not (visit.settings.passwords and form.is_valid_post()):
        return login_page(form, unsent)
    login, password = form.login.data, form.password.data
    try:
        enter(visit, accounts.authenticate(visit.db, login, password, _caller(visit, login)))
    except RefusedError as error:
        form.form_errors.append(str(error))
        return login_page(form, unsent, 429 if isinstance(error, TooFastError) else 401)
    if unsent:
        return _offer(visit, unsent)
    return redirect(local_path(form.next.data or request.args.get("next")))


def login_page(
    form: LoginForm | None = None, unsent: Unsent | None = None, status: int = 200
) -> Response:
    if form is None:
        form = LoginForm(
            formdata=None, next=unsent and unsent.page, unsent=unsent and unsent.sealed()
        )
    is_anothers = unsent and stamps.is_anothers(unsent.owner)
    return page("login.html", status, form=form, unsent=unsent, is_anothers=is_anothers)


@blueprint.post("/unsent")
@allow(Rule.ANYONE, csrf=False, max_bytes=6 * MIB)  # it only shows a page
def resume(visit: Visit) -> ResponseReturnValue:
    """For someone who has signed in again in another tab, by their LMS or single sign-on."""
    unsent = Unsent.unsealed(request.form.get("unsent", ""))
    if unsent is None:
        raise InputError("There is no unsent text here.")
    if not visit.signed_in or stamps.is_anothers(unsent.owner):
        return login_page(unsent=unsent, status=401)
    return _offer(visit, unsent)


def _offer(visit: Visit, unsent: Unsent) -> ResponseReturnValue:
    """Only the account that typed the text may see it or send it."""
    if unsent.owner != stamps.owner_mark(visit.signed_in):
        flash(NOT_YOURS, "bad")
        return go("home.index")
    message = "You are signed in again."
    return page("unsent.html", message=message, unsent=unsent, can_resend=not unsent.had_file)


def enter(visit: Visit, account: Account) -> None:
    """Sign in, and mark the browser as known, so that others' guesses cannot lock it out."""
    visit.sign_in(account)
    proof = _proofs(visit).dumps([account.login, token_hex(8)])

    @after_this_request
    def mark_browser(response: Response) -> Response:
        name, secure = visit.settings.cookie_name("browser"), visit.settings.is_behind_tls
        response.set_cookie(
            name, proof, timedelta(365), secure=secure, httponly=True, samesite="Lax"
        )
        return response


def _proofs(visit: Visit) -> URLSafeSerializer:
    return URLSafeSerializer(visit.settings.secret_key, salt="known browser")


def _caller(visit: Visit, login: str) -> Caller:
    address = request.remote_addr or ""
    with suppress(BadData):
        cookie = request.cookies.get(visit.settings.cookie_name("browser"), "")
        owner, browser = _proofs(visit).loads(cookie)
        if owner == accounts.normal_login(login):
            return Caller(address, browser, known=True)
    return Caller(address, session["csrf_token"])


@blueprint.post("/logout")
@allow(Rule.ANYONE)
def logout(visit: Visit) -> ResponseReturnValue:
    visit.sign_out()
    flash("You have signed out.")
    return redirect(local_path(request.form.get("next") or "/login"))


@blueprint.route("/account", methods=["GET", "POST"])
@allow(Rule.SIGNED_IN, keeps_text=False)
def account(visit: Visit) -> ResponseReturnValue:
    form, me = ChangePasswordForm(), visit.account
    has_password = visit.settings.passwords and accounts.has_password(visit.db, me)
    if has_password and form.is_valid_post():
        with form.reporting():
            accounts.authenticate(visit.db, me.login, form.current.data, _caller(visit, me.login))
            accounts.set_password(visit.db, me.id, accounts.hash_password(form.password.data))
            enter(visit, me)
            return go("home.index", "Your password is changed, and other browsers are signed out.")
    return page("account.html", form=form, has_password=has_password)


@blueprint.route("/join/<code>", methods=["GET", "POST"])
@allow(Rule.ANYONE)
def join(visit: Visit, code: str) -> ResponseReturnValue:
    course = courses.by_join_code(visit.db, code)
    form = Form() if visit.signed_in else NewAccountForm()
    if _take_up(visit, form, lambda account: enrolments.join(visit.db, course, account)):
        return go("student.overview", f"You have joined {course.title}.", course=course.short_name)
    return page(
        "welcome.html", form=form, title=f"Join {course.title}", place=None, here=request.path
    )


@blueprint.route("/link/<token>", methods=["GET", "POST"])
@allow(Rule.ANYONE)
def link(visit: Visit, token: str) -> ResponseReturnValue:
    """Opening a link spends nothing, since mail scanners open them too."""
    link = personal_links.read(visit.db, token)
    if link.account:
        return (_reset if visit.settings.passwords else _recover)(visit, link, link.account)
    name, login = (link.enrolment.name, link.enrolment.login) if link.enrolment else ("", "")
    form = Form() if visit.signed_in else NewAccountForm(name=name, login=login)
    if _take_up(visit, form, lambda account: personal_links.accept(visit.db, link, account)):
        return go("home.index", "You are all set.")
    first = link.purpose == Purpose.SET_UP
    title = "Create the first instructor" if first else "Become an instructor"
    title = f"Join {link.course.title}" if link.course else title
    return page("welcome.html", form=form, title=title, place=link.enrolment, here=request.path)


def _take_up(visit: Visit, form: Form, grant: Callable[[Account], None]) -> bool:
    """Grant something to whoever is signed in, or else to the account that the form creates."""
    if not ((visit.signed_in or visit.settings.passwords) and form.is_valid_post()):
        return False
    with form.reporting():
        if not isinstance(form, NewAccountForm):
            grant(visit.account)
            return True
        password_hash = accounts.hash_password(form.password.data)
        with writing(visit.db):
            account = accounts.create(visit.db, form.login.data, form.name.data, password_hash)
            grant(account)
        enter(visit, account)
        return True
    return False


def _take_back(visit: Visit, link: Link, account: Account, password: str) -> None:
    """Whoever held the account before may have connected an outside identity of their own."""
    password_hash = accounts.hash_password(password)
    with writing(visit.db):
        personal_links.set_password(visit.db, link, account, password_hash)
        identities.forget(visit.db, account)
    enter(visit, account)


def _reset(visit: Visit, link: Link, account: Account) -> ResponseReturnValue:
    form = ResetForm()
    if form.is_valid_post():
        _take_back(visit, link, account, form.password.data)
        return go("home.index", "Your password is set.")
    return page("reset.html", form=form, account=account)


def _recover(visit: Visit, link: Link, account: Account) -> ResponseReturnValue:
    """With passwords off, a reset link opens the account so that it can take up single sign-on."""
    if request.method != "POST":
        return page("campus/recover.html", account=account)
    _take_back(visit, link, account, token_hex())
    return go("accounts.login", f"Now connect {account.login} to single sign-on.")
