"""Why one step of a derivation does not follow from the one before it.

Each cause is a repair to try: if normalising the step, or giving a term back the variables that it
dropped, makes the two sides equal, then that is what went wrong.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from reference.calculator import Undefined
from reference.derivations import NORMALISE, Evaluator
from reference.errors import TooLarge
from reference.expressions import Event, Expression, Operation, Summation, Term, Variable, walk

Names = frozenset[str]
Sides = tuple[Names, Names]  # the variables before and after a term's bar
Repair = Mapping[Sides, Names]  # what some terms should have been given


@dataclass(frozen=True, slots=True)
class Unnormalised:
    """The step is only proportional to the one before."""


@dataclass(frozen=True, slots=True)
class Assumed:
    """The step needs x ⊥ y | given, which the graph does not give."""

    x: Names
    y: Names
    given: Names


@dataclass(frozen=True, slots=True)
class Unsummed:
    """The step depends on variables that the one before does not."""

    names: Names


@dataclass(frozen=True, slots=True)
class Lost:
    """The step no longer depends on variables that the one before does."""

    names: Names


@dataclass(frozen=True, slots=True)
class Swapped:
    """The step is right for the other value of a variable."""

    name: str


Cause = Unnormalised | Swapped | Assumed | Unsummed | Lost


def why_not_equal(evaluator: Evaluator, before: Expression, after: Expression) -> Cause | None:
    """The cause, if one is found within the evaluator's limit on work."""
    with suppress(Undefined, TooLarge):
        old, new = evaluator.depends_on(before), evaluator.depends_on(after)
        if _is_unnormalised(evaluator, before, after):
            return Unnormalised()
        for name in sorted(old & new):
            if evaluator.equal_when_swapped(before, after, name):
                return Swapped(name)
        unsummed = frozenset(new - old)
        # A new variable that is only ever given may be a condition that was added, not a lost sum.
        has_factor = any(unsummed & left for left, _ in _terms(after))
        if not has_factor and (assumed := _assumption(evaluator, before, after, unsummed)):
            return assumed
        if unsummed:
            return Unsummed(unsummed)
        if old - new:
            return Lost(frozenset(old - new))
    return None


def _is_unnormalised(evaluator: Evaluator, before: Expression, after: Expression) -> bool:
    with suppress(Undefined):
        normalised = Operation(NORMALISE, after)
        return bool(evaluator.model.query) and evaluator.equal(before, normalised)
    return False


def _assumption(
    evaluator: Evaluator, before: Expression, after: Expression, unsummed: Names
) -> Assumed | None:
    old, new = _terms(before), _terms(after)
    repairs = chain([_as_pieces(old, new)], _one_variable(old, new, unsummed))
    trials = chain(
        ((after, repair, before) for repair in repairs),
        [(before, _as_pieces(new, old), after)],  # terms that were merged, not split
        [(after, _as_chain_rule(old, new), before)],
    )
    with suppress(TooLarge):
        for faulty, repair, target in trials:
            assumed = next(_unlicensed(evaluator, repair), None)
            with suppress(Undefined):
                if assumed and evaluator.equal(_repaired(faulty, repair), target):
                    return assumed
    return None


def _terms(expression: Expression) -> list[Sides]:
    return list(dict.fromkeys(one.variables for one in walk(expression) if isinstance(one, Term)))


def _as_pieces(old: Sequence[Sides], new: Sequence[Sides]) -> Repair:
    """Takes each new term for a factor of an old one, by the chain rule."""
    repair: dict[Sides, Names] = {}
    for whole in old:
        if whole not in new:
            pieces = [term for term in new if term not in old and term[0] <= whole[0]]
            repair = {**_chain_rule(pieces, whole[1]), **repair}
    return repair


def _as_chain_rule(old: Sequence[Sides], new: Sequence[Sides]) -> Repair:
    """Takes the new terms for the factors of one joint distribution."""
    conditions = Names().union(*(given for _, given in old))
    return _chain_rule(new, conditions.difference(*(left for left, _ in new)))


def _chain_rule(terms: Sequence[Sides], given: Names) -> Repair:
    """What the chain rule gives each factor: all those before it, with parents first."""
    repair, waiting = {}, list(terms)
    while waiting:
        term = next((term for term in waiting if term[1] <= given), waiting[0])
        waiting.remove(term)
        repair[term] = given - term[0]
        given |= term[0]
    return {term: full for term, full in repair.items() if term[1] < full or full < term[1]}


def _one_variable(old: Sequence[Sides], new: Sequence[Sides], unsummed: Names) -> Iterator[Repair]:
    """Gives one term one variable more or less. Only less can get rid of an unsummed one."""
    mentioned = Names().union(*chain(*old, *new))
    for left, given in new:
        if (left, given) not in old:
            for name in sorted(given & unsummed if unsummed else mentioned - left):
                yield {(left, given): given ^ {name}}


def _unlicensed(evaluator: Evaluator, repair: Repair) -> Iterator[Assumed]:
    """The independences that would undo a repair, and that the graph does not give."""
    for (left, given), full in repair.items():
        if not evaluator.model.dag.d_separated(left, given ^ full, given & full):
            yield Assumed(left, given ^ full, given & full)


def _repaired(expression: Expression, repair: Repair) -> Expression:
    match expression:
        case Term(events, given) if (full := repair.get(expression.variables)) is not None:
            had = {event.variable.name: event for event in given}
            return Term(events, tuple(had.get(n, Event(Variable(n))) for n in sorted(full)))
        case Operation(operator, operands):
            return Operation(operator, *(_repaired(operand, repair) for operand in operands))
        case Summation(over, body):
            return Summation(over, _repaired(body, repair))
    return expression
