"""`grader regrade`."""

from pathlib import Path
from typing import Any

import click

from grader.cli.options import course_option, data_option, json_option, print_json
from grader.course import courses
from grader.course.assignments import assignments
from grader.course.courses import Actor
from grader.course.grades import regrading
from grader.errors import InputError
from grader.storage import upgrading
from grader.storage.database import writing


@click.command()
@click.argument("exercise")
@course_option
@data_option
@click.option("--assignment", help="Only in the assignment of this title or id.")
@click.option("--apply", is_flag=True, help="Save the result. Without this, it is a preview.")
@click.option("--may-fall", is_flag=True, help="Let scores fall; otherwise the higher one stays.")
@json_option
def regrade(
    exercise: str,
    course: str,
    data: Path,
    assignment: str | None,
    apply: bool,
    may_fall: bool,
    as_json: bool,
) -> None:
    """Mark EXERCISE's submissions again by its latest version."""
    with upgrading.connect(data) as db:
        actor = Actor(courses.find(db, course))
        chosen = assignments.named(db, actor.course, assignment)
        items = [item for each in chosen for item in each.items if item.name == exercise]
        if not items:
            raise InputError(f"{exercise} is not assigned there.")
        plans = [regrading.plan(db, actor, item) for item in items]
        changes = [change for plan in plans for change in regrading.changes(db, actor, plan)]
        if apply:
            with writing(db):
                for plan in plans:
                    regrading.apply(db, actor, plan, may_fall=may_fall)
    if faults := [fault for plan in plans for fault in plan.faults]:
        click.echo(f"{len(faults)} problems keep their marks: {faults[0]}", err=True)
    rows = [_row(change, may_fall) for change in changes]
    if as_json:
        print_json(rows)
        return
    for row in rows:
        click.echo("{student}: {before:g} → {regraded:g}, of which {after:g} counts".format(**row))
    ending = "Saved." if apply else "Nothing is saved until you add --apply."
    click.echo(f"{len(rows)} scores differ. {ending}")


def _row(change: regrading.Change, may_fall: bool) -> dict[str, Any]:
    return {
        "student": change.student.login,
        "before": round(change.before, 2),
        "regraded": round(change.after, 2),
        "after": round(change.after if may_fall else max(change.before, change.after), 2),
        "overridden": change.overridden,
    }
