"""The hidden fields in which a form says whose it is, where it stood and what it showed.

Their names begin with `form-`, and no part's id has a hyphen. A script may leave them out.
"""

import hmac
from contextlib import suppress
from functools import lru_cache

from flask import request
from pydantic import TypeAdapter, ValidationError

from grader.accounts.accounts import Account
from grader.web.visit import current

ID = "form-id"  # tells one showing of a form from another
OWNER = "form-owner"  # the account that it was shown to
PAGE = "form-page"  # the address that leads back to it
LABELS = "form-labels"  # what the page called each field
SHOWN = "form-shown"  # a digest of each stored value that it showed

_TEXTS = TypeAdapter(dict[str, str])


def here() -> str:
    return request.full_path.rstrip("?")


def owner_mark(account: Account | None) -> str:
    """Stands for an account without naming it. Only this server can make one."""
    return _mark(current().settings.secret_key, account.id, account.login) if account else ""


@lru_cache(maxsize=256)
def _mark(key: str, id: int, login: str) -> str:
    return hmac.digest(key.encode(), f"owner {id} {login}".encode(), "sha256").hex()[:24]


def is_anothers(owner: str) -> bool:
    """Whether someone is signed in who is not this owner of a form."""
    account = current().signed_in
    return bool(owner and account) and owner != owner_mark(account)


def read(text: str | None) -> dict[str, str]:
    """The labels or digests in a posted field."""
    with suppress(ValidationError):
        return _TEXTS.validate_json(text or "{}")
    return {}
