"""Rounding and printing points. Every page, file and message does it here, so that they agree."""

from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=4096)  # `round` is slow, and a class has few different scores
def rounded(points: float, decimals: int = 2) -> float:
    """
    >>> rounded(20 / 3), rounded(10.0)
    (6.67, 10)
    """
    value = round(float(points), decimals)
    return int(value) if value.is_integer() else value


def total(scores: Iterable[float | None]) -> float | None:
    """The rounded sum. None stands for nothing submitted, which is not 0.

    >>> total([6.67, None, 6.67]), total([None])
    (13.34, None)
    """
    earned = [score for score in scores if score is not None]
    return rounded(sum(earned)) if earned else None


def show(points: float | None) -> str:
    """
    >>> show(7.5), show(2 / 3), show(None)
    ('7.5', '0.67', '–')
    """
    return "–" if points is None else str(rounded(points))


def percent(share: float) -> str:
    """A whole percentage, which is 100% only for all of it.

    >>> percent(2 / 3), percent(0.999), percent(1)
    ('67%', '99%', '100%')
    """
    return f"{share if share >= 1 else min(share, 0.99):.0%}"
