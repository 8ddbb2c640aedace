"""Read YAML as text, lists and mappings, remembering the line of everything in it."""

import re
from collections.abc import Iterator

import yaml

from grader.problems.errors import Place, SpecError

MAX_CHARACTERS = 100_000
MAX_NESTING = 12
MAX_ENTRIES = 5_000

Path = tuple[str | int, ...]

QUOTING = (
    "text that starts with a bracket, a quote or {{, or that contains ': ', goes on its own"
    " indented line after >"
)
_BACKSLASH = "in double quotes YAML takes a backslash for an escape; use single quotes or >"

_ADVICE: dict[str | None, str] = {
    "while scanning a simple key": "check the indentation, and that each field is `name: value`",
    "while parsing a flow sequence": "put this value on its own indented line after >",
    "while parsing a quoted scalar": _BACKSLASH,
}
_PASTED = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "replace the no-break spaces near here with ordinary ones",
    "```": "remove the ``` lines around the spec",
}
_COMMENT = re.compile(r" +#")
# In double quotes, "\times" would silently begin with a tab, and "\beta" with a backspace.
_ESCAPE = re.compile(r"(?<!\\)(\\\\)*\\([0abefrv]|[nt][a-z]|x[01]|u00[01]|U000000[01])")


class Document:
    """Scalars stay text, so that `no`, `1e-3` and `010` keep their spelling."""

    def __init__(self, source: str, file: str) -> None:
        self.file = file
        self._source = source.removeprefix("\ufeff")
        self._lines: dict[Path, int] = {(): 1}
        self._text_lines: dict[Path, int] = {}
        # `[a, max(b, c)]` is an expression as well as a YAML list, so its spelling is kept.
        self.bracketed: dict[Path, str] = {}
        self.commented: set[Path] = set()  # the texts that a ` #` on their line brings to an end
        self.data = self._read()

    def place(self, path: Path, lines_in: int | None = None) -> Place:
        """Where `path`, or the nearest thing that holds it, is; or a line within its text."""
        known = next(path[:n] for n in range(len(path), -1, -1) if path[:n] in self._lines)
        line = self._lines[known]
        if lines_in is not None and path in self._text_lines:
            line = self._text_lines[path] + lines_in
        field = ".".join(str(step + 1 if isinstance(step, int) else step) for step in path)
        return Place(self.file, line, field)

    def _read(self) -> object:
        if len(self._source) > MAX_CHARACTERS:
            raise self.place(()).error(f"a spec may have at most {MAX_CHARACTERS:,} characters")
        if unprintable := yaml.reader.Reader.NON_PRINTABLE.search(self._source):
            line = self._source.count("\n", 0, unprintable.start()) + 1
            raise SpecError(self.file, line, "", f"the character {unprintable[0]!a} is not text")
        try:
            return self._only_document(yaml.parse(self._source, Loader=yaml.CBaseLoader))
        except yaml.MarkedYAMLError as error:
            raise self._not_yaml(error) from error

    def _only_document(self, events: Iterator[yaml.Event]) -> object:
        nodes = (event for event in events if isinstance(event, yaml.NodeEvent))
        first = next(nodes, None)
        if first is None:
            raise self.place(()).error("the spec is empty; it needs title, statement and parts")
        data = self._node(first, events, ())
        for extra in nodes:
            if getattr(extra, "value", None) != "":
                raise SpecError(self.file, _line(extra), "", "a file holds one spec; remove ---")
        return data

    def _node(self, event: yaml.Event, events: Iterator[yaml.Event], path: Path) -> object:
        self._lines.setdefault(path, _line(event))
        self._admit(event, path)
        if isinstance(event, yaml.ScalarEvent):
            return self._text(event, path)
        start = _index(event)
        if self._source.startswith("{{", start):
            return self._source[start : _index(self._skip(events, path), end=True)]
        data: list[object] | dict[str, object]
        data = [] if isinstance(event, yaml.SequenceStartEvent) else {}
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            if isinstance(data, list):
                data.append(self._node(inner, events, (*path, len(data))))
            else:
                name = self._name(inner, path)
                data[name] = self._node(next(events), events, (*path, name))
        if getattr(event, "flow_style", False):
            self.bracketed[path] = self._source[start : _index(inner, end=True)]
        return data

    def _text(self, event: yaml.ScalarEvent, path: Path) -> str:
        self._text_lines[path] = _line(event) + (event.style in ("|", ">"))
        if event.style == '"' and _ESCAPE.search(self._source[_index(event) : _index(event, True)]):
            raise self.place(path).error(_BACKSLASH)
        if not event.style and _COMMENT.match(self._source, _index(event, end=True)):
            self.commented.add(path)
        return event.value

    def _admit(self, event: yaml.Event, path: Path) -> None:
        if getattr(event, "anchor", None) is not None:
            raise self.place(path).error(
                "YAML anchors and aliases (& and *) are not allowed; text that starts with either"
                " goes in quotes"
            )
        if getattr(event, "tag", None) is not None:
            raise self.place(path).error("YAML tags (!) are not allowed")
        if len(path) > MAX_NESTING:
            raise self.place(path[:2]).error(f"nested more than {MAX_NESTING} levels deep")
        if len(self._lines) > MAX_ENTRIES:
            raise self.place(path).error(f"a spec may have at most {MAX_ENTRIES:,} entries")

    def _name(self, event: yaml.Event, path: Path) -> str:
        self._admit(event, path)
        if not isinstance(event, yaml.ScalarEvent):
            raise SpecError(self.file, _line(event), self.place(path).field, QUOTING)
        field = (*path, event.value)
        first, self._lines[field] = self._lines.get(field), _line(event)
        if first is not None:
            raise self.place(field).error(f"given twice; the first is on line {first}")
        return str(event.value)

    def _skip(self, events: Iterator[yaml.Event], path: Path) -> yaml.Event:
        """Pass over a lone `{{ hole }}`, which YAML takes for a mapping within a mapping."""
        depth = 1
        while depth:
            event = next(events)
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            self._admit(event, path + ("",) * depth)
        return event

    def _not_yaml(self, error: yaml.MarkedYAMLError) -> SpecError:
        unclosed = "scanning" in (error.context or "") or "flow" in (error.context or "")
        mark = (error.context_mark if unclosed else None) or error.problem_mark
        line = mark.line + 1 if mark else 1
        field = self.place(next(reversed(self._lines))).field
        near = "\n".join(self._source.splitlines()[max(line - 2, 0) : line + 1])
        pasted = (advice for sign, advice in _PASTED.items() if sign in near)
        advice = next(pasted, _ADVICE.get(error.context, f"check the indentation; {QUOTING}"))
        return SpecError(self.file, line, field, f"not valid YAML ({error.problem}): {advice}")


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _index(event: yaml.Event, end: bool = False) -> int:
    mark = event.end_mark if end else event.start_mark
    return mark.index if mark else 0
