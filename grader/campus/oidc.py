"""OpenID Connect's authorization code flow, with discovery and PKCE."""

import time
from contextlib import closing
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.requests_client import OAuth2Session
from pydantic import RootModel, ValidationError
from requests import RequestException

from grader.campus import outgoing, signatures
from grader.campus.addresses import origin
from grader.campus.errors import CallError, RejectedError
from grader.campus.messages import Message, Person, plain
from grader.campus.provider import Provider

ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]
KEEP_SECONDS = 3600
WANTED = ("name", "email", "email_verified")


class Discovery(Message):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str = ""
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)


def _discover(provider: Provider) -> Discovery:
    return _discovery(provider.issuer, time.time() // KEEP_SECONDS)


@lru_cache(maxsize=1)
def _discovery(issuer: str, _period: float) -> Discovery:
    found = outgoing.fetch(f"{issuer.rstrip('/')}/.well-known/openid-configuration", Discovery)
    if found.issuer.rstrip("/") != issuer.rstrip("/"):
        raise CallError(f"The provider calls itself {plain(found.issuer)}, not {issuer}.")
    origin(found.authorization_endpoint)
    return found


def _client(provider: Provider, found: Discovery, callback: str) -> OAuth2Session:
    basic = "client_secret_basic" in found.token_endpoint_auth_methods_supported
    method = "client_secret_basic" if basic else "client_secret_post"
    client = OAuth2Session(
        provider.client_id,
        provider.client_secret or None,
        token_endpoint_auth_method=method if provider.client_secret else "none",
        scope="openid profile email",
        redirect_uri=callback,
        code_challenge_method="S256",
    )
    endpoints = filter(None, (found.token_endpoint, found.userinfo_endpoint))
    outgoing.guarded([origin(endpoint) for endpoint in endpoints], client)
    return client


def sign_in_url(provider: Provider, callback: str, state: str, nonce: str, verifier: str) -> str:
    found = _discover(provider)
    with closing(_client(provider, found, callback)) as client:
        url, _ = client.create_authorization_url(
            found.authorization_endpoint, state, verifier, nonce=nonce
        )
    return str(url)


def redeem(provider: Provider, callback: str, code: str, nonce: str, verifier: str) -> Person:
    """Whom the provider gave this code to."""
    found = _discover(provider)
    with closing(_client(provider, found, callback)) as client:
        try:
            is_basic = client.token_endpoint_auth_method == "client_secret_basic"
            tokens = client.fetch_token(
                found.token_endpoint,
                code=code,
                code_verifier=verifier,
                auth=_basic_credentials(provider) if is_basic else None,
            )
            claims = signatures.verify(
                str(tokens.get("id_token")),
                keys_url=found.jwks_uri,
                algorithms=ALGORITHMS,
                issuer=found.issuer,
                client_id=provider.client_id,
                nonce=nonce,
            )
            if found.userinfo_endpoint and not all(name in claims for name in WANTED):
                claims = _with_userinfo(client, found.userinfo_endpoint, claims)
            return provider.vouch(claims)
        except (AuthlibBaseError, ValidationError, RequestException) as error:
            raise RejectedError(f"The provider's answer is not valid ({plain(error)}).") from error


def _with_userinfo(client: OAuth2Session, url: str, claims: dict[str, Any]) -> dict[str, Any]:
    """A provider need not put more than the subject in the token. What it does put there stands."""
    try:
        more = outgoing.parsed(client.get(url), RootModel[dict[str, Any]]).root
    except CallError as error:
        if "email" in claims and error.status in (400, 401, 403):  # not offered to this client
            return claims
        raise
    if str(more.get("sub")) != str(claims["sub"]):
        return claims
    given = {name: value for name, value in claims.items() if value is not None}
    merged = more | given
    if plain(merged.get("email")).lower() != plain(more.get("email", merged.get("email"))).lower():
        return merged | {"email_verified": given.get("email_verified", False)}  # another address
    return merged


def _basic_credentials(provider: Provider) -> tuple[str, str]:
    """RFC 6749, section 2.3.1, wants both form-encoded, which Authlib leaves out."""
    return quote_plus(provider.client_id), quote_plus(provider.client_secret)
