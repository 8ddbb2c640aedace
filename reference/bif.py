"""A reader for the Bayesian Interchange Format, as bnlearn, pgmpy, pyAgrum and JavaBayes write it.

variable smoke { type discrete [ 2 ] { yes, no }; }
probability ( lung | smoke ) { (yes) 0.1, 0.9; (no) 0.01, 0.99; }
"""

import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NoReturn

from reference.arithmetic import show, within_limit
from reference.dag import MAX_NODES
from reference.errors import InvalidBIF
from reference.node import MAX_ENTRIES, Node, States, labels, row_count
from reference.text import decode

MAX_BYTES = 8_000_000
MAX_TOKENS = 1_000_000  # a row of numbers is read at once, and is not counted

# No pattern repeats a group, for which `re` would keep memory at every turn.
_COMMENT = re.compile(r"//[^\n\r]*|/\*(?s:.*?)\*/")
_GAP = re.compile(rf"\s+|{_COMMENT.pattern}")
_NUMBERS = re.compile(rf"[-+.,\deE\s]+|{_COMMENT.pattern}")
_PROPERTY = re.compile(r'[^;"]+|"[^"\n\r]*"|"')
_NOT_TEXT = r"\x00-\x1f\x7f-\x9f\ufffd"
_NAME_END = rf'(?:[\s{{}}()\[\],;|"{_NOT_TEXT}]|/[/*]|\Z)'
_NAME = re.compile(rf'"[^"{_NOT_TEXT}]+"|(?!{_NAME_END}).+?(?={_NAME_END})')


def read_text(path: str | PathLike[str]) -> str:
    """The text of a .bif or .bif.gz file."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidBIF(f"cannot be read: {error.strerror}") from error
    return as_text(data, is_packed=Path(path).suffix.lower() == ".gz")


def as_text(data: bytes, is_packed: bool = False) -> str:
    """The text in a file's bytes, which gzip may have packed."""
    within_limit(len(data), MAX_BYTES, "bytes in a BIF file")
    if is_packed:
        try:
            return as_text(gzip.open(io.BytesIO(data)).read(MAX_BYTES + 1))
        except (OSError, EOFError, zlib.error) as error:
            raise InvalidBIF(f"cannot be read: {error}") from error
    if (text := decode(data)) is None:
        raise InvalidBIF("this is not text; save the file as UTF-8")
    return text


def parse(text: str) -> list[Node]:
    """The nodes that BIF text declares. `Network` checks their tables and arrows."""
    within_limit(len(text), MAX_BYTES, "characters in a BIF file")
    scanner = _Scanner(unicodedata.normalize("NFC", text.removeprefix("\ufeff")))
    states: dict[str, list[str]] = {}
    blocks: dict[str, _Block] = {}
    while scanner.token:
        if scanner.accept("network"):
            _network(scanner)
        elif scanner.accept("variable"):
            name = scanner.new_name(states, "variable")
            states[name] = _variable(scanner, name)
        else:
            scanner.expect("probability", "network, variable or probability")
            scanner.expect("(")
            name = scanner.new_name(blocks, "probability block for")
            blocks[name] = _probability(scanner, name)
    return _nodes(states, blocks)


