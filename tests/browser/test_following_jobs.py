"""A page that follows a job, with and without JavaScript."""

import pytest
from flask import current_app

from grader.storage import jobs, leases, upgrading
from grader.storage.jobs import Lane, Run
from grader.web import create_app
from grader.web.settings import Settings
from tests.support.lms import serving

PAGE = """<!doctype html><title>Sample</title>{% from "jobs.html" import follow %}
{{ follow(job, "The count") }}{% if job.result %}<h1>{{ job.result }}</h1>{% endif %}"""


@pytest.mark.parametrize("scripts", [True, False])
def test_the_page_shows_progress_and_then_the_result(tmp_path, new_tab, monkeypatch, scripts):
    task = jobs.Task("count", Lane.LONG, lambda run: "Counted", tries=1, pause=1, on_failure=None)
    monkeypatch.setitem(jobs.TASKS, task.name, task)
    with upgrading.connect(tmp_path, create=True) as db:
        app, job_id = create_app(Settings(db.engine.url, "a test key")), task.add(db)

        @app.get("/sample")
        def page():
            with db.engine.connect() as own:
                return current_app.jinja_env.from_string(PAGE).render(job=jobs.get(own, job_id))

        with serving(app) as site:
            tab = new_tab(site, java_script_enabled=scripts)
            tab.goto("/sample")
            assert "is waiting its turn" in tab.get_by_role("status").inner_text()
            run = Run(db, leases.take(db, Lane.LONG))
            run.report(1200, 5000)
            tab.get_by_text("1,200 of 5,000").wait_for()
            leases.perform(run)
            tab.get_by_role("heading", name="Counted").wait_for()
