"""The course's exercises: listing, starting, uploading, renaming and removing them."""

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue

from grader.course.exercises import authoring, previews, removing, uploads, versions
from grader.course.exercises.authoring import Spec
from grader.course.exercises.versions import BUILT_INS
from grader.errors import NotFoundError, RefusedError
from grader.problems import draw
from grader.problems.files import FILE_SUFFIXES
from grader.problems.library import SUFFIXES
from grader.problems.vocabulary import vocabulary
from grader.web import sheets
from grader.web.access import MIB, Rule, allow
from grader.web.forms import Form, line
from grader.web.pages import download, go, page, whole_number
from grader.web.posts import stale
from grader.web.practice import by_topic
from grader.web.staff import editor
from grader.web.visit import Visit

blueprint = Blueprint("exercises", __name__)

MAX_UPLOAD = 12 * MIB


@blueprint.app_template_test("built_in")
def is_built_in(name: str) -> bool:
    return name in BUILT_INS


class NameForm(Form):
    name = line("Name", "Letters, digits and hyphens, like two-dice.", autocapitalize="none")


@blueprint.get("/exercises")
@allow(Rule.INSTRUCTOR)
def index(visit: Visit) -> ResponseReturnValue:
    specs = authoring.of_course(visit.db, visit.actor)
    replaced = {spec.name for spec in specs if spec.own}
    topics = by_topic(BUILT_INS.outlines)
    return page("staff/exercises.html", specs=specs, replaced=replaced, topics=topics)


@blueprint.route("/new-exercise", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def new(visit: Visit) -> ResponseReturnValue:
    name = request.args.get("from")
    model = authoring.get(visit.db, visit.actor, name) if name else None
    form = NameForm(name=name)
    if form.is_valid_post():
        with form.reporting():
            authoring.start(visit.db, visit.actor, form.name.data, name)
            return go(".edit", name=form.name.data)
    return page("staff/exercise_new.html", form=form, model=model)


@blueprint.route("/upload-exercises", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=MAX_UPLOAD)
def upload(visit: Visit) -> ResponseReturnValue:
    form = Form()
    if form.is_valid_post():
        with form.reporting():
            sent, overwrite = editor.chosen_files("files"), "replace" in request.form
            names = uploads.save(visit.db, visit.actor, sent, overwrite=overwrite)
            if len(names) == 1:
                return go(".edit", f"The spec is uploaded as {names[0]}.", name=names[0])
            return go(".index", f"{len(names)} specs are uploaded. Open a draft to publish it.")
    return page("staff/exercise_upload.html", form=form, suffixes=SUFFIXES + FILE_SUFFIXES)


@blueprint.route("/exercises/<name>", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=MAX_UPLOAD)
def edit(visit: Visit, name: str) -> ResponseReturnValue:
    return editor.act(visit, name) if request.method == "POST" else editor.show(visit, name)


@blueprint.get("/spec-words")
@allow(Rule.INSTRUCTOR)
def words(visit: Visit) -> ResponseReturnValue:
    """What the editor completes and explains."""
    return jsonify([word._asdict() for word in vocabulary()])


@blueprint.route("/exercises/<name>/preview", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def preview(visit: Visit, name: str) -> ResponseReturnValue:
    """The published exercise, which has passed its check and so needs no process of its own."""
    spec = authoring.get(visit.db, visit.actor, name)
    seed = editor.read_seed(request.args.get("seed"))
    problem = draw(versions.current(visit.db, visit.actor.course, name), seed)
    return page(
        "staff/exercise_preview.html",
        spec=spec,
        shown=sheets.shown(previews.preview(problem, sheets.posted())),
        seed=seed,
        other_seed=editor.other_seed(),
    )


@blueprint.get("/exercises/<name>/history")
@allow(Rule.INSTRUCTOR)
def history(visit: Visit, name: str) -> ResponseReturnValue:
    spec = authoring.get(visit.db, visit.actor, name)
    number, changes = whole_number("version") or len(spec.history), []
    if number > 1:
        old, new = (authoring.text_of_version(visit.db, spec, n) for n in (number - 1, number))
        changes = editor.changes(old, new)
    return page("staff/exercise_history.html", spec=spec, number=number, changes=changes)


@blueprint.get("/exercises/<name>/download")
@allow(Rule.INSTRUCTOR)
def download_spec(visit: Visit, name: str) -> ResponseReturnValue:
    """The spec, or the `file` beside it that the address names."""
    text = editor.opened_text(visit, authoring.get(visit.db, visit.actor, name))
    if (file := request.args.get("file")) is None:
        return editor.spec_download(name, text)
    if file not in text.files:
        raise NotFoundError("There is no such file beside this spec.")
    return download(file, "application/octet-stream", [text.files[file]])


@blueprint.route("/exercises/<name>/manage", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def manage(visit: Visit, name: str) -> ResponseReturnValue:
    """Its own form renames the exercise."""
    spec, form = authoring.get(visit.db, visit.actor, name), NameForm(name=name)
    if form.is_valid_post():
        with form.reporting():
            removing.rename(visit.db, visit.actor, name, form.name.data)
            return go(".edit", f"{name} is now called {form.name.data}.", name=form.name.data)
    uses = authoring.uses(visit.db, visit.actor, name)
    return page("staff/exercise_manage.html", spec=spec, form=form, uses=uses, state=_state(spec))


def _state(spec: Spec) -> stale.Values:
    return {**editor.shown_values(spec), "versions": str(len(spec.history))}


def _require_unchanged(visit: Visit, name: str) -> None:
    if stale.changed(_state(authoring.get(visit.db, visit.actor, name))):
        raise RefusedError(f"Nothing was done: {name} was changed after you opened that page.")


@blueprint.post("/exercises/<name>/remove")
@allow(Rule.INSTRUCTOR)
def remove(visit: Visit, name: str) -> ResponseReturnValue:
    _require_unchanged(visit, name)
    removing.remove(visit.db, visit.actor, name)
    return go(".index", f"Your exercise {name} is removed.")


@blueprint.post("/exercises/<name>/restore")
@allow(Rule.INSTRUCTOR)
def restore(visit: Visit, name: str) -> ResponseReturnValue:
    _require_unchanged(visit, name)
    removing.restore_built_in(visit.db, visit.actor, name)
    return go(".edit", "This course uses the built-in again.", name=name)
