"""Checking the other side's ID tokens, and signing our own messages."""

import json
import math
import time
from functools import lru_cache
from secrets import token_urlsafe
from typing import Any

from joserfc import jwt
from joserfc.errors import BadSignatureError, InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet, RSAKey
from joserfc.jws import JWSRegistry
from pydantic import BaseModel
from sqlalchemy import Connection

from grader.campus import outgoing
from grader.campus.errors import CallError, RejectedError
from grader.campus.messages import plain
from grader.storage import keys
from grader.storage.database import writing

LEEWAY_SECONDS = 60
KEEP_KEYS_SECONDS = 300  # so long may a withdrawn key still be accepted
REFETCH_SECONDS = 5  # forged tokens must not make us hammer the other side
MESSAGE_SECONDS = 300
RETIREMENT_SECONDS = 24 * 3600
KEY, RETIRED_KEYS = "lti-key", "lti-retired-keys"


class PublishedKeys(BaseModel):
    keys: list[Any]


class Keyring:
    """The public keys at one address, which change without notice."""

    def __init__(self, url: str) -> None:
        self.url, self.keys = url, KeySet([])
        self.fetched_at = self.doubted_at = -math.inf

    def decode(self, token: str, registry: JWSRegistry) -> dict[str, Any]:
        now = time.time()
        if abs(now - self.fetched_at) < KEEP_KEYS_SECONDS:  # the clock may have been set back
            try:
                return jwt.decode(token, self.keys, registry=registry).claims
            except (InvalidKeyIdError, BadSignatureError):
                if abs(now - self.doubted_at) < REFETCH_SECONDS:
                    raise
        self._fetch(now)
        return jwt.decode(token, self.keys, registry=registry).claims

    def _fetch(self, now: float) -> None:
        published = outgoing.fetch(self.url, PublishedKeys)
        try:
            self.keys = KeySet.import_key_set({"keys": published.keys})
        except (JoseError, ValueError, TypeError, KeyError) as error:
            raise CallError(f"There are no usable keys at {self.url}.") from error
        if now - self.fetched_at < KEEP_KEYS_SECONDS:
            self.doubted_at = now
        self.fetched_at = now


_keyring = lru_cache(Keyring)


def verify(
    token: str, *, keys_url: str, algorithms: list[str], issuer: str, client_id: str, nonce: str
) -> dict[str, Any]:
    """The claims of an ID token, if it is signed by the issuer, for us, fresh, and asked for."""
    expected = jwt.JWTClaimsRegistry(
        leeway=LEEWAY_SECONDS,
        iss={"essential": True, "value": issuer},
        aud={"essential": True, "value": client_id},
        nonce={"essential": True, "value": nonce},
        azp={"value": client_id},
        sub={"essential": True},
        exp={"essential": True},
        iat={"essential": True},
    )
    registry = JWSRegistry(algorithms=algorithms, strict_check_header=False)
    try:
        claims = _keyring(keys_url).decode(token, registry)
        expected.validate(claims)
    except CallError:
        raise
    except (JoseError, ValueError, TypeError) as error:
        raise RejectedError(f"The token from {issuer} is not valid ({plain(error)}).") from error
    if claims["aud"] not in (client_id, [client_id]) and "azp" not in claims:
        raise RejectedError(f"The token from {issuer} is meant for others too.")
    return claims


def _new_key() -> str:
    return RSAKey.generate_key(2048).as_pem(private=True).decode()


def _own_key(db: Connection) -> RSAKey:
    return _import_key(keys.shared_secret(db, KEY, _new_key))


@lru_cache(maxsize=1)
def _import_key(pem: str) -> RSAKey:
    key = RSAKey.import_key(pem, {"alg": "RS256", "use": "sig"})
    key.ensure_kid()
    return key


def _retired(db: Connection) -> list[dict[str, Any]]:
    """Earlier public keys that are still published, each with the time `until` which."""
    entries = json.loads(keys.read_secret(db, RETIRED_KEYS) or "[]")
    return [entry for entry in entries if entry["until"] > time.time()]


def public_keys(db: Connection) -> dict[str, Any]:
    return {"keys": [_own_key(db).as_dict(private=False), *(old["key"] for old in _retired(db))]}


def rotate(db: Connection, *, keep_old: bool) -> str:
    """Replace our key, and return its id. Messages that are on their way need the old one."""
    new, until = _new_key(), time.time() + RETIREMENT_SECONDS
    with writing(db):
        old = [{"key": _own_key(db).as_dict(private=False), "until": until}, *_retired(db)]
        keys.set_secret(db, RETIRED_KEYS, json.dumps(old if keep_old else []))
        keys.set_secret(db, KEY, new)
    return str(_import_key(new).kid)


def sign(db: Connection, claims: dict[str, Any]) -> str:
    key, now, unique = _own_key(db), int(time.time()), token_urlsafe()
    stamp = {"iat": now, "exp": now + MESSAGE_SECONDS, "jti": unique, "nonce": unique}
    return jwt.encode({"alg": "RS256", "kid": key.kid}, claims | stamp, key)
