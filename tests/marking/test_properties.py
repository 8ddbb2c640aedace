"""What holds for any text and any key."""

from decimal import ROUND_HALF_UP, Context
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.marking import KINDS, Tolerance, join_answer, split_answer
from grader.marking.decimals import rounded
from tests.support.effort import repeats

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=repeats(60))
NAMES = ["A", "B", "AB", "P", "x", "Wet grass", "X-ray", "X_1", "and", "Größe", "雨", "2"]
PIECES = [
    *"0123456789.,;:%/*^!()[]{}|=<>-+ex \n'·½²√π→∅\u200b",
    *[" in ", "000", "sqrt", "ln", r"\frac", r"\overline", "P(", "none", "->", *NAMES],
]
texts = st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
names = st.sampled_from(NAMES)
probabilities = st.one_of(
    st.fractions(0, 1),
    st.floats(0, 1),
    st.integers(1, 200).map(lambda n: 1 - Fraction(1, 7**n)),
)
weights = st.lists(st.integers(0, 10**6), min_size=len(NAMES), max_size=len(NAMES)).filter(any)
arrows = st.lists(st.tuples(names, names), max_size=8)
KEYS = {
    "probability": probabilities,
    "number": st.fractions() | st.floats(allow_nan=False, allow_infinity=False),
    "count": st.integers(0, 10**400),
    "boolean": st.booleans(),
    "choice": names,
    "set": st.sets(names),
    "distribution": weights.map(lambda cells: [Fraction(cell, sum(cells)) for cell in cells]),
    "selection": st.sets(names),
    "table": st.lists(st.fractions(), min_size=4, max_size=4),
    "ordering": st.permutations(NAMES),
    "graph": arrows,
    "factorization": arrows,
}
TOLERANCES = [None, Tolerance(1e-6, 0, None), Tolerance(0, 0, 3), Tolerance(0, 0.001, None)]


def build(name, tolerance=None):
    kind = KINDS[name]
    fields = {"key": {"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}} if name == "table" else {}
    options = NAMES if kind.has_options else ()
    return kind(options, tolerance if kind.has_tolerance else None, **fields)


@pytest.mark.parametrize("name", KEYS)
@seeded
@given(data=st.data(), tolerance=st.sampled_from(TOLERANCES))
def test_the_model_answer_is_correct_also_through_a_form(name, data, tolerance):
    kind, key = build(name, tolerance), data.draw(KEYS[name])
    written = kind.write(kind.key(key))
    assert kind.mark(written, key).verdict == "correct"
    assert kind.read(join_answer(name, split_answer(name, written))) == kind.read(written)


@pytest.mark.parametrize("name", KEYS)
@seeded
@given(data=st.data(), text=texts)
def test_any_text_gets_a_mark(name, data, text):
    mark = build(name).mark(text, data.draw(KEYS[name]))
    assert 0 <= mark.score <= 1
    assert (mark.score == 1) == (mark.verdict == "correct")
    assert bool(mark.read_as) == (mark.verdict not in ("blank", "unreadable"))
    assert (mark.read_as + mark.feedback).isprintable()


def _combine(pair):
    (left, a), (sign, (right, b)) = pair
    if sign == "/" and b == 0:
        return left, a
    value = {"+": a + b, "−": a - b, "×": a * b, "": a * b, "/": b and a / b}[sign]
    return f"({left}){sign}({right})", value


decimals = st.integers(0, 9999).map(lambda n: (f"{n // 100}.{n % 100:02}", Fraction(n, 100)))
expressions = st.recursive(
    decimals,
    lambda inner: st.tuples(inner, st.tuples(st.sampled_from([*"+−×/", ""]), inner)).map(_combine),
    max_leaves=8,
)


@seeded
@given(expressions, st.sampled_from(".,"))
def test_arithmetic_has_the_value_that_it_was_built_with(expression, decimal_mark):
    text, value = expression
    assert build("number").read(text.replace(".", decimal_mark)) == value


@seeded
@given(st.integers(0, 10**30), st.sampled_from([",", " ", "\u202f", "'"]))
def test_grouped_counts(count, separator):
    assert build("count").read(f"{count:,}".replace(",", separator)) == count


@seeded
@given(st.integers(-999, 999), st.integers(-1, 1), st.integers(-400, 400))
def test_long_fractions_round_as_short_ones_do(leading, nudge, power):
    value = (leading + Fraction(nudge, 7**400)) * Fraction(10) ** power
    assert rounded(value, 2) == Context(2, ROUND_HALF_UP).divide(*value.as_integer_ratio())


@pytest.mark.parametrize("name", ["probability", "number", "count"])
@settings(seeded, max_examples=repeats(200))
@given(st.from_regex(r"-?[0159]{0,3}[.,/]?[0159]{1,4}( ?%)?", fullmatch=True))
def test_the_short_cut_for_plain_numbers_agrees_with_the_full_reader(name, text):
    plain, labelled = (build(name).mark(typed, 1) for typed in (text, f"x = {text}"))
    assert (plain.verdict, plain.read_as) == (labelled.verdict, labelled.read_as)
