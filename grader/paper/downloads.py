"""A folder or zip of students' programs, as a learning platform names them, sorted into scripts."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import takewhile
from pathlib import Path, PurePosixPath
from time import strptime
from typing import IO

from grader.errors import InputError
from grader.marking import Marker
from grader.paper.answers import Answer, Answers, Script
from grader.paper.programs import MAX_MEGABYTES, is_program, read_program
from grader.problems import Exercise, draw

MAX_FILES = 50_000
MAX_UNPACKED_MEGABYTES = 2_000

_CANVAS_FILE = r"(?:\d+_.*\.\w+|text\.html|link\.html)$"
# The name of a file or folder says whose it is. `when` orders one student's attempts.
_PLATFORMS = {
    "Moodle": r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_",
    "Blackboard": r"(?P<login>.+)_attempt_(?P<when>\d{4}(-\d\d){5})",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>\w+ \d+, \d{4} \d+ [AP]M)?",
    "anonymous Canvas": rf"(?:LATE_)?(?P<name>anon)_(?P<id>[^_]{{5}})_{_CANVAS_FILE}",
    "Canvas": rf"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>\d+)_{_CANVAS_FILE}",
}
_UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class _File:
    path: PurePosixPath
    open: Callable[[], IO[bytes]]


@dataclass(frozen=True)
class _Program:
    place: str
    when: tuple[int, ...]
    source: str


def is_download(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip" or is_program(path.name)


class Download(Answers):
    """Each student's answer to a part is their latest file that defines its function."""

    def __init__(self, path: Path, exercises: Sequence[Exercise], seed: int) -> None:
        super().__init__()
        self._programs: dict[str, list[_Program]] = {}
        self._others: set[str] = set()  # students with a file that cannot be read
        try:
            self._read(list(_files(path)))
        except _UNREADABLE as error:
            raise InputError(f"{path} cannot be read: {error}") from error
        if not self._programs and not self.unmarked:
            raise InputError(f"{path} holds no .py file and no .ipynb notebook.")
        for exercise in exercises:
            functions = _functions(exercise, seed)
            for student, programs in self._programs.items():
                self._add(Script(student, exercise, seed), functions, programs)
        self.notes += [
            f"{student} handed in no .py file and no notebook."
            for student in self.names
            if student not in self._programs and student not in self._others
        ]

    def _read(self, files: list[_File]) -> None:
        owners = _Owners([file.path for file in files])
        for file in files:
            student, name, when = owners.of(file.path)
            if student:
                self.names.setdefault(student, name)
            if is_program(file.path.name):
                try:
                    with file.open() as opened:
                        source = read_program(file.path.name, opened)
                except (InputError, *_UNREADABLE) as error:
                    self._others.add(student)
                    self._fault(str(file.path), student, str(error))
                else:
                    program = _Program(str(file.path), when, source)
                    self._programs.setdefault(student, []).append(program)

    def _add(self, script: Script, functions: dict[str, str], programs: list[_Program]) -> None:
        for part, function in functions.items():
            definition = re.compile(rf"^[ \t]*def\s+{function}\b|^{function} *=", re.MULTILINE)
            found = [one for one in programs if definition.search(one.source)] or programs[:1]
            latest = max(found, key=lambda one: one.when)
            if rivals := [o for o in found if o.when == latest.when and o.source != latest.source]:
                reason = f"{rivals[0].place} defines {function} too. Remove one of the two."
                self._fault(latest.place, script.student, reason)
            else:
                typed, text = latest.source, latest.source
                script.answers.append(Answer(next(self._order), latest.place, part, typed, text))
        if script.answers:
            self.scripts.append(script)


def _functions(exercise: Exercise, seed: int) -> dict[str, str]:
    parts = draw(exercise, seed).parts.values()
    functions = {p.id: p.spec.fields["function"] for p in parts if p.kind.marked_by is Marker.JOB}
    if not functions:
        raise InputError(f"The exercise {exercise.id} asks for no code.")
    return functions


