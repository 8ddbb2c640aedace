"""The `grader` command."""

from importlib import import_module
from typing import Any

import click

from grader.errors import InputError

# Each command's module is imported only when it runs, so that `grader show` loads no database.
COMMANDS = {
    "list": "browse.list_exercises",
    "show": "browse.show",
    "practice": "practice.practice",
    "new": "authoring.new",
    "check": "authoring.check",
    "grade": "grade.grade",
    "worksheet": "worksheet.worksheet",
    "serve": "serve.serve",
    "demo": "demo.demo",
    "sync": "sync.sync",
    "roster": "roster.roster",
    "reset-password": "accounts.reset_password",
    "export": "export.export",
    "regrade": "regrade.regrade",
    "erase": "erase.erase",
    "backup": "backup.backup",
    "restore": "backup.restore",
    "lti": "lti.lti",
}


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bayes-grader", prog_name="grader")
def main() -> None:
    """Set, mark and explain problems on probability and Bayesian networks."""
