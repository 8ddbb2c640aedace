"""`grader regrade`."""

from pathlib import Path
from typing import Any

import click
from sqlalchemy import Connection

from grader.cli.options import course_option, data_option, json_option, print_json
from grader.course import courses
from grader.course.assignments import assignments
from grader.course.assignments.assignments import Item
from grader.course.courses import Actor
from grader.course.grades import regrades
from grader.course.grades.regrades import Change
from grader.errors import InputError
from grader.storage import upgrading


@click.command()
@click.argument("exercise")
@course_option
@data_option
@click.option("--assignment", help="Only in the assignment of this title or id.")
@click.option("--apply", is_flag=True, help="Save the result. Without this, it is a preview.")
@click.option("--may-fall", is_flag=True, help="Let scores fall; otherwise the higher one stays.")
@click.option("--give", multiple=True, metavar="PART", help="Give everyone this part; or none.")
@json_option
def regrade(
    exercise: str,
    course: str,
    data: Path,
    assignment: str | None,
    apply: bool,
    may_fall: bool,
    give: tuple[str, ...],
    as_json: bool,
) -> None:
    """Mark EXERCISE's submissions again by its latest version."""
    with upgrading.connect(data) as db:
        actor = Actor(courses.find(db, course))
        chosen = assignments.named(db, actor.course, assignment)
        items = [item for each in chosen for item in each.items if item.name == exercise]
        if not items:
            raise InputError(f"{exercise} is not assigned there.")
        given = [part for part in give if part != "none"] if give else None
        changes = [
            each for item in items for each in _regrade(db, actor, item, given, apply, may_fall)
        ]
    rows = [_row(change, may_fall) for change in changes]
    if as_json:
        print_json(rows)
        return
    for row in rows:
        click.echo("{student}: {before:g} → {regraded:g}, of which {after:g} counts".format(**row))
    ending = "Saved." if apply else "Nothing is saved until you add --apply."
    click.echo(f"{len(rows)} scores differ. {ending}")


def _regrade(
    db: Connection, actor: Actor, item: Item, given: list[str] | None, apply: bool, may_fall: bool
) -> list[Change]:
    """With `apply`, it goes on to the students who submit meanwhile, and lists what it saved."""
    regrade = regrades.start(db, actor, item, given)
    regrades.preview(db, actor, regrade, _quietly)
    for reason, count in regrades.get(db, actor, regrade.id).unfit.items():
        click.echo(f"{count} problems keep their marks: {reason}", err=True)
    if not apply:
        return regrades.changes(db, actor, regrade)
    saved: list[Change] = []
    next_id: int | None = regrade.id
    while next_id:
        regrade = regrades.accept(db, actor, next_id, may_fall=may_fall)
        regrades.apply(db, actor, regrade, _quietly)
        saved += [change for change in regrades.changes(db, actor, regrade) if change.is_applied]
        next_id = regrades.follow_up(db, regrade)
    return saved


def _quietly(_done: int, _total: int) -> None:
    """The command prints only its result."""


def _row(change: Change, may_fall: bool) -> dict[str, Any]:
    before, after = change.before or 0.0, change.after or 0.0
    return {
        "student": change.student.login,
        "before": before,
        "regraded": after,
        "after": after if may_fall else max(before, after),
        "overridden": change.is_overridden,
    }
