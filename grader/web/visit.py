"""One request: who sent it and when, its connection, its line in the log."""

import logging
import time
from contextvars import ContextVar
from datetime import timedelta
from secrets import token_hex
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, current_app, g, request, session
from sqlalchemy import Connection, Engine

from grader import clock
from grader.accounts import sign_ins
from grader.accounts.accounts import Account
from grader.course import visitors
from grader.course.courses import Actor
from grader.lazy import lazy
from grader.web.settings import Settings

log = logging.getLogger("grader.requests")

# How long the request waited for a thread and for its turn. The server sets it.
seconds_queued: ContextVar[float] = ContextVar("seconds_queued", default=0.0)

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Visit:
    def __init__(self, app: Flask, course_name: str) -> None:
        self.id = token_hex(6)
        self.started = time.perf_counter()
        self.settings: Settings = app.extensions["settings"]
        self.engine: Engine = app.extensions["engine"]
        self.course_name = course_name
        self.signed_in: Account | None = None
        self.is_enrolled: Actor | None = None
        self.was_dropped = False
        self.good_csrf_token: str | None = None  # set once a post has proved to be from our page

    def arrive(self) -> None:
        """Note the time, once the body is in and before anything can wait for the database."""
        self.at = clock.now() - timedelta(seconds=seconds_queued.get())
        self.identify()

    def identify(self) -> None:
        if token := session.get("token"):
            found = visitors.find(self.db, token, self.course_name, self.at)
            self.signed_in, self.is_enrolled = found.account, found.actor
            self.was_dropped = found.was_dropped
            if not self.signed_in:
                del session["token"]

    @lazy
    def db(self) -> Connection:
        return self.engine.connect()

    def detach(self) -> Connection | None:
        """Take the connection, if one was opened, and the duty to close it."""
        db: Connection | None = vars(self).pop("db", None)
        return db

    @property
    def account(self) -> Account:
        assert self.signed_in, "the route's rule must require a sign-in"
        return self.signed_in

    @property
    def actor(self) -> Actor:
        assert self.is_enrolled, "the route's rule must require an enrolment"
        return self.is_enrolled

    def sign_in(self, account: Account) -> None:
        self.sign_out()
        session["token"] = sign_ins.start(self.db, account)
        self.signed_in = account

    def sign_out(self) -> None:
        if token := session.get("token"):
            sign_ins.end(self.db, token)
        session.clear()
        g.pop("csrf_token", None)  # Flask-WTF's copy of the one just cleared
        self.signed_in = self.is_enrolled = None


def current() -> Visit:
    visit: Visit = g.visit
    return visit


def install(app: Flask) -> None:
    app.url_value_preprocessor(_begin)
    app.after_request(_finish)
    app.teardown_request(_release)


def _begin(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.visit = Visit(current_app, values.pop("course", "") if values else "")


def _finish(response: Response) -> Response:
    visit = current()
    # In one step, since `setdefault` would search the headers anew for each.
    usual, own = HEADERS | {"X-Request-Id": visit.id}, set(response.headers.keys(lower=True))
    response.headers.extend([(name, usual[name]) for name in usual if name.lower() not in own])
    log.info(
        "%s %s %s %s %d %.0fms account=%s",
        visit.id,
        request.remote_addr,
        request.method,
        loggable_path(),
        response.status_code,
        1000 * (time.perf_counter() - visit.started),
        visit.signed_in.id if visit.signed_in else "-",
    )
    return response


def loggable_path() -> str:
    """Without the query, and without the token of a link, even a mistyped one."""
    section = request.path.split("/")[1]
    return f"/{section}/-" if section in ("link", "join") else quote(request.path)


def _release(_error: BaseException | None) -> None:
    if "visit" in g and (db := current().detach()):
        db.close()
