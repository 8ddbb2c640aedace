"""What marking gives back: a mark, or one of two errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from quicktions import Fraction

from grader.errors import InputError


class Marker(Enum):
    """Who marks a kind of answer. Until a job or staff have done so, the mark is pending."""

    AT_ONCE = auto()
    JOB = auto()
    STAFF = auto()


class Verdict(StrEnum):
    """An answer gets the first of these that applies."""

    BLANK = "blank"
    UNREADABLE = "unreadable"
    PENDING = "pending"  # stored, and still to be marked by a job or by staff
    CORRECT = "correct"
    CARRIED = "carried"
    IMPRECISE = "imprecise"
    INCORRECT = "incorrect"


@dataclass(frozen=True, slots=True)
class Mark:
    """The judgement of one answer. Its texts are plain, and never reveal the key."""

    verdict: Verdict
    score: Fraction  # from 0 to 1
    read_as: str = ""  # such as "2/13 ≈ 0.153846"
    feedback: str = ""
    mistake: str | None = None  # the id of a named mistake
    tex: str = ""  # how the answer was read, where its kind can typeset it


class Unreadable(InputError):
    """The student's text is not an answer of this kind, or could mean two things."""


class BadPart(InputError):
    """The author's key, options or tolerance do not suit the kind."""

    field = ""  # the kind's own field that is at fault, if that is known


@contextmanager
def in_field(name: str) -> Iterator[None]:
    """Blames one field of a part, so that the error names its line."""
    try:
        yield
    except BadPart as error:
        error.field = name
        raise
