"""One way to drive Chromium and Firefox, for what the two do differently: Back, reload and storage.

Playwright needs its own build of Firefox, so Debian's is driven through Marionette.
"""

import socket
import time
from contextlib import suppress
from threading import Thread

from werkzeug.serving import make_server

from tests.support.service import wait_for


class Line:
    """An app behind a connection that can be cut or slowed down."""

    def __init__(self, app):
        self.app, self.is_cut, self.delay = app, False, 0
        self.server = make_server("127.0.0.1", 0, self, threaded=True)
        self.url = f"http://127.0.0.1:{self.server.port}"

    def __call__(self, environ, start_response):
        time.sleep(self.delay)
        if self.is_cut:
            environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
            raise ConnectionError
        return self.app(environ, start_response)

    def __enter__(self):
        Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


class Tab:
    """Subclasses add `go`, `back`, `reload`, `type`, `click`, `run` and `another`."""

    def texts(self, selector):
        return self.run(f"[...document.querySelectorAll({selector!r})].map(e => e.innerText)")

    def value(self, name):
        return self.run(f"document.querySelector('[name={name}]').value")

    def wait_for(self, selector, words=""):
        def is_there():
            with suppress(self.interrupted):
                is_loaded = self.run("document.readyState") == "complete"
                # Marionette gives None if the page is left while the script runs.
                return is_loaded and any(words in text for text in self.texts(selector) or ())

        wait_for(is_there, 30)

    def press(self, words):
        self.click(f"//*[self::button or self::a or self::summary][contains(., {words!r})]")


class ChromiumTab(Tab):
    def __init__(self, context, site):
        from playwright.sync_api import Error

        self.context, self.site, self.page = context, site, context.new_page()
        self.interrupted = Error

    def another(self):
        return ChromiumTab(self.context, self.site)

    def go(self, path):
        self.page.goto(self.site + path)

    def back(self):
        self.page.evaluate("history.back()")

    def reload(self):
        self.page.reload()

    def type(self, name, text):
        self.page.fill(f"[name={name}]", text)

    def click(self, xpath):
        self.page.locator(f"xpath={xpath}").first.click()

    def run(self, script):
        return self.page.evaluate(script)


class FirefoxTab(Tab):
    def __init__(self, firefox, site):
        from marionette_driver.errors import MarionetteException

        self.firefox, self.site, self.handle = firefox, site, firefox.open("tab")["handle"]
        self.interrupted = MarionetteException

    @property
    def driver(self):
        self.firefox.switch_to_window(self.handle)
        return self.firefox

    def another(self):
        return FirefoxTab(self.firefox, self.site)

    def go(self, path):
        self.driver.navigate(self.site + path)

    def back(self):
        self.driver.go_back()

    def reload(self):
        self.driver.refresh()

    def type(self, name, text):
        field = self.driver.find_element("name", name)
        field.clear()
        field.send_keys(text)

    def click(self, xpath):
        self.driver.find_element("xpath", xpath).click()

    def run(self, script):
        return self.driver.execute_script(f"return {script}")
