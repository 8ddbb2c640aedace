"""A probability for each outcome, with credit for each cell that is right."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from grader.marking.cellwise import KEY_ERROR, Cells, Cellwise, Group, total
from grader.marking.decimals import digits
from grader.marking.kinds.probability import Probability
from grader.marking.labels import Labels
from grader.marking.marks import BadPart
from grader.marking.named import Named, items
from grader.marking.reading.cells import read_cells
from grader.marking.tolerance import Tolerance


class Distribution(Cellwise, Named[Cells]):
    name = "distribution"
    options_field = None

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        super().__init__(options, tolerance)
        self.cell = Probability(tolerance=tolerance)
        self.groups = [Group("The cells", range(len(self.options)))]

    @property
    def rule(self) -> str:
        return f"A probability for each outcome, {self.tolerance.briefly}."

    @property
    def advice(self) -> str:
        return "Give one probability, such as 0.731 or 19/26, for each outcome."

    @property
    def listing(self) -> list[str]:
        return [f"In the order: {'; '.join(self.options)}"]

    @classmethod
    def split(cls, text: str) -> list[str]:
        return [cell.strip() for cell in text.split(";")]

    def widget(self) -> dict[str, Any]:
        return {"labels": self.options}

    def from_spec(self, value: Any, labels: Labels) -> Any:
        return {labels.of(id): p for id, p in value.items()} if isinstance(value, dict) else value

    def to_spec(self, value: Cells, computed: Any, labels: Labels) -> Any:
        if isinstance(computed, dict):
            return dict(zip(labels.by_id, value, strict=True))
        return list(value)

    def convert(self, value: Any) -> Cells:
        cells = self.convert_mistake(value)
        if abs(total(cells) - 1) > KEY_ERROR:
            raise BadPart(f"a distribution sums to 1, not {digits(total(cells), 10)}")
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
        return "; ".join(map(self.spell_cell, value))
