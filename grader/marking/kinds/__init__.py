"""The kinds of answer. Each module here defines one: a subclass of `Kind` that has a `name`."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from grader.marking.kind import Kind

KINDS: Mapping[str, type[Kind[Any]]] = {
    kind.name: kind
    for module in iter_modules(__path__, f"{__name__}.")
    for kind in vars(import_module(module.name)).values()
    if isinstance(kind, type) and issubclass(kind, Kind) and kind.__module__ == module.name
}
