"""`grader` in this process."""

from click.testing import CliRunner

from grader.cli import main


def grader(*arguments, status=0, **options):
    """What the command printed or, if it is meant to fail, its message."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout
