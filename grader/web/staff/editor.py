"""The editor's page. It is one form, so that whichever button is pressed, the text goes along."""

import logging
import re
from dataclasses import dataclass, replace
from difflib import unified_diff
from secrets import randbelow
from threading import BoundedSemaphore

from flask import Response, flash, get_flashed_messages, request
from flask.typing import ResponseReturnValue

from grader.course.exercises import authoring, checks, files, trials, uploads
from grader.course.exercises.authoring import Spec
from grader.course.exercises.checks import Check
from grader.course.exercises.previews import Fields
from grader.course.exercises.trials import Trial
from grader.course.exercises.uploads import Upload
from grader.course.exercises.versions import Text
from grader.errors import InputError
from grader.problems import MAX_SEED, InternalError
from grader.problems.files import FILE_SUFFIXES, PICTURE_SUFFIXES, files_named_in
from grader.sandbox.trial import BusyError
from grader.web import sheets
from grader.web.pages import download, go, page
from grader.web.posts import stale
from grader.web.visit import Visit

log = logging.getLogger("grader")

# The preview's answers are named by their parts, and no part's name has a hyphen.
TEXT, FILES, ACTION = "spec-text", "spec-files", "and-then"
SAVING = ("save", "check", "publish")
PREVIEW_SECONDS = 10
# A preview holds a thread while it waits, and the worker's other threads are for students.
PREVIEWS = BoundedSemaphore(2)

OUR_FAULT = (
    "The grader failed while it drew the preview. This is a fault of the server, not of your "
    "spec. Its operator can find the id {} in the log."
)
CHANGED = (
    "Nothing was done, because another text or file was saved after you opened this page. "
    "If you go on, what is in the box takes its place."
)
UPDATED = "Nothing was done, because this changed after you opened the page. It is now up to date."
GONE = "Nothing was done, because this exercise was renamed or removed. Saving makes it anew."


def read_seed(text: str | None) -> int:
    text = (text or "").strip() or "1"
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) > MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    return int(text)


def other_seed() -> int:
    return randbelow(1_000_000)


def version_number() -> int | None:
    """Not from the form, whose fields are named by the spec's author."""
    return request.args.get("version", type=int)


def opened_text(visit: Visit, spec: Spec) -> Text:
    """The version that the address names, or else the latest text."""
    number = version_number()
    return authoring.text_of_version(visit.db, spec, number) if number else spec.text


def shown_values(spec: Spec) -> stale.Values:
    return {TEXT: spec.text.source, FILES: str(files.listing_of(spec.text.files))}


def chosen_files(field: str) -> list[Upload]:
    return [(each.filename, each.read()) for each in request.files.getlist(field) if each.filename]


def changes(old: Text, new: Text) -> list[str]:
    """The lines that differ, as a unified diff, and then the files that do."""
    lines = unified_diff(old.source.splitlines(), new.source.splitlines(), lineterm="", n=2)
    differing = {name for name, _ in old.files.items() ^ new.files.items()}
    sides = [("-", old.files), ("+", new.files)]
    named = [
        f"{sign}file {name}" for name in sorted(differing) for sign, has in sides if name in has
    ]
    return [*list(lines)[2:], *named]


def spec_download(name: str, text: Text) -> Response:
    return download(f"{name}.yaml", "application/yaml", [text.source.encode()])


def show(visit: Visit, name: str) -> ResponseReturnValue:
    """With `job` in the address, it follows that job and then reports how it ended."""
    spec = authoring.get(visit.db, visit.actor, name)
    screen = Screen(visit, spec, opened_text(visit, spec))
    if "job" not in request.args:
        return screen.page(with_preview=request.args.get("preview") != "no")
    check = checks.find(visit.db, visit.actor, name, publishes=request.args["job"] == "publish")
    if check and not check.job.is_finished:
        return screen.page(with_preview=False, following=check)
    if check:
        _report(check)
    return screen.reopen(preview=request.args.get("preview"))


def _report(check: Check) -> None:
    unpublished = "Not published. " * check.publishes
    if check.outcome is None:
        flash(f"{unpublished}{check.job.error}", "bad")
    elif not check.outcome.passed:
        flash(f"{unpublished}The check failed.", "bad")
    else:
        flash(f"Version {check.version} is published." if check.publishes else "The check passed.")


