"""`grader sync`."""

import sys
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

import click
from sqlalchemy import Connection

from grader.cli.options import course_option, data_option, json_option, print_json
from grader.course import courses
from grader.course.courses import Actor
from grader.course.exercises import authoring
from grader.errors import InputError
from grader.problems import Finding, Library, SpecError
from grader.problems.library import MAX_BYTES
from grader.quoting import shorten
from grader.sandbox import trial
from grader.storage import upgrading

CHECK_SECONDS = 600


class Status(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    OLDER = "older"
    FAILED = "failed"
    UNREADABLE = "unreadable"


EXIT_STATUS = {Status.OLDER: 1, Status.FAILED: 1, Status.UNREADABLE: 2}


@dataclass
class Outcome:
    exercise: str
    file: str
    status: Status
    version: int | None = None  # the one that has the file's text
    findings: list[Finding] = field(default_factory=list)
    regrade: list[str] = field(default_factory=list)  # assignments marked by an earlier version


@click.command()
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@course_option
@data_option
@click.option("--dry-run", is_flag=True, help="Check the specs, and publish nothing.")
@click.option("--revert", is_flag=True, help="Also publish a file that is an earlier version.")
@json_option
def sync(folder: Path, course: str, data: Path, dry_run: bool, revert: bool, as_json: bool) -> None:
    """Publish the specs in DIR that are new or changed, and pass their check.

    The exit status is 1 if a spec fails its check or is an earlier version, and 2 if one cannot
    be read. The others are published all the same, and nothing is ever deleted.
    """
    paths = list(Library([folder]).added.values())
    if not paths:
        raise InputError(f"There is no spec in {folder}: no file there ends in .yaml or .yml.")
    outcomes = []
    with upgrading.connect(data) as db:
        actor = Actor(courses.find(db, course))
        for path in paths:
            outcomes.append(_sync(db, actor, path, dry_run, revert))
            if not as_json:
                _print(outcomes[-1], actor.course.short_name)
    if as_json:
        print_json([asdict(outcome) for outcome in outcomes])
    else:
        passed = sum(outcome.status in (Status.NEW, Status.CHANGED) for outcome in outcomes)
        verb = "Nothing was saved. Would publish" if dry_run else "Published"
        click.echo(f"{verb} {passed} of {len(outcomes)}.")
    sys.exit(max(EXIT_STATUS.get(outcome.status, 0) for outcome in outcomes))


def _sync(db: Connection, actor: Actor, path: Path, dry_run: bool, revert: bool) -> Outcome:
    try:
        name, source = _read(path)
    except InputError as error:
        fault = Finding(str(getattr(error, "message", error)), "", None, None)
        return Outcome(path.stem, str(path), Status.UNREADABLE, findings=[fault])
    spec = authoring.look_up(db, actor.course, name)
    same = next((v for v in spec.history if v.source == source and not v.built_in), None)
    if same and same is spec.own:
        return Outcome(name, str(path), Status.UNCHANGED, same.number)
    if same and not revert:  # or a key that was mended in the editor would be undone
        return Outcome(name, str(path), Status.OLDER, same.number)
    tried = trial.run(trial.Request(name, source, CHECK_SECONDS, check=True))
    if not tried.passed:
        status = Status.FAILED if tried.is_readable else Status.UNREADABLE
        return Outcome(name, str(path), status, findings=tried.findings)
    outcome = Outcome(name, str(path), Status.CHANGED if spec.own else Status.NEW)
    if not dry_run:
        outcome.version = authoring.publish(db, actor, name, source).number
        outcome.regrade = [
            use.title for use in authoring.uses(db, actor.course, name) if use.behind
        ]
    return outcome


def _read(path: Path) -> tuple[str, str]:
    try:
        with path.open("rb") as file:
            return authoring.read_file(path.name, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from error


def _print(outcome: Outcome, course: str) -> None:
    notes = [
        str(SpecError(outcome.file, f.line, f.field, f.message, f.seed)) for f in outcome.findings
    ]
    if outcome.status is Status.OLDER:
        notes.append("The course has a later version. Download that, or add --revert.")
    if outcome.regrade:
        command = f"grader regrade {outcome.exercise} --course {course}"
        notes.append(f"Problems that are issued keep their old key until: {command}")
    version = f", version {outcome.version}" if outcome.version else ""
    click.echo(f"{outcome.status:11}{shorten(outcome.exercise, 70)}{version}")
    for note in notes:
        click.echo(f"{'':11}{note}")
