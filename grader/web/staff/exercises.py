"""The course's exercises: listing, starting, editing, trying and publishing them."""

import re
from difflib import unified_diff
from secrets import randbelow
from threading import BoundedSemaphore
from typing import Any

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from grader.course.exercises import authoring, previews, versions
from grader.course.exercises.authoring import Spec
from grader.course.exercises.versions import BUILT_INS
from grader.errors import InputError, RefusedError
from grader.problems import MAX_SEED, draw
from grader.sandbox import trial
from grader.sandbox.trial import Trial
from grader.web import sheets
from grader.web.access import MIB, Rule, allow
from grader.web.forms import Form, line
from grader.web.pages import download, go, page, whole_number
from grader.web.practice import by_topic
from grader.web.visit import Visit

blueprint = Blueprint("exercises", __name__)

PREVIEW_SECONDS = 30
CHECK_SECONDS = 55  # a proxy gives up after a minute
# A trial holds a thread while it waits, and the worker's other threads are for students.
TRIALS = BoundedSemaphore(2)
BUSY = "The server is busy trying other specs. Try again in a moment."


class NameForm(Form):
    name = line("Name", "Letters, digits and hyphens, like two-dice.", autocapitalize="none")


@blueprint.get("/exercises")
@allow(Rule.INSTRUCTOR)
def index(visit: Visit) -> ResponseReturnValue:
    specs = authoring.of_course(visit.db, visit.actor.course)
    replaced = {spec.name for spec in specs if spec.own}
    return page("staff/exercises.html", specs=specs, replaced=replaced, topics=by_topic(BUILT_INS))


@blueprint.route("/new-exercise", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def new(visit: Visit) -> ResponseReturnValue:
    name = request.args.get("from")
    model = authoring.get(visit.db, visit.actor.course, name) if name else None
    form = NameForm(name=name)
    if form.is_valid_post():
        with form.reporting():
            authoring.start(visit.db, visit.actor, form.name.data, name)
            return go(".edit", name=form.name.data)
    return page("staff/exercise_new.html", form=form, model=model)


@blueprint.route("/upload-exercises", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=2 * MIB)
def upload(visit: Visit) -> ResponseReturnValue:
    form = Form()
    if form.is_valid_post():
        with form.reporting():
            sent = request.files.getlist("files")
            files = [authoring.read_file(f.filename, f.read()) for f in sent if f.filename]
            if not files:
                raise InputError("Choose a file.")
            authoring.upload(visit.db, visit.actor, files, replace="replace" in request.form)
            if len(files) == 1:
                return go(".edit", "The file is uploaded.", name=files[0][0])
            return go(".index", f"{len(files)} files are uploaded. Open a draft to publish it.")
    return page("staff/exercise_upload.html", form=form)


@blueprint.route("/exercises/<name>", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, keeps_text=True, max_bytes=MIB)
def edit(visit: Visit, name: str) -> ResponseReturnValue:
    """Posts are the text, with what to do once it is saved, or answers to the preview."""
    action = request.form.get("and-then")
    if action is None:
        spec = authoring.get(visit.db, visit.actor.course, name)
        return _editor(visit, spec, _chosen_text(spec), "preview")
    source = authoring.clean(request.form.get("source", ""))
    try:
        authoring.save(visit.db, visit.actor, name, source, request.form.get("based-on"))
    except InputError as error:
        spec = authoring.look_up(visit.db, visit.actor.course, authoring.checked_name(name))
        status = 409 if isinstance(error, RefusedError) else 400
        return _editor_page(visit, spec, source, status, refusal=f"Not saved. {error}")
    return _editor(visit, authoring.look_up(visit.db, visit.actor.course, name), source, action)


def _chosen_text(spec: Spec) -> str:
    number = _version_number()
    return spec.version(number).source if number else spec.text


def _version_number() -> int | None:
    """Not from the form, whose fields are named by the spec's author."""
    return request.args.get("version", type=int)


def _seed() -> int:
    text = request.args.get("seed", "").strip() or "1"
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) > MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    return int(text)


def _editor(visit: Visit, spec: Spec, source: str, action: str) -> ResponseReturnValue:
    check = action in ("check", "publish")
    seconds = CHECK_SECONDS if check else PREVIEW_SECONDS
    answers = {} if "and-then" in request.form else sheets.posted()
    if not TRIALS.acquire(blocking=False):
        return _editor_page(visit, spec, source, 503, refusal=BUSY)
    try:
        tried = trial.run(trial.Request(spec.name, source, seconds, _seed(), answers, check))
    finally:
        TRIALS.release()
    if action != "publish":
        return _editor_page(visit, spec, source, 200, tried)
    if not tried.passed:
        return _editor_page(visit, spec, source, 400, tried, "Not published: it failed its check.")
    version = authoring.publish(visit.db, visit.actor, spec.name, source)
    return go(".edit", f"Version {version.number} is published.", name=spec.name)


def _editor_page(
    visit: Visit,
    spec: Spec,
    source: str,
    status: int,
    tried: Trial | None = None,
    refusal: str = "",
) -> Response:
    return page(
        "staff/exercise.html",
        status,
        spec=spec,
        source=source,
        lines=source.split("\n"),
        version=_version_number(),
        uses=authoring.uses(visit.db, visit.actor.course, spec.name),
        tried=tried,
        refusal=refusal,
        shown=sheets.shown(tried.preview) if tried and tried.preview else None,
        was_saved="and-then" in request.form and source == spec.text,
        **_seeds(),
    )


def _seeds() -> dict[str, Any]:
    return {"seed": _seed(), "other_seed": randbelow(1_000_000)}


@blueprint.route("/exercises/<name>/preview", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def preview(visit: Visit, name: str) -> ResponseReturnValue:
    """The published exercise, which has passed its check and so needs no process of its own."""
    spec = authoring.get(visit.db, visit.actor.course, name)
    problem = draw(versions.current(visit.db, visit.actor.course, name), _seed())
    shown = sheets.shown(previews.preview(problem, sheets.posted()))
    return page("staff/exercise_preview.html", spec=spec, shown=shown, **_seeds())


@blueprint.get("/exercises/<name>/history")
@allow(Rule.INSTRUCTOR)
def history(visit: Visit, name: str) -> ResponseReturnValue:
    spec = authoring.get(visit.db, visit.actor.course, name)
    number = whole_number("version") or len(spec.history)
    changes: list[str] = []
    if number > 1:
        old, new = (spec.version(n).source.splitlines() for n in (number - 1, number))
        changes = list(unified_diff(old, new, lineterm="", n=2))[2:]
    return page("staff/exercise_history.html", spec=spec, number=number, changes=changes)


@blueprint.get("/exercises/<name>/download")
@allow(Rule.INSTRUCTOR)
def download_spec(visit: Visit, name: str) -> ResponseReturnValue:
    source = _chosen_text(authoring.get(visit.db, visit.actor.course, name))
    return download(f"{name}.yaml", "application/yaml", [source.encode()])


@blueprint.post("/exercises/<name>/discard")
@allow(Rule.INSTRUCTOR)
def discard(visit: Visit, name: str) -> ResponseReturnValue:
    authoring.discard(visit.db, visit.actor, authoring.get(visit.db, visit.actor.course, name).name)
    return go(".index", f"The draft of {name} is discarded.")
