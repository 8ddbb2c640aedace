import gzip
import time

import pytest
from flask import Flask, Response, redirect, request

from grader.campus import outgoing
from grader.campus.addresses import origin
from grader.campus.errors import CallError
from grader.campus.signatures import PublishedKeys
from grader.errors import InputError
from tests.support.lms import serving


@pytest.fixture
def site():
    app, seen = Flask(__name__), []

    def trickle():
        for _ in range(40):
            time.sleep(0.05)
            yield " "

    @app.get("/<habit>")
    def answer(habit):
        seen.append(request.path)
        match habit:
            case "moved":
                return redirect("/fine")
            case "silent":
                time.sleep(1)
            case "trickling":
                return Response(trickle())
            case "swelling":
                return gzip.compress(b" " * (outgoing.MAX_BYTES + 1)), {"Content-Encoding": "gzip"}
            case "garbled":
                return "<html>"
        return {"keys": []}

    with serving(app) as url:
        yield url, seen


@pytest.mark.parametrize(
    ("habit", "reason"),
    [
        ("moved", "answered 302"),
        ("silent", "did not answer"),
        ("trickling", "too slow"),
        ("swelling", "too long"),
        ("garbled", "unreadable"),
    ],
)
def test_a_bad_answer_is_given_up_on(site, habit, reason, monkeypatch):
    if habit in ("silent", "trickling"):
        monkeypatch.setattr(outgoing, "TIMEOUT_SECONDS", 0.5)
    url, seen = site
    with pytest.raises(CallError, match=reason):
        outgoing.fetch(f"{url}/{habit}", PublishedKeys)
    assert seen == [f"/{habit}"]


def test_only_the_given_hosts_are_called(site):
    url, seen = site
    session = outgoing.guarded([url])
    with pytest.raises(CallError, match="not among"):
        session.get(url.replace("localhost", "127.0.0.1") + "/fine")
    assert seen == []
    assert session.get(f"{url}/fine").json() == {"keys": []}


@pytest.mark.parametrize(
    "url",
    [
        "http://lms.example.edu",
        "lms.example.edu",
        "file:///keys.json",
        "https://lms.example.edu@other.example",
        "https://other.example\\@lms.example.edu",
        "https://lms.example.edu; script-src *",
        "",
    ],
)
def test_doubtful_addresses_are_refused(url):
    with pytest.raises(InputError, match="not an https address"):
        origin(url)
