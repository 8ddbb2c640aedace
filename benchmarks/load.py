"""Students as a load on loopback. The client is minimal, since it shares the server's cores."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    cookie: str
    csrf_token: str


class Client:
    """One kept-alive connection."""

    def __init__(self, port: int) -> None:
        self.port, self.writer = port, None

    async def send(self, path: str, student: Student, form: dict[str, object] | None = None) -> int:
        if self.writer is None:
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        body = urlencode(form or {})
        self.writer.write(
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Cookie: {student.cookie}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        await self.reader.readexactly(int(LENGTH.search(head)[1]))
        if b"Connection: close" in head:
            self.close()
        return int(head[9:12])

    def close(self) -> None:
        if self.writer:
            self.writer.close()
        self.writer = None


Action = Callable[[Client, str, Student], Awaitable[bool]]


async def view(client: Client, path: str, student: Student) -> bool:
    return await client.send(path, student) == 200


async def post(client: Client, path: str, student: Student) -> bool:
    """Both answers new and wrong, which costs the most to mark."""
    answers = {part: f"{random.uniform(0.01, 0.99):.3f}" for part in ("positive", "posterior")}
    form = {"csrf_token": student.csrf_token, "form-id": random.random(), **answers}
    return await client.send(path, student, form) == 302


async def post_and_view(client: Client, path: str, student: Student) -> bool:
    return await post(client, path, student) and await view(client, path, student)


@dataclass
class Tally:
    seconds: float = 0.0
    errors: int = 0
    latencies: list[float] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    @property
    def p99(self) -> float:
        return sorted(self.latencies)[int(0.99 * len(self.latencies))]

    def run(self, port: int, action: Action, path: str, turns: Sequence[Student], at_once: int):
        """Let each student in `turns` act once, so many at a time."""

        async def crowd() -> None:
            queue = iter(turns)
            clients = (self._act(Client(port), action, path, queue) for _ in range(at_once))
            await asyncio.wait_for(asyncio.gather(*clients), timeout=600)

        start = time.perf_counter()
        asyncio.run(crowd())
        self.seconds += time.perf_counter() - start

    async def _act(self, client: Client, action: Action, path: str, queue: Iterator[Student]):
        for student in queue:
            start = time.perf_counter()
            try:
                succeeded = await action(client, path, student)
            except (OSError, asyncio.IncompleteReadError):
                succeeded = False
                client.close()
            self.errors += not succeeded
            self.latencies.append(time.perf_counter() - start)
        client.close()