class _Scanner:
    """A place in the text, and the token there ("" at the end)."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = 0
        self.move_to(0)

    def move_to(self, place: int) -> None:
        self.tokens += 1
        within_limit(self.tokens, MAX_TOKENS, "names and signs in a BIF file")
        self.start = self.past(_GAP, place)
        name = _NAME.match(self.text, self.start)
        self.at_name = bool(name)
        self.token = name[0] if name else self.text[self.start : self.start + 1]

    def past(self, pattern: re.Pattern[str], place: int) -> int:
        while found := pattern.match(self.text, place):
            place = found.end()
        return place

    def advance(self) -> None:
        self.move_to(self.start + len(self.token))

    def accept(self, token: str) -> bool:
        if found := self.token.lower() == token:
            self.advance()
        return found

    def expect(self, token: str, wanted: str = "") -> None:
        if not self.accept(token):
            self.unexpected(wanted or f"'{token}'")

    def name(self) -> str:
        if not self.at_name:
            self.unexpected("a name")
        name = self.token.strip('"')
        self.advance()
        return name

    def new_name(self, taken: Collection[str], what: str) -> str:
        within_limit(len(taken) + 1, MAX_NODES, "variables")
        if self.token.strip('"') in taken:
            self.fail(f"a second {what} {self.token}")
        return self.name()

    def names(self, closing: str) -> list[str]:
        """Names up to a closing bracket. Commas part them if there are any, or else spaces."""
        groups: list[list[str]] = [[]]
        while not self.accept(closing):
            if groups[-1] and self.accept(","):
                groups.append([])
            elif self.at_name:
                groups[-1].append(self.name())
            else:
                self.unexpected(f"a name or '{closing}'")
        return groups[0] if len(groups) == 1 else [" ".join(words) for words in groups if words]

    def numbers(self) -> list[float]:
        start, end = self.start, self.past(_NUMBERS, self.start)
        run = self.text[start:end]
        self.move_to(end)
        self.expect(";", "a number or ';'")
        values = []
        for word in _COMMENT.sub(" ", run).replace(",", " ").split():
            try:
                values.append(float(word))
            except ValueError:
                self.fail(f"{show(word)} is not a number", start + run.find(word))
        return values

    def statements(self) -> bool:
        """Move past properties to the next statement of a block; False at its closing brace."""
        while self.token.lower() in ("property", ";"):
            self.move_to(self.past(_PROPERTY, self.start))
            self.expect(";")
        return not self.accept("}")

    def unexpected(self, wanted: str) -> NoReturn:
        if self.token in ("\ufffd", "\x00"):
            self.fail("this is not UTF-8 text; save the file as UTF-8")
        if self.text.startswith("/*", self.start):
            self.fail("a comment is never closed")
        self.fail(f"expected {wanted}, found {show(self.token) if self.token else 'the end'}")

    def fail(self, message: str, place: int | None = None) -> NoReturn:
        before = self.text[: self.start if place is None else place]
        line = 1 + max(before.count("\n"), before.count("\r"))
        raise InvalidBIF(f"line {line}: {message}")


@dataclass
class _Block:
    """A probability block. Its rows are keyed by the parents' states, "table" or "default"."""

    parents: list[str]
    rows: dict[tuple[str, ...] | str, list[float]] = field(default_factory=dict)


def _network(scanner: _Scanner) -> None:
    scanner.names("{")
    if scanner.statements():
        scanner.unexpected("property or '}'")


def _variable(scanner: _Scanner, name: str) -> list[str]:
    scanner.expect("{")
    if not scanner.statements():
        scanner.fail(f"variable {name} has no type")
    for token in ("type", "discrete", "["):
        scanner.expect(token)
    place, declared = scanner.start, scanner.name()
    scanner.expect("]")
    scanner.expect("{")
    states = scanner.names("}")
    if declared.lstrip("0") != str(len(states)):
        scanner.fail(f"variable {name} declares {declared} states but lists {len(states)}", place)
    if scanner.statements():
        scanner.unexpected("property or '}'")
    return states


def _probability(scanner: _Scanner, name: str) -> _Block:
    if not scanner.accept("|"):
        scanner.accept(",")
    block = _Block(scanner.names(")"))
    scanner.expect("{")
    while scanner.statements():
        place = scanner.start
        key: tuple[str, ...] | str = scanner.token.lower()
        if key in ("table", "default"):
            scanner.advance()
        else:
            scanner.expect("(", "a row, table, default or '}'")
            label = scanner.names(")")
            key = (" ".join(label),) if len(block.parents) == 1 else tuple(label)
        if key in block.rows:
            scanner.fail(f"node {name} has {show(key)} twice", place)
        block.rows[key] = scanner.numbers()
    return block


def _nodes(states: dict[str, list[str]], blocks: dict[str, _Block]) -> list[Node]:
    if not states:
        raise InvalidBIF("no variable is declared")
    for name in states:
        if name not in blocks:
            raise InvalidBIF(f"variable {name} has no probability block")
    if undeclared := [name for name in blocks if name not in states]:
        raise InvalidBIF(f"variable {undeclared[0]} has a probability block but is not declared")
    nodes = [Node(name, states[name], blocks[name].parents, blocks[name].rows) for name in states]
    # A default row can stand for millions, so count before filling any table.
    entries = sum(row_count(node, states) * len(node.states) for node in nodes)
    within_limit(entries, MAX_ENTRIES, "entries in the network's tables")
    return [node._replace(rows=_rows(node, states)) for node in nodes]


def _rows(node: Node, states: States) -> object:
    rows, count = dict(node.rows), row_count(node, states)
    table, default = rows.pop("table", None), rows.pop("default", None)
    if table is None:
        return rows if default is None else dict.fromkeys(labels(node, states), default) | rows
    if rows:
        raise InvalidBIF(f"node {node.name} has both a table and labelled rows")
    if len(table) != (needed := count * len(node.states)):
        raise InvalidBIF(f"node {node.name} needs {needed} numbers in its table, not {len(table)}")
    # A table runs through every row for the node's first state, then for its second, and so on.
    return [table[row::count] for row in range(count)]
