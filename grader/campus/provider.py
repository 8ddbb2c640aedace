"""The single sign-on provider, which the operator names in the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.campus.addresses import origin
from grader.errors import InputError


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(default="", repr=False)
    name: str = "your campus account"


def from_environment(environment: Mapping[str, str]) -> Provider | None:
    names = ("issuer", "client_id", "client_secret", "name")
    values = {name: environment.get(f"GRADER_OIDC_{name.upper()}", "").strip() for name in names}
    if not any(values.values()):
        return None
    if not (values["issuer"] and values["client_id"]):
        raise InputError("Single sign-on needs both GRADER_OIDC_ISSUER and GRADER_OIDC_CLIENT_ID.")
    try:
        origin(values["issuer"])
    except InputError as error:
        raise InputError(f"GRADER_OIDC_ISSUER: {error}") from error
    return Provider(**{name: value for name, value in values.items() if value})
