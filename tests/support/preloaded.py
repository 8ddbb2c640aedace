"""What the fork server holds ready. Importing this changes the process, so no test does."""

import gc
import os

from sqlalchemy import make_url

import grader.cli.serve
import tests.support.forking  # noqa: F401 (each child unpickles a function of it)
from grader.problems import Library
from grader.sandbox.python.running import why_unconfined
from grader.web import create_app
from grader.web.settings import Settings
from tests.support import shortcuts

shortcuts.compile_once(setattr)
templates = create_app(Settings(make_url("sqlite:///unused"), "unused")).jinja_env
for name in templates.list_templates():
    templates.get_template(name)
list(Library())
why_unconfined()
gc.freeze()


def run(arguments, log, env):
    os.setsid()
    os.environ.clear()
    os.environ.update(env)
    with log.open("a") as file:
        for output in (1, 2):
            os.dup2(file.fileno(), output)
    grader.cli.main(arguments, prog_name="grader")
