import socket

from grader.course import courses
from grader.course.people import personal_links
from grader.storage import keys, upgrading
from tests.support.browser import Browser
from tests.support.school import PASSWORD, School
from tests.support.service import Service
from tests.support.students import students_of


def send_raw(service, request):
    with socket.create_connection(("127.0.0.1", service.port), timeout=60) as connection:
        connection.sendall(f"{request}\r\n\r\n".encode())
        return connection.recv(12).decode()[-3:]


def test_the_log_names_requests_and_holds_no_secret(tmp_path):
    with Service(tmp_path / "data") as service, upgrading.connect(service.data) as db:
        school = School(db)
        (student,) = students_of(school, service, school.assign())
        page, cookie = student.answer("0.4242"), student.client.cookies["grader"]
        token = personal_links.for_operator(db, "student0")
        code, stranger = courses.join_code(db, school.course), Browser(service.url)
        for path in (f"/link/{token}", f"/link/{token}/x", f"/join/{code}", f"/login?next={token}"):
            stranger.get(path)
        stranger.sign_in(PASSWORD, "typed in the wrong box")
        stranger.press(f"/link/{token}", "Set the", {"password": "a new password"})
        malformed = [
            f"GET /link/{token}",
            f"/link/{token} / HTTP/1.1",
            f"GET /link/{token} x HTTP/1.1",
            f"GET / HTTP/1.1\r\nCookie grader={cookie}",
            f"GET / HTTP/1.1\r\nCookie grader={cookie}: x",
        ]
        assert {send_raw(service, request) for request in malformed} == {"400"}
        send_raw(service, f"GET /link/{token} HTTP/1.1\r\nHost: x\r\nSCRIPT_NAME: /other")
        assert service.stop() == 0
        log, key = service.log.read_text(), keys.secret_key(db)
    assert f"{page.headers['X-Request-Id']} 127.0.0.1 GET {student.path} 200" in log
    assert log.count("Invalid request from ip=127.0.0.1") >= len(malformed)
    csrf = student.fields["csrf_token"][0]
    for secret in (token, code, cookie, csrf, key, PASSWORD, "a new password", "0.4242", "argon2"):
        assert secret.lower() not in log.lower()
