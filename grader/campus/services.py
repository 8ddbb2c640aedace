"""Calling a platform's services: Names and Roles, and Assignment and Grade Services."""

import time
from collections.abc import Iterator
from threading import Lock
from typing import Any, Self
from urllib.parse import urljoin, urlsplit

from pydantic import Field, RootModel
from requests import RequestException, Response
from sqlalchemy import Connection

from grader.campus import outgoing, signatures
from grader.campus.addresses import with_query
from grader.campus.errors import CallError, TooSlowError
from grader.campus.messages import (
    RESULTS_SCOPE,
    ROSTER_SCOPE,
    SCORE_SCOPE,
    Address,
    Line,
    Message,
    Participant,
    at,
    plain,
)
from grader.campus.platforms import Platform

MAX_PEOPLE = 50_000
MAX_PAGES = 2000  # Canvas puts 50 people on a page
LIST_SECONDS = 100
THROTTLED_SECONDS = 1.0
ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
RESULTS_TYPE = "application/vnd.ims.lis.v2.resultcontainer+json"
SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"


class Grant(Message):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float = 3600


class RosterPage(Message):
    members: list[Participant]


class LineItem(Message):
    """A column of the LMS's gradebook."""

    url: Address = at("id")
    label: Line = ""
    tag: Line = ""


class Result(Message):
    """What the LMS's gradebook shows in one cell."""

    subject: str = at("userId")
    points: float | None = at("resultScore", default=None)
    maximum: float | None = at("resultMaximum", default=None)


LineItems, Results = RootModel[list[LineItem]], RootModel[list[Result]]


def _under(column_url: str, name: str) -> str:
    column = urlsplit(column_url)  # Moodle's has a query, which must stay at the end
    return column._replace(path=f"{column.path.rstrip('/')}/{name}").geturl()


class Services:
    """Keeps its connections and access tokens from one call to the next."""

    def __init__(self, platform: Platform) -> None:
        self.platform = platform
        self.session = outgoing.guarded(platform.origins)
        self.grants: dict[str, tuple[Grant, float]] = {}  # by scope, with when it was given
        self.asking = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()

    def roster(self, db: Connection, url: str, seconds: float) -> list[Participant]:
        """All of it or none, since half a roster would make the other half look dropped."""
        people: list[Participant] = []
        for page in self._pages(db, ROSTER_SCOPE, url, ROSTER_TYPE, seconds):
            people += outgoing.parsed(page, RosterPage).members
            if len(people) > MAX_PEOPLE:
                raise CallError(f"The roster has more than {MAX_PEOPLE:,} people.")
        return people

    def columns(self, db: Connection, url: str, scope: str) -> list[LineItem]:
        pages = self._pages(db, scope, url, COLUMNS_TYPE, LIST_SECONDS)
        return [it for page in pages for it in outgoing.parsed(page, LineItems).root]

    def result(self, db: Connection, column_url: str, subject: str) -> Result | None:
        url = with_query(_under(column_url, "results"), user_id=subject)
        pages = self._pages(db, RESULTS_SCOPE, url, RESULTS_TYPE, LIST_SECONDS)
        found = (it for page in pages for it in outgoing.parsed(page, Results).root)
        return next((result for result in found if result.subject == subject), None)

    def send_score(self, db: Connection, column_url: str, score: dict[str, Any]) -> None:
        url = _under(column_url, "scores")
        self._call(db, SCORE_SCOPE, "POST", url, {"Content-Type": SCORE_TYPE}, score)

    def _pages(
        self, db: Connection, scope: str, url: str, media_type: str, seconds: float
    ) -> Iterator[Response]:
        seen: set[str] = set()
        deadline = time.monotonic() + seconds
        while url not in seen and len(seen) < MAX_PAGES:
            if time.monotonic() > deadline:
                raise TooSlowError(f"{self.platform.name} is too slow to send its list.")
            try:
                page = self._call(db, scope, "GET", url, {"Accept": media_type})
            except CallError as error:
                if error.status != 429:
                    raise
                time.sleep(THROTTLED_SECONDS)
                continue
            yield page
            if "next" not in page.links:
                return
            seen.add(url)
            url = urljoin(url, page.links["next"]["url"])
        raise CallError(f"The list from {self.platform.name} does not come to an end.")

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
                self.grants.pop(scope, None)
            raise

    def _token(self, db: Connection, scope: str) -> str:
        with self.asking:
            grant, given_at = self.grants.get(scope, (None, 0))
            if grant is None or abs(time.time() - given_at) > grant.expires_in / 2:
                grant = self._ask_for_token(db, scope)
                self.grants[scope] = grant, time.time()
        return grant.access_token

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


_KEPT: dict[str, Services] = {}


def shared(platform: Platform) -> Services:
    """The same for all jobs of this process, until the platform's registration changes."""
    key = repr(platform)
    return _KEPT.get(key) or _KEPT.setdefault(key, Services(platform))
