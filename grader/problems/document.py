"""Read YAML as text, lists and mappings, remembering the line of everything in it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import yaml

from grader.problems.errors import Place, SpecError
from grader.problems.passages import Passage, line_ends
from grader.problems.yaml_errors import QUOTING, explain, split_lines

MAX_CHARACTERS = 100_000
MAX_NESTING = 12
MAX_ENTRIES = 5_000

Path = tuple[str | int, ...]

_COMMENT = re.compile(r"[ \t]+#.*")
_COLON = re.compile(r"\s*:")


class Document:
    """Scalars stay text, so that `no`, `1e-3` and `010` keep their spelling."""

    def __init__(self, source: str, file: str) -> None:
        self.file = file
        self._source = source.removeprefix("\ufeff")
        self._lines: dict[Path, int] = {(): 1}
        # Each scalar, and each list or mapping in brackets: `[a, max(b, c)]` is an expression too.
        self.passages: dict[Path, Passage] = {}
        self.double_quoted: dict[Path, Passage] = {}  # as typed, before escapes are read
        self.without_colon: set[Path] = set()  # such as `b` in `{a: 1, b}`
        self.data = self._read()

    def place(self, path: Path) -> Place:
        """Where `path`, or the nearest thing that holds it, is."""
        known = next(path[:n] for n in range(len(path), -1, -1) if path[:n] in self._lines)
        return Place(self.file, self._lines[known], _field(path))

    def _read(self) -> object:
        if len(self._source) > MAX_CHARACTERS:
            raise self.place(()).error(f"a spec may have at most {MAX_CHARACTERS:,} characters")
        if unprintable := yaml.reader.Reader.NON_PRINTABLE.search(self._source):
            line = len(split_lines(self._source[: unprintable.start()]))
            raise SpecError(self.file, line, "", f"the character {unprintable[0]!a} is not text")
        try:
            return self._only_document(yaml.parse(self._source, Loader=yaml.CBaseLoader))
        except yaml.MarkedYAMLError as error:
            line, advice = explain(error, self._source)
            field = self.place(next(reversed(self._lines))).field
            message = f"not valid YAML ({error.problem}): {advice}"
            raise SpecError(self.file, line, field, message) from error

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
        if self._source.startswith("{{", _index(event)):
            self.passages[path] = self._as_typed(event, self._skip(events, path), path)
            return self.passages[path].text
        data: list[object] | dict[str, object]
        data = [] if isinstance(event, yaml.SequenceStartEvent) else {}
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            if isinstance(data, list):
                data.append(self._node(inner, events, (*path, len(data))))
            else:
                name = self._name(inner, path)
                data[name] = self._node(next(events), events, (*path, name))
        if getattr(event, "flow_style", False):
            self.passages[path] = self._as_typed(event, inner, path)
        return data

    def _as_typed(self, first: yaml.Event, last: yaml.Event, path: Path) -> Passage:
        text = self._source[_index(first) : _index(last, end=True)]
        place = Place(self.file, _line(first), _field(path))
        return Passage(text, place, line_ends(split_lines(text)))

    def _text(self, event: yaml.ScalarEvent, path: Path) -> str:
        typed = self._as_typed(event, event, path)
        passage = Passage(event.value, typed.place, typed.line_ends)
        if event.style in ("|", ">"):
            below = replace(typed.place, line=_line(event) + bool(event.value))
            passage = Passage(event.value, below, line_ends(split_lines(typed.text)[1:]))
        elif event.style:
            passage = replace(passage, skipped=1)  # the opening quote
        elif comment := _COMMENT.match(self._source, _index(event, end=True)):
            passage = replace(passage, comment=split_lines(comment[0])[0])
        if event.style == '"':
            self.double_quoted[path] = typed
        self.passages[path] = passage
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
        if not _COLON.match(self._source, _index(event, end=True)):
            self.without_colon.add(field)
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


def _field(path: Path) -> str:
    return ".".join([str(step + 1 if isinstance(step, int) else step) for step in path])


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _index(event: yaml.Event, end: bool = False) -> int:
    mark = event.end_mark if end else event.start_mark
    return mark.index if mark else 0
