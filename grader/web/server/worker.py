"""gunicorn's threaded worker, changed so that neither a thread nor its loop waits for a client.

It overrides that worker's internals, which is why pyproject.toml caps gunicorn's version.
"""

import selectors
import socket
import struct
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, nullcontext, suppress
from select import select
from typing import Any

from gunicorn.http import get_parser
from gunicorn.workers.gthread import TConn, ThreadWorker
from werkzeug.exceptions import HTTPException

from grader.web.access import access_of
from grader.web.server.balance import ABSENT, Share
from grader.web.server.incoming import BLOCK, PATIENCE_SECONDS, Incoming
from grader.web.server.turns import Turns
from grader.web.visit import seconds_queued

LINGER_SECONDS = 2
SEND_TIMEOUT = struct.pack("ll", 10, 0)  # a `timeval`, for a client that has stopped reading
CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"
TOO_SLOW = b"HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"


class Worker(ThreadWorker):  # type: ignore[misc]
    alive: bool
    sockets: list[Any]
    nr_conns: int
    number: int  # decides its cores
    share: Share
    turns: Turns | None

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.waiting: dict[TConn, Incoming] = {}  # for the rest of a request, oldest first
        self.closing: dict[TConn, float] = {}  # until when each may go on sending

    def accept(self, listener: Any) -> None:
        if self.alive and not self.share.may_accept():
            return
        with suppress(BlockingIOError, ConnectionAbortedError):
            client, address = listener.accept()
            self.nr_conns += 1
            self.share.publish(self.nr_conns)
            with suppress(OSError):
                client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, SEND_TIMEOUT)
            conn = TConn(self.cfg, client, address, listener.getsockname())
            conn.initialized = True  # there is no TLS or HTTP/2 to set up
            self.enqueue_req(conn)
        if self.nr_conns >= self.worker_connections and self.waiting:
            self._drop(next(iter(self.waiting)))

    def enqueue_req(self, conn: TConn) -> None:
        """A request is beginning. It gets a thread only once all of it is here."""
        conn.incoming = Incoming(self._body_limit)
        if conn.parser:
            conn.incoming.add(conn.parser.unreader.take_buffered())
        self._receive(conn)

    def _body_limit(self, path: str) -> int:
        access = None
        with suppress(HTTPException):
            access = access_of(self.wsgi.url_map.bind("").match(path, "POST")[0], self.wsgi)
        return access.max_bytes if access else BLOCK

    def _receive(self, conn: TConn) -> None:
        incoming: Incoming = conn.incoming
        try:
            if not incoming.is_whole:
                incoming.add(_read(conn, incoming.wanted))
            if incoming.awaits_continue and not incoming.is_whole:
                incoming.awaits_continue = False
                conn.sock.send(CONTINUE, socket.MSG_DONTWAIT)
        except BlockingIOError:
            pass
        except OSError:
            self._drop(conn)
            return
        if incoming.is_whole:
            self._unwatch(conn)
            conn.parser = get_parser(self.cfg, incoming.blocks(), conn.client)
            conn.queued_at = time.monotonic()
            super().enqueue_req(conn)
        elif conn not in self.waiting:
            self.waiting[conn] = incoming
            self._watch(conn, self._receive)

    def handle(self, conn: TConn) -> Any:
        """Note how long the request waited for its turn: a queue must not make work late."""
        with closing(conn.incoming), self.turns.take() if self.turns else nullcontext():
            seconds_queued.set(time.monotonic() - conn.queued_at)
            return super().handle(conn)

    def handle_request(self, req: Any, conn: TConn) -> Any:
        if conn.incoming.is_too_large or conn.incoming.is_chunked:
            req.force_close()  # what the client sends next may be more of the body
        return super().handle_request(req, conn)

    def finish_request(self, conn: TConn, fs: Future[Any]) -> None:
        """Closing with bytes unread would reset the connection, and could lose the reply."""
        if fs.cancelled() or fs.exception() or fs.result():
            super().finish_request(conn, fs)
            return
        try:
            conn.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self._drop(conn)
            return
        seconds = PATIENCE_SECONDS if conn.incoming.is_too_large else LINGER_SECONDS
        self.closing[conn] = time.monotonic() + seconds
        self._watch(conn, self._discard)

    def _discard(self, conn: TConn) -> None:
        try:
            _read(conn, 16 * BLOCK)
        except BlockingIOError:
            pass
        except OSError:
            self._drop(conn)

    def _watch(self, conn: TConn, on_data: Callable[[TConn], None]) -> None:
        def if_still_watched(_socket: object) -> None:
            if conn in self.waiting or conn in self.closing:
                on_data(conn)

        self.poller.register(conn.sock, selectors.EVENT_READ, if_still_watched)

    def _unwatch(self, conn: TConn) -> None:
        if self.waiting.pop(conn, None) or self.closing.pop(conn, None):
            self.poller.unregister(conn.sock)

    def _drop(self, conn: TConn) -> None:
        self._unwatch(conn)
        self.nr_conns -= 1
        conn.incoming.close()
        conn.close()

    def murder_pending(self) -> None:
        """gunicorn calls this at every turn of its loop, to close what has run out of time."""
        now = time.monotonic()
        for conn, incoming in list(self.waiting.items()):
            if incoming.deadline < now:
                with suppress(OSError):
                    conn.sock.send(TOO_SLOW if incoming.size else b"", socket.MSG_DONTWAIT)
                self._drop(conn)
            elif not (self.alive or incoming.size):
                incoming.deadline = min(incoming.deadline, now + LINGER_SECONDS)
        for conn in [conn for conn, until in self.closing.items() if until < now]:
            self._drop(conn)

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        self.share.publish(self.nr_conns if self.alive else ABSENT)
        if self.alive and self.share.is_paused:
            self.set_accept_enabled(False)  # gunicorn's loop switches it on again
            timeout = 0.002
        super().wait_for_and_dispatch_events(timeout)

    def handle_quit(self, sig: int, frame: object) -> None:
        """Ctrl+C, too, lets the requests under way finish."""
        self.handle_exit(sig, frame)

    def is_parent_alive(self) -> bool:
        """Without its master a worker must stop, even while browsers keep it busy."""
        if not super().is_parent_alive():
            self.alive = False
        return self.alive

    def set_accept_enabled(self, enabled: bool) -> None:
        """On stopping, take in who has connected already, and free the port at once."""
        super().set_accept_enabled(enabled)
        while self.sockets and not (enabled or self.alive):
            listener = self.sockets.pop()
            while select([listener], [], [], 0)[0]:
                self.accept(listener)
            listener.close()


def _read(conn: TConn, size: int) -> bytes:
    """What has arrived. Raises `BlockingIOError` if nothing has."""
    if data := conn.sock.recv(size, socket.MSG_DONTWAIT):
        return bytes(data)
    raise ConnectionResetError
