"""Encrypts what we hand to a browser or a table to keep, but not to read."""

import hashlib
import json
from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def seal(value: Any, key: str) -> str:
    return _cipher(key).encrypt(json.dumps(value, ensure_ascii=False).encode()).decode()


def unseal(sealed: str, key: str) -> Any:
    """None unless it was sealed with this key."""
    from cryptography.fernet import InvalidToken

    try:
        return json.loads(_cipher(key).decrypt(sealed.encode()))
    except InvalidToken:
        return None


def _cipher(key: str) -> "Fernet":
    from cryptography.fernet import Fernet  # slow to import

    return Fernet(urlsafe_b64encode(hashlib.sha256(f"seal {key}".encode()).digest()))
