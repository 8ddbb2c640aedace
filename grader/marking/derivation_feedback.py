"""Tells a student the first step of a derivation that does not follow, and why."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from grader.marking import spelling
from grader.marking.reading.derivations import Step
from grader.marking.reading.working import PROPORTIONAL
from grader.quoting import shorten
from reference import TooLarge
from reference.calculator import Undefined
from reference.derivations import NORMALISE, Evaluator, Model
from reference.expressions import Expression, Operation, Term
from reference.steps import (
    Assumed,
    Cause,
    Lost,
    Names,
    Swapped,
    Unnormalised,
    Unsummed,
    why_not_equal,
)


def first_fault(steps: Sequence[Step], of: Expression, evaluator: Evaluator) -> str:
    """Empty if the steps take too much work to check."""
    links = list(_links(steps, of))
    with suppress(TooLarge):
        for number, (before, step) in enumerate(links, start=1):
            where = _where(number, len(links), step, steps)
            is_proportional = step.relation == PROPORTIONAL
            meant = Operation(NORMALISE, before.meaning) if is_proportional else before.meaning
            try:
                if evaluator.equal(meant, step.meaning):
                    continue
            except Undefined as error:
                return f"{where}{error}"
            if not step.relation and isinstance(step.typed, Term) and step is not steps[-1]:
                return (
                    f"The working is about {_quoted(step.typed)}, but {_quoted(of)} is asked for."
                )
            cause = why_not_equal(Evaluator(evaluator.joint), meant, step.meaning)
            relation = "proportional" if is_proportional or step.follows_proportional else "equal"
            claim = f"{_quoted(step.typed)} is not {relation} to {_quoted(before.typed)}."
            return f"{where}{claim} {_explained(cause, evaluator.model)}".strip()
    return ""


def _links(steps: Sequence[Step], of: Expression) -> Iterator[tuple[Step, Step]]:
    """Each step with what it is claimed to equal.

    Earlier chains may work out other things, such as a denominator. The last is about `of`.
    """
    last_start = max((i for i, step in enumerate(steps) if not step.relation), default=0)
    for i, step in enumerate(steps):
        if i == last_start and not restates(step.typed, of):
            yield Step(step.line, "", of, False), step
        elif i and step.relation:
            yield steps[i - 1], step


def restates(expression: Expression, of: Expression) -> bool:
    if isinstance(expression, Term) and isinstance(of, Term):
        return {*expression.events} == {*of.events} and {*expression.given} == {*of.given}
    return expression == of


def _where(number: int, count: int, step: Step, steps: Sequence[Step]) -> str:
    if count == 1:
        return ""
    line = f", on line {step.line}," if steps[0].line != steps[-1].line else ""
    return f"Step {number}{line} is the first that does not follow: "


def _quoted(expression: Expression) -> str:
    return shorten(spelling.typed(expression), 120)


def _explained(cause: Cause | None, model: Model) -> str:
    def listed(names: Names) -> str:
        return ", ".join(name for name in model.names if name in names)

    match cause:
        case Unnormalised():
            over = listed(frozenset(model.query))
            return f"A normalisation is missing: it does not sum to 1 over {over}."
        case Swapped(name):
            return f"It has {name} and ¬{name} the wrong way round."
        case Assumed(x, y, given):
            sign, words = (f" | {listed(given)}", f" given {listed(given)}") if given else ("", "")
            independent = f"{listed(x)} {'is' if len(x) == 1 else 'are'} independent of {listed(y)}"
            why = (
                "No independence may be assumed here"
                if model.edges is None
                else "The graph does not give this"
            )
            return f"It assumes {listed(x)} ⊥ {listed(y)}{sign}, that {independent}{words}. {why}."
        case Unsummed(names):
            verb, it = ("is", "it") if len(names) == 1 else ("are", "them")
            return f"{listed(names)} {verb} left unsummed, so the value still depends on {it}."
        case Lost(names):
            return f"Its value should depend on {listed(names)}, and does not."
    return ""
