"""The token by which a post proves that it came from one of our pages.

Flask-WTF signs and checks it. A session's token stays good, so each is signed and checked once.
"""

from functools import lru_cache

from flask import current_app, session
from flask_wtf.csrf import generate_csrf, validate_csrf
from wtforms import ValidationError

FIELD = "csrf_token"  # in a form, and in the session, which holds the secret behind it
MAX_LENGTH = 200


def token() -> str:
    secret = session.get(FIELD)
    return _signed(current_app.secret_key, secret) if secret else str(generate_csrf())


def is_good(posted: str) -> bool:
    try:
        _require_good(current_app.secret_key, session.get(FIELD), posted[:MAX_LENGTH])
    except ValidationError:
        return False
    return True


# Flask-WTF finds the key and the secret by itself. They are arguments only for the cache.


@lru_cache(maxsize=2048)
def _signed(_key: str, _secret: str) -> str:
    return str(generate_csrf())


@lru_cache(maxsize=2048)
def _require_good(_key: str, _secret: str | None, posted: str) -> None:
    validate_csrf(posted)
