"""Tells a helper's bug from a spec's wrong argument, for which Python raises the same errors."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from types import UnionType
from typing import Any, NoReturn, Union, get_args, get_origin

from grader.problems.errors import REFUSALS, WRONG_VALUES, Fault, InternalError
from grader.problems.language.values import describe
from grader.rendering import Figure

Helper = Callable[..., Any]


def guarded(helper: Helper, *, checks_types: bool = False) -> Helper:
    """If a helper fails on arguments of the types that it declares, the bug is ours.

    So it must refuse, with a message, any such value that it cannot use. One that `checks_types`
    refuses the other types too, as all of `reference` does.
    """

    def blame(error: Exception, arguments: Any, keywords: Any) -> NoReturn:
        if isinstance(error, REFUSALS):
            raise error
        call = inspect.signature(helper).bind(*arguments, **keywords)  # or the call is at fault
        if not checks_types:
            _check_types(helper.__name__.rstrip("_"), call)
        raise InternalError(f"{helper.__name__} failed") from error

    def drawn(figure: Figure, form: str, arguments: Any, keywords: Any) -> Any:
        """A figure first uses its arguments when it is drawn."""
        try:
            return getattr(figure, form)
        except WRONG_VALUES as error:
            blame(error, arguments, keywords)

    @wraps(helper, updated=())
    def guarded_helper(*arguments: Any, **keywords: Any) -> Any:
        try:
            result = helper(*arguments, **keywords)
        except WRONG_VALUES as error:
            blame(error, arguments, keywords)
        if not isinstance(result, Figure):
            return result
        html, plain = (partial(drawn, result, f, arguments, keywords) for f in ("html", "plain"))
        return Figure(html, plain)

    return guarded_helper


def _check_types(helper: str, call: inspect.BoundArguments) -> None:
    for name, value in call.arguments.items():
        parameter = call.signature.parameters[name]
        is_single = parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if is_single and not _fits(value, parameter.annotation):
            what = describe(value) + " with these items" * isinstance(value, list | tuple | dict)
            raise Fault(f"{helper} cannot take {what} as its {name}")


def _fits(value: Any, hint: Any) -> bool:
    """
    >>> _fits([("A", "B")], list[tuple[str, str]] | None), _fits({"A": "B"}, dict[str, int])
    (True, False)
    """
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, one) for one in inner)
    if origin is None:
        return hint is Any or isinstance(value, hint)
    if not isinstance(value, origin) or isinstance(value, str):
        return False
    if isinstance(value, Mapping) and len(inner) == 2:
        return all(_fits(key, inner[0]) and _fits(item, inner[1]) for key, item in value.items())
    if isinstance(value, tuple) and origin is tuple and ... not in inner:
        return len(inner) == len(value) and all(map(_fits, value, inner))
    return not isinstance(value, Iterable) or all(_fits(item, inner[0]) for item in value)
