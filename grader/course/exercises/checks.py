"""Check and Publish as jobs. An exercise has one job of each sort; a new request replaces it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from sqlalchemy import Connection

from grader import clock
from grader.course import courses
from grader.course.courses import Actor, Role, lock
from grader.course.exercises import authoring, files, trials
from grader.course.exercises.trials import Trial
from grader.course.exercises.versions import Text
from grader.sandbox.trial import BusyError
from grader.storage import jobs
from grader.storage.database import writing
from grader.storage.jobs import Job, Lane, Run, TryAgainError

SECONDS = 120  # of the processor
REUSED_FOR = timedelta(hours=1)  # a pass could be out of date only after an upgrade


@dataclass(frozen=True)
class Check:
    job: Job

    @property
    def publishes(self) -> bool:
        return bool(self.job.arguments["publishes"])

    @property
    def outcome(self) -> Trial | None:
        """None until it has finished, and if the server failed at it."""
        result = self.job.result
        return trials.AS_JSON.validate_python(result["trial"]) if result else None

    @property
    def version(self) -> int | None:
        """The number that it published."""
        number: int | None = (self.job.result or {}).get("version")
        return number

    def is_of(self, text: Text) -> bool:
        return bool(self.job.arguments["text"] == _written(text))

    def has_just_passed(self) -> bool:
        if not (self.outcome and self.outcome.passed):
            return False
        return clock.now() - datetime.fromisoformat(self.job.result["at"]) < REUSED_FOR


def _written(text: Text) -> dict[str, Any]:
    return {"source": text.source, "files": files.listing_of(text.files)}


def _key(actor: Actor, name: str, *, publishes: bool) -> str:
    return f"{actor.course.id} {name} {'publish' if publishes else 'check'}"


def find(db: Connection, actor: Actor, name: str, *, publishes: bool) -> Check | None:
    actor.require(Role.INSTRUCTOR)
    job = _check.find(db, _key(actor, name, publishes=publishes))
    return Check(job) if job else None


def of_exercise(db: Connection, actor: Actor, name: str) -> list[Check]:
    """The latest first."""
    found = (find(db, actor, name, publishes=each) for each in (True, False))
    return sorted(filter(None, found), key=lambda check: check.job.id, reverse=True)


def cancel(db: Connection, actor: Actor, name: str) -> None:
    actor.require(Role.INSTRUCTOR)
    for publishes in (True, False):
        _check.cancel(db, _key(actor, name, publishes=publishes))


def start(db: Connection, actor: Actor, name: str, text: Text, *, publishes: bool) -> None:
    """Check a text that has been saved. The same request again joins the one that is under way."""
    key = _key(actor, name, publishes=publishes)
    with writing(db):
        lock(db, actor.course)
        earlier = find(db, actor, name, publishes=publishes)
        if earlier and earlier.is_of(text) and not earlier.job.is_finished:
            return
        _check.cancel(db, key)
        who = {"course_id": actor.course.id, "account_id": actor.account_id}
        what = {"name": name, "text": _written(text), "topic": text.topic, "publishes": publishes}
        _check.add(db, who | what, key=key, course_id=actor.course.id)


def publish(db: Connection, actor: Actor, name: str, text: Text) -> int | None:
    """The version's number if this text has just passed its check. Otherwise a job is started."""
    passed = _recent_pass(db, actor, name, text)
    if passed is None:
        start(db, actor, name, text, publishes=True)
        return None
    text.parse(name)  # now, so that it is cached by the time that others wait for the lock
    with writing(db):
        lock(db, actor.course)
        earlier = find(db, actor, name, publishes=True)
        if earlier and not earlier.is_of(text):  # or its older text could follow this one
            _check.cancel(db, _key(actor, name, publishes=True))
        return authoring.publish(db, actor, name, text, passed.advice).number


def _recent_pass(db: Connection, actor: Actor, name: str, text: Text) -> Trial | None:
    checks = of_exercise(db, actor, name)
    return next(
        (each.outcome for each in checks if each.is_of(text) and each.has_just_passed()), None
    )


@jobs.task("check spec", Lane.CHECKS, tries=2)
def _check(
    run: Run,
    course_id: int,
    account_id: int | None,
    name: str,
    text: dict[str, Any],
    topic: str,
    publishes: bool,
) -> dict[str, Any]:
    actor = Actor(courses.get(run.db, course_id), account_id)
    checked = Text(text["source"], files.load(run.db, text["files"]), topic)
    # Publish may have been pressed while Check was running.
    tried = (publishes and _recent_pass(run.db, actor, name, checked)) or _try(run, name, checked)
    result = {
        "trial": trials.AS_JSON.dump_python(tried, mode="json"),
        "at": clock.now().isoformat(),
    }
    if publishes and tried.passed:
        checked.parse(name)
        with writing(run.db):
            lock(run.db, actor.course)  # before the job's row, in the order that requests take them
            with run.writing():
                version = authoring.publish(run.db, actor, name, checked, tried.advice)
        result["version"] = version.number
    return result


def _try(run: Run, name: str, text: Text) -> Trial:
    seeds = count(1)
    request = trials.Request(name, text.source, text.files, SECONDS)
    try:
        return trials.run(request, lambda: run.report(next(seeds), trials.SEEDS, "seeds"))
    except BusyError as error:
        raise TryAgainError(str(error)) from error
