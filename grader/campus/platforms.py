"""The learning platforms that may launch us, and what they need to know of us."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlsplit

from sqlalchemy import ColumnElement, Connection, delete, select, true

from grader.campus.addresses import origin
from grader.campus.errors import RejectedError
from grader.campus.messages import COLUMNS_SCOPE, RESULTS_SCOPE, ROSTER_SCOPE, SCORE_SCOPE, plain
from grader.errors import InputError, NotFoundError, RefusedError
from grader.storage.database import upsert, writing
from grader.storage.schema import platforms

TITLE = "Bayes grader"
KINDS = ("canvas", "moodle", "blackboard", "other")
DETAILS = ("issuer", "auth_url", "token_url", "keys_url")
# Every Canvas that Instructure hosts has these; its services are on its own host.
CANVAS = (
    "https://canvas.instructure.com",
    "https://sso.canvaslms.com/api/lti/authorize_redirect",
    "https://sso.canvaslms.com/login/oauth2/token",
    "https://sso.canvaslms.com/api/lti/security/jwks",
)
BLACKBOARD = (
    "https://blackboard.com",
    "https://developer.blackboard.com/api/v1/gateway/oidcauth",
    "https://developer.blackboard.com/api/v1/gateway/oauth2/jwttoken",
    "https://developer.blackboard.com/api/v1/management/applications/{}/jwks.json",
)
MOODLE = ("", "/mod/lti/auth.php", "/mod/lti/token.php", "/mod/lti/certs.php")


@dataclass(frozen=True)
class Platform:
    name: str
    issuer: str
    client_id: str
    deployments: Sequence[str]
    auth_url: str
    token_url: str
    keys_url: str
    audience: str = ""  # of our requests for an access token, if it is not `token_url`
    service_hosts: Sequence[str] = field(default_factory=list)
    id: int = 0

    @property
    def origins(self) -> list[str]:
        """Where we may send a call, or a browser with a signed message."""
        urls = (self.auth_url, self.token_url, self.keys_url, *self.service_hosts)
        return sorted({origin(url) for url in urls})


def describe(kind: str, address: str, **given: Any) -> Platform:
    """The platform at `address`. For a kind that we know, what is not given is filled in."""
    address = address.rstrip("/")
    usual = {
        "canvas": CANVAS,
        "moodle": [address + path for path in MOODLE],
        "blackboard": [url.format(quote(given.get("client_id") or "", "")) for url in BLACKBOARD],
    }.get(kind, ())
    details: dict[str, Any] = dict(zip(DETAILS, usual, strict=False))
    details |= {name: value for name, value in given.items() if value}
    if missing := [name for name in (*DETAILS, "client_id", "deployments") if name not in details]:
        raise InputError(f"Give the platform's {', '.join(missing).replace('_', ' ')}.")
    hosts = list(dict.fromkeys(map(origin, (address, *details.pop("service_hosts", ())))))
    details.setdefault("name", urlsplit(address).netloc)
    return Platform(**details, service_hosts=hosts)


def register(db: Connection, platform: Platform) -> Platform:
    """Registering the same issuer and client id again changes the details; courses stay."""
    for url in (platform.auth_url, platform.token_url, platform.keys_url):
        origin(url)
    texts = [platform.name, platform.issuer, platform.client_id, platform.audience]
    if not "".join([*texts, *platform.deployments]).isprintable():
        raise InputError("Use plain text for the name, the issuer and the ids.")
    row = {name: value for name, value in asdict(platform).items() if name != "id"}
    new = upsert(db, platforms).values(row)
    new = new.on_conflict_do_update(index_elements=["issuer", "client_id"], set_=row)
    with writing(db):
        # People are known by issuer and subject, so either could sign in as the other's users.
        # Keys may differ on one host: Blackboard has a set for each application.
        for twin in _where(db, platforms.c.issuer == platform.issuer):
            elsewhere = origin(twin.keys_url) != origin(platform.keys_url)
            if twin.client_id != platform.client_id and elsewhere:
                raise RefusedError(f"{twin.name} has the same issuer, but other keys.")
        return replace(platform, id=db.execute(new.returning(platforms.c.id)).scalar_one())


def _where(db: Connection, which: ColumnElement[bool]) -> list[Platform]:
    rows = db.execute(select(platforms).where(which).order_by(platforms.c.id))
    return [Platform(**row) for row in rows.mappings()]


def registered(db: Connection) -> list[Platform]:
    return _where(db, true())


def get(db: Connection, platform_id: int) -> Platform:
    if found := _where(db, platforms.c.id == platform_id):
        return found[0]
    raise NotFoundError(f"No platform has the number {platform_id}.")


def find(db: Connection, issuer: str, client_id: str) -> Platform:
    """A platform need not send the client id if we have only one from it."""
    issuer, client_id = plain(issuer), plain(client_id)
    found = [p for p in _where(db, platforms.c.issuer == issuer) if client_id in ("", p.client_id)]
    if len(found) > 1:
        raise RejectedError(f"{issuer} is registered more than once, so it must send a client id.")
    if not found:
        client = f" and the client id “{client_id}”" if client_id else ""
        raise RejectedError(
            f"No platform is registered with the issuer “{issuer}”{client}. "
            "The server's administrator can register it."
        )
    return found[0]


def remove(db: Connection, platform_id: int) -> None:
    """Its courses are disconnected. Accounts, enrolments and work stay."""
    with writing(db):
        db.execute(delete(platforms).filter_by(id=get(db, platform_id).id))


def our_addresses(site: str) -> dict[str, str]:
    return {
        name: f"{site}/lti/{name}" for name in ("login", "launch", "choose", "jwks", "canvas.json")
    }


def canvas_configuration(site: str) -> dict[str, Any]:
    """What Canvas makes a developer key from."""
    ours = our_addresses(site)
    choosing = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": ours["choose"]}
    opening = {"message_type": "LtiResourceLinkRequest", "windowTarget": "_blank"}
    placements = [
        {"placement": "course_navigation", **opening},
        {"placement": "assignment_selection", **choosing},
        {"placement": "link_selection", **choosing},
    ]
    extension = {
        "platform": "canvas.instructure.com",
        "domain": urlsplit(site).netloc,
        "privacy_level": "public",
        "settings": {"text": TITLE, "placements": placements},
    }
    return {
        "title": TITLE,
        "description": "Exercises on probability, Bayes' theorem and Bayesian networks",
        "oidc_initiation_url": ours["login"],
        "target_link_uri": ours["launch"],
        "public_jwk_url": ours["jwks"],
        "scopes": [SCORE_SCOPE, COLUMNS_SCOPE, RESULTS_SCOPE, ROSTER_SCOPE],
        "custom_fields": {"login": "$Canvas.user.loginId"},
        "extensions": [extension],
    }
