"""Marking formulas and derivations, beside a whole numeric submission through the web."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row, costs, duration, interleaved
from grader.problems import Library, draw, parse_exercise, restore
from tests.support.browser import Browser
from tests.support.tour import Tour

NAMES = "ABCDEFGH"
PRODUCT = "P(A) " + " ".join(f"P({b}|{a})" for a, b in pairwise(NAMES))
LONG_CHAIN = f"""
title: A chain of eight
statement: Diagnose its first variable from its last.
parts:
  posterior:
    ask: Write it down.
    kind: derivation
    names: [{", ".join(NAMES)}]
    graph: >
      {list(pairwise(NAMES))}
    of: P(A | H)
    using: tables
    answer: α sum_(B,C,D,E,F,G) {PRODUCT}
"""
EIGHT = [f"∝ sum_(G,F,E,D,C,B) {n} {PRODUCT}" for n in range(2, 21)]
WORKING = """P({b}|{d}) ∝ sum_(S,E) P({b},S,E,{d})
= sum_(S,E) P({b}) P(S|{b}) P(E|{b},S) P({d}|{b},S,E)
= sum_(S,E) P({b}) P(S) P(E|{parents}) P({d}|E)
= P({b}) sum_S P(S) sum_E P(E|B,S) P({d}|E){slip}"""
SATELLITE = partial(WORKING.format, b="B", d="D")
# What is marked, the exercise and part, the answer and its verdict.
TYPICAL = [
    ("A right formula", "posterior-formula", "posterior", "1/(1+0.04(1-p)/(0.9p))", "correct"),
    ("A wrong formula", "posterior-formula", "posterior", "0.9p/(0.9p+0.04)", "incorrect"),
    ("A formula with powers", "noisy-or-formula", "leaky", "1 - q^n + 0.1q^n", "correct"),
    (
        "Bayes' theorem",
        "deriving-bayes",
        "expanded",
        "P(E|H)P(H)/sum_H' P(H')P(E|H')",
        "correct",
    ),
    (
        "Four lines on the satellite",
        "enumeration-sums",
        "posterior",
        SATELLITE(parents="B,S", slip=""),
        "correct",
    ),
    (
        "The same, with a false independence",
        "enumeration-sums",
        "posterior",
        SATELLITE(parents="S", slip=" P(B)"),
        "incorrect",
    ),
]
LARGEST = [
    ("Eight variables and twenty lines", "\n".join(["P(A|H)", *EIGHT]), "correct"),
    ("The same, wrong on the last", "\n".join(["P(A|H)", *EIGHT]) + " P(A)", "incorrect"),
]


def marker(source: str, part: str, typed: str, verdict: str, right: str) -> Callable[..., object]:
    """Restores a stored problem and marks one answer, as a submission does."""
    library = Library()
    exercise = library[source] if source in library.paths else parse_exercise(source, "sample")
    problems = (draw(exercise, seed) for seed in count())
    stored = next(p for p in problems if p.mark({part: right})[part].verdict == "correct").stored
    assert restore(exercise, stored).mark({part: typed})[part].verdict == verdict

    def mark(_: object) -> object:
        problem = restore(exercise, stored)
        return problem.parts[part].typeset(problem.mark({part: typed})[part])

    return mark


def submitter(tour: Tour) -> Callable[[float], object]:
    """Posts two wrong numbers. The page that the reply leads to is not fetched."""
    browser = Browser(tour.app)
    browser.sign_in(**tour.student)
    address, fields = browser.get(tour.problem).form("Submit")

    def submit(number: float) -> None:
        answers = dict.fromkeys(["positive", "posterior"], f"{number:.9f}")
        assert browser.request("POST", address, fields | answers, follow=False).status == 302

    return submit


def rows() -> Iterator[Row]:
    rights = {case[1]: case[3] for case in TYPICAL if case[4] == "correct"}
    typical = {work: marker(*case, rights[case[0]]) for work, *case in TYPICAL}
    largest = {
        work: marker(LONG_CHAIN, "posterior", typed, verdict, LARGEST[0][1])
        for work, typed, verdict in LARGEST
    }
    with TemporaryDirectory() as folder:
        web = submitter(Tour(Path(folder) / "data", students=1))
        seconds = interleaved(typical | largest | {"web": web}, random.random, rounds=5, batch=4)
    for work in typical:
        yield costs(work, seconds[work], "a numeric submission", seconds["web"], at_most=5)
    for work in largest:
        baseline = f"a numeric submission {duration(seconds['web'])}"
        yield Row(work, duration(seconds[work]), baseline, seconds[work] / seconds["web"])
