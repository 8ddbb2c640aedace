"""The problems that were printed, kept so that no later edit or upgrade can change them."""

import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from grader.errors import InputError
from grader.problems import Exercise, Library, Problem, draw, parse_exercise, restore

FILE_NAME = "problems.json"

_draw = lru_cache(draw)  # a class often shares a few seeds


@dataclass
class Issued:
    """Each field is by exercise id. With nothing issued, a problem is drawn from its seed."""

    specs: dict[str, str]  # the YAML text
    stored: dict[str, dict[int, dict[str, Any]]] = field(default_factory=dict)  # by seed
    seeds: dict[str, dict[str, int]] = field(default_factory=dict)  # by casefolded login

    def add(self, login: str, seed: int, problem: Problem) -> None:
        id = problem.exercise.id
        self.specs[id] = problem.exercise.source
        self.stored.setdefault(id, {})[seed] = problem.stored
        self.seeds.setdefault(id, {})[login.casefold()] = seed

    def dump(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @staticmethod
    def load(data: bytes) -> "Issued":
        try:
            return TypeAdapter(Issued).validate_json(data)
        except ValidationError as error:
            raise InputError(
                f"The {FILE_NAME} beside the table is not one that `grader worksheet` wrote, "
                "or is damaged. Move it away to mark from the seeds alone."
            ) from error

    def exercise(self, name: str, library: Library) -> Exercise:
        """The spec as it was printed, unless one of the instructor's folders has a later one."""
        for id in (name, name.lower()):  # spreadsheets capitalise what is typed
            if id in self.specs and id not in library.added:
                return parse_exercise(self.specs[id], id)
            if id in library:
                return library[id]
        return library.find(name)

    def problem(self, student: str, exercise: Exercise, seed: int) -> Problem:
        if stored := self.stored.get(exercise.id, {}).get(seed):
            return restore(exercise, stored)
        if (own := self.seeds.get(exercise.id, {}).get(student.casefold())) is not None:
            raise InputError(f"No sheet has the seed {seed}. This student's has {own}.")
        return _draw(exercise, seed)
