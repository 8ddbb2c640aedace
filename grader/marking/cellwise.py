"""What a distribution and a table share: several numbers, with credit for each that is right."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from quicktions import Fraction

from grader.marking.decimals import digits
from grader.marking.kind import Kind
from grader.marking.kinds.number import Number

Cells = tuple[Fraction | None, ...]  # None is a cell that was left empty

KEY_ERROR = Fraction(1, 10**9)  # floats miss a sum of 1 by less than this
CELL_ROUNDING = Fraction(1, 2000)  # rounding to three places explains this much of a wrong sum
ROUGH_ROUNDING = Fraction(1, 200)  # and rounding to two places this much
FAR_FROM_ONE = Fraction(1, 5)  # cells whose sum is further off are not a distribution


class Group(NamedTuple):
    """Cells that form one distribution, together with any that the question gives."""

    subject: str  # such as "The cells", to start a sentence
    places: Sequence[int]
    given: Fraction = Fraction(0)

    def total(self, cells: Cells) -> Fraction:
        return self.given + total(cells[place] for place in self.places)

    def is_complete(self, cells: Cells) -> bool:
        return all(cells[place] is not None for place in self.places)

    def is_far_off(self, cells: Cells) -> bool:
        excess = self.total(cells) - 1
        return (abs(excess) if self.is_complete(cells) else excess) > FAR_FROM_ONE


class Cellwise(Kind[Cells]):
    has_tolerance = True
    is_numeric = True

    cell: Number
    groups: list[Group]

    @property
    def details(self) -> str:
        return f"{self.cell.details} Each right cell earns its share."

    def spell_cell(self, cell: Fraction | None) -> str:
        return "" if cell is None else self.cell.spell(cell)

    def right_places(self, value: Cells, key: Cells) -> list[int]:
        return [n for n, cell, true in _pairs(value, key) if self.cell.equal(cell, true)]

    def equal(self, value: Cells, key: Cells) -> bool:
        return None not in value and all(self.cell.equal(a, b) for _, a, b in _pairs(value, key))

    def roughest(self, key: Cells) -> Cells:
        return tuple(cell and self.cell.roughest(cell) for cell in key)

    def overlap(self, one: Cells, other: Cells) -> bool:
        return all(self.cell.overlap(a, b) for _, a, b in _pairs(one, other))

    def distance(self, value: Cells, key: Cells) -> Fraction:
        return total(abs(a - b) for _, a, b in _pairs(value, key))

    def shortfall(self, value: Cells, key: Cells) -> tuple[Fraction, str]:
        far_off = {n for group in self.groups if group.is_far_off(value) for n in group.places}
        right = len(set(self.right_places(value, key)) - far_off) if any(value) else 0
        notes = [self._wrong_sum(value)]
        if right:
            verb = "earns" if right == 1 else "earn"
            said = f"{verb} credit" if far_off else "is right" if right == 1 else "are right"
            notes.insert(0, f"{right} of the {len(key)} cells {said}.")
        if None in value:
            notes.append("Some cells are empty.")
        elif right < len(key) and all(self.cell.is_near(a, b) for _, a, b in _pairs(value, key)):
            notes.append("Keep more digits.")
        return Fraction(right, len(key)), " ".join(filter(None, notes))

    def _wrong_sum(self, value: Cells) -> str:
        """Names the group whose sum is furthest from 1, if rounding does not explain it."""
        wrong = [
            (abs(group.total(value) - 1), group)
            for group in self.groups
            if group.is_complete(value) or group.is_far_off(value)
            if abs(group.total(value) - 1) > len(group.places) * CELL_ROUNDING
        ]
        if not wrong:
            return ""
        _, worst = max(wrong, key=lambda pair: pair[0])
        return f"{worst.subject} sum to {digits(worst.total(value), 6)}, not 1."

    def is_trivial(self, key: Cells) -> bool:
        return all(cell in (0, 1) for cell in key)

    def is_effortless(self, value: Cells, key: Cells, printed: Collection[Fraction]) -> bool:
        return None in value or any(
            self.cell.is_effortless(cell, true, printed) and not self.cell.equal(cell, true)
            for _, cell, true in _pairs(value, key)
        )

    def is_slip(self, value: Cells, key: Cells, printed: Collection[Fraction]) -> bool:
        return not any(group.is_far_off(value) for group in self.groups) and all(
            self.cell.equal(cell, true) or self.cell.is_slip(cell, true, printed)
            for _, cell, true in _pairs(value, key)
        )

    def as_inputs(self, value: Cells) -> list[Cells]:
        """Rounded cells may not sum to 1, which a later part's formula may insist on."""
        rescaled = list(value)
        for group in self.groups:
            typed = group.total(value) - group.given
            if typed and abs(group.total(value) - 1) <= len(group.places) * ROUGH_ROUNDING:
                for place in group.places:
                    cell = value[place]
                    rescaled[place] = cell and cell * (1 - group.given) / typed
        return list(dict.fromkeys([value, tuple(rescaled)]))


def total(cells: Iterable[Fraction | None]) -> Fraction:
    return sum(filter(None, cells), Fraction(0))


def _pairs(one: Cells, other: Cells) -> Iterable[tuple[int, Fraction, Fraction]]:
    """Each place that is filled in both, with its two values."""
    both = enumerate(zip(one, other, strict=True))
    return ((place, a, b) for place, (a, b) in both if a is not None and b is not None)
