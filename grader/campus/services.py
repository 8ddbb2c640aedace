"""Calling a platform's services: Names and Roles, and Assignment and Grade Services."""

import time
from typing import Any, Self
from urllib.parse import urljoin, urlsplit

from pydantic import Field
from requests import RequestException, Response
from sqlalchemy import Connection

from grader.campus import outgoing, signatures
from grader.campus.errors import CallError
from grader.campus.messages import ROSTER_SCOPE, SCORE_SCOPE, Message, Participant, plain
from grader.campus.platforms import Platform

MAX_PEOPLE = 50_000
MAX_PAGES = 2000
MAX_ROSTER_SECONDS = 120
ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"


class Grant(Message):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float = 3600


class RosterPage(Message):
    members: list[Participant]


class Services:
    """Keeps its connections and access tokens from one call to the next. For one thread."""

    def __init__(self, platform: Platform) -> None:
        self.platform = platform
        self.session = outgoing.guarded(platform.origins)
        self.tokens: dict[str, tuple[str, float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()

    def roster(self, db: Connection, url: str) -> list[Participant]:
        """All of it or none, since half a roster would make the other half look dropped."""
        people: list[Participant] = []
        seen: set[str] = set()
        deadline = time.monotonic() + MAX_ROSTER_SECONDS
        while url not in seen and len(seen) < MAX_PAGES and time.monotonic() < deadline:
            seen.add(url)
            response = self._call(db, ROSTER_SCOPE, "GET", url, {"Accept": ROSTER_TYPE})
            people += outgoing.parsed(response, RosterPage).members
            if len(people) > MAX_PEOPLE:
                raise CallError(f"The roster has more than {MAX_PEOPLE:,} people.")
            if "next" not in response.links:
                return people
            url = urljoin(url, response.links["next"]["url"])
        raise CallError(f"The roster from {self.platform.name} does not come to an end.")

    def send_score(self, db: Connection, column_url: str, score: dict[str, Any]) -> None:
        column = urlsplit(column_url)  # Moodle's has a query, which must stay at the end
        url = column._replace(path=f"{column.path.rstrip('/')}/scores").geturl()
        self._call(db, SCORE_SCOPE, "POST", url, {"Content-Type": SCORE_TYPE}, score)

    def _call(
        self,
        db: Connection,
        scope: str,
        method: str,
        url: str,
        headers: dict[str, str],
        body: Any = None,
    ) -> Response:
        headers["Authorization"] = f"Bearer {self._token(db, scope)}"
        try:
            return self.session.request(method, url, headers=headers, json=body)
        except RequestException as error:
            raise CallError(f"{plain(url)} cannot be called.") from error
        except CallError as error:
            if error.status == 401:
                del self.tokens[scope]
            raise

    def _token(self, db: Connection, scope: str) -> str:
        if scope not in self.tokens or self.tokens[scope][1] < time.time():
            grant = self._ask_for_token(db, scope)
            self.tokens[scope] = grant.access_token, time.time() + grant.expires_in / 2
        return self.tokens[scope][0]

    def _ask_for_token(self, db: Connection, scope: str) -> Grant:
        platform = self.platform
        audience = platform.audience or platform.token_url
        claims = {"iss": platform.client_id, "sub": platform.client_id, "aud": audience}
        request = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": signatures.sign(db, claims),
            "scope": scope,
        }
        try:
            return outgoing.parsed(self.session.post(platform.token_url, request), Grant)
        except CallError as error:  # it says nothing of the score, which is to be tried again
            raise CallError(f"No access token: {error}") from error
