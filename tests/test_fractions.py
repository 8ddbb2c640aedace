"""The compiled fractions, on which every mark rests, against Python's own."""

import fractions
import math
import operator
import pickle
import random
from decimal import Decimal

import pytest
import quicktions

import reference as r
from grader import rendering
from grader.marking import KINDS
from grader.marking.programs.values import plain
from grader.problems.language.values import admit
from grader.problems.language.writing import write
from grader.problems.storage import as_json, encode
from tests.problems.specs import fault_in, spec
from tests.support.effort import repeats

OWN, COMPILED = fractions.Fraction, quicktions.Fraction
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv]
COMPARISONS = [operator.eq, operator.lt, operator.le]
UNARY = [float, hash, str, round, abs, math.floor, math.ceil, lambda x: x**3, lambda x: x**-2]


def whole(rng):
    """Often at the edge of a machine word, where compiled code changes its method."""
    bits = rng.choice([2, 7, 15, 30, 31, 32, 53, 60, 62, 63, 64, 65, 128, 300])
    size = rng.choice([2**bits + rng.randint(-2, 2), rng.getrandbits(bits)])
    return rng.choice([1, 1, -1]) * size


def ratio(rng):
    common = rng.choice([1, whole(rng) or 1])
    return whole(rng) * common, (whole(rng) or 1) * common


def outcome(function, *arguments):
    try:
        return repr(function(*arguments))
    except ZeroDivisionError:
        return None


def test_they_compute_as_pythons_own_do():
    rng = random.Random(1)
    for _ in range(repeats(6000)):
        one, other = ratio(rng), ratio(rng)
        a, b, own_a, own_b = COMPILED(*one), COMPILED(*other), OWN(*one), OWN(*other)
        number = rng.choice([other[0], float(own_b), float(own_a)])
        for function in ARITHMETIC + COMPARISONS:
            expected = outcome(function, own_a, own_b)
            for pair in (a, b), (own_a, b), (a, own_b):
                assert outcome(function, *pair) == expected, (function, one, other)
            assert outcome(function, a, number) == outcome(function, own_a, number)
            assert outcome(function, number, a) == outcome(function, number, own_a)
        for function in UNARY:
            assert outcome(function, a) == outcome(function, own_a), (function, one)
        decimal = Decimal(f"{one[0]}e{rng.randint(-40, 40)}")
        assert COMPILED(decimal) == OWN(decimal) and pickle.loads(pickle.dumps(a)) == own_a


@pytest.mark.parametrize(
    "use",
    [
        write,
        encode,
        as_json,
        plain,
        lambda p: type(admit(p)),
        lambda p: rendering.table(["x", "p"], [["a", p]]).html,
        lambda p: KINDS["probability"]().mark("0.63", p, {"complement": 1 - p}),
        lambda p: r.update([p, 1 - p], [p, 1]),
        lambda p: r.binomial(1, 3, p),
        lambda p: r.standard_deviation(p * p),
    ],
)
def test_either_type_is_treated_alike(use):
    """`reference` gives Python's own for whole numbers, so both reach the grader."""
    assert repr(use(COMPILED(3, 8))) == repr(use(OWN(3, 8)))


def test_the_library_gives_back_pythons_own():
    results = [r.from_odds(3), r.after_tests(OWN(1, 100), OWN(9, 10), OWN(1, 20))]
    assert [type(result) for result in results] == [OWN, OWN]


def test_a_message_for_authors_does_not_name_the_package():
    fault = fault_in(spec(params="p: 0.25\nq: p < 'a'"))
    assert "between instances of 'Fraction' and 'str'" in fault.message
