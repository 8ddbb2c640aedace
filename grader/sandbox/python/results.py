"""Reads what a run wrote. The student's code can write anything there, so nothing is trusted."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from grader.sandbox.python.limits import MAX_DEPTH, MAX_RESULT_BYTES, MAX_TEXT, Ending

_MAX_LINES_A_STEP = MAX_TEXT  # more than `calling` writes


# Sets and dicts stay lists of their items: keys that are chosen to collide make hashing slow.
@dataclass(frozen=True, slots=True)
class ReturnedSet:
    items: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class ReturnedDict:
    pairs: tuple[tuple[Any, Any], ...]


@dataclass(frozen=True, slots=True)
class Other:
    """A result that no answer could be, such as a function."""

    description: str


@dataclass(slots=True)
class Step:
    """Loading the code, or one call of its function."""

    value: Any = None  # None, bool, int, float, str, list, tuple, or one of the classes above
    error: str = ""  # a traceback
    printed: str = ""
    is_done: bool = False  # otherwise the run ended during this step

    @property
    def has_returned(self) -> bool:
        return self.is_done and not self.error


@dataclass(slots=True)
class Run:
    ending: Ending
    loading: Step = field(default_factory=Step)
    calls: list[Step] = field(default_factory=list)  # in order; the last may be unfinished
    is_missing: bool = False  # the code loaded, but does not define the function
    skipped: str = ""  # the first error that a notebook went on from


def read_run(written: bytes, ending: Ending, calls: int) -> Run:
    """Reads as far as the lines make sense, and no further than the calls that were asked for."""
    run, lines = Run(ending), _lines(written)
    tag = _read_step(run.loading, lines)
    run.is_missing = tag == "missing"
    if tag == "loaded":
        run.skipped = _text(run.loading.value)
        while tag and len(run.calls) < calls:
            run.calls.append(Step())
            tag = _read_step(run.calls[-1], lines)
    return run


def _read_step(step: Step, lines: Iterator[tuple[str, Any]]) -> str | None:
    """Fills in the step, and returns the tag of the line that ended it."""
    for _, (tag, value) in zip(range(_MAX_LINES_A_STEP), lines, strict=False):
        if tag == "printed":
            step.printed = (step.printed + _text(value))[: MAX_TEXT + 1]
            continue
        if tag == "raised":
            step.error = _text(value) or "An error."
        else:
            step.value = value
        step.is_done = True
        return tag
    return None


def _lines(written: bytes) -> Iterator[tuple[str, Any]]:
    for line in BytesIO(written[:MAX_RESULT_BYTES]):
        try:
            tag, value = json.loads(line)
            yield _text(tag), _decode(value, 0)
        except (ValueError, TypeError, RecursionError):
            return


def _text(value: object) -> str:
    return value[: MAX_TEXT + 1] if isinstance(value, str) else ""


def _decode(data: Any, depth: int) -> Any:
    if not isinstance(data, list | dict):
        return data
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    match data:
        case list():
            return [_decode(item, depth + 1) for item in data]
        case {"tuple": list(items)}:
            return tuple(_decode(items, depth))
        case {"set": list(items)}:
            return ReturnedSet(tuple(_decode(items, depth)))
        case {"dict": list(pairs)}:
            return ReturnedDict(tuple((k, v) for k, v in (_decode(p, depth) for p in pairs)))
        case {"other": str(description)}:
            return Other(description[:100])
    raise ValueError("not a value")
