from urllib.parse import urljoin

import pytest

from tests.support.service import Service
from tests.support.tour import Tour


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    return Tour(tmp_path_factory.mktemp("demo") / "data", students=12)


@pytest.fixture(scope="session")
def demo(chromium, tour):
    with Service(tour.data) as running:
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
