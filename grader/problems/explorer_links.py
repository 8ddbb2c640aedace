"""A spec's link to an explorer: reading it, and trying it."""

import ast
import re
from urllib.parse import parse_qs, urlsplit

from grader.explorers import PAGES, explorer_of
from grader.problems.compiling import Compiler
from grader.problems.errors import Fault, Place
from grader.problems.exercise import ExplorerLink
from grader.problems.expressions import Expression
from grader.problems.language.syntax import offset_of, parse
from grader.problems.passages import Passage
from grader.quoting import did_you_mean

_PATH = ("explore",)


def load_link(compiler: Compiler, known: list[str]) -> ExplorerLink | None:
    """`explore` is one line, `page(field=value)`, or else a mapping of `page` and fields."""
    written, place = compiler.fields.explore, compiler.document.place(_PATH)
    if isinstance(written, str):
        return _in_one_line(compiler, compiler.document.passages[_PATH], known)
    if not written:
        return None
    if not isinstance(written, dict):
        raise place.error("expected the name of an explorer, such as medical-test")
    page = _page(written.get("page"), compiler.document.place((*_PATH, "page")))
    fields = {
        name: compiler.expression((*_PATH, name), value, known)
        for name, value in written.items()
        if name != "page"
    }
    return ExplorerLink(place, page, fields)


def _page(name: object, place: Place) -> str:
    if name not in PAGES:
        advice = did_you_mean(name, PAGES) or f": {', '.join(PAGES)}"
        raise place.error(f"name an explorer{advice}")
    return str(name)


def _in_one_line(compiler: Compiler, passage: Passage, known: list[str]) -> ExplorerLink:
    """A field that is not given takes the param or part of its own name, if there is one."""
    name, bracket, rest = passage.text.partition("(")
    page, fields = _page(name.strip(), passage.at()), {}
    if bracket:
        with compiler.reading(passage):
            call, lines = parse(re.sub(r"\S", "_", name) + bracket + rest)
            if not isinstance(call, ast.Call) or call.args:
                raise Fault(f"give each field its name, as in {page}(field=value)")
        for given in call.keywords:
            start = offset_of(lines, given.lineno, given.col_offset)
            end = offset_of(lines, given.end_lineno or 1, given.end_col_offset or 0)
            value = passage.slice(passage.text.find("=", start) + 1, end)
            fields[str(given.arg)] = compiler.expression_in(_PATH, value, known)
    by_name = {
        name: _named(name, passage.at()) for name in _fields_among(page, known, list(fields))
    }
    return ExplorerLink(passage.at(), page, by_name | fields)


def _named(name: str, place: Place) -> Expression:
    return Expression(place, lambda names: names[name], frozenset([name]), False, 1)


def _fields_among(page: str, known: list[str], given: list[str]) -> list[str]:
    """The explorer's fields that have these names. Of its tabs, only the likeliest is used."""
    explorer = explorer_of(page)
    offered = [each.name for each in explorer.fields if each.name in known and each.name != "kind"]
    tabbed = [each.name for each in explorer.fields if each.tabs and each.name in given]
    in_use = explorer.read({name: [""] for name in tabbed or offered}).texts
    return [name for name in offered if name in in_use]


def check_link(link: ExplorerLink, address: str, draw_page: bool) -> None:
    """Raises `SpecError` unless the explorer takes every field of the address, and can show it."""
    explorer = explorer_of(link.page)
    query = parse_qs(urlsplit(address).query, keep_blank_values=True)
    state = explorer.read(query)
    for name, expression in link.fields.items():
        if name in state.errors:
            raise expression.place.error(
                f"the explorer refuses {name} = {query[name][0]!r}. {state.errors[name]}"
            )
        if name not in state.texts:
            advice = did_you_mean(name, state.texts) or f"; it has {', '.join(state.texts)}"
            raise expression.place.error(f"the explorer has no field {name!r} here{advice}")
    if draw_page and (result := explorer.run(query)[1]).failed:
        raise link.place.error(f"the explorer cannot show this problem. {result.headline.plain}")
