"""Reads several numbers: one for each outcome of a distribution, or for each cell of a table."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from quicktions import Fraction

from grader.marking.marks import Unreadable
from grader.marking.reading.names import Names
from grader.marking.reading.numbers import is_label
from grader.marking.reading.text import (
    MAX_LENGTH,
    is_too_long,
    outline,
    quote,
    split_outside_brackets,
    tidy,
    unwrap,
)

Cell = tuple[Fraction, str]  # a value, and how it was read

# Without semicolons, each of these is tried: a comma or a space may also be inside a number.
_SEPARATORS = (
    r",? and |, ",
    r",",
    r"(?<=[\d%)]) (?=[\d.(])",
    r"(?<=[\d%]) (?=[^\W\d])",
    r"\|",
)
_LABEL_END = re.compile(r" ?[:=~→]+ ?| (?=[\d.])")
_INSIDE_P = re.compile(r"(?:p|pr|prob) ?[(\[]([^|]*)(?:\|.*)?[)\]]", re.IGNORECASE)


def read_cells(
    text: str, outcomes: list[str], names: Names, read: Callable[[str], Cell]
) -> list[Cell]:
    """One cell for each outcome. They are typed in order, or labelled. Raises `Unreadable`."""
    splits = _splits(_list(tidy(text), names), len(outcomes))
    if not splits:
        raise Unreadable(
            f"This does not read as {len(outcomes)} numbers. If they share a line, put semicolons "
            f"between them, in this order: {'; '.join(outcomes)}."
        )
    return _only_reading(splits, lambda pieces: _arranged(pieces, outcomes, names), read)


def read_grid(text: str, rows: list[list[str]], read: Callable[[str], Cell]) -> list[Cell | None]:
    """The cells of a table, row by row, with None for an empty one. `rows` holds their names."""
    names = [name for row in rows for name in row]
    text = unwrap(tidy(text).removesuffix("."))
    pieces = split_cells(text)
    if len(pieces) == len(names) + 1 and not pieces[-1]:
        pieces.pop()
    if len(pieces) == len(names):
        if not any(piece.strip("?") for piece in pieces):
            raise Unreadable("There are no numbers here.")
        pairs = zip(names, pieces, strict=True)
        return [_cell(name, piece, read) if piece.strip("?") else None for name, piece in pairs]
    lines = list(filter(None, pieces))
    if len(lines) == 1 and re.fullmatch(r"(?:[(\[]#+[)\]],? ?)+", outline(text)):
        lines = split_outside_brackets(r"(?<=[)\]]),? ?(?=[(\[])", text)
    shape = [names] if len(lines) == 1 else rows
    splits = [_splits(unwrap(line), len(row)) for line, row in zip(lines, shape, strict=False)]
    if len(lines) != len(shape) or not all(splits):
        raise Unreadable(
            f"This does not read as {len(names)} numbers. If they share a line, give them row by "
            "row, with semicolons between them."
        )
    _require_order(lines, shape)
    return [
        cell
        for ways, row in zip(splits, shape, strict=True)
        for cell in _only_reading(ways, partial(zip, row), read)
    ]


def _require_order(lines: list[str], rows: list[list[str]]) -> None:
    """A row's label is passed over, so it must not be that of another row."""
    headings = [re.split(r", | = ", row[0].casefold())[:-1] if row else [] for row in rows]
    for line, own in zip(lines, headings, strict=True):
        label = line.partition(":")[0].casefold()
        if label not in own and any(label in other for other in headings):
            raise Unreadable("Give the rows in the order of the table.")


def split_cells(text: str) -> list[str]:
    """Splits at each semicolon, and at each bar that ends a row of a table.

    >>> split_cells("0.1; 0.9 | P(a | b) = 0.3; (1")
    ['0.1', '0.9', 'P(a | b) = 0.3', '(1']
    """
    return [cell for piece in text.split(";") for cell in split_outside_brackets(r"\|", piece)]


