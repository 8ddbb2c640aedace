"""Variable elimination: multiply the factors that mention a variable, sum it out, and repeat.

Enumeration sums the whole product of a network's tables. But a factor that does not mention a
variable can move in front of that variable's sum, so each sum needs only a few factors:

    Σ_a Σ_b P(a) P(b | a) P(c | b)  =  Σ_b P(c | b) [Σ_a P(a) P(b | a)]

The bracket is a new factor, over b alone, which takes the place of the two inside it. Any order of
the variables gives the same result; `ordering` looks for one that keeps the new factors small.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from typing import TypeVar

Values = TypeVar("Values")
Variable = int  # its position in the network
Scope = Set[Variable]
# A factor's values in any form, such as an array, and the variable of each of its axes.
Table = tuple[Values, Sequence[Variable]]


@dataclass(slots=True)
class Step:
    scope: Scope  # the variables of the factors that are multiplied
    hidden: Scope  # those of them that are summed out
    kept: Sequence[Variable]  # the rest, in order
    cells: int  # the size of the product


def eliminate(
    factors: list[Table[Values]],
    steps: Sequence[Step],
    sum_product: Callable[[list[Table[Values]], Step], Table[Values]],
) -> Table[Values]:
    """The product of the factors, with the hidden variables of every step summed out.

    Each factor waits in the bucket of the first step that sums out one of its variables, so no step
    has to search. The last step takes whatever is left.

    >>> a, b, c = range(3)
    >>> factors = [("P(a)", [a]), ("P(b|a)", [a, b]), ("P(c|b)", [b, c])]
    >>> steps = [Step({a, b}, {a}, [b], cells=4), Step({b, c}, {b}, [c], cells=4)]
    >>> def spell(bucket, step):
    ...     return f"Σ[{' '.join(text for text, _ in bucket)}]", step.kept
    >>> eliminate(factors, steps, spell)
    ('Σ[P(c|b) Σ[P(a) P(b|a)]]', [2])
    """
    last = len(steps) - 1
    if last == 0:
        return sum_product(factors, steps[0])
    turn = {variable: i for i, step in enumerate(steps) for variable in step.hidden}
    buckets: list[list[Table[Values]]] = [[] for _ in steps]

    def put(factor: Table[Values]) -> None:
        first = last
        for variable in factor[1]:
            if variable in turn and turn[variable] < first:
                first = turn[variable]
        buckets[first].append(factor)

    for factor in factors:
        put(factor)
    for bucket, step in zip(buckets, steps[:last], strict=False):
        put(sum_product(bucket, step))
        bucket.clear()  # which frees its memory
    return sum_product(buckets[last], steps[last])
