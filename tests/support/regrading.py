"""A regrade through the pages, with its jobs run in this process."""

from grader.storage.leases import run_due


def press(db, browser, page, button, fields=None):
    """Press the button, and return its page once the job is done."""
    page = browser.press(page, button, fields)
    run_due(db)
    return browser.get(page.url)


def regrade(db, browser, address):
    return press(db, browser, press(db, browser, address, "Preview"), "Apply")