def _only_reading(
    splits: list[list[str]],
    name_each: Callable[[list[str]], Iterable[tuple[str, str]]],
    read: Callable[[str], Cell],
) -> list[Cell]:
    """The cells, if every way of splitting the text that can be read gives the same ones."""
    found, errors = {}, []
    for pieces in splits:
        try:
            cells = [_cell(name, piece, read) for name, piece in name_each(pieces)]
            found[tuple(value for value, _ in cells)] = cells
        except Unreadable as error:
            errors.append(error)
    if len(found) > 1:
        raise Unreadable("It is not clear where each number ends. Put semicolons between them.")
    if not found:
        raise errors[0]
    return next(iter(found.values()))


def _list(text: str, names: Names) -> str:
    """The list itself, without brackets around it or a label, such as `P(X) =`, for all of it."""
    text = text.removesuffix(".")
    label, *rest = split_outside_brackets("[=:~]", text)
    if len(rest) == 1 and is_label(label) and not re.search("[;,]", outline(label)):
        bracketed = unwrap(rest[0]) != rest[0]
        of_variable = _INSIDE_P.fullmatch(label) and not any(t.name for t in names.scan(label))
        if bracketed or of_variable or not label:
            text = rest[0]
    return unwrap(re.sub(r"^<(.*)>$", r"\1", text))


def _splits(text: str, count: int) -> list[list[str]]:
    """The ways to cut the text into the right number of cells."""
    if ";" in text:
        pieces = [piece.strip() for piece in text.split(";")]
        splits = [pieces[:-1] if len(pieces) > count and not pieces[-1] else pieces]
    else:
        splits = [split_outside_brackets(sep, text.rstrip(",")) for sep in _SEPARATORS]
    return [pieces for pieces in splits if len(pieces) == count]


def _arranged(pieces: list[str], outcomes: list[str], names: Names) -> list[tuple[str, str]]:
    """Each outcome with the text of its number."""
    labelled = [_labelled(piece, names) for piece in pieces]
    numbers = {
        label or outcome: number
        for (label, number), outcome in zip(labelled, outcomes, strict=True)
    }
    moved = any(label not in (None, o) for (label, _), o in zip(labelled, outcomes, strict=True))
    if moved and not all(label for label, _ in labelled):
        raise Unreadable("To change the order, label every number.")
    if missing := [outcome for outcome in outcomes if not numbers.get(outcome)]:
        raise Unreadable(f"There is no number for {missing[0]}.")
    return [(outcome, numbers[outcome]) for outcome in outcomes]


def _labelled(piece: str, names: Names) -> tuple[str | None, str]:
    """The outcome that a cell's label names, if it has a label, and the rest of the cell."""
    cuts = list(_LABEL_END.finditer(outline(piece)))
    for cut in reversed(cuts):
        label = piece[: cut.start()]
        # Outcomes may be numbers, and "1 1/2" has no label.
        if (cut[0].strip() or is_label(label)) and (outcome := _outcome(label, names)):
            return outcome, piece[cut.end() :]
    label, *rest = split_outside_brackets("[:=~→]", piece)
    if label and rest and is_label(label):
        raise Unreadable(f"{quote(label)} is not one of the outcomes.")
    return None, piece


def _outcome(label: str, names: Names) -> str | None:
    """The outcome in "rain", "P(rain)", "Weather = rain" or "P(Weather = rain | cloud)"."""
    inside = _INSIDE_P.fullmatch(label)
    event = inside[1] if inside else label
    state = re.sub(r"^[^\W\d]\w* ?= ?", "", event)
    return names.find(label) or names.find(unwrap(event)) or names.find(state.strip("'"))


def _cell(name: str, text: str, read: Callable[[str], Cell]) -> Cell:
    try:
        if is_too_long(text):
            raise Unreadable(f"A number can have at most {MAX_LENGTH} characters.")
        return read(text)
    except Unreadable as error:
        raise Unreadable(f"For {name}: {error}") from None
