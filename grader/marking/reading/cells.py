"""Reads a list of numbers, one for each outcome: in order, or labelled and in any order."""

import re
from collections.abc import Callable
from fractions import Fraction

from grader.marking.marks import Unreadable
from grader.marking.reading.names import Names
from grader.marking.reading.numbers import is_label
from grader.marking.reading.text import outline, quote, split_outside_brackets, tidy, unwrap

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
    """One cell for each outcome, in their order. Raises `Unreadable`."""
    found, errors = {}, []
    for pieces in _splits(_list(tidy(text), names), len(outcomes)):
        try:
            cells = [_cell(*pair, read) for pair in _arranged(pieces, outcomes, names)]
            found[tuple(value for value, _ in cells)] = cells
        except Unreadable as error:
            errors.append(error)
    if len(found) > 1:
        raise Unreadable("It is not clear where each number ends.")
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
    if fitting := [pieces for pieces in splits if len(pieces) == count]:
        return fitting
    seen = next((len(pieces) for pieces in splits if len(pieces) > 1), 1)
    raise Unreadable(
        f"There are {count} outcomes, and this reads as {seen} number{'s' * (seen > 1)}."
    )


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


def _cell(outcome: str, text: str, read: Callable[[str], Cell]) -> Cell:
    try:
        return read(text)
    except Unreadable as error:
        raise Unreadable(f"For {outcome}: {error}") from None
