"""The problems that were printed, kept so that no later edit or upgrade can change them."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic_core import ValidationError

from grader.errors import InputError
from grader.problems import Exercise, Library, Problem, draw, parse_exercise, restore
from grader.problems.files import files_named_in
from grader.problems.library import FilesBeside, read_source
from grader.problems.memory import Memory

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FILE_NAME = "problems.json"

_draw = lru_cache(partial(draw, memory=Memory()))  # a class often shares a few seeds


@dataclass
class Issued:
    """Each field is by exercise id. With nothing issued, a problem is drawn from its seed."""

    __pydantic_config__: ClassVar = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}

    specs: dict[str, str]  # the YAML text
    stored: dict[str, dict[int, dict[str, Any]]] = field(default_factory=dict)  # by seed
    seeds: dict[str, dict[str, int]] = field(default_factory=dict)  # by casefolded login
    files: dict[str, dict[str, bytes]] = field(default_factory=dict)  # those beside the spec

    def add(self, login: str, seed: int, problem: Problem) -> None:
        id = problem.exercise.id
        self.specs[id] = problem.exercise.source
        self.files[id] = dict(problem.exercise.files)
        self.stored.setdefault(id, {})[seed] = problem.stored
        self.seeds.setdefault(id, {})[login.casefold()] = seed

    def dump(self) -> bytes:
        return _as_json().dump_json(self)

    @staticmethod
    def load(data: bytes) -> "Issued":
        try:
            return _as_json().validate_json(data)
        except ValidationError as error:
            raise InputError(
                f"The {FILE_NAME} beside the table is not one that `grader worksheet` wrote, "
                "or is damaged. Move it away to mark from the seeds alone."
            ) from error

    def exercise(self, name: str, library: Library) -> Exercise:
        """The spec as it was printed, unless one of the instructor's folders has a later one."""
        for id in (name, name.lower()):  # spreadsheets capitalise what is typed
            if id in self.specs and (id not in library.added or self._is_unedited(id, library)):
                return parse_exercise(self.specs[id], id, files=self.files.get(id), published=True)
            if id in library:
                return library[id]
        return library.find(name)

    def _is_unedited(self, id: str, library: Library) -> bool:
        """A spec that was printed still marks its sheets, even if it would be refused today."""
        path = library.added[id]
        beside = files_named_in(self.specs[id], FilesBeside(path))
        return read_source(path) == self.specs[id] and beside == self.files.get(id, beside)

    def problem(self, student: str, exercise: Exercise, seed: int) -> Problem:
        if stored := self.stored.get(exercise.id, {}).get(seed):
            return restore(exercise, stored)
        if (own := self.seeds.get(exercise.id, {}).get(student.casefold())) is not None:
            raise InputError(f"No sheet has the seed {seed}. This student's has {own}.")
        return _draw(exercise, seed)


def _as_json() -> "TypeAdapter[Issued]":
    from pydantic import TypeAdapter  # late: it is slow to import, and many tables need no file

    return TypeAdapter(Issued)
