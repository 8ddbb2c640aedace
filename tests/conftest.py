"""Fixtures for what needs a database, the app, or Chromium. Each imports what it needs."""

import gc
import os
import shutil

import pytest

from tests.support import effort
from tests.support.chromium import PROGRAM, SHELL, launch
from tests.support.postgres import Postgres, find_programs

SLOW_FILES = ("operating/test_outages", "browser/", "sandbox/", "operating/")


def pytest_addoption(parser):
    help = "Repeat tests on PostgreSQL, in Firefox, and on every seed and page, as CI does."
    parser.addoption("--thorough", action="store_true", help=help)


def pytest_collection_modifyitems(items):
    if not effort.is_thorough:
        items[:] = [item for item in items if not _is_a_repeat(item)]
    # The slow ones first, so that no worker is left alone with one at the end.
    items.sort(
        key=lambda item: [not item.nodeid.startswith(f"tests/{slow}") for slow in SLOW_FILES]
    )


def _is_a_repeat(item):
    """Of a test that also runs on SQLite, or in Chromium."""
    params = item.callspec.params if hasattr(item, "callspec") else {}
    return params.get("data") == "postgresql" or params.get("tab") == "firefox"


def pytest_collection_finish():
    """What is loaded by now stays to the end, so the garbage collector need not walk it."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since some tests mostly wait."""
    return (yield) + 1


def pytest_sessionfinish(session):
    """With NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_configure(config):
    effort.is_thorough = config.getoption("thorough")
    if effort.is_thorough and config.option.dist == "loadfile":
        config.option.dist = "load"  # the 1,000-seed checks are in one file
    gc.set_threshold(20_000)
    # Tests must never reach the database that the developer's own shell points to.
    for name in [name for name in os.environ if name.startswith("GRADER_")]:
        del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def shortcuts():
    from tests.support import forking, service, shortcuts

    with pytest.MonkeyPatch.context() as patch:
        shortcuts.hash_cheaply(patch.setattr)
        shortcuts.compile_once(patch.setattr)
        if not effort.is_thorough:
            shortcuts.migrate_once(patch.setattr)
            patch.setattr(service, "spawn", forking.fork_or_spawn)
        yield


@pytest.fixture(scope="session", autouse=True)
def no_fraction_is_parsed_from_text():
    """mypy forbids it wherever it knows the type. stubs/quicktions.pyi says why."""
    yield
    assert list(b"\0") == [0]


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


def migrate(folder, url=""):
    from grader.storage import upgrading

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_DATABASE_URL", url)
        with upgrading.connect(folder, create=True):
            return folder


@pytest.fixture(scope="session")
def migrated_folder(tmp_path_factory):
    return migrate(tmp_path_factory.mktemp("migrated") / "data")


@pytest.fixture(scope="session")
def migrated_database(postgres, tmp_path_factory):
    postgres.execute("CREATE DATABASE migrated")
    migrate(tmp_path_factory.mktemp("unused"), postgres.url("migrated"))
    return "migrated"


@pytest.fixture(params=["sqlite", "postgresql"])
def data(request, tmp_path, monkeypatch):
    """The data folder of an empty installation, once on each database.

    For a test that uses `db` the tables are copied in, which is quicker than migrating.
    """
    has_tables, fixture = "db" in request.fixturenames, request.getfixturevalue
    if request.param == "postgresql":
        template = fixture("migrated_database") if has_tables else "template1"
        monkeypatch.setenv("GRADER_DATABASE_URL", fixture("postgres").new_database(template))
    elif has_tables:
        shutil.copytree(fixture("migrated_folder"), tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def db(data):
    from grader.storage import upgrading

    with upgrading.connect(data, create=True) as connection:
        yield connection


@pytest.fixture
def school(db, monkeypatch):
    """Its exercise `two-draws` stands for one whose keys vary, though tests must know them."""
    from grader.course.assignments import spares
    from grader.problems import is_fixed
    from tests.support.school import School

    monkeypatch.setattr(spares, "is_fixed", lambda it: it.id != "two-draws" and is_fixed(it))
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
    if not PROGRAM:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    program = SHELL if SHELL and not effort.is_thorough else PROGRAM
    with sync_playwright() as playwright:
        browser = launch(playwright.chromium, program=program)
        yield browser
        browser.close()
