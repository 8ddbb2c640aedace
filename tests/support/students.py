"""Students at a running service."""

from http.client import HTTPConnection
from urllib.parse import urlencode

import requests
from sqlalchemy import select

from grader.storage.schema import submissions
from tests.support.browser import Browser
from tests.support.school import PASSWORD


class Student(Browser):
    """Signed in, with a problem open."""

    def __init__(self, service, login, path):
        super().__init__(service.url)
        self.service, self.path = service, path
        assert self.sign_in(login, PASSWORD).path == "/"
        self.page = self.get(path)
        _, self.fields = self.page.form("Submit")

    def answer(self, text):
        return self.press(self.page, "Submit", {"red": text})

    def send(self, text, service=None):
        """Post an answer on a new connection, and leave the reply to be read later."""
        connection = HTTPConnection("127.0.0.1", (service or self.service).port, timeout=60)
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.client.cookies.items()),
            "Content-Type": "application/x-www-form-urlencoded",
        }
        body = urlencode(self.fields | {"red": text}, doseq=True)
        connection.request("POST", self.path, body, headers)
        return connection


def status_of(connection):
    try:
        return connection.getresponse().status
    finally:
        connection.close()


def students_of(school, service, item, count=1):
    logins = [f"student{number}" for number in range(count)]
    for login in logins:
        school.enrol(login)
    return [Student(service, login, school.path(item)) for login in logins]


def stored_answers(db):
    return sorted(answers["red"] for answers in db.scalars(select(submissions.c.answers)))


def health(service):
    reply = requests.get(f"{service.url}/healthz", timeout=60)
    return reply.status_code, reply.json()["database"]
