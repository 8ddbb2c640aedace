"""What marking gives back: a mark, or one of two errors."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from grader.errors import InputError


class Verdict(StrEnum):
    """An answer gets the first of these that applies."""

    BLANK = "blank"
    UNREADABLE = "unreadable"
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


class Unreadable(InputError):
    """The student's text is not an answer of this kind, or could mean two things."""


class BadPart(InputError):
    """The author's key, options or tolerance do not suit the kind."""
