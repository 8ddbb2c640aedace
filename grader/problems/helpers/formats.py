"""Numbers, lists and graphs as text."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from grader import rendering
from grader.problems.helpers.basics import list_, whole
from grader.problems.language import writing
from grader.problems.language.values import Number
from grader.problems.language.writing import exactly, formatted, rounded_to, write

_SMALL = "no one two three four five six seven eight nine ten eleven twelve"


def _watched(format: Callable[..., str]) -> Callable[..., str]:
    @wraps(format)
    def watched(number: Number, *arguments: Any, **keywords: Any) -> str:
        return rounded_to(number, format(number, *arguments, **keywords))

    return watched


def text(value: Any) -> str:
    """A value as a hole would show it."""
    return write(value)


def decimals(number: Number, places: int) -> str:
    """With exactly so many decimal places: 0.50."""
    return formatted(number, f".{whole(places, 'places', 0, 20)}f")


def operand(number: Number) -> str:
    """In brackets if it is negative, for working such as 3 − (−2)."""
    return f"({write(number)})" if exactly(number) < 0 else write(number)


def spelled(n: int) -> str:
    """A small count in words: no, one, two, … twelve, 13."""
    return _SMALL.split()[n] if whole(n, "n") <= 12 else write(n)


def plural(n: Number, one: str, many: str | None = None) -> str:
    """The form of a word that goes with n: arrow or arrows."""
    return one if n == 1 else many or f"{write(one)}s"


def capitalized(phrase: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return write(phrase)[:1].upper() + write(phrase)[1:]


def join(items: Any, separator: str = ", ") -> str:
    """The items with a separator between them."""
    return writing.join(write(separator), items)


def words(items: Any, last: str = "and", empty: str = "nothing") -> str:
    """A list as in a sentence: A, B and C."""
    *most, final = list_(items) or [empty]
    return f"{join(most)} {write(last)} {write(final)}" if most else write(final)


def braces(items: Any) -> str:
    """A set as on paper, for prose: {A, B} or ∅."""
    return f"{{{join(items)}}}" if list_(items) else "∅"


def bullets(items: Any) -> str:
    """A Markdown list. Give its hole a paragraph of its own."""
    return "\n" + join([f"- {write(item)}" for item in list_(items)], "\n") + "\n"


def arrows(edges: Any, sign: str = " → ") -> str:
    """A → B, B → C."""
    return join([join(edge, sign) for edge in list_(edges)])


def event(assignment: dict[Any, Any]) -> str:
    """An assignment, for prose or a formula: B, ¬S, X = 2."""

    def one(name: Any, state: Any) -> str:
        if isinstance(state, bool):
            return "¬" * (not state) + write(name)
        return f"{write(name)} = {write(state)}"

    return join([one(name, assignment[name]) for name in list_(assignment)])


def factors(parents: dict[Any, Any]) -> str:
    """The result of `factorization` as a product: P(A) P(B | A)."""
    terms = [[node, join(parents[node])] if parents[node] else [node] for node in list_(parents)]
    return join([f"P({join(term, ' | ')})" for term in terms], " ")


def polynomial(coefficients: Sequence[Number], variable: str = "x") -> str:
    r"""TeX for c₀ + c₁x + c₂x² + …, without the terms that are 0.

    >>> polynomial([2, -1, 0, 3])
    '{2} - x + {3} x^{3}'
    """
    terms = []
    for power, c in enumerate(list_(coefficients)):
        size = "" if power and abs(c) == 1 else rendering.as_tex(write(abs(c)))
        letter = ["", write(variable), f"{write(variable)}^{{{power}}}"][min(power, 2)]
        terms += ["-" if c < 0 else "+", *filter(None, [size, letter])] if c else []
    return join(terms, " ").removeprefix("+ ") or "0"


HELPERS = [
    *map(_watched, (rendering.percent, rendering.rounded, rendering.equals, rendering.working)),
    *(rendering.fraction, decimals, text, operand, spelled, plural, capitalized),
    *(join, words, braces, bullets, arrows, event, factors, polynomial),
]
