"""Using the exercise editor without JavaScript."""

import pickle

from grader.course.exercises import trying
from grader.sandbox import trial
from grader.storage import leases

STAFF = "/c/sample/staff"
EDITOR = f"{STAFF}/exercises/coin"
TEXT = "spec-text"


def text_in(page):
    return page.tree.css_first("textarea").text()


def finish(school, browser, page):
    """Run the job that a page follows, and load the page again."""
    leases.run_due(school.db)
    return browser.get(page.url)


def try_in_process(monkeypatch):
    """Spares a test the start of a process for each page. Returns the list of requests made."""
    requests = []

    def run(_module, request, _seconds, step):
        requests.append(trying.Request(**pickle.loads(request)))
        return trying._answer(request, step)

    monkeypatch.setattr(trial, "run", run)
    return requests
