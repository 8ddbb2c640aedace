"""What bare `grader serve` does with slow, odd and many connections."""

import os
import re
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest
import requests

from grader.web.server import incoming, turns
from grader.web.server.incoming import Incoming
from tests.support.browser import Browser
from tests.support.service import Service, wait_for

GET = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
POST = b"POST /login HTTP/1.1\r\nHost: a\r\nContent-Type: application/x-www-form-urlencoded\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n3\r\na=b\r\n"
on_linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads /proc")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("connections") / "data") as service:
        wait_for(lambda: len(service.children()) == 3)
        yield service


def connect(service, sent=b""):
    client = socket.create_connection(("127.0.0.1", service.port), timeout=15)
    client.sendall(sent)
    return client


@pytest.mark.parametrize(
    "half",
    [
        b"",
        GET[:20],
        POST + b"Content-Length: 100\r\n\r\na=",
        POST + b"Content-Length: 1000000\r\n\r\na=",
        POST + b"Content-Length: 999999999\r\n\r\na=",
        CHUNKED,
        GET + GET[:20],
        b"GET /healthz HTTP/1.0\r\n\r\n",  # whole, but the client never hangs up
    ],
)
def test_forty_slow_clients_hold_nobody_up(service, half):
    with ExitStack() as stack:
        for _ in range(40):
            stack.enter_context(connect(service, half))
        for _ in range(4):
            assert requests.get(f"{service.url}/healthz", timeout=10).status_code == 200


@pytest.mark.parametrize(
    ("pieces", "statuses"),
    [
        ([GET[:5], GET[5:-1], GET[-1:]], [200]),
        ([GET + GET + GET[:9], GET[9:]], [200, 200, 200]),
        ([CHUNKED, b"0\r\n", b"\r\n"], [400]),
        ([POST + b"Content-Length: 3\r\n\r\n", b"a=b" + GET], [400, 200]),
        ([POST + b"Content-Length: 300000\r\n\r\n", b"a" * 300000, GET], [400, 200]),
        ([POST + b"Content-Length: 40000000\r\n\r\n", GET * 1000000], [413]),
        ([b"nonsense\r\n\r\n"], [400]),
    ],
)
def test_a_request_may_come_in_any_pieces(service, pieces, statuses):
    with connect(service) as client:
        for piece in pieces:
            client.sendall(piece)
            time.sleep(0.05)
        client.shutdown(socket.SHUT_WR)
        replies = client.makefile("rb").read()
    assert [int(status) for status in re.findall(rb"HTTP/1.1 (\d+)", replies)] == statuses


def test_too_large_a_body_is_refused_before_it_is_sent(service):
    with connect(service, POST + b"Content-Length: 200000000\r\n\r\n") as client:
        assert client.recv(100).startswith(b"HTTP/1.1 413")


def test_a_client_that_asks_first_is_told_to_go_on(service):
    with connect(service, POST + b"Expect: 100-continue\r\nContent-Length: 3\r\n\r\n") as client:
        assert client.recv(100).startswith(b"HTTP/1.1 100")


def test_a_slow_upload_earns_time_and_a_trickle_does_not(monkeypatch):
    now = 0
    monkeypatch.setattr(incoming, "time", type("Clock", (), {"monotonic": lambda: now}))
    upload, trickle = Incoming(len), Incoming(len)
    for now in range(30):  # noqa: B007
        upload.add(b"a" * 2000), trickle.add(b"a")
    assert trickle.deadline < now < upload.deadline


def sockets_of(pid):
    count = 0
    for file in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            count += str(file.readlink()).startswith("socket")
    return count


@on_linux
def test_a_burst_of_connections_is_shared_evenly(service):
    workers = service.children()[:2]
    wait_for(lambda: sum(map(sockets_of, workers)) == 2)
    with ExitStack() as stack:
        for _ in range(64):
            stack.enter_context(connect(service))
        wait_for(lambda: sum(map(sockets_of, workers)) == 66)
        assert min(map(sockets_of, workers)) >= 24


@on_linux
def test_each_worker_has_its_own_cores_and_jobs_have_all(service):
    usable, (first, second, jobs) = os.sched_getaffinity(0), service.children()
    if len(usable) > 1:
        wait_for(lambda: os.sched_getaffinity(first).isdisjoint(os.sched_getaffinity(second)))
    assert os.sched_getaffinity(first) | os.sched_getaffinity(second) == usable
    assert os.sched_getaffinity(jobs) == usable


def test_quick_requests_run_one_after_another_even_if_some_fail(monkeypatch):
    monkeypatch.setattr(turns, "SLOW_SECONDS", 60)
    worker, events = turns.Turns(), []

    def request(_):
        with suppress(ValueError), worker.take():
            events.append("start")
            time.sleep(0.001)
            events.append("end")
            raise ValueError

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(request, range(50)))
    assert events == ["start", "end"] * 50


def test_slow_requests_run_side_by_side():
    worker, all_running = turns.Turns(), threading.Barrier(8, timeout=15)

    def request(_):
        with worker.take():
            return all_running.wait()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(request, range(8))) == list(range(8))


@on_linux
def test_a_stuck_worker_holds_up_no_connection(service):
    stuck = service.children()[0]
    os.kill(stuck, signal.SIGSTOP)
    try:
        clients = [HTTPConnection("127.0.0.1", service.port, timeout=10) for _ in range(10)]
        for client in clients:
            client.request("GET", "/healthz")
        assert [client.getresponse().status for client in clients] == [200] * 10
    finally:
        os.kill(stuck, signal.SIGCONT)
    for client in clients:
        client.close()


@on_linux
def test_checking_passwords_leaves_no_memory_behind(service):
    def mib():
        pages = (Path(f"/proc/{pid}/statm").read_text().split()[1] for pid in service.children())
        return sum(map(int, pages)) / 256

    def sign_in(number):
        return Browser(service.url).sign_in(f"nobody{number}", "a wrong password").status

    sign_in(0)
    before = mib()
    with ThreadPoolExecutor(16) as pool:
        assert len(set(pool.map(sign_in, range(32)))) == 1
    assert mib() - before < 60


@on_linux
def test_a_dead_supervisor_of_jobs_is_replaced(service):
    dead = service.children()[2]
    os.kill(dead, signal.SIGKILL)
    wait_for(lambda: len(set(service.children()) - {dead}) == 3)
