"""Which addresses may be called."""

import re
from urllib.parse import urlencode, urlsplit

from grader.errors import InputError

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# Narrow on purpose: parsers disagree on the host where there is an @ or a backslash.
ADDRESS = re.compile(
    r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?([/?][!-~]*)?", re.I | re.A
)


def origin(url: str) -> str:
    """The scheme, host and port of an address that is safe to send a secret to.

    >>> origin("https://LMS.example.edu:443/api?x=1"), origin("http://localhost:8080")
    ('https://lms.example.edu', 'http://localhost:8080')
    """
    parts = ADDRESS.fullmatch(url)
    scheme, host, port = (part.lower() for part in parts.groups("")[:3]) if parts else ("", "", "")
    if scheme != "https" and host not in LOOPBACK:
        raise InputError(f"“{url[:200]}” is not an https address, like https://lms.example.edu.")
    return f"{scheme}://{host}{'' if (scheme, port) == ('https', ':443') else port}"


def with_query(url: str, **parameters: str) -> str:
    """
    >>> with_query("https://lms.example.edu/auth?site=2", scope="a b")
    'https://lms.example.edu/auth?site=2&scope=a+b'
    """
    return f"{url}{'&' if urlsplit(url).query else '?'}{urlencode(parameters)}"
