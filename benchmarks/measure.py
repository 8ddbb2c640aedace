"""What every benchmark shares: the record of a result, and fair timing."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """One line of the report. `goal` and `met` are None for a row that only informs."""

    work: str
    ours: str
    baseline: str
    ratio: float
    goal: str | None = None
    met: bool | None = None


def interleaved(
    contenders: Mapping[str, Callable[[T], object]],
    draw: Callable[[], T],
    rounds: int = 9,
    batch: int = 100,
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Seconds per call for each contender: the median over rounds of a batch's mean.

    Each round draws new inputs and gives them to every contender, starting with a different one,
    so that neither a cache nor a busy moment favours any. An extra first round is not counted.
    The clock counts this process's CPU time; for work that waits, pass `time.perf_counter`.
    """
    order = list(contenders)
    times: dict[str, list[float]] = {name: [] for name in order}
    for _ in range(rounds + 1):
        inputs = [draw() for _ in range(batch)]
        for name in order:
            work, start = contenders[name], clock()
            for value in inputs:
                work(value)
            times[name].append((clock() - start) / batch)
        order.append(order.pop(0))
    return {name: median(seconds[1:]) for name, seconds in times.items()}


def faster(work: str, ours: float, peer: str, theirs: float, at_least: float | None = None) -> Row:
    """A row whose ratio is how many times faster we are."""
    ratio = theirs / ours
    goal, met = (None, None) if at_least is None else (f"at least {at_least:g}×", ratio >= at_least)
    return Row(work, duration(ours), f"{peer} {duration(theirs)}", ratio, goal, met)


def costs(work: str, ours: float, baseline: str, theirs: float, at_most: float) -> Row:
    """A row whose ratio is how many times the baseline's time we take."""
    ratio = ours / theirs
    shown = f"{baseline} {duration(theirs)}"
    return Row(work, duration(ours), shown, ratio, f"at most {at_most:g}×", ratio <= at_most)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
