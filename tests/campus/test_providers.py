"""Tokens and userinfo shaped like those of Okta, Entra, Shibboleth and Google."""

import time
from base64 import b64decode
from urllib.parse import unquote_plus

import pytest
from flask import Flask, abort, request
from joserfc import jwt
from joserfc.jwk import RSAKey

from grader.campus import oidc, provider
from grader.campus.provider import Provider, from_environment
from grader.errors import InputError, RefusedError
from tests.support.lms import serving

EMAIL, SECRET = "student1@example.edu", "a+b %41:é/~"
NAMED = {"name": "Sample Student", "email": EMAIL}
ENTRA = {"name": "Sample Student", "tid": "tenant-1", "preferred_username": EMAIL}
VERIFIED = NAMED | {"email_verified": True}
TRUSTED, UNTRUSTED, REFUSED = EMAIL, "", None


@pytest.fixture(scope="module")
def redeem():
    """Redeems a code at a provider on loopback that answers with the given claims."""
    app, key, answers = Flask(__name__), RSAKey.generate_key(2048, {"kid": "1"}), {}

    @app.get("/.well-known/openid-configuration")
    def discovery():
        names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
        return {"issuer": issuer} | {name: f"{issuer}/{name}" for name in names}

    @app.post("/token_endpoint")
    def token():
        basic = b64decode(request.headers["Authorization"].split()[1]).decode().split(":")
        assert [*map(unquote_plus, basic)] == ["urn:client", SECRET]
        now = int(time.time())
        claims = {"iss": issuer, "aud": "urn:client", "sub": "s1", "nonce": "n", "iat": now}
        signed = jwt.encode(
            {"alg": "RS256", "kid": "1"}, claims | {"exp": now + 60} | answers["token"], key
        )
        return {"access_token": "a", "token_type": "Bearer", "id_token": signed}

    @app.get("/userinfo_endpoint")
    def userinfo():
        return abort(401) if answers["userinfo"] is None else {"sub": "s1"} | answers["userinfo"]

    app.add_url_rule("/jwks_uri", "keys", lambda: {"keys": [key.as_dict(private=False)]})

    def redeem(token, userinfo, domains=()):
        answers.update(token=token, userinfo=userinfo)
        campus = Provider(issuer, "urn:client", SECRET, domains=domains)
        return oidc.redeem(campus, "http://localhost/sso/callback", "code", "n", "verifier")

    with serving(app) as issuer:
        redeem.issuer = issuer
        yield redeem


def outcomes(redeem, token, userinfo):
    """The address that is trusted without the campus's domains, and with them."""
    try:
        on_campus = redeem(token, userinfo, ("example.edu",)).verified_email
    except RefusedError:
        on_campus = REFUSED
    return redeem(token, userinfo).verified_email, on_campus


CASES = {
    "Okta": (NAMED | {"idp": "00o1"}, VERIFIED, TRUSTED, TRUSTED),
    "Okta, unconfirmed": (NAMED, NAMED | {"email_verified": False}, UNTRUSTED, REFUSED),
    "Entra": (ENTRA | NAMED, NAMED, UNTRUSTED, TRUSTED),
    "Entra, no mailbox": (ENTRA, {}, UNTRUSTED, TRUSTED),
    "Entra, optional claim": (ENTRA | NAMED | {"xms_edov": True}, NAMED, TRUSTED, TRUSTED),
    "Entra, guest": (ENTRA | {"idp": "https://sts.example/tenant-2/"}, NAMED, UNTRUSTED, REFUSED),
    "Shibboleth": ({}, NAMED | {"email_verified": "true"}, TRUSTED, TRUSTED),
    "Shibboleth, unconfirmed": ({}, NAMED | {"email_verified": "false"}, UNTRUSTED, REFUSED),
    "no userinfo for us": (NAMED, None, UNTRUSTED, TRUSTED),
    "another's userinfo": ({}, VERIFIED | {"sub": "s2"}, UNTRUSTED, REFUSED),
    "another address": (NAMED, VERIFIED | {"email": "own@example.org"}, UNTRUSTED, REFUSED),
    "outsider": (VERIFIED | {"email": "a@anexample.edu"}, {}, "a@anexample.edu", REFUSED),
}


@pytest.mark.parametrize("case", CASES)
def test_whose_address_is_trusted(redeem, case):
    token, userinfo, *expected = CASES[case]
    assert outcomes(redeem, token, userinfo) == tuple(expected)


def test_google_vouches_only_for_accounts_that_a_domain_manages(redeem, monkeypatch):
    monkeypatch.setattr(provider, "GOOGLE", redeem.issuer)
    assert outcomes(redeem, VERIFIED, {}) == (UNTRUSTED, REFUSED)
    assert outcomes(redeem, VERIFIED | {"hd": "example.edu"}, {}) == (TRUSTED, TRUSTED)


def test_userinfo_adds_to_the_token(redeem):
    person = redeem({"email": EMAIL, "email_verified": True}, {"name": "Sample Student"})
    assert (person.name, person.verified_email) == ("Sample Student", EMAIL)


def test_the_domains_are_checked():
    settings = {"ISSUER": "https://id.example.edu", "CLIENT_ID": "a", "DOMAINS": "https://a.edu"}
    with pytest.raises(InputError, match="GRADER_OIDC_DOMAINS takes domains"):
        from_environment({f"GRADER_OIDC_{name}": value for name, value in settings.items()})
