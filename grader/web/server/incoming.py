"""Collecting a request's bytes until it is whole.

This only finds where a request ends. gunicorn's parser then reads it from what was collected,
never from the client, so a request that is misjudged here fails there and holds no thread.
"""

import re
import time
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote

BLOCK = 2**16
MAX_HEAD = 2**17
PATIENCE_SECONDS = 20
MIN_BYTES_PER_SECOND = 1000

_LENGTH = re.compile(rb"\r\ncontent-length:[ \t]*(\d{1,18})", re.IGNORECASE)
_LAST_CHUNK = b"\r\n0\r\n\r\n"


class Incoming:
    def __init__(self, body_limit: Callable[[str], int]) -> None:
        self.body_limit = body_limit  # of a post to a path
        self.start = bytearray()  # the head, and the body too if it is small
        self.rest: IO[bytes] | None = None
        self.size, self.tail = 0, b""
        self.end: int | None = None  # the size at which it is whole, known once the head is in
        self.is_chunked = self.awaits_continue = False
        self.is_too_large = False  # then the app sees no more than it needs to say so
        self.deadline = time.monotonic() + PATIENCE_SECONDS

    @property
    def is_whole(self) -> bool:
        if self.end is None:
            return self.size > MAX_HEAD
        return self.size >= self.end or (self.is_chunked and self.tail == _LAST_CHUNK)

    @property
    def wanted(self) -> int:
        return BLOCK if self.end is None else min(self.end - self.size, 16 * BLOCK)

    def add(self, data: bytes) -> None:
        """Each byte buys a little time, so a slow upload gets through and a trickle does not."""
        earned = self.deadline + len(data) / MIN_BYTES_PER_SECOND
        self.deadline = min(earned, time.monotonic() + PATIENCE_SECONDS)
        searched, self.size = max(0, self.size - 3), self.size + len(data)
        self.tail = (self.tail + data[-len(_LAST_CHUNK) :])[-len(_LAST_CHUNK) :]
        if self.end is None or self.size <= BLOCK:
            self.start += data
        else:
            self.rest = self.rest or TemporaryFile()  # noqa: SIM115 (`close` closes it)
            self.rest.write(data)
        if self.end is None and (blank_line := self.start.find(b"\r\n\r\n", searched)) >= 0:
            self._read_head(bytes(self.start[: blank_line + 4]))

    def _read_head(self, head: bytes) -> None:
        announced, lower = _LENGTH.search(head), head.lower()
        self.is_chunked = b"\r\ntransfer-encoding:" in lower
        self.awaits_continue = b"\r\nexpect: 100-continue" in lower
        length = int(announced[1]) if announced else 0
        if self.is_chunked or length > BLOCK:
            target = head.partition(b" ")[2].partition(b" ")[0].partition(b"?")[0]
            limit = self.body_limit(unquote(target))
            self.is_too_large = length > limit
            # Chunks come with their framing, so theirs is only a rough bound.
            length = 2 * limit if self.is_chunked else 0 if self.is_too_large else length
        self.end = len(head) + length

    def blocks(self) -> Iterator[bytes]:
        yield bytes(self.start)
        if self.rest:
            self.rest.seek(0)
            while block := self.rest.read(BLOCK):
                yield block

    def close(self) -> None:
        if self.rest:
            self.rest.close()
