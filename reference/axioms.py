"""Kolmogorov's axioms, and the rules for events that follow from them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from reference.arithmetic import Distribution, Number, cells, chance, close, items, number, show
from reference.errors import InvalidParameter, InvalidProbability, UnknownName


def broken_axioms(
    outcomes: Distribution, events: Iterable[tuple[Sequence[object], Number]] = ()
) -> list[str]:
    """Which of "non-negativity", "normalization" and "additivity" an assignment breaks.

    `outcomes` gives a number to every outcome. Each of `events` is some outcomes (keys of the
    dict, or positions in the list) and the number given to their union.

    >>> broken_axioms([0.5, 0.7, -0.2])
    ['non-negativity']
    >>> broken_axioms({"a": 0.2, "b": 0.3, "c": 0.5}, events=[(["a", "b"], 0.6)])
    ['additivity']
    """
    masses = [number(p) for p in cells(outcomes, "the outcomes")]
    keys = outcomes if isinstance(outcomes, Mapping) else range(len(masses))
    named: dict[object, Number] = dict(zip(keys, masses, strict=True))
    claims = [_claim(named, event) for event in items(events, "the events")]
    holds = {
        "non-negativity": all(p >= 0 for p in masses + [p for _, p in claims]),
        "normalization": close(sum(masses), 1),
        "additivity": all(close(total, p) for total, p in claims),
    }
    return [axiom for axiom in holds if not holds[axiom]]


def complement(p: Number) -> Number:
    """P(not A) = 1 − P(A).

    >>> complement(0.25)
    0.75
    """
    return 1 - chance(p)


def disjoint_union(probabilities: Distribution) -> Number:
    """P(A or B or …) = P(A) + P(B) + …, for events that exclude each other.

    >>> disjoint_union([0.25, 0.5])
    0.75
    """
    total = sum(chance(p) for p in cells(probabilities, "the probabilities"))
    return chance(total, "the total of disjoint events")


def union(a: Number, b: Number, both: Number) -> Number:
    """Inclusion–exclusion: P(A or B) = P(A) + P(B) − P(A and B).

    >>> union(0.5, 0.4, both=0.1)
    0.8
    """
    a, b, both = chance(a, "P(A)"), chance(b, "P(B)"), chance(both, "P(A and B)")
    if both > min(a, b) and not close(both, min(a, b)):
        raise InvalidProbability(f"P(A and B) is {show(both)}, more than P(A) or P(B)")
    return chance(a + b - both, "P(A or B)")


def intersection(a: Number, b: Number, either: Number) -> Number:
    """Inclusion–exclusion read backwards: P(A and B) = P(A) + P(B) − P(A or B).

    >>> intersection(0.5, 0.5, either=0.75)
    0.25
    """
    a, b, either = chance(a, "P(A)"), chance(b, "P(B)"), chance(either, "P(A or B)")
    if either < max(a, b) and not close(either, max(a, b)):
        raise InvalidProbability(f"P(A or B) is {show(either)}, less than P(A) or P(B)")
    return chance(a + b - either, "P(A and B)")


def neither(a: Number, b: Number, both: Number) -> Number:
    """P(neither A nor B) = 1 − P(A or B).

    >>> neither(0.5, 0.5, both=0.25)
    0.25
    """
    return complement(union(a, b, both))


def _claim(masses: Mapping[object, Number], event: Sequence[Any]) -> tuple[Number, Number]:
    """The total mass of an event's outcomes, and the number given to the event."""
    match event:
        case [outcomes, p]:
            listed = items(outcomes, "an event's outcomes")
            for outcome in listed:
                if not isinstance(outcome, Hashable) or outcome not in masses:
                    raise UnknownName(f"there is no outcome {show(outcome)}")
            return sum(masses[outcome] for outcome in dict.fromkeys(listed)), number(p)
    raise InvalidParameter(f"an event is ([outcomes], probability), not {show(event)}")