def act(visit: Visit, name: str) -> ResponseReturnValue:
    spec = authoring.look_up(visit.db, visit.actor, authoring.checked_name(name))
    opened, action = opened_text(visit, spec), request.form.get(ACTION)
    text = replace(opened, source=authoring.clean(request.form.get(TEXT, opened.source)))
    screen = Screen(visit, spec, text)
    if action == "download":
        return spec_download(name, text)
    if stale.merge(shown_values(spec))[1]:
        return screen.conflict()
    if action == "discard":
        return screen.discard()
    if action in SAVING or "remove-file" in request.form:
        return screen.save(then=action)
    return screen.page(answers=sheets.posted() if action == "mark" else {})


@dataclass(frozen=True)
class Screen:
    visit: Visit
    spec: Spec
    text: Text  # in the box, which may be neither saved nor published

    @property
    def typed_seed(self) -> str | None:
        posted = request.form.get("see-seed") or request.form.get("preview-seed")
        return posted or request.args.get("seed")

    def reopen(self, message: str = "", **query: str | None) -> ResponseReturnValue:
        seed = (self.typed_seed or "1")[:30]
        return go(
            ".edit", message, name=self.spec.name, seed=None if seed == "1" else seed, **query
        )

    def conflict(self) -> Response:
        """What this person typed is kept. If they typed nothing, they get the newer text."""
        if not self.spec.exists:
            return self.page(409, GONE)
        if stale.untouched({TEXT: self.text.source}) and not version_number():
            return replace(self, text=self.spec.text).page(409, UPDATED)
        return self.page(409, CHANGED)

    def discard(self) -> ResponseReturnValue:
        authoring.discard(self.visit.db, self.visit.actor, self.spec.name)
        message = f"The draft of {self.spec.name} is discarded."
        return self.reopen(message) if self.spec.published else go(".index", message)

    def save(self, then: str | None) -> ResponseReturnValue:
        db, actor, name = self.visit.db, self.visit.actor, self.spec.name
        kept = dict(self.text.files)
        kept.pop(request.form.get("remove-file", ""), None)
        try:
            text = uploads.attach(replace(self.text, files=kept), chosen_files("new-files"))
            authoring.save(db, actor, name, text)
        except InputError as error:
            return self.page(400, f"Not saved. {error}")
        if then == "check":
            checks.start(db, actor, name, text, publishes=False)
        elif then != "publish":
            is_published = text == self.spec.published
            return self.reopen(
                "This is the published text." if is_published else "The draft is saved."
            )
        elif number := checks.publish(db, actor, name, text):
            return self.reopen(f"Version {number} is published.")
        return self.reopen(job=then)

    def page(
        self,
        status: int = 200,
        refusal: str = "",
        *,
        answers: Fields | None = None,
        with_preview: bool = True,
        following: Check | None = None,
    ) -> Response:
        db, actor, spec, text = self.visit.db, self.visit.actor, self.spec, self.text
        tried, no_preview = self._preview(answers or {}) if with_preview else (Trial(), None)
        latest = checks.of_exercise(db, actor, spec.name)
        checked = next((check for check in latest if check.outcome), None)
        # The script asks for these pages at any time, so they must not use up a flashed message.
        is_background = following or request.method == "POST"
        return page(
            "staff/exercise.html",
            status,
            flashed=(lambda **_: []) if is_background else get_flashed_messages,
            spec=spec,
            text=text,
            opened=opened_text(self.visit, spec),
            version=version_number(),
            shown_values=shown_values(spec),
            uses=authoring.uses(db, actor, spec.name),
            refusal=refusal,
            changes=changes(spec.text, text) if refusal == CHANGED else [],
            used_files=files_named_in(text.source, text.files),
            file_suffixes=FILE_SUFFIXES,
            picture_suffixes=PICTURE_SUFFIXES,
            following=following,
            running=[check for check in latest if not check.job.is_finished],
            checked=checked.outcome if checked else None,
            is_checked_text=bool(checked and checked.is_of(text)),
            tried=tried,
            no_preview=no_preview,
            is_busy=isinstance(no_preview, BusyError),
            shown=sheets.shown(tried.preview) if tried.preview else None,
            seed=self.typed_seed or "1",
            other_seed=other_seed(),
        )

    def _preview(self, answers: Fields) -> tuple[Trial, InputError | None]:
        """The error is why there is none, if that is not the spec's fault."""
        if not PREVIEWS.acquire(blocking=False):
            return Trial(), BusyError()
        try:
            name, text, seed = self.spec.name, self.text, read_seed(self.typed_seed)
            asked = trials.Request(name, text.source, text.files, PREVIEW_SECONDS, seed, answers)
            return trials.run(asked), None
        except InputError as error:
            return Trial(), error
        except InternalError:
            log.exception("%s the preview of %s failed", self.visit.id, self.spec.name)
            return Trial(), InputError(OUR_FAULT.format(self.visit.id))
        finally:
            PREVIEWS.release()
