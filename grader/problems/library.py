"""The exercises at hand: the built-in ones, and those in an instructor's folders."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import exercises
from grader.errors import InputError
from grader.lazy import lazy
from grader.problems.document import MAX_CHARACTERS
from grader.problems.errors import SpecError
from grader.problems.exercise import Exercise, Outline
from grader.problems.files import FILE_SUFFIXES, MAX_FILE_BYTES
from grader.problems.loading import parse_exercise, parse_outline
from grader.problems.schema import TOPICS
from grader.quoting import did_you_mean, shorten
from reference.text import decode

DIFFICULTIES = ("easy", "medium", "hard")
SUFFIXES = (".yaml", ".yml")
MAX_BYTES = 4 * MAX_CHARACTERS

_BUILT_IN = Path(exercises.__file__).parent
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


def decode_spec(data: bytes, file: str) -> str:
    """The text of a spec file, in whichever encoding an editor saved it."""
    if len(data) > MAX_BYTES:
        raise SpecError(file, 1, "", f"a spec may have at most {MAX_CHARACTERS:,} characters")
    if (text := decode(data)) is None:
        raise SpecError(file, 1, "", "this is not a text file; save it as UTF-8")
    return text


def _read(path: Path, limit: int) -> bytes:
    """One byte more than the limit at most, which is enough to refuse the file."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


class FilesBeside(Mapping[str, bytes]):
    """The pictures and networks in a spec's folder. Each is read when it is asked for."""

    def __init__(self, spec: Path) -> None:
        self._folder = spec.parent
        try:
            names = [path.name for path in self._folder.iterdir()]
        except OSError:
            names = []
        self._names = [name for name in names if name.lower().endswith(FILE_SUFFIXES)]

    def __getitem__(self, name: str) -> bytes:
        if name not in self._names:
            raise KeyError(name)
        return _read(self._folder / name, MAX_FILE_BYTES)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def folder_topic(spec: Path, roots: Iterable[Path] = ()) -> str:
    """A spec's folder is its topic if it is named for one, or is a subfolder of one of `roots`."""
    folder = spec.resolve().parent
    is_subfolder = any(root.resolve() in folder.parents for root in roots)
    return folder.name[:200] if is_subfolder or folder.name.lower() in TOPICS else "other"


def read_source(path: Path) -> str:
    data = _read(path, MAX_BYTES)
    return data.decode() if path.is_relative_to(_BUILT_IN) else decode_spec(data, str(path))


def read_exercise(path: Path, roots: Iterable[Path] = ()) -> Exercise:
    source, file = read_source(path), path.name if path.is_relative_to(_BUILT_IN) else str(path)
    topic = folder_topic(path, roots)
    return parse_exercise(source, path.stem, file, files=FilesBeside(path), topic=topic)


def starter_spec(name: str) -> str:
    """A commented spec that passes `check`, to be edited into a new exercise."""
    if not _ID.fullmatch(name):
        raise InputError(f"{shorten(name)!r} cannot be an id: use letters, digits and hyphens.")
    title = " ".join(re.split("[-_]+", name)).strip().capitalize()
    starter = Path(__file__).with_name("starter.yaml").read_text(encoding="utf-8")
    return starter.replace("TITLE", title).replace("NAME", name)


def _course_order(exercise: Outline) -> tuple[int, str, int, int, str]:
    topics = list(TOPICS)
    topic = topics.index(exercise.topic if exercise.topic in TOPICS else "other")
    difficulty = DIFFICULTIES.index(exercise.difficulty)
    return topic, exercise.topic, exercise.order, difficulty, exercise.id


def _specs_in(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.rglob("*")):
        hidden = any(name.startswith(".") for name in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and not hidden and path.is_file():
            if path.stem in found:
                raise InputError(f"{found[path.stem]} and {path} have the same id; rename one.")
            found[path.stem] = path
    return found


class Library:
    """A spec in a folder takes the place of a built-in one with the same id."""

    def __init__(self, folders: Iterable[Path | str] = ()) -> None:
        self._folders = [Path(folder) for folder in folders]
        self._read: dict[Path, Exercise] = {}

    @lazy
    def added(self) -> dict[str, Path]:
        """The file of each exercise in the folders."""
        return {id: path for folder in self._folders for id, path in _specs_in(folder).items()}

    @lazy
    def paths(self) -> dict[str, Path]:
        return _specs_in(_BUILT_IN) | self.added

    @lazy
    def outlines(self) -> list[Outline]:
        """In the order of a course. Only the folders' specs are compiled, to find their faults."""
        outlines = (
            self[id] if id in self.added else parse_outline(read_source(path), id, path.parent.name)
            for id, path in self.paths.items()
        )
        return sorted(outlines, key=_course_order)

    def locate(self, id_or_path: str) -> Path:
        if id_or_path in self.paths:
            return self.paths[id_or_path]
        for path in (id_or_path + suffix for suffix in ("", *SUFFIXES)):
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                return Path(path)
        raise self._unknown(id_or_path, "exercise or file")

    def find(self, id_or_path: str) -> Exercise:
        return self._exercise(self.locate(id_or_path))

    def __getitem__(self, id: str) -> Exercise:
        """By id only, so that a web address can never name a file."""
        if id not in self.paths:
            raise self._unknown(id, "exercise")
        return self._exercise(self.paths[id])

    def __contains__(self, id: object) -> bool:
        return id in self.paths

    def __iter__(self) -> Iterator[Exercise]:
        return iter(sorted(map(self._exercise, self.paths.values()), key=_course_order))

    def _exercise(self, path: Path) -> Exercise:
        if path not in self._read:
            self._read[path] = read_exercise(path, self._folders)
        return self._read[path]

    def _unknown(self, name: str, what: str) -> InputError:
        advice = did_you_mean(name, self.paths) or "; `grader list` shows the exercises."
        return InputError(f"There is no {what} {shorten(name, 200)!r}{advice}")
