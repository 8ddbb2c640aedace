from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.problems import SpecError
from grader.problems.language.writing import write
from tests.problems.specs import evaluate


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("sqrt(2) ** 2 - 2", 0),
        ("sum([1e6 * sqrt(2) ** 2, -1e6, -1e6])", 0),
        ("exp(-40) - exp(-41) > 0", True),
        ("1 - gaussian_cdf(7) > 0", True),
        ("1 / 3", Fraction(1, 3)),
        ("2 ** -2", Fraction(1, 4)),
        ("1e-400 * 1e400", 1),
        ("0.12345678901234567890123", Fraction(12345678901234567890123, 10**23)),
        ("'é' and 0.12345678901234567890123", Fraction(12345678901234567890123, 10**23)),
        ("2 ** 100 - 1", 2**100 - 1),
        ("[5, 6, 7][4 / 2]", 7),
        ("[1, 2, 3][::-1] + [0] * 2", [3, 2, 1, 0, 0]),
        ("1 < 2 < 2", False),
        ("0 or 3 and 4", 4),
        ("no and 1 / 0", False),
        ("1 if yes else 1 / 0", 1),
        ("1 +\n 2 # a comment", 3),
        ("[(a, b) for a in range(3) if a for b in range(a)]", [(1, 0), (2, 0), (2, 1)]),
        ("{k: v * 2 for k, v in {'a': 1}.items()} | {'b': 0}", {"a": 2, "b": 0}),
        ("[[x for x in x] for x in ['ab']]", [["a", "b"]]),
        ("list({'pear', 'apple', 'fig', 2} - {'fig'})", [2, "apple", "pear"]),
        ("[*{3, 1}, max(*[4, 5])]", [1, 3, 5]),
        ("{'items': 2}.items", 2),
        ("', '.join([0.5, 'a'])", "0.5, a"),
        (r"'\times \neg \frac'", r"\times \neg \frac"),
        ("f'{0.125:.2f} {1 / 3} {1234567:,} {0.1 + 0.2} {7:03}'", "0.13 1/3 1,234,567 0.3 007"),
        ("None is None and 1 is not None", True),
        ("paths([('A', 'B'), ('C', 'B')], 'A', 'C')[0].junctions[0].kind", "collider"),
        ("satellite().free_parameters", 10),
    ],
)
def test_values_are_exact(source, value):
    result = evaluate(source)
    assert repr(result) == repr(value)


def test_a_value_and_a_function_may_share_a_name():
    assert evaluate("sum(sum) + pi", sum=[1, 2], pi=4) == 7


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("2 ^ 3", "write ** for a power"),
        ("5%", "as a decimal"),
        ("{{ prior }} 1", "needs no {{ }}"),
        ("2 (3)", "is a * missing"),
        ("pior", "did you mean 'prior'"),
        ("precent(1)", "did you mean 'percent'"),
        ("{'name': 1}.nmae", "did you mean 'name'"),
        ("percent(1, 2, 3)", "percent(number, places): too many"),
        ("[1][1]", "no position 1"),
        ("{1}[0]", "use sorted"),
        ("'a' + 1", "+ does not work on text and a number"),
        ("'%999999999d' % 1", "% does not work on text"),
        ("1 / 0", "division by zero"),
        ("(-8) ** 0.5", "only whole powers"),
        ("f'{0.5:d}'", "cannot have the format"),
        ("argmax([])", "empty"),
        ("network_tables(satellite(), 'Q')", "no entry 'Q'"),
        ("inf - inf", "not a real number"),
        ("[a for a, b in [1]]", "cannot unpack"),
        ("__import__('os')", "unknown function"),
        ("open('notes.txt')", "unknown function"),
        ("().__class__", "not allowed"),
        ("prior.numerator", "no field"),
        ("'{0.real}'.format(1)", "no method"),
        ("satellite().from_bif('a.bif')", "no method"),
        ("satellite().index", "no field"),
        ("dag([('A', 'B')]).html", "no field"),
        ("(x for x in [1]).gi_frame", "no field"),
        ("[1].append(2)", "no method"),
        ("[0 for prior.x in [1]]", "only names"),
        ("(lambda: 1)", "lambda"),
        ("(a := 1)", "add a param"),
        ("f'{prior!r}'", "not allowed"),
        ("b'a'", "not allowed"),
        ("1 << 9", "not allowed"),
        ("percent", "unknown name"),
    ],
)
def test_refusals_name_the_cause(source, message):
    with pytest.raises(SpecError) as raised:
        evaluate(source, prior=Fraction(1, 2))
    assert message in raised.value.message


def combined(inner):
    return st.tuples(inner, st.sampled_from("+-*/"), inner).map(
        lambda t: tuple(f"({a} {t[1]} {b})" for a, b in zip(t[0], t[2], strict=True))
    )


DECIMALS = st.decimals(0, 100, places=3).map(lambda d: (str(d), f"Fraction('{d}')"))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.recursive(DECIMALS, combined, max_leaves=8))
def test_arithmetic_agrees_with_pythons_fractions(spellings):
    ours, pythons = spellings
    try:
        expected = eval(pythons)
    except ZeroDivisionError:
        with pytest.raises(SpecError, match="division by zero"):
            evaluate(ours)
    else:
        assert evaluate(ours) == expected


@settings(derandomize=True, deadline=None)
@given(st.fractions(max_denominator=10**6))
def test_a_written_number_loses_nothing(number):
    assert Fraction(write(number).replace(",", "")) == number


TOKENS = "( ) [ ] { } , : . * ** / - for in if else x 'a' f'{x}' 9 0.5 1e9 range sum not == None"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=8).map(" ".join) | st.text(max_size=20))
def test_any_text_gives_a_value_or_one_line(source):
    try:
        assert not callable(evaluate(source, x=[1, 2]))
    except SpecError as error:
        assert str(error).isprintable()
