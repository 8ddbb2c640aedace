"""The noisy-OR: each active cause produces the effect unless it is inhibited.

Its parameters are inhibition probabilities: qᵢ is the chance that cause i alone fails. The leak
is the chance of the effect when no cause is active.
"""

from collections.abc import Sequence
from itertools import product

from reference.arithmetic import Number, aligned, chance, digits, items, whole, within_limit
from reference.axioms import complement
from reference.bayes_theorem import chain_rule
from reference.errors import InvalidParameter

MAX_TABLE_CAUSES = 12
MAX_TABLE_DIGITS = 250


def noisy_or(
    inhibitions: Sequence[Number], active: Sequence[bool] | None = None, leak: Number = 0
) -> Number:
    """P(effect) = 1 − (1 − leak) Π qᵢ, over the active causes (all of them by default).

    >>> noisy_or([0.6, 0.2, 0.1])
    0.988
    >>> noisy_or([0.5, 0.2], active=[True, False], leak=0.5)
    0.75
    """
    q = _inhibitions(inhibitions)
    on = [True] * len(q) if active is None else aligned(q, active, "the active causes")
    if any(flag not in (True, False) for flag in on):
        raise InvalidParameter("say True or False for each cause")
    # An inactive cause is certain to fail: q⁰ = 1.
    failures = [p ** bool(flag) for p, flag in zip(q, on, strict=True)]
    return complement(chain_rule([complement(leak), *failures]))


def noisy_or_table(
    inhibitions: Sequence[Number], leak: Number = 0
) -> dict[tuple[bool, ...], Number]:
    """P(effect) for each of the 2ᵏ combinations of causes, from none active to all.

    >>> noisy_or_table([0.5, 0.25])
    {(False, False): 0.0, (False, True): 0.75, (True, False): 0.5, (True, True): 0.875}
    """
    q = _inhibitions(inhibitions)
    within_limit(len(q), MAX_TABLE_CAUSES, "causes for a full table")
    within_limit(digits([*q, chance(leak)]), MAX_TABLE_DIGITS, "digits for a full table")
    return {on: noisy_or(q, on, leak) for on in product([False, True], repeat=len(q))}


def noisy_or_parameters(causes: int, leak: bool = False) -> int:
    """One per cause and one for a leak, against 2ᵏ for a full table.

    >>> noisy_or_parameters(10), noisy_or_parameters(10, leak=True)
    (10, 11)
    """
    return whole(causes, "the number of causes") + bool(leak)


def _inhibitions(values: Sequence[Number]) -> list[Number]:
    return [chance(q, "an inhibition probability") for q in items(values, "the inhibitions")]
