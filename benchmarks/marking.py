"""Reading and marking one answer."""

import random
from collections.abc import Iterator
from fractions import Fraction

from benchmarks.measure import Row, costs, interleaved
from grader.marking import KINDS


def answer_and_key() -> tuple[str, Fraction]:
    """Right half of the time."""
    key = Fraction(random.randint(1, 996), 997)
    return f"{random.choice([float(key), random.random()]):.3f}", key


def rows() -> Iterator[Row]:
    kind = KINDS["probability"]()
    contenders = {"ours": lambda pair: kind.mark(*pair), "Fraction": lambda pair: Fraction(pair[0])}
    seconds = interleaved(contenders, answer_and_key, batch=2000)
    yield costs(
        "Read and mark a plain decimal", seconds["ours"], "`Fraction`", seconds["Fraction"], 12
    )
