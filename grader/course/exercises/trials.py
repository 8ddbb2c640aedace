"""Previewing and checking a draft. This module is also the program of the process that does it,
so it imports nothing that needs a database."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from time import process_time

from pydantic import ConfigDict, TypeAdapter, with_config

from grader.course.exercises.previews import Fields, Preview, preview
from grader.problems import (
    Exercise,
    Finding,
    Report,
    SpecError,
    advice,
    check,
    draw,
    is_fixed,
    parse_exercise,
)
from grader.sandbox import trial

SEEDS = 1000


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Request:
    name: str
    source: str
    files: Mapping[str, bytes]
    seconds: int  # of the processor, until it is stopped
    seed: int | None = None  # of a preview; without one, the spec is checked
    answers: Fields = field(default_factory=dict)  # to the preview


@dataclass
class Trial:
    is_readable: bool = True
    findings: list[Finding] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)  # sentences, which fail nothing
    preview: Preview | None = None
    report: Report | None = None

    @property
    def passed(self) -> bool:
        return self.report is not None and not self.findings


_REQUEST, AS_JSON = TypeAdapter(Request), TypeAdapter(Trial)


def run(request: Request, each_seed: Callable[[], None] = lambda: None) -> Trial:
    """Whatever the spec does, it gets findings. Only a fault of ours or a busy machine raises."""
    try:
        reply = trial.run(__name__, _REQUEST.dump_json(request), request.seconds, each_seed)
    except trial.TooCostlyError as error:
        return Trial(findings=[Finding(str(error), "", None, None)])
    return AS_JSON.validate_json(reply)


def _answer(asked: bytes, each_seed: Callable[[], None]) -> bytes:
    request, tried = _REQUEST.validate_json(asked), Trial(is_readable=False)
    try:
        exercise = parse_exercise(request.source, request.name, files=request.files)
        tried.is_readable = True
        if request.seed is None:
            report = check(exercise, SEEDS, _pacer(exercise, request.seconds, each_seed))
            sentences = [f"{one.message[0].upper()}{one.message[1:]}." for one in report.advice]
            tried = Trial(findings=report.findings, advice=sentences, report=report)
        else:
            tried.preview = preview(draw(exercise, request.seed), request.answers)
            tried.advice = list(advice(exercise)) if is_fixed(exercise) else []  # which is quick
    except SpecError as fault:
        tried.findings = [Finding.of(fault)]
    return AS_JSON.dump_json(tried)


def _pacer(exercise: Exercise, seconds: int, each_seed: Callable[[], None]) -> Callable[[], None]:
    """Stop early if the check is too slow to finish within its time limit."""
    allowed = count(process_time() + 1, 2 * seconds / SEEDS)

    def keep_pace() -> None:
        each_seed()
        if process_time() > next(allowed):
            raise exercise.place.error(f"too slow to try {SEEDS:,} seeds in {seconds} seconds")

    return keep_pace


if __name__ == "__main__":
    trial.serve(_answer)
