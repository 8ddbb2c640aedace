"""From a stored problem back to the same one, under its own or a later version of the spec."""

from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from grader.problems.errors import SpecError
from grader.problems.exercise import Exercise
from grader.problems.printed import value_of
from grader.problems.problem import Problem
from grader.problems.storage import FORMAT, decode

_ISSUED = "a problem that was already issued"

Values = dict[str, Any]
Orders = dict[str, list[Any]]


def restore(exercise: Exercise, stored: dict[str, Any]) -> Problem:
    """The problem that `Problem.stored` came from. Raises `SpecError` if the spec does not fit it.

    What was drawn or shown stays as it was. Whatever the student did not see follows the spec.
    """
    if stored.get("format", 1) > FORMAT:
        raise exercise.place.error("this problem was stored by a later release; upgrade the grader")
    values = {name: decode(value) for name, value in stored["params"].items()}
    orders = {id: list(map(decode, ids)) for id, ids in stored["parts"].items()}
    if stored["spec"] == exercise.version:
        problem = _problem(exercise, values, orders)
    else:
        problem = _under_later_version(exercise, values, orders)
        _check_numbers(problem, stored["saw"])
    problem.ignored = {(part, mistake) for part, mistake in stored.get("ignored", ())}
    problem.__dict__.update(stored=stored, numerals=stored["saw"])
    return problem


def _problem(exercise: Exercise, values: Values, orders: Orders) -> Problem:
    problem = Problem(exercise, None)
    problem.names.update(values)
    problem.orders = orders
    return problem


def _under_later_version(exercise: Exercise, values: Values, orders: Orders) -> Problem:
    # A param may since have become a part.
    values = {name: value for name, value in values.items() if name not in exercise.parts}
    for name, param in exercise.params.items():
        if param.is_random and name not in values:
            raise param.place.error(f"this param was not drawn for {_ISSUED}")
    for id, part in exercise.parts.items():
        if id not in orders:
            raise part.place.error(f"this part was not asked in {_ISSUED}")
    derived = {name for name, param in exercise.params.items() if not param.is_random}
    drawn = {name: value for name, value in values.items() if name not in derived}
    if exercise.stories:
        drawn["story"] = values["story"] = _story(exercise, drawn, orders)
    # A param that is shown may also hold something that is not, such as a key beside its question.
    problem, afresh = _problem(exercise, values, orders), _problem(exercise, drawn, orders)
    with suppress(SpecError), afresh.working():
        changed = any(afresh.names[name] != values[name] for name in derived & values.keys())
        if changed and _shown(afresh) == _shown(problem):
            problem = afresh
    for shown in problem.parts.values():
        with problem.working(shown.spec.place):
            problem.arrange(shown, shown.options)
    return problem


def _story(exercise: Exercise, drawn: Values, orders: Orders) -> Values:
    """The spec's story that reads like the one that was told. Failing that, the one told."""
    told = drawn.get("story")
    if not isinstance(told, dict):
        raise exercise.place.error(f"{_ISSUED} has no story")
    if told in exercise.stories:
        return told

    def telling(story: Values) -> Problem:
        return _problem(exercise, drawn | {"story": story}, orders)

    closest = sorted(exercise.stories, key=lambda story: -_likeness(story, told))
    kept = closest[0] | told  # with any fields that are new
    shown = _shown(telling(kept))
    for story in closest:
        if shown and _shown(telling(told | story)) == shown:
            return told | story
    for name, value in closest[0].items():
        edited = telling(kept | {name: value})
        if (
            value != kept[name]
            and _shown(edited) == shown
            and _keys(edited) != _keys(telling(kept))
        ):
            raise exercise.place.error(
                f"the story of {_ISSUED} is reworded or gone, so there is no telling whether the"
                f" new value of its field {name!r} answers what was asked. Put the story back as"
                " students saw it, and change only that field"
            )
    return kept


def _likeness(story: Values, told: Values) -> float:
    """Each field counts 1 if it is the same, and less the more words differ."""
    pairs = ((str(story.get(name)).split(), str(text).split()) for name, text in told.items())
    return sum(SequenceMatcher(None, one, other).quick_ratio() for one, other in pairs)


def _shown(problem: Problem) -> list[Any] | None:
    """All that a student sees before answering. None if the spec fails on these values."""
    with suppress(SpecError), problem.working():
        parts = problem.parts.values()
        options = [[text.plain for text in part.options.values()] for part in parts]
        return [problem.wording, options, [part.kind.widget() for part in parts]]
    return None


def _keys(problem: Problem) -> list[str] | None:
    with suppress(SpecError):
        return [part.answer for part in problem.parts.values()]
    return None


def _check_numbers(problem: Problem, saw: list[str]) -> None:
    """New wording may add a number or drop one, but to do both is to change what was asked."""
    before, after = ({value_of(n): n for n in numerals} for numerals in (saw, problem.numerals))
    dropped = [numeral for value, numeral in before.items() if value not in after]
    added = [numeral for value, numeral in after.items() if value not in before]
    if dropped and added:
        place = problem.exercise.statement.place
        raise place.error(f"this shows {added[0]}, where {_ISSUED} showed {dropped[0]}")
