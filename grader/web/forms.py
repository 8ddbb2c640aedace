"""The base of all forms, and the forms for accounts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from flask import request
from werkzeug.datastructures import MultiDict
from wtforms import Field, HiddenField, PasswordField, StringField
from wtforms import Form as PlainForm
from wtforms.validators import DataRequired, InputRequired, Length, Regexp

from grader.accounts.accounts import MAX_TEXT, MIN_PASSWORD
from grader.errors import InputError
from grader.web.posts import stale

UNLISTED = ("HiddenField", "PasswordField", "FileField")
STALE = (
    "Not saved yet: this was changed after you opened the page. {changes} "
    "The form now has those changes, except where you typed something else. "
    "Look it over, and save again."
)


class Form(PlainForm):
    """Filled from the request when it is a post. The route's guard has checked for CSRF.

    A form that is given `obj` or `data` edits something stored. If that has changed since the
    page was shown, the post is not valid, and the form comes back with both sets of changes.
    Inputs that the template writes by hand join in through `extra`, their stored values by name,
    and `extra_labels`. Read their text from `posted`.
    """

    def __init__(
        self,
        extra: stale.Values | None = None,
        extra_labels: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        is_post = request.method == "POST" and options.pop("formdata", True) is not None
        options.pop("formdata", None)
        super().__init__(**options)
        listed = [field for field in self if field.type not in UNLISTED]
        self.labels = {field.name: str(field.label.text) for field in listed}
        self.labels |= extra_labels or {}
        self.stored: stale.Values = {}
        if extra or "obj" in options or options.get("data") is not None:
            self.stored = {field.name: _as_posted(field) for field in listed} | dict(extra or {})
        self.posted: MultiDict[str, str] = MultiDict()
        if is_post:
            self.posted, changed = stale.merge(self.stored)
            self.process(self.posted, **options)
            if changed:
                self.form_errors.append(STALE.format(changes=" ".join(map(self._news, changed))))

    def _news(self, name: str) -> str:
        value = ", ".join(filter(None, stale.texts(self.stored[name])))
        label = self.labels.get(name, name)
        if name in self:
            value = _in_words(self[name], value)
        return f"“{label}” is now {f'“{value}”' if value else 'empty'}."

    def validate(self, extra_validators: Any = None) -> bool:
        return super().validate(extra_validators) and not self.form_errors

    def is_valid_post(self) -> bool:
        return request.method == "POST" and self.validate()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a refusal above the form, which keeps what was typed."""
        try:
            yield
        except InputError as error:
            self.form_errors.append(str(error))


def _as_posted(field: Field) -> stale.Value:
    """What a browser sends for a field that nobody has touched."""
    match field.type:
        case "BooleanField":
            return ["y"] if field.data else []
        case "SelectMultipleField":
            return frozenset(map(str, field.data or ()))
        case "SelectField" | "RadioField":
            return [] if field.data is None else [str(field.data)]
    return [field._value()]  # type: ignore[attr-defined]


def _in_words(field: Any, value: str) -> str:
    if field.type == "BooleanField":
        return "on" if value else "off"
    if field.type in ("SelectField", "RadioField"):
        labels = {str(choice.value): str(choice.label) for choice in field.iter_choices()}
        return labels.get(value, value)
    return value.replace("T", " ") if hasattr(field, "strptime_format") else value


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
    unsent = HiddenField()  # a sealed post that met an expired sign-in


class NewAccountForm(Form):
    name = line("Full name", autocomplete="name")
    login = login_line("Your email address or campus username.")
    password = new_password()


class ResetForm(Form):
    password = new_password("New password")


class ChangePasswordForm(Form):
    current = password("Current password")
    password = new_password("New password")
