"""A form that is posted twice acts once, and both posts get the same reply.

The first post claims a receipt and leaves its reply there. The second waits for that reply. It is
sealed with a key made of the post itself, so the table holds nothing that anyone else can read.
"""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from flask import Response, flash, request, session
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import ServiceUnavailable

from grader.storage import receipts
from grader.web.posts import csrf, stamps
from grader.web.posts.sealing import seal, unseal
from grader.web.visit import Visit

WAIT_SECONDS = 50  # a proxy gives up after a minute
LIFETIME = timedelta(days=1)
PAGE_LIFETIME = timedelta(minutes=1)  # after that, the links on a page may be out of date
DOUBLE_CLICK_SECONDS = 10
KEPT_HEADERS = ("Location", "Content-Type", "Content-Disposition")
STILL_WORKING = "The server is still working on an earlier click. Try again in a moment."
DONE_BEFORE = "You had sent this form already, so nothing was done again. Its result was:"


class Post:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        fields = [field for field in request.form.items(multi=True) if field[0] != csrf.FIELD]
        digest = hashlib.sha256(json.dumps([request.full_path, fields]).encode())
        for _, file in request.files.items(multi=True):
            digest.update(hashlib.sha256(file.read()).digest() + repr(file.filename).encode())
            file.seek(0)
        self.secret = f"{visit.settings.secret_key} {digest.hexdigest()}"
        self.key = hashlib.sha256(self.secret.encode()).hexdigest()
        self.deadline = time.monotonic() + WAIT_SECONDS

    def earlier_reply(self) -> Response | None:
        """For a post that is about to be refused, since its first click signed in or out."""
        reply = self._stored()
        if reply and (
            reply["sign_in"] == session.get("token")
            or reply["csrf_token"] == request.form.get(csrf.FIELD) == self.visit.good_csrf_token
        ):
            return _replay(reply)
        return None

    def act_once(self, act: Callable[[], Response], *, keep_page: bool) -> Response:
        """Only a redirect means that something was done, unless `keep_page` is set."""
        if reply := self._claim():
            return _replay(reply)
        sealed, lifetime = None, PAGE_LIFETIME if keep_page else LIFETIME
        try:
            before = dict(session)
            response = act()
            if response.location or (keep_page and response.status_code == 200):
                sealed = seal(_record(response, before), self.secret)
            return response
        finally:
            # What was done must be reported even if its receipt cannot be written.
            with suppress(SQLAlchemyError):
                receipts.settle(self.visit.db, self.key, sealed, lifetime)

    def _claim(self) -> dict[str, Any] | None:
        """Wait until this post may act, or else return the reply to an earlier click.

        Edits of one record take turns, so that each is compared with what the last one stored.
        """
        record = request.path if stamps.SHOWN in request.form else None
        while not receipts.claim(self.visit.db, self.key, record):
            if reply := self._stored():
                return reply
            self._pause()
        return None

    def _stored(self) -> dict[str, Any] | None:
        """The reply to an earlier click, once it is there. None if there was no such click."""
        while (receipt := receipts.find(self.visit.db, self.key)) and not receipt.reply:
            self._pause()
        return unseal(receipt.reply, self.secret) if receipt and receipt.reply else None

    def _pause(self) -> None:
        if time.monotonic() > self.deadline:
            raise ServiceUnavailable(STILL_WORKING)
        time.sleep(0.1)


def _record(response: Response, session_before: dict[str, Any]) -> dict[str, Any]:
    return {
        "at": time.time(),
        "status": response.status_code,
        "headers": [header for header in response.headers if header[0] in KEPT_HEADERS],
        "body": response.get_data(as_text=True),
        "messages": session.get("_flashes", []),
        "csrf_token": request.form.get(csrf.FIELD),
        "sign_in": session.get("token"),
        "changed_sign_in": session.get("token") != session_before.get("token"),
    }


def _replay(reply: dict[str, Any]) -> Response:
    """The browser may have dropped the first reply, with the cookie that it set."""
    if reply["changed_sign_in"] and session.get("token") != reply["sign_in"]:
        session.clear()
        session.update({"token": reply["sign_in"]} if reply["sign_in"] else {})
    session.pop("_flashes", None)
    late = time.time() - reply["at"] > DOUBLE_CLICK_SECONDS
    for category, message in reply["messages"]:
        flash(f"{DONE_BEFORE} {message}" if late else message, category)
    return Response(reply["body"], reply["status"], [tuple(each) for each in reply["headers"]])
