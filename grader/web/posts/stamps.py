"""The hidden fields in which a form says whose it is, where it stood and what it showed.

Their names begin with `form-`, and no part's id has a hyphen. A script may leave them out.
"""

import hmac
import json
from collections.abc import Mapping
from contextlib import suppress
from secrets import token_urlsafe

from flask import request
from flask_wtf.csrf import generate_csrf
from pydantic import TypeAdapter, ValidationError

from grader.accounts.accounts import Account
from grader.web.visit import current

CSRF = "csrf_token"
ID = "form-id"  # tells one showing of a form from another
OWNER = "form-owner"  # the account that it was shown to
PAGE = "form-page"  # the address that leads back to it
LABELS = "form-labels"  # what the page called each field
SHOWN = "form-shown"  # a digest of each stored value that it showed

_TEXTS = TypeAdapter(dict[str, str])


def stamp(
    digests: Mapping[str, str], labels: Mapping[str, str], page: str | None = None
) -> dict[str, str]:
    """The hidden fields of a form on the page that is being rendered."""
    fields = {
        CSRF: generate_csrf(),
        ID: token_urlsafe(12),
        OWNER: owner_mark(current().signed_in),
        PAGE: page or request.form.get(PAGE) or here(),
        LABELS: _written(labels),
        SHOWN: _written(digests),
    }
    return {name: value for name, value in fields.items() if value}


def here() -> str:
    return request.full_path.rstrip("?")


def owner_mark(account: Account | None) -> str:
    """Stands for an account without naming it. Only this server can make one."""
    if account is None:
        return ""
    key, name = current().settings.secret_key, f"owner {account.id} {account.login}"
    return hmac.digest(key.encode(), name.encode(), "sha256").hex()[:24]


def is_anothers(owner: str) -> bool:
    """Whether someone is signed in who is not this owner of a form."""
    account = current().signed_in
    return bool(owner and account) and owner != owner_mark(account)


def _written(texts: Mapping[str, str]) -> str:
    return json.dumps(texts, ensure_ascii=False, separators=(",", ":")) if texts else ""


def read(text: str | None) -> dict[str, str]:
    """The labels or digests in a posted field."""
    with suppress(ValidationError):
        return _TEXTS.validate_json(text or "{}")
    return {}
