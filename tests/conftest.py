"""Fixtures for what needs a database, the app, or Chromium. Each imports what it needs."""

import os
import shutil

import pytest

from tests.support.postgres import Postgres, find_programs


def pytest_sessionfinish(session):
    """With NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_configure():
    """Tests must never reach the database that the developer's own shell points to."""
    for name in [name for name in os.environ if name.startswith("GRADER_")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def data(request, tmp_path, monkeypatch):
    """The data folder of an empty installation, once on each database."""
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").new_database()
        monkeypatch.setenv("GRADER_DATABASE_URL", url)
    return tmp_path / "data"


@pytest.fixture
def db(data):
    from grader.storage import upgrading

    with upgrading.connect(data, create=True) as connection:
        yield connection


@pytest.fixture
def school(db, monkeypatch):
    """Its exercise `two-draws` stands for one whose keys vary, though tests must know them."""
    from grader.course.work import issuing
    from grader.problems import is_fixed
    from tests.support.school import School

    monkeypatch.setattr(issuing, "is_fixed", lambda it: it.id != "two-draws" and is_fixed(it))
    return School(db)


@pytest.fixture
def make_app(db):
    from grader.web import create_app
    from grader.web.settings import Settings

    apps = []

    def make(**settings):
        apps.append(create_app(Settings(db.engine.url, "a test key", **settings)))
        return apps[-1]

    yield make
    for app in apps:
        app.extensions["engine"].dispose()


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def browse(app):
    """Makes a browser, signed in to a sample account if a login is given."""
    from tests.support.browser import Browser
    from tests.support.school import PASSWORD

    def make(login=None):
        browser = Browser(app)
        if login:
            assert browser.sign_in(login, PASSWORD).path == "/"
        return browser

    return make


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()
