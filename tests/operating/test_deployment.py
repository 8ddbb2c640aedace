"""The files in deploy/, with only their paths, ports and host name changed."""

import re
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from grader.course import courses
from grader.course.people import personal_links
from grader.storage import upgrading
from grader.web.server import THREADS
from tests.support.browser import Browser
from tests.support.postgres import free_port
from tests.support.school import PASSWORD, School
from tests.support.service import Service, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
# What a distribution's own nginx.conf provides.
MAIN = """\
daemon off;
pid {0}/nginx.pid;
error_log {0}/main-error.log;
events {{}}
http {{
    access_log {0}/main.log;
    client_body_temp_path {0}/body; proxy_temp_path {0}/proxy; fastcgi_temp_path {0}/fastcgi;
    uwsgi_temp_path {0}/uwsgi; scgi_temp_path {0}/scgi;
    include {0}/site.conf;
}}
"""


def adapted(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def nginx(upstream, port):
    if not NGINX or not shutil.which("openssl"):
        pytest.skip("nginx or openssl is not installed")
    with TemporaryDirectory() as name:
        folder, plain = Path(name), free_port()
        folder.chmod(0o755)  # nginx's workers run as another user
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
        about = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(f"{certify} {about}".split(), cwd=folder, check=True, capture_output=True)
        changes = {
            "127.0.0.1:8000": f"127.0.0.1:{upstream}",
            "listen 80;": f"listen 127.0.0.1:{plain};",
            "listen 443 ": f"listen 127.0.0.1:{port} ",
            "listen [::]": "# listen [::]",
            "grader.example.edu": "127.0.0.1",
            "/etc/ssl/grader": folder,
            "/var/log/nginx": folder,
        }
        (folder / "site.conf").write_text(adapted("nginx.conf", changes))
        (folder / "nginx.conf").write_text(MAIN.format(folder))
        with subprocess.Popen([NGINX, "-p", folder, "-c", folder / "nginx.conf"]) as process:
            try:
                wait_for(lambda: is_listening(port) or process.poll() is not None)
                assert process.poll() is None
                yield SimpleNamespace(folder=folder, port=port, plain=plain)
            finally:
                process.terminate()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    port, data = free_port(), tmp_path_factory.mktemp("site") / "data"
    service = Service(data, "--workers", "1", "--url", f"https://127.0.0.1:{port}")
    with pytest.MonkeyPatch.context() as patch, nginx(service.port, port) as site:
        patch.delenv("GRADER_DATABASE_URL", raising=False)
        with service, upgrading.connect(data) as db:
            site.service, site.school = service, School(db)
            yield site


def browser_at(site):
    browser = Browser(f"https://127.0.0.1:{site.port}")
    browser.client.trust_env, browser.client.verify = False, str(site.folder / "fullchain.pem")
    return browser


def connect(site, source="127.0.0.1"):
    context = ssl.create_default_context(cafile=site.folder / "fullchain.pem")
    plain = socket.create_connection(("127.0.0.1", site.port), 60, (source, 0))
    return context.wrap_socket(plain, server_hostname="127.0.0.1")


def logs_of(site):
    return "".join(path.read_text() for path in site.folder.glob("*.log"))


def test_a_student_works_over_tls_with_secure_cookies(site):
    site.school.enrol("secure")
    browser = browser_at(site)
    browser.sign_in("secure", PASSWORD)
    page = browser.press(site.school.path(site.school.assign()), "Submit", {"red": "0.37"})
    assert "✓ Correct" in page.text
    assert page.headers["Strict-Transport-Security"]
    cookies = {
        (c.name, c.secure, c.has_nonstandard_attr("HttpOnly")) for c in browser.client.cookies
    }
    assert cookies == {("__Host-grader", True, True), ("__Host-browser", True, True)}
    plain = browser.get(f"http://127.0.0.1:{site.plain}/login", follow=False)
    assert (plain.status, plain.headers["Location"]) == (301, "https://127.0.0.1/login")


@pytest.mark.parametrize("forged", ["", "X-Forwarded-For: 192.0.2.1, 192.0.2.2\r\n"])
def test_the_service_sees_the_clients_own_address(site, forged):
    with connect(site, source="127.0.0.7") as connection:
        connection.sendall(f"GET /login HTTP/1.0\r\nHost: 127.0.0.1\r\n{forged}\r\n".encode())
        id = re.search(rb"X-Request-Id: (\w+)", connection.makefile("rb").read())[1].decode()
    assert f"{id} 127.0.0.7 GET /login 200" in site.service.log.read_text()
    wait_for(lambda: f"{id} 127.0.0.7 GET /login 200" in logs_of(site))


def test_slow_clients_tie_up_no_worker(site):
    head = "POST /login HTTP/1.1\r\nHost: 127.0.0.1\r\n"
    form = "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 9\r\n\r\nlogin="
    with ExitStack() as stack:
        slow = [stack.enter_context(connect(site)) for _ in range(4 * THREADS)]
        for connection, start in zip(slow, [head, head + form] * 2 * THREADS, strict=True):
            connection.sendall(start.encode())
        assert browser_at(site).get("/healthz").status == 200
        slow[1].sendall(b"abc")  # they were still being waited for
        assert slow[1].recv(12) == b"HTTP/1.1 400"


def test_the_largest_upload_gets_through_and_a_larger_one_does_not(site):
    browser = browser_at(site)
    browser.sign_in("sample-instructor", PASSWORD)

    def upload(megabytes):
        roster = b"Name,Email\nSample One,one@example.edu\n".ljust(int(megabytes * 10**6))
        return browser.press(
            "/c/sample/staff/people/import", "Preview", files={"file": ("a.csv", roster)}
        )

    assert upload(9.9).status != 413
    assert "more than this form takes" in upload(15).text
    direct = Browser(site.service.url).request("POST", "/login", {"login": "x" * 10**7})
    assert "more than this form takes" in direct.text
    too_large = upload(16)
    assert too_large.status == 413
    assert "X-Request-Id" not in too_large.headers


def test_tokens_stay_out_of_the_logs_even_when_the_service_is_away(site):
    db = site.school.db
    token = personal_links.for_operator(db, "sample-instructor")
    code = courses.join_code(db, site.school.course)
    paths = [f"/link/{token}", f"/join/{code}", f"/login?next=/link/{token}", "/static/site.css"]
    with nginx(free_port(), free_port()) as alone:
        for front, status in ((site, 200), (alone, 503)):
            browser, referrer = browser_at(front), {"Referer": f"https://127.0.0.1/link/{token}"}
            browser.get(f"http://127.0.0.1:{front.plain}/link/{token}", follow=False)
            assert {browser.get(path, headers=referrer).status for path in paths} == {status}
            wait_for(lambda front=front: "/static/site.css" in logs_of(front))
            assert "GET /link/- 301" in logs_of(front)
            assert token not in logs_of(front)
            assert code not in logs_of(front)
        assert "send it again" in browser_at(alone).request("POST", "/login", {"a": "b"}).text


def test_systemd_accepts_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    unit, programs = tmp_path / "bayes-grader.service", Path(sys.executable).parent
    unit.write_text(adapted(unit.name, {"/opt/bayes-grader/bin": programs}))
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert unit.name not in result.stderr  # a setting that it does not know is only a warning
