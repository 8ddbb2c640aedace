"""How much work and memory a spec may use. Work is counted in steps, with a clock behind them."""

import gc
from contextvars import ContextVar
from time import monotonic, thread_time

from grader.problems.errors import Blamed, Fault

MAX_STEPS = 1_000_000
MAX_SECONDS = 1.0
MAX_ITEMS = 10_000
MAX_DEPTH = 12
MAX_TEXT = 20_000
MAX_DIGITS = 3_000
MAX_BITS = MAX_DIGITS * 10 // 3

_current: ContextVar["Budget"] = ContextVar("budget")


class Exhausted(Fault):
    """The budget is spent."""


class _Clock:
    """Processor time, so that a busy server does not make a sound spec fail.

    It leaves out full garbage collections, which in a large process can outlast a budget.
    """

    _collecting = _collection_began = 0.0

    def read(self) -> float:
        return thread_time() - self._collecting

    def note_collection(self, phase: str, about: dict[str, int]) -> None:
        # This can run in the middle of `ContextVar.reset`, where reading one crashes Python 3.11.
        if about["generation"] < 2:
            return
        if phase == "start":
            self._collection_began = thread_time()
        else:
            self._collecting += thread_time() - self._collection_began


_clock = _Clock()
gc.callbacks.append(_clock.note_collection)


class Budget:
    """The allowance for one job, such as drawing or marking."""

    __slots__ = ("_look_at", "_started", "steps")

    def __init__(self) -> None:
        self.steps = MAX_STEPS
        self._started = _clock.read()
        self._look_at = monotonic() + MAX_SECONDS

    def read_clock(self) -> None:
        left = MAX_SECONDS - (_clock.read() - self._started)
        if left <= 0:
            raise Exhausted(f"this is too slow: a problem may take {MAX_SECONDS:g} second of work")
        self._look_at = monotonic() + left


class Job(Blamed):
    """Work on a spec, within a budget and with its faults placed. Inner jobs share the budget."""

    __slots__ = ("_token",)

    def __enter__(self) -> None:
        self._token = None if _current.get(None) else _current.set(Budget())

    def __exit__(self, kind: object, cause: BaseException | None, traceback: object) -> None:
        if self._token:
            _current.reset(self._token)
        if cause:
            super().__exit__(kind, cause, traceback)


def spend(steps: int = 1) -> None:
    budget = _current.get(None)
    if budget is None:
        return
    budget.steps -= steps
    if budget.steps < 0:
        raise Exhausted(f"this is too much work: a problem may take {MAX_STEPS:,} steps")
    if monotonic() > budget._look_at:
        budget.read_clock()


def steps_left() -> int:
    return _current.get().steps


def add_seconds(seconds: float) -> None:
    """Gives the present job more time, for work that is not the spec's."""
    _current.get()._started += seconds


def allow_items(count: float) -> None:
    if count > MAX_ITEMS:
        raise Fault(f"too large: a value may hold {MAX_ITEMS:,} items in all")


def allow_text(length: int) -> None:
    if length > MAX_TEXT:
        raise Fault(f"too long: a text may have {MAX_TEXT:,} characters")


def allow_bits(bits: float) -> None:
    if bits > MAX_BITS:
        raise Fault(f"too large: a number may have about {MAX_DIGITS:,} digits")
