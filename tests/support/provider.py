"""An OpenID Connect provider on loopback: the package oidc-provider-mock."""

from contextlib import contextmanager

import oidc_provider_mock
import requests

from tests.support.lms import serving


@contextmanager
def running_provider():
    """Yields its app and the environment that points `grader serve` at it."""
    app = oidc_provider_mock.app(require_nonce=True)
    with serving(app) as issuer:
        names = {"ISSUER": issuer, "CLIENT_ID": "sample", "CLIENT_SECRET": "s", "NAME": "Sample ID"}
        yield app, {f"GRADER_OIDC_{name}": value for name, value in names.items()}


def describe_user(issuer, subject, **claims):
    requests.put(f"{issuer}/users/{subject}", json=claims, timeout=30).raise_for_status()
