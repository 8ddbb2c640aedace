"""The link under a solution shows that problem's own numbers, and answers one of its questions."""

import re
from fractions import Fraction
from urllib.parse import parse_qs, urlsplit

import pytest

from grader.problems import Library, draw
from grader.web.explore import EXPLORERS
from reference.arithmetic import AnyFraction
from tests.support.effort import repeats

LIBRARY = Library()


def explored(problem):
    address = urlsplit(problem.explore)
    query = parse_qs(address.query, keep_blank_values=True)
    state, result = EXPLORERS[address.path.removeprefix("/explore/")].run(query)
    assert not result.failed, result.headline.plain
    assert set(query) <= set(state.texts), "the page has no use for a field"
    return result.headline.plain


def numbers_in(headline):
    found = re.findall(r"(?<![\w/.])(\d[\d,]*(?:\.\d+)?(?:/\d+)?)", headline)
    return [Fraction(numeral.replace(",", "")) for numeral in found]


def separated(problem):
    return "not d-separated" not in explored(problem)


def independent(problem):
    return "independent" in explored(problem)


# For the links whose headline holds no number to compare with a key.
VERDICTS = {
    "plausibility-ranking": lambda p: (
        re.findall("[A-E]", explored(p).partition(":")[2]) == list(p.parts["ranked"].key)
    ),
    "unrankable-beliefs": lambda p: (
        set(re.findall(r"\b[A-E]\b", explored(p))) == p.parts["circle"].key
    ),
    "independence-test": lambda p: independent(p) == p.parts["independent"].key,
    "conditional-independence": lambda p: independent(p) == p.parts["marginally"].key,
    "structures-in-numbers": lambda p: (
        independent(p) == (p.parts["with_x"].key == p.parts["without_x"].key)
    ),
    "three-structures": separated,
    "minimal-separator": separated,
    "active-paths": lambda p: separated(p) == (not p.parts["active"].key),
    **dict.fromkeys(
        ["d-separation", "satellite-separation", "separating-sets"],
        lambda p: separated(p) == p.parts["separated"].key,
    ),
    "required-specificity": lambda p: p.names["target"] in numbers_in(explored(p)),
}


def answers_a_part(problem):
    keys = [part.key for part in problem.parts.values() if isinstance(part.key, AnyFraction | int)]
    shown = numbers_in(explored(problem))
    return any(abs(number - key) <= abs(key) / 1000 for key in keys for number in shown)


@pytest.mark.parametrize("id", [each.id for each in LIBRARY if each.explore])
def test_the_headline_answers_the_problem(id):
    for seed in range(repeats(8)):
        problem = draw(LIBRARY[id], seed)
        assert VERDICTS.get(id, answers_a_part)(problem), (seed, explored(problem))


def test_the_structures_explorer_has_the_problems_tables():
    for problem in (draw(LIBRARY["structures-in-numbers"], seed) for seed in range(20)):
        _, result = EXPLORERS["structures"].run(parse_qs(urlsplit(problem.explore).query))
        bars = result.sections["By the numbers"][0].plain
        for part in ("with_x", "without_x"):
            key = float(problem.parts[part].key)
            assert pytest.approx(key, rel=1e-3) in map(float, numbers_in(bars)), bars
