"""What the fork server holds ready. Importing this changes the process, so no test does."""

import gc
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import grader.cli.serve
import tests.support.forking  # noqa: F401 (each child unpickles a function of it)
from grader.problems import Library
from grader.sandbox.python.running import why_unconfined
from grader.storage import upgrading
from grader.web import create_app
from grader.web.settings import Settings
from tests.support import shortcuts

shortcuts.compile_once(setattr)
shortcuts.migrate_once(setattr)
with TemporaryDirectory() as folder:
    os.environ.pop("GRADER_DATABASE_URL", None)  # of the test that happens to be first
    with upgrading.connect(Path(folder), create=True) as db:
        templates = create_app(Settings(db.engine.url, "unused")).jinja_env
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
