"""Loads a student's code and calls its function. This runs beside that code, so it is no guard.

It writes a line of JSON, [tag, value], for each thing that happens. `results` reads them.
"""

import ast
import io
import json
import linecache
import numbers
import pickle
import random
import site
import sys
import traceback
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from types import ModuleType
from typing import IO, Any

import numpy

from grader.sandbox.python.limits import FILE_NAME, MAX_DEPTH, MAX_ITEMS, MAX_TEXT, MEMORY

_LEAST_PRINTED = 5  # characters that each write counts for, which limits the number of lines


class _TooLarge(Exception):
    pass


class _Reporter(io.TextIOBase):
    """Writes the lines. It also stands in for stdout, and keeps the start of what is printed."""

    def __init__(self, sink: IO[bytes]) -> None:
        self._sink, self._room = sink, MAX_TEXT

    def write(self, text: str) -> int:
        if self._room >= 0 and text:
            kept = text if len(text) <= self._room else f"{text[: self._room]}…"
            self._room -= len(text) if len(text) > self._room else max(len(text), _LEAST_PRINTED)
            self._send("printed", kept)
        return len(text)

    def reconfigure(self, **_: object) -> None:
        """Scripts that are written on Windows ask for UTF-8 in this way."""

    def end_step(self, tag: str, value: object) -> None:
        self._send(tag, value)
        self._room = MAX_TEXT

    def _send(self, tag: str, value: object) -> None:
        self._sink.write(f"{json.dumps([tag, value])}\n".encode())
        self._sink.flush()  # so that we know where a run was when it was stopped


def serve(job: IO[bytes], sink: IO[bytes]) -> None:
    source, name, is_notebook, inputs = pickle.load(job)
    reporter = _Reporter(sink)
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), reporter, reporter
    site.setquit()  # defines exit()
    random.seed(0)  # code that samples gets the same mark in a regrade
    numpy.random.seed(0)
    try:
        names, skipped = _load(source, is_notebook)
    except BaseException as error:
        reporter.end_step("raised", _traceback(error))
        return
    if not callable(function := names.get(name)):
        reporter.end_step("missing", "")
        return
    reporter.end_step("loaded", skipped)
    for arguments in inputs:
        try:
            reporter.end_step("returned", _Encoder().encode(function(*arguments), 0))
        except _TooLarge:
            reporter.end_step("returned", {"other": "a value that is too large or too deep"})
        except BaseException as error:
            reporter.end_step("raised", _traceback(error))


def _load(source: str, is_notebook: bool) -> tuple[dict[str, Any], str]:
    """The code's names. A notebook goes on after an error, and the first is returned too."""
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[FILE_NAME] = (len(source), None, lines, FILE_NAME)
    module = sys.modules["solution"] = ModuleType("solution")
    module.__file__ = FILE_NAME
    if not is_notebook:
        exec(compile(source, FILE_NAME, "exec"), vars(module))
        return vars(module), ""
    vars(module)["display"] = print  # which Jupyter provides
    skipped, futures = "", list[ast.stmt]()
    for statement in ast.parse(source, FILE_NAME).body:
        try:
            exec(compile(ast.Module([*futures, statement], []), FILE_NAME, "exec"), vars(module))
        except (Exception, SystemExit) as error:  # as from unittest.main()
            skipped = skipped or _traceback(error)
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            futures.append(statement)
    return vars(module), skipped


def _traceback(error: BaseException) -> str:
    """Only the student's own lines, the innermost if there are many."""
    frames = [
        traceback.FrameSummary(FILE_NAME, line, frame.f_code.co_name, lookup_line=False)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == FILE_NAME
    ]
    where = "".join(traceback.format_list(frames[-8:]))[-MAX_TEXT // 2 :]
    what = "".join(traceback.format_exception_only(error)).strip()[: MAX_TEXT // 2 - 200]
    if isinstance(error, MemoryError):
        what += f"\nYour code may use {MEMORY // 2**20} MB of memory."
    elif isinstance(error, ImportError):
        what += "\nYour code may import the standard library and numpy."
    elif isinstance(error, PermissionError):
        what += "\nYour code may not use files, the network or other processes."
    return f"Traceback (most recent call last):\n{where}{what}"


class _Encoder:
    """A result as JSON, by its meaning: a fraction is a number, and an array is a list."""

    def __init__(self) -> None:
        self._items = 0

    def encode(self, value: Any, depth: int) -> Any:
        self._items += 1
        if self._items > MAX_ITEMS or depth > MAX_DEPTH:
            raise _TooLarge
        if isinstance(value, numpy.ndarray | numpy.generic):
            if value.size > MAX_ITEMS:
                raise _TooLarge
            value = value.tolist()
        if value is None or isinstance(value, bool | float | str):
            return value
        if isinstance(value, numbers.Real | Decimal):
            return _number(value)
        if isinstance(value, Mapping):
            return {"dict": [self._each(pair, depth) for pair in value.items()]}
        if isinstance(value, tuple | Set):
            return {"tuple" if isinstance(value, tuple) else "set": self._each(value, depth)}
        if isinstance(value, Iterable):
            return self._each(value, depth)
        return {"other": f"an object of type {type(value).__name__}"}

    def _each(self, values: Iterable[Any], depth: int) -> list[Any]:
        return [self.encode(value, depth + 1) for value in values]


def _number(value: Any) -> int | float:
    if isinstance(value, numbers.Rational) and value.denominator == 1:
        whole = int(value.numerator)
        if whole.bit_length() > 10_000:  # Python refuses to write out a much longer one
            raise _TooLarge
        return whole
    return float(value)


if __name__ == "__main__":  # the user's own code, on a machine that cannot confine it
    serve(sys.stdin.buffer, sys.stdout.buffer)
