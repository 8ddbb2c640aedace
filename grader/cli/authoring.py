"""`grader new` and `grader check`."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from grader.cli.options import exercises_option, json_option, print_json, progress
from grader.errors import InputError
from grader.parallel import cores, mapping
from grader.problems import Exercise, Library, Report, SpecError, starter_spec
from grader.problems import check as check_exercise
from grader.problems.library import SUFFIXES

MOST_PROCESSES = 8  # for one exercise; more would only wait for the first


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Start a spec, in the file NAME.yaml."""
    path = Path(name if name.lower().endswith(SUFFIXES) else f"{name}.yaml")
    spec = starter_spec(path.stem)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(spec)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    click.echo(f"Wrote {path}. Edit it, then try:")
    click.echo(f"  grader show {path} --solution\n  grader check {path}")


@click.command()
@click.argument("names", metavar="[EXERCISE]...", nargs=-1)
@click.option(
    "--seeds", type=click.IntRange(min=1), default=1000, show_default=True, help="How many to try."
)
@click.option("--strict", is_flag=True, help="Fail a spec for a lack of variety, too.")
@exercises_option
@json_option
def check(
    names: tuple[str, ...], seeds: int, strict: bool, folders: tuple[Path, ...], as_json: bool
) -> None:
    """Test specs over many seeds. EXERCISE is an id, a spec or a folder of specs.

    Without one, this tests the --exercises folders, or else the built-in exercises. The exit
    status is 1 if there is a finding, and 2 if a spec cannot be read.
    """
    exercises, unreadable = _read(names, folders)
    with progress(range(seeds * len(exercises)), "Checking") as bar:
        reports = _reports(exercises, seeds, strict, bar.update)
        results = list(zip(exercises, reports, strict=True))
    if as_json:
        print_json([{"exercise": exercise.id, **asdict(report)} for exercise, report in results])
    else:
        for exercise, report in results:
            _print(exercise, report)
    if unreadable:
        raise InputError("\n".join(map(str, unreadable)))
    sys.exit(not all(report.passed for _, report in results))


def _read(
    names: tuple[str, ...], folders: tuple[Path, ...]
) -> tuple[list[Exercise], list[InputError]]:
    """One spec that cannot be read does not keep the others from being tested."""
    library = Library(folders)
    wanted: list[str] = [] if names else list(library.added if folders else library.paths)
    for name in names:
        is_folder = name not in library and os.path.isdir(name)  # noqa: PTH112 (never raises)
        wanted += map(str, Library([name]).added.values()) if is_folder else [name]
    if not wanted:
        raise InputError("There is no spec to check: no file there ends in .yaml or .yml.")
    exercises, unreadable = [], []
    for name in dict.fromkeys(wanted):
        try:
            exercises.append(library.find(name))
        except InputError as error:
            unreadable.append(error)
    return exercises, unreadable


def _reports(
    exercises: list[Exercise], seeds: int, strict: bool, advance: Callable[[int], None]
) -> Iterator[Report]:
    """The cores share the exercises if there are enough of those, and otherwise the seeds."""
    if len(exercises) < max(cores(), 2):
        tick, processes = partial(advance, 1), min(cores(), MOST_PROCESSES)
        for exercise in exercises:
            yield check_exercise(exercise, seeds, tick, strict=strict, processes=processes)
        return
    check_one = partial(check_exercise, seeds=seeds, strict=strict)
    with mapping(check_one, exercises, cores(), seconds_each=0.1 + 0.002 * seeds) as reports:
        for report in reports:
            advance(seeds)
            yield report


def _print(exercise: Exercise, report: Report) -> None:
    verdict = (
        click.style("ok    ", fg="green") if report.passed else click.style("FAILED", fg="red")
    )
    click.echo(f"{verdict} {exercise.id}: {report.seeds:,} seeds, {report.distinct:,} distinct")
    for label, findings in ("", report.findings), ("advice", report.advice), ("note", report.notes):
        for one in findings:
            error = SpecError(exercise.place.file, one.line, one.field, one.message, one.seed)
            click.echo(f"{label:6} {error}")
