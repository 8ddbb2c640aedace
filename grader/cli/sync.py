"""`grader sync`."""

import logging
import sys
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

import click
from sqlalchemy import Connection

from grader.cli.options import course_option, data_option, json_option, print_json
from grader.course import courses
from grader.course.courses import Actor
from grader.course.exercises import authoring, checks, trials
from grader.course.exercises.authoring import Spec
from grader.course.exercises.files import listing_of
from grader.course.exercises.versions import Entry, Text
from grader.errors import InputError
from grader.problems import Finding, InternalError, Library, SpecError
from grader.problems.files import files_named_in
from grader.problems.library import FilesBeside, folder_topic, read_source
from grader.quoting import shorten
from grader.storage import upgrading
from grader.storage.database import writing

CHECK_SECONDS = 600


class Status(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    OLDER = "older"
    FAILED = "failed"
    UNREADABLE = "unreadable"
    ERROR = "error"  # of the grader


EXIT_STATUS = {Status.OLDER: 1, Status.FAILED: 1, Status.ERROR: 1, Status.UNREADABLE: 2}


@dataclass
class Outcome:
    exercise: str
    file: str
    status: Status
    version: int | None = None  # the one that has the file's text
    findings: list[Finding] = field(default_factory=list)
    regrade: list[str] = field(default_factory=list)  # assignments marked by an earlier version
    advice: list[str] = field(default_factory=list)
    replaces_built_in: bool = False  # which the course has used until now
    assigned: list[str] = field(default_factory=list)  # assignments that get the new version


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

    The pictures and networks that a spec names are taken from its folder.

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
            outcomes.append(_sync(db, actor, path, folder, dry_run, revert))
            if not as_json:
                _print(outcomes[-1], actor.course.short_name, dry_run)
    if as_json:
        print_json([asdict(outcome) for outcome in outcomes])
    else:
        passed = sum(outcome.status in (Status.NEW, Status.CHANGED) for outcome in outcomes)
        verb = "Nothing was saved. Would publish" if dry_run else "Published"
        click.echo(f"{verb} {passed} of {len(outcomes)}.")
    sys.exit(max(EXIT_STATUS.get(outcome.status, 0) for outcome in outcomes))


def _sync(
    db: Connection, actor: Actor, path: Path, folder: Path, dry_run: bool, revert: bool
) -> Outcome:
    try:
        spec = authoring.look_up(db, actor, authoring.checked_name(path.stem))
        text = _read(path, folder, spec)
    except InputError as error:
        fault = Finding(str(getattr(error, "message", error)), "", None, None)
        return Outcome(path.stem, str(path), Status.UNREADABLE, findings=[fault])
    name, same = spec.name, _same_version(db, spec, text)
    if same and same is spec.own and _keeps_topic(spec, text):
        return Outcome(name, str(path), Status.UNCHANGED, same.number)
    if same and same is not spec.own and not revert:  # or an edit on the web would be undone
        return Outcome(name, str(path), Status.OLDER, same.number)
    try:
        tried = trials.run(trials.Request(name, text.source, text.files, CHECK_SECONDS))
    except InternalError:
        logging.getLogger("grader").exception("The check of %s failed", name)
        return Outcome(name, str(path), Status.ERROR)
    if not tried.passed:
        status = Status.FAILED if tried.is_readable else Status.UNREADABLE
        return Outcome(name, str(path), status, findings=tried.findings)
    outcome = Outcome(name, str(path), Status.CHANGED if spec.own else Status.NEW)
    outcome.advice, outcome.replaces_built_in = tried.advice, spec.is_built_in and not spec.own
    if not dry_run:
        with writing(db):
            outcome.version = authoring.publish(db, actor, name, text, tried.advice).number
            checks.cancel(db, actor, name)  # or an earlier Publish could follow this one
    uses = authoring.uses(db, actor, name)
    outcome.assigned = [use.title for use in uses]
    outcome.regrade = [use.title for use in uses if use.behind and not dry_run]
    return outcome


def _read(path: Path, folder: Path, spec: Spec) -> Text:
    """A spec whose folder gives it no topic keeps the one that it has in the course."""
    source, topic = authoring.clean(read_source(path)), folder_topic(path, [folder])
    files = files_named_in(source, FilesBeside(path))
    return Text(source, files, spec.text.topic if topic == "other" else topic)


def _same_version(db: Connection, spec: Spec, text: Text) -> Entry | None:
    """The latest of the course's own versions that has this source and these files."""
    listing = listing_of(text.files)
    alike = (entry for entry in spec.history if not entry.built_in and entry.files == listing)
    return next((e for e in alike if authoring.text_of_version(db, spec, e.number) == text), None)


def _keeps_topic(spec: Spec, text: Text) -> bool:
    """Moving a file to another folder changes the topic of a spec that names none."""
    assert spec.published
    return text.parse(spec.name, published=True).topic == spec.published.topic


def _print(outcome: Outcome, course: str, dry_run: bool) -> None:
    notes = [
        str(SpecError(outcome.file, f.line, f.field, f.message, f.seed)) for f in outcome.findings
    ]
    if outcome.status is Status.OLDER:
        notes.append("The course has a later version. Download that, or add --revert.")
    if outcome.status is Status.ERROR:
        notes.append("The grader failed while checking it. This is not a fault of the spec.")
    if outcome.replaces_built_in:
        titles = ", ".join(f"“{shorten(title)}”" for title in outcome.assigned)
        where = f", which is assigned in {titles}" if titles else ""
        notes.append(f"It {'would replace' if dry_run else 'replaces'} the built-in{where}.")
    notes += [f"Advice: {advice}" for advice in outcome.advice]
    if outcome.regrade:
        command = f"grader regrade {outcome.exercise} --course {course}"
        notes.append(f"Problems that are issued keep their old key until: {command}")
    version = f", version {outcome.version}" if outcome.version else ""
    click.echo(f"{outcome.status:11}{shorten(outcome.exercise, 70)}{version}")
    for note in notes:
        click.echo(f"{'':11}{note}")
