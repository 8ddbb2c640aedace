"""The `grader` command."""

import gc
import io
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

import click

from grader.errors import InputError

# A command's module is imported only when it runs, so that those of the first group, and the
# help, load no database or server. They start quickly, and work on Windows.
GROUPS = {
    "Commands": {
        "list": ("browse.list_exercises", "List the exercises."),
        "show": ("browse.show", "Show one problem, and its solution if asked."),
        "practice": ("practice.practice", "Practise in the terminal."),
        "new": ("authoring.new", "Start a spec."),
        "check": ("authoring.check", "Test specs over many seeds."),
        "worksheet": ("worksheet.worksheet", "Make a printable sheet for each student."),
        "grade": ("grade.grade", "Mark a table of answers."),
    },
    "Commands that use the database": {
        "serve": ("serve.serve", "Run the web service."),
        "worker": ("worker.worker", "Run jobs only, beside the web service."),
        "demo": ("demo.demo", "Fill an empty data folder with a sample course."),
        "roster": ("roster.roster", "Enrol students, and make their activation links."),
        "sync": ("sync.sync", "Publish a folder of specs to a course."),
        "regrade": ("regrade.regrade", "Mark an exercise again after mending its key."),
        "export": ("export.export", "Write out grades, submissions or one student's data."),
        "reset-password": ("accounts.reset_password", "Make a link that sets a password."),
        "erase": ("erase.erase", "Erase one student's data."),
        "backup": ("backup.backup", "Write everything to one file."),
        "restore": ("backup.restore", "Bring a backup back."),
        "lti": ("lti.lti", "Register learning platforms."),
    },
}
COMMANDS = {name: home for group in GROUPS.values() for name, (home, _) in group.items()}


class BadInput(click.ClickException):
    exit_code = 2


def _imported(name: str) -> ModuleType:
    """Imports without collecting garbage, which finds none and takes a seventh of the time."""
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
            gc.freeze()
        finally:
            gc.enable()
    return sys.modules[name]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(_imported(f"{__name__}.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name, summary) for name, (_, summary) in group.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bayes-grader", prog_name="grader")
def main() -> None:
    """Set, mark and explain problems on probability and Bayesian networks."""
    # On Windows, redirected output is in a code page that lacks the letters of many names.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
