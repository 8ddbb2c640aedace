"""A probability for each outcome, with credit for each cell that is right."""

from collections.abc import Container, Iterable, Mapping, Set
from fractions import Fraction
from typing import Any

from grader.marking.decimals import digits
from grader.marking.kinds.probability import Probability
from grader.marking.labels import Labels
from grader.marking.marks import BadPart
from grader.marking.named import Named, items
from grader.marking.reading.cells import read_cells
from grader.marking.tolerance import Tolerance

Cells = tuple[Fraction, ...]

KEY_ERROR = Fraction(1, 10**9)  # floats miss a sum of 1 by less than this
CELL_ROUNDING = Fraction(1, 2000)  # rounding to three places explains this much of a wrong sum


class Distribution(Named[Cells]):
    name = "distribution"
    has_tolerance = True
    options_field = None
    is_numeric = True

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        super().__init__(options, tolerance)
        self.cell = Probability(tolerance=tolerance)

    @property
    def rule(self) -> str:
        return f"Type a probability for each outcome, {self.cell.precision}."

    @property
    def advice(self) -> str:
        return (
            "Type one probability, such as 0.731 or 19/26, for each outcome, with semicolons "
            f"between them, in this order: {'; '.join(self.options)}."
        )

    @property
    def listing(self) -> list[str]:
        return [f"In the order: {'; '.join(self.options)}"]

    @classmethod
    def split(cls, text: str) -> list[str]:
        return [cell.strip() for cell in text.split(";")]

    def from_spec(self, value: Any, labels: Labels) -> Any:
        return {labels.of(id): p for id, p in value.items()} if isinstance(value, dict) else value

    def to_spec(self, value: Cells, computed: Any, labels: Labels) -> Any:
        if isinstance(computed, dict):
            return dict(zip(labels.by_id, value, strict=True))
        return list(value)

    def convert(self, value: Any) -> Cells:
        cells = self.convert_mistake(value)
        if abs(_total(cells) - 1) > KEY_ERROR:
            raise BadPart(f"a distribution sums to 1, not {digits(_total(cells), 10)}")
        return cells

    def convert_mistake(self, value: Any) -> Cells:
        if isinstance(value, Mapping):
            by_outcome = {self.option(outcome): cell for outcome, cell in value.items()}
            value = [by_outcome[outcome] for outcome in self.options if outcome in by_outcome]
        cells = items(value, "probabilities")
        if isinstance(value, Set) or len(cells) != len(self.options):
            raise BadPart(f"expected a list of {len(self.options)} probabilities, one per outcome")
        return tuple(map(self.cell.convert, cells))

    def parse(self, text: str) -> tuple[Cells, str]:
        cells = read_cells(text, self.options, self.names, self.cell.parse)
        shown = (f"{name}: {cell[1]}" for name, cell in zip(self.options, cells, strict=True))
        return tuple(value for value, _ in cells), "; ".join(shown)

    def spell(self, value: Cells) -> str:
        return "; ".join(map(self.cell.spell, value))

    def equal(self, value: Cells, key: Cells) -> bool:
        return all(map(self.cell.equal, value, key))

    def roughest(self, key: Cells) -> Cells:
        return tuple(map(self.cell.roughest, key))

    def overlap(self, one: Cells, other: Cells) -> bool:
        return all(map(self.cell.overlap, one, other))

    def distance(self, value: Cells, key: Cells) -> Fraction:
        return _total(map(self.cell.distance, value, key))

    def shortfall(self, value: Cells, key: Cells) -> tuple[Fraction, str]:
        right, total = sum(map(self.cell.equal, value, key)), _total(value)
        notes = []
        if right:
            notes.append(f"{right} of the {len(key)} cells {'is' if right == 1 else 'are'} right.")
        if abs(total - 1) > len(key) * CELL_ROUNDING:
            notes.append(f"The cells sum to {digits(total, 6)}, not 1.")
        if right < len(key) and all(map(self.cell.is_near, value, key)):
            notes.append("Keep more digits.")
        return Fraction(right, len(key)), " ".join(notes)

    def is_trivial(self, key: Cells) -> bool:
        return 1 in key

    def carries(self, value: Cells, key: Cells, printed: Container[Fraction]) -> bool:
        """Only if each wrong cell would."""
        return all(
            self.cell.equal(cell, true) or self.cell.carries(cell, true, printed)
            for cell, true in zip(value, key, strict=True)
        )

    def as_inputs(self, value: Cells) -> list[Cells]:
        """Rounded cells may not sum to 1, which a later part's formula may insist on."""
        total = _total(value)
        if total == 1 or abs(total - 1) > Fraction(len(value), 200):
            return [value]
        return [value, tuple(cell / total for cell in value)] if total else [value]


def _total(cells: Iterable[Fraction]) -> Fraction:
    return sum(cells, Fraction(0))
