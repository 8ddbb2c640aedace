"""Find a number that is printed with fewer digits than the key used."""

from collections.abc import Iterator
from typing import Any

from quicktions import Fraction

from grader.problems.expressions import Expression
from grader.problems.language.writing import exactly, watching_roundings, write
from grader.problems.printed import numerals_in, value_of
from grader.problems.problem import Problem
from reference import Factor, Network
from reference.arithmetic import AnyFraction, is_fraction


def lost_digits(problem: Problem) -> None:
    """Raises `SpecError` at the hole or param that rounds a number which a key uses unrounded."""
    exercise = problem.exercise
    answers = [part.answer for part in exercise.parts.values()]
    in_keys, shown = exercise.behind(answers), exercise.behind(exercise.visible)
    for hole in exercise.visible:
        if exercise.behind([hole]) & in_keys:
            _refuse(problem, hole, _lost(problem, hole))
    # A param that is rounded and then shown is sound, unless a key goes back to the original.
    direct = _reached(problem, answers, stopping_at={n for e in exercise.visible for n in e.names})
    for name, param in exercise.params.items():
        if name in shown and not param.is_random and (lost := _lost(problem, param)):
            used = {
                n
                for source in direct & exercise.behind([param])
                for n in _numbers(problem.names[source])
            }
            _refuse(
                problem, param, [n for n in lost if name not in direct or n in used] if used else []
            )


def _reached(problem: Problem, answers: list[Expression], stopping_at: set[str]) -> set[str]:
    names = {name for answer in answers for name in answer.names}
    for name, param in reversed(list(problem.exercise.params.items())):
        if name in names and name not in stopping_at:
            names |= param.names
    return names


def _lost(problem: Problem, expression: Expression) -> list[Fraction]:
    with watching_roundings() as roundings:
        value = expression(problem.names)
        if isinstance(value, float | list | tuple):
            _ = [write(number) for number in _floats(value)]
    return changed_by(roundings)


def changed_by(roundings: list[tuple[Any, Any]]) -> list[Fraction]:
    """The numbers that did lose digits. Most that are formatted, such as 0.05 as 5%, do not."""
    return [
        number
        for original, result in roundings
        for number in _numbers(original)
        if abs(number) not in _printed(result)
    ]


def _refuse(problem: Problem, expression: Expression, lost: list[Fraction]) -> None:
    printed = set(map(value_of, problem.numerals)) if lost else set()
    for number in lost:
        if abs(number) not in printed:
            raise expression.place.error(
                f"this prints {write(number)} with fewer digits than the key uses; print it"
                " exactly, or round it in a param that both the text and the key use"
            )


def _printed(result: Any) -> set[Fraction]:
    if isinstance(result, int | AnyFraction):
        return {abs(Fraction(result))}
    return set(map(value_of, numerals_in(str(result))))


def _leaves(value: Any) -> Iterator[Any]:
    match value:
        case Network():
            yield from _leaves([node.rows for node in value.tables.values()])
        case Factor():
            yield from value.values
        case dict():
            yield from _leaves(list(value.values()))
        case list() | tuple() | frozenset():
            for item in value:
                yield from _leaves(item)
        case _:
            yield value


def _floats(value: Any) -> list[float]:
    return [leaf for leaf in _leaves(value) if isinstance(leaf, float) and leaf - leaf == 0]


def _numbers(value: Any) -> list[Fraction]:
    return list(map(exactly, [*filter(is_fraction, _leaves(value)), *_floats(value)]))
