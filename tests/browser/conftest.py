import shutil
from urllib.parse import urljoin

import pytest

from tests.support.postgres import free_port
from tests.support.service import Service
from tests.support.tabs import ChromiumTab, FirefoxTab, Line
from tests.support.tour import Tour


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="session")
def site(chromium, tmp_path_factory):
    """For the public pages, which store nothing."""
    with Service(tmp_path_factory.mktemp("site") / "data", "--workers", "1") as running:
        yield running


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    return Tour(tmp_path_factory.mktemp("demo") / "data", students=12)


@pytest.fixture(scope="session")
def demo(chromium, tour):
    with Service(tour.data, "--workers", "1") as running:
        yield running


@pytest.fixture
def new_tab(chromium):
    """Opens a tab with cookies of its own. Script errors and blocked content fail the test."""
    contexts, complaints = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    def open_tab(site, **options):
        contexts.append(chromium.new_context(base_url=site, **options))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(90_000)
        tab.on("pageerror", lambda error: complaints.append(error.message))
        tab.on("console", note)
        tab.on(
            "request", lambda r: r.url.startswith(urljoin(site, "/")) or complaints.append(r.url)
        )
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not installed")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    options = {"workspace": str(folder), "gecko_log": str(folder / "log"), "headless": True}
    driver = Marionette(bin=program, port=free_port(), **options)
    driver.start_session()
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture
def line(app):
    with Line(app) as running:
        yield running


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, line):
    """A tab in each browser. Every test has its own port, and so storage of its own."""
    browser = request.getfixturevalue(request.param)
    if request.param == "chromium":
        with browser.new_context() as context:
            yield ChromiumTab(context, line.url)
        return
    first = browser.current_window_handle
    yield FirefoxTab(browser, line.url)
    browser.delete_all_cookies()
    for handle in set(browser.window_handles) - {first}:
        browser.switch_to_window(handle)
        browser.close()
    browser.switch_to_window(first)
