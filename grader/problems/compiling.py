"""Compile one value of a spec, as an expression or as text, and refuse the slips in it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from grader.problems import slips
from grader.problems.document import Document, Path
from grader.problems.errors import Fault
from grader.problems.expressions import Expression, Prose, split_holes
from grader.problems.files import Files
from grader.problems.helpers import HELPERS, RANDOM
from grader.problems.language.compiler import (
    CONSTANTS,
    Compiled,
    Functions,
    Unknown,
    compile_expression,
)
from grader.problems.language.values import admit
from grader.problems.passages import Passage
from grader.problems.schema import SpecFields
from grader.quoting import shorten
from grader.rendering import RenderError, Template
from grader.rendering.markup import Link

_TRUTHS = {name: value for name, value in CONSTANTS.items() if isinstance(value, bool)}
_NUMBER = re.compile(r"-?[\d.]+%?(?:/\d+)?")
_MAY_LINK = re.compile(r"\][(:]")
_ABSOLUTE = re.compile(r"\w+:|[/#]")


class Compiler:
    """`known` is always the names that a value may use. A published spec keeps its slips."""

    def __init__(
        self, document: Document, fields: SpecFields, files: Files, is_published: bool
    ) -> None:
        self.document, self.fields, self.files = document, fields, files
        self.is_published = is_published
        self.helpers = HELPERS | {"read_network": files.read_network}
        self.random_in: list[Path] = [("params",)]  # where expressions may be random
        self._numeric_story_fields = [
            name
            for name in (fields.stories[0] if fields.stories else ())
            if all(_NUMBER.fullmatch(str(story.get(name))) for story in fields.stories)
        ]

    @contextmanager
    def reading(self, passage: Passage) -> Iterator[None]:
        """Report a fault at the line of the passage on which it is."""
        with passage.at().blamed():
            try:
                yield
            except Fault as fault:
                raise passage.at(fault.offset or 0).blame(fault) from fault

    def refuse_slip(self, passage: Passage, check: Callable[..., None], *arguments: Any) -> None:
        if not self.is_published:
            with self.reading(passage):
                check(*arguments)

    def check_text(self, path: Path) -> None:
        """For text that is not Markdown with holes, such as a title."""
        if passage := self.document.passages.get(path):
            self.refuse_slip(passage, slips.check_comment, passage)

    def check_items(self, path: Path, written: Any, *checks: Callable[[list[str]], None]) -> None:
        """For a list or mapping of texts, which may have been written in brackets."""
        passage = self.document.passages.get(path)
        if passage is None or isinstance(written, str):
            return
        if isinstance(written, dict):
            for name in written:
                if (*path, name) in self.document.without_colon and not self.is_published:
                    raise self.document.place((*path, name)).error(slips.SPLIT)
            return
        items = [item for item in written if isinstance(item, str)]
        self.refuse_slip(passage, slips.check_numbers, passage.text)
        for check in (slips.check_items, *checks):
            self.refuse_slip(passage, check, items)

    def check_links(self, passage: Passage, pieces: list[str]) -> None:
        if "<img" in passage.text or "![" in passage.text:
            self.refuse_slip(passage, slips.check_pictures, passage.text)
        if _MAY_LINK.search(passage.text) and not self.is_published:
            try:
                links = Template(pieces).links
            except RenderError as error:
                raise passage.at(passage.text.find("".join(error.near))).blame(error) from error
            start = 0
            for link in links:
                found = re.search(rf"[(<:]\s*{re.escape(link.address[:8])}", passage.text[start:])
                start += found.end() if found else 0
                self.refuse_slip(passage.slice(max(start - 1, 0)), self._check_link, link)

    def _check_link(self, link: Link) -> None:
        if link.is_picture:
            self.files.check_picture(link.address, link.text)
        elif not _ABSOLUTE.match(link.address):
            raise Fault(
                f"the link to {shorten(link.address)!r} leads nowhere; give the whole address, from"
                " https:// on. If it is not a link, put a space between ] and ("
            )

    def prose(self, path: Path, known: list[str], passage: Passage | None = None) -> Prose:
        """`passage` stands in for a text that the spec leaves out."""
        passage = passage or self.document.passages[path]
        self.refuse_slip(passage, slips.check_comment, passage)
        with self.reading(passage):
            split = list(split_holes(passage.text))
            pieces = [piece for piece, _ in split[::2]]
            self.check_links(passage, pieces)
            holes = [
                self.expression_in(path, passage.slice(start, start + len(hole)), known)
                for hole, start in split[1::2]
            ]
            return Prose(self.document.place(path), pieces, holes, passage, self.files)

    def filled(
        self, path: Path, known: list[str], fill_hole: Callable[[str, str], str] | None = None
    ) -> Expression:
        """Text with holes, as an expression whose value is a string. An answer has `fill_hole`."""
        prose = self.prose(path, known)

        def run(names: Mapping[str, Any]) -> str:
            if fill_hole is None:
                return prose.as_written(prose.values(names))
            text, *rest = prose.pieces
            for hole, value, piece in zip(prose.holes, prose.values(names), rest, strict=True):
                if isinstance(hole(names), float):
                    raise hole.place.error(
                        f"{value} is rounded, so a right answer would not equal it; put a root or "
                        "a power outside the hole, as in sqrt({{ n }})"
                    )
                text += fill_hole(str(value), text) + piece
            return text

        names = frozenset(name for hole in prose.holes for name in hole.names)
        return Expression(prose.place, run, names, False, 1)

    def expression(
        self,
        path: Path,
        value: Any,
        known: list[str],
        ids: Collection[str] = (),
        helpers: Functions | None = None,
    ) -> Expression:
        """The ids of a part's options stand for themselves. `helpers` replace the usual ones."""
        if isinstance(value, str) and value in ids and value not in known:
            return Expression(self.document.place(path), lambda _: value, frozenset(), False, 1)
        if passage := self.document.passages.get(path):
            return self.expression_in(path, passage, known, ids, helpers)
        # A YAML list or mapping, written an item to a line.
        steps = value if isinstance(value, dict) else range(len(value))
        items = {
            step: self.expression((*path, step), value[step], known, ids, helpers) for step in steps
        }

        def run(names: Mapping[str, Any]) -> Any:
            values = {step: item(names) for step, item in items.items()}
            return admit(values if isinstance(value, dict) else list(values.values()))

        names = frozenset(name for item in items.values() for name in item.names)
        is_random = any(item.is_random for item in items.values())
        return Expression(self.document.place(path), run, names, is_random, 1)

    def expression_in(
        self,
        path: Path,
        passage: Passage,
        known: list[str],
        ids: Collection[str] = (),
        helpers: Functions | None = None,
    ) -> Expression:
        compiled = self.compiled(path, passage, known, ids, helpers)
        is_random = not RANDOM.isdisjoint(compiled.calls)
        return Expression(passage.at(), compiled.run, compiled.names, is_random, compiled.size)

    def compiled(
        self,
        path: Path,
        passage: Passage,
        known: list[str],
        ids: Collection[str] = (),
        helpers: Functions | None = None,
    ) -> Compiled:
        source = passage.text
        constants = CONSTANTS | {id: id for id in ids} | _TRUTHS
        functions = {**self.helpers, **helpers} if helpers else self.helpers
        with self.reading(passage):
            if not self.is_published:
                slips.check_numbers(source)
                slips.check_story_numbers(source, self._numeric_story_fields)
            try:
                compiled = compile_expression(source, known, functions, constants)
            except Unknown as unknown:
                raise Fault(self._why_unknown(unknown, path), unknown.offset) from unknown
            random = [name for name in compiled.calls if name in RANDOM]
            if random and not any(path[: len(start)] == start for start in self.random_in):
                message = f"{random[0]} is random, so it belongs in params"
                raise Fault(message, source.find(random[0]))
        return compiled

    def _why_unknown(self, unknown: Unknown, path: Path) -> str:
        name = unknown.name
        if name in self.fields.params:
            return f"{name!r} must be defined above the param that uses it"
        if name not in self.fields.parts:
            quoted = f"; if it is text, write '\"{name}\"'"
            return str(unknown) + quoted * ("did you mean" not in str(unknown))
        if path[0] == "params":
            return f"{name!r} is a part, and params are worked out before parts"
        if path[-1] in ("answer", "accept", "when", "diagnose"):
            return f"{name!r} is not an earlier part"
        return f"{name!r} is a part, and its key would be given away here"
