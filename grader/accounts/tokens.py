"""Tokens are stored only as hashes, so a copy of the database signs nobody in."""

import hashlib
from secrets import token_urlsafe


def new_token() -> str:
    return token_urlsafe(24)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
