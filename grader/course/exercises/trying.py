"""The program of the process that previews or checks a draft. It imports nothing that needs a
database. It trusts its request, but replies in JSON, since it is not trusted itself."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from time import process_time

from pydantic_core import to_json

from grader.course.exercises.previews import Fields, Preview, preview
from grader.parallel import cores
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
MOST_PROCESSES = 4  # each may take as much memory as a trial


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


def _answer(asked: bytes, each_seed: Callable[[], None]) -> bytes:
    request, tried = Request(**pickle.loads(asked)), Trial(is_readable=False)
    try:
        exercise = parse_exercise(request.source, request.name, files=request.files)
        tried.is_readable = True
        if request.seed is None:
            pacer = _pacer(exercise, request.seconds, each_seed)
            report = check(exercise, SEEDS, pacer, processes=min(cores(), MOST_PROCESSES))
            sentences = [f"{one.message[0].upper()}{one.message[1:]}." for one in report.advice]
            tried = Trial(findings=report.findings, advice=sentences, report=report)
        else:
            tried.preview = preview(draw(exercise, request.seed), request.answers)
            tried.advice = list(advice(exercise)) if is_fixed(exercise) else []  # which is quick
    except SpecError as fault:
        tried.findings = [Finding.of(fault)]
    return to_json(tried)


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
