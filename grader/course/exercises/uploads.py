"""Turning uploaded specs, pictures and networks into drafts."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from sqlalchemy import Connection

from grader.course.courses import Actor, lock
from grader.course.exercises import authoring, files
from grader.course.exercises.versions import Text
from grader.errors import InputError, RefusedError
from grader.problems import decode_spec
from grader.problems.files import files_named_in
from grader.problems.library import SUFFIXES
from grader.quoting import shorten
from grader.storage.database import writing

Upload = tuple[str, bytes]  # a file's name and its data

# What a browser or a desktop adds to the name of a second download or a copy.
_COPY_MARK = re.compile(r"(?: ?\(\d+\)| - copy| copy(?: \d+)?)+(?=(?:\.\w+)+$)", re.IGNORECASE)


def exercise_name(filename: str) -> str:
    """
    >>> exercise_name("dog-test (1).yaml"), exercise_name("Café queue - Copy.yml")
    ('dog-test', 'Cafe-queue')
    """
    stem = unicodedata.normalize("NFKD", PurePath(_COPY_MARK.sub("", filename[-255:])).stem)
    unaccented = "".join(letter for letter in stem if not unicodedata.combining(letter))
    return authoring.checked_name("-".join(re.findall(r"[\w-]+", unaccented)) or stem)


def read_source(filename: str, data: bytes) -> str:
    return authoring.clean(decode_spec(data, filename))


def attach(text: Text, uploads: Sequence[Upload]) -> Text:
    """The text with these pictures and networks, in place of any that have their names."""
    added = {_name_in(text, files.checked_upload(name, data)): data for name, data in uploads}
    return replace(text, files={**text.files, **added})


def _name_in(text: Text, name: str) -> str:
    """`tree (1).png` stands for `tree.png`, if that is the one that the spec asks for."""
    original = _COPY_MARK.sub("", name)
    named = files_named_in(text.source, {name: b"", original: b""})
    return original if list(named) == [original] else name


def save(db: Connection, actor: Actor, uploads: Sequence[Upload], *, overwrite: bool) -> list[str]:
    """Save each spec as a draft, with the other files that it names. Returns the specs' names."""
    specs = [each for each in uploads if each[0].lower().endswith(SUFFIXES)]
    others = [each for each in uploads if each not in specs]
    if not specs:
        raise InputError("Choose a file whose name ends in .yaml. It holds the spec.")
    sources = {exercise_name(name): read_source(name, data) for name, data in specs}
    if len(sources) < len(specs):
        raise InputError("Two of these files are for the same exercise. Rename one.")
    beside = _share_out(others, sources)
    with writing(db):
        lock(db, actor.course)
        for name, source in sources.items():
            spec = authoring.look_up(db, actor, name)
            text = Text(source, {**spec.text.files, **beside[name]}, spec.text.topic)
            if spec.draft and not overwrite and _would_lose(spec.draft.text, text):
                raise RefusedError(
                    f"{name} has a draft with another text. To lose it, tick “Replace drafts”."
                )
            authoring.save(db, actor, name, text)
    return list(sources)


def _share_out(uploads: Sequence[Upload], sources: dict[str, str]) -> dict[str, dict[str, bytes]]:
    """The files that each spec names."""
    beside: dict[str, dict[str, bytes]] = {name: {} for name in sources}
    for filename, data in uploads:
        checked, is_named = files.checked_upload(filename, data), False
        for name, source in sources.items():
            named = files_named_in(source, {_name_in(Text(source), checked): data})
            beside[name] |= named
            is_named |= bool(named)
        if not is_named:
            raise InputError(f"None of these specs names “{shorten(filename)}”. Leave it out.")
    return beside


def _would_lose(old: Text, new: Text) -> bool:
    return old.source != new.source or not old.files.items() <= new.files.items()
