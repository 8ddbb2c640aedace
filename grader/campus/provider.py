"""The single sign-on provider, which the operator names in the environment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.campus.addresses import origin
from grader.campus.messages import Person
from grader.errors import InputError, RefusedError

GOOGLE = "https://accounts.google.com"


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(default="", repr=False)
    name: str = "your campus account"
    domains: tuple[str, ...] = ()  # of the campus's email addresses

    def is_on_campus(self, domain: str) -> bool:
        """
        >>> provider = Provider("https://id.example.edu", "client", domains=("example.edu",))
        >>> [provider.is_on_campus(it) for it in ("Maths.example.edu", "anexample.edu")]
        [True, False]
        """
        return any(f".{domain.lower()}".endswith(f".{ours}") for ours in self.domains)

    def vouch(self, claims: Mapping[str, Any]) -> Person:
        """Who these claims describe, and whether their address is certainly theirs.

        If the campus's domains are named, anyone without such an address in them is refused.
        """
        person, is_entra = Person.model_validate(claims), "tid" in claims
        email = person.email or (person.preferred_username if is_entra else "")
        domain = email.rpartition("@")[2] if "@" in email else ""
        is_verified = bool(domain) and self._is_verified(claims, domain)
        if self.domains and not (is_verified and self.is_on_campus(domain)):
            raise RefusedError(
                f"This server is for campus accounts with a confirmed address at "
                f"{' or '.join(self.domains)}. You used {email or 'one without an address'}."
            )
        return person.model_copy(update={"email": email, "email_verified": is_verified})

    def _is_verified(self, claims: Mapping[str, Any], domain: str) -> bool:
        # Anyone can make a Google account with an address elsewhere, and keep it after losing that
        # address. Only `hd` shows that the domain's owner manages the account.
        if claims.get("iss") == GOOGLE and not claims.get("hd") and domain.lower() != "gmail.com":
            return False
        # Entra has its own, optional claim. Some providers send the word as a string.
        said = claims.get("email_verified", claims.get("xms_edov"))
        if said is not None:
            return str(said).lower() in ("true", "1")
        # A guest in Entra brings an address that another organisation has typed in.
        is_guest = {"tid", "idp"} <= claims.keys() and str(claims["tid"]) not in str(claims["idp"])
        return self.is_on_campus(domain) and not is_guest


def from_environment(environment: Mapping[str, str]) -> Provider | None:
    names = ("issuer", "client_id", "client_secret", "name", "domains")
    values = {name: environment.get(f"GRADER_OIDC_{name.upper()}", "").strip() for name in names}
    if not any(values.values()):
        return None
    if not (values["issuer"] and values["client_id"]):
        raise InputError("Single sign-on needs both GRADER_OIDC_ISSUER and GRADER_OIDC_CLIENT_ID.")
    try:
        origin(values["issuer"])
    except InputError as error:
        raise InputError(f"GRADER_OIDC_ISSUER: {error}") from error
    domains = _domains(values.pop("domains"))
    return Provider(**{name: value for name, value in values.items() if value}, domains=domains)


def _domains(setting: str) -> tuple[str, ...]:
    """
    >>> _domains("Example.edu, @example.ac.uk")
    ('example.edu', 'example.ac.uk')
    """
    domains = tuple(word.lstrip("@") for word in setting.lower().replace(",", " ").split())
    for domain in domains:
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", domain):
            raise InputError(f"GRADER_OIDC_DOMAINS takes domains like example.edu, not {domain}.")
    return domains
