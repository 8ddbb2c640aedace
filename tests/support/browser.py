"""A browser without JavaScript: it follows links and fills in forms as they are on the page."""

import io
import threading
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import requests
from selectolax.lexbor import LexborHTMLParser


@dataclass
class Page:
    url: str
    status: int
    headers: dict
    body: bytes

    def __post_init__(self):
        self.html = self.body.decode(errors="replace")
        self._parsed = threading.local()

    @property
    def tree(self):
        """Each thread parses its own: two that search one tree can crash the process."""
        if not hasattr(self._parsed, "tree"):
            self._parsed.tree = LexborHTMLParser(self.html)
        return self._parsed.tree

    @property
    def path(self):
        return urlsplit(self.url).path

    @property
    def text(self):
        return " ".join(self.tree.body.text(separator=" ").split())

    def all(self, selector):
        return [" ".join(node.text().split()) for node in self.tree.css(selector)]

    def value(self, selector):
        return self.tree.css_first(selector).attributes.get("value") or ""

    def link(self, text):
        (href, *_) = [a.attributes["href"] for a in self.tree.css("a") if text in a.text()]
        return urljoin(self.url, href)

    def form(self, button):
        """The address and fields that pressing this button would send."""
        for form in self.tree.css("form"):
            for pressed in form.css("button"):
                if button in pressed.text():
                    action = pressed.attributes.get("formaction") or form.attributes.get("action")
                    return urljoin(self.url, action or ""), _fields(form, pressed)
        raise AssertionError(f"No button says {button!r} on: {self.text}")


def _fields(form, pressed):
    fields = {}
    for node in [*form.css("input, select, textarea"), pressed]:
        about = node.attributes
        unticked = about.get("type") in ("checkbox", "radio") and "checked" not in about
        if "name" in about and "disabled" not in about and not unticked:
            fields.setdefault(about["name"], []).append(_value(node))
    return fields


def _value(node):
    if node.tag == "select":
        option = node.css_first("option[selected]") or node.css_first("option")
        return option.attributes.get("value", option.text()) or "" if option else ""
    return node.text() if node.tag == "textarea" else node.attributes.get("value") or ""


class Browser:
    """Talks to a Flask app in this process, or to the address of a running service."""

    def __init__(self, site):
        self.base = site if isinstance(site, str) else "http://localhost"
        self.client = requests.Session() if isinstance(site, str) else site.test_client()

    def request(self, method, url, data=None, files=None, follow=True, headers=None):
        """`files` maps a field to (file name, bytes)."""
        url = urljoin(self.base, url)
        page = self._send(method, url.partition("#")[0], data, files or {}, headers)
        if follow and page.status in (302, 303):
            return self.request("GET", urljoin(url, page.headers["Location"]), headers=headers)
        return page

    def _send(self, method, url, data, files, headers):
        if isinstance(self.client, requests.Session):
            options = {"data": data, "files": files, "headers": headers, "timeout": 60}
            reply = self.client.request(method, url, allow_redirects=False, **options)
            return Page(url, reply.status_code, reply.headers, reply.content)
        uploads = {field: (io.BytesIO(body), name) for field, (name, body) in files.items()}
        data = {**(data or {}), **uploads}
        with self.client.open(url, method=method, data=data, headers=headers) as reply:
            return Page(url, reply.status_code, reply.headers, reply.data)

    def get(self, url, **options):
        return self.request("GET", url, **options)

    def press(self, page, button, fields=None, **options):
        """Send a page's form, or that of the page at an address, with some fields changed."""
        page = page if isinstance(page, Page) else self.get(page)
        url, data = page.form(button)
        return self.request("POST", url, data | (fields or {}), **options)

    def sign_in(self, login, password):
        return self.press("/login", "Sign in", {"login": login, "password": password})
