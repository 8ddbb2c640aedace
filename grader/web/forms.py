"""The base of all forms, and the forms for accounts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import request
from wtforms import Form as PlainForm
from wtforms import HiddenField, PasswordField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, Regexp

from grader.accounts.accounts import MAX_TEXT, MIN_PASSWORD
from grader.errors import InputError


class Form(PlainForm):
    """Filled from the request when it is a post. The route's guard has checked for CSRF."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("formdata", request.form if request.method == "POST" else None)
        super().__init__(**options)

    def is_valid_post(self) -> bool:
        return request.method == "POST" and self.validate()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a refusal above the form, which keeps what was typed."""
        try:
            yield
        except InputError as error:
            self.form_errors.append(str(error))


def line(label: str, hint: str = "", *, required: bool = True, **attributes: str) -> Any:
    """A field for one line of text."""
    checks = [Length(max=MAX_TEXT), Regexp(r"[^\x00-\x1f]*\Z", message="Use plain text here.")]
    return StringField(
        label,
        [DataRequired(), *checks] if required else checks,
        filters=[lambda text: (text or "").strip()],
        description=hint,
        render_kw=attributes,
    )


def login_line(hint: str = "") -> Any:
    return line("Login", hint, autocomplete="username", autocapitalize="none", spellcheck="false")


def password(label: str = "Password") -> Any:
    return PasswordField(label, [InputRequired()], render_kw={"autocomplete": "current-password"})


def new_password(label: str = "Password") -> Any:
    return PasswordField(
        label,
        [InputRequired(), Length(MIN_PASSWORD, MAX_TEXT)],
        description=f"At least {MIN_PASSWORD} characters.",
        render_kw={"autocomplete": "new-password"},
    )


class LoginForm(Form):
    login = login_line()
    password = password()
    next = HiddenField()
    unsent = HiddenField()  # what was posted when the sign-in turned out to have expired


class NewAccountForm(Form):
    name = line("Full name", autocomplete="name")
    login = login_line("Your email address or campus username.")
    password = new_password()


class ResetForm(Form):
    password = new_password("New password")


class ChangePasswordForm(Form):
    current = password("Current password")
    password = new_password("New password")
