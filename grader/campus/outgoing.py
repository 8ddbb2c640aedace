"""Every outgoing call goes through here: to known hosts only, and bounded in time and size."""

import time
from collections.abc import Collection
from io import BytesIO
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from requests import PreparedRequest, RequestException, Response, Session
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError

from grader.campus.addresses import origin
from grader.campus.errors import CallError
from grader.campus.messages import plain

TIMEOUT_SECONDS = 10.0
MAX_BYTES = 10 * 2**20
M = TypeVar("M", bound=BaseModel)


class Guard(HTTPAdapter):
    """Raises `CallError` for anything but a whole 2xx answer, so no redirect is followed."""

    def __init__(self, origins: Collection[str]) -> None:
        super().__init__()
        self.origins = origins

    def send(self, request: PreparedRequest, *_: Any, **options: Any) -> Response:
        host = origin(request.url or "")
        if host not in self.origins:
            raise CallError(f"{host} is not among the registered service hosts.")
        options["timeout"] = TIMEOUT_SECONDS
        try:
            response = super().send(request, **options)
            with response:
                body = _read(response, host)
        except (RequestException, HTTPError) as error:
            raise CallError(f"{host} did not answer ({type(error).__name__}).") from error
        if (status := response.status_code) >= 300:
            is_page = "html" in response.headers.get("Content-Type", "")
            reason = response.reason if is_page or not body else body.decode(errors="replace")
            is_throttled = status == 403 and b"Rate Limit Exceeded" in body  # Canvas's old 429
            message = f"{host} answered {status}: {plain(reason)}"
            raise CallError(message, 429 if is_throttled else status)
        response.raw = BytesIO(body)
        return response


def _read(response: Response, host: str) -> bytes:
    """The timeout of requests is per read, which a trickle never meets."""
    body, deadline = bytearray(), time.monotonic() + TIMEOUT_SECONDS
    while chunk := response.raw.read1(2**16, decode_content=True):
        body += chunk
        if len(body) > MAX_BYTES or time.monotonic() > deadline:
            raise CallError(f"The answer from {host} is too long or too slow.")
    return bytes(body)


def guarded(origins: Collection[str], session: Session | None = None) -> Session:
    session = session or Session()
    session.adapters.clear()
    session.mount("", Guard(origins))
    return session


def parsed(response: Response, model: type[M]) -> M:
    try:
        return model.model_validate_json(response.content)
    except ValidationError as error:
        problem = error.errors()[0]
        what = f"{'.'.join(map(str, problem['loc']))} {problem['msg']}".strip()
        raise CallError(f"The answer from {origin(response.url)} is unreadable: {what}.") from error


def fetch(url: str, model: type[M]) -> M:
    """A public document, from an address that the operator or the administrator stands behind."""
    with guarded([origin(url)]) as session:
        return parsed(session.get(url), model)