class _Owners:
    """Whose each file is. Names that no platform gave are a folder, or a file, for each student."""

    def __init__(self, paths: list[PurePosixPath]) -> None:
        folders = [path.parent.parts for path in paths if is_program(path.name)]
        self._depth = _shared(folders)  # a zip of a folder repeats its name
        # Blackboard puts the assignment's title before the login, and either may hold a _.
        logins = [found["login"] for path in paths if "login" in (found := _fields(path))]
        self._title = _shared([login.split("_")[:-1] for login in logins])
        # ann/ps_1_2_final.py and bob/ps_1_2_final.py only look as if Canvas had named them.
        named = [path for path in paths if _fields(path) and not _fields(path.parent)]
        students = {tuple(_fields(path).values()) for path in named}
        self._has_platform = len(students) >= len({path.parent for path in named})

    def of(self, path: PurePosixPath) -> tuple[str, str, tuple[int, ...]]:
        """The student, their name if it is known, and which attempt this is."""
        found = _fields(path) if self._has_platform else {}
        if "login" in found:
            return found["login"].split("_", self._title)[-1], "", _attempt(found)
        if found:
            return f"{found['name']}_{found['id']}", found["name"], _attempt(found)
        own = path.parts[self._depth :]
        if len(own) > 1:
            return own[0].removesuffix(".zip"), "", ()
        return path.stem * is_program(path.name), "", ()


def _shared(sequences: Sequence[Sequence[str]]) -> int:
    """How many items they all begin with."""
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))))


def _fields(path: PurePosixPath) -> dict[str, str]:
    matches = (re.match(pattern, name) for name in path.parts for pattern in _PLATFORMS.values())
    return next((found.groupdict("") for found in matches if found), {})


def _attempt(found: dict[str, str]) -> tuple[int, ...]:
    when = found.get("when", "")
    with suppress(ValueError):
        day, clock, half = when.rsplit(" ", 2)
        return tuple(strptime(f"{day} {clock:0>4} {half}", "%b %d, %Y %I%M %p")[:5])
    return tuple(map(int, re.findall(r"\d+", when)))


def _files(path: Path) -> Iterator[_File]:
    """Every file, with those in a zip that a student handed in."""
    if path.suffix.lower() == ".zip" and path.is_file():
        files = _members(PurePosixPath(), zipfile.ZipFile(path))
    else:
        root = path if path.is_dir() else path.parent
        found = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
        files = [_on_disk(each, root) for each in found]
    count = 0
    for file in filter(_is_visible, files):
        for each in filter(_is_visible, _unzipped(file)):
            if (count := count + 1) > MAX_FILES:
                raise InputError(f"{path} holds more than {MAX_FILES:,} files. Split it.")
            yield each


def _on_disk(path: Path, root: Path) -> _File:
    return _File(PurePosixPath(*path.relative_to(root).parts), lambda: path.open("rb"))


def _is_visible(file: _File) -> bool:
    """Not what macOS, Jupyter, git or Python keep for themselves."""
    return not any(name.startswith((".", "__MACOSX", "__pycache__")) for name in file.path.parts)


def _unzipped(file: _File) -> list[_File]:
    """A zip that cannot be opened stays a file, and its student is said to have no program."""
    if file.path.suffix.lower() == ".zip":
        with suppress(InputError, *_UNREADABLE), file.open() as opened:
            archive = zipfile.ZipFile(BytesIO(opened.read(MAX_MEGABYTES * 10**6)))
            return _members(file.path, archive, most_megabytes=5 * MAX_MEGABYTES)
    return [file]


def _members(
    folder: PurePosixPath, archive: zipfile.ZipFile, most_megabytes: int = MAX_UNPACKED_MEGABYTES
) -> list[_File]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    if sum(member.file_size for member in members) > most_megabytes * 10**6:
        raise InputError(f"The zip unpacks to more than {most_megabytes:,} MB. Split it.")
    return [
        _File(
            folder / member.filename.replace("\\", "/").lstrip("/"), partial(archive.open, member)
        )
        for member in sorted(members, key=lambda member: member.filename)
    ]
