"""The terms on which a student works on an assignment."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from enum import StrEnum
from math import inf
from typing import Any, Self

from sqlalchemy import exists

from grader.clock import end_of, has_passed
from grader.errors import InputError
from grader.scoring.score import Deadline
from grader.storage.schema import assignments, extensions

MAX_MINUTES = 7 * 24 * 60


class When(StrEnum):
    """When feedback, hints or solutions open."""

    ALWAYS = "always"
    ATTEMPTED = "attempted"  # hints: after an attempt at the part
    FINISHED = "finished"  # solutions: when no part can change any more
    CLOSED = "closed"
    NEVER = "never"


@dataclass(frozen=True, slots=True)
class Rules:
    """What an instructor sets for everyone. A limit of None is no limit."""

    opens_at: datetime | None = None
    due_at: datetime | None = None
    closes_at: datetime | None = None  # late work is taken until then; none is without it
    late_percent: int = 50
    attempts: int | None = 3  # per part
    guesses: int | None = 1  # per yes-or-no or choice part
    draws: int | None = 3  # problems per exercise: the first, and new numbers after it
    feedback: str = When.ALWAYS
    hints: str = When.ALWAYS
    solutions: str = When.CLOSED
    minutes: int | None = None  # the time limit, from when a student presses Start
    access_code: str = ""
    shuffled: bool = False  # whether each student has the exercises in an order of their own
    manual_release: bool = False  # whether what opens after closing waits for the instructor

    @property
    def is_exam(self) -> bool:
        """Whether students must press Start. Its window runs from `opens_at` to `due_at`."""
        return bool(self.minutes or self.access_code)

    @property
    def needs_release(self) -> bool:
        return self.is_exam or self.manual_release

    def as_usual_exam(self) -> Self:
        """With marks withheld, unlimited changes, no hints and one set of numbers."""
        solutions = When.NEVER if self.solutions == When.NEVER else When.CLOSED
        opening = replace(self, feedback=When.CLOSED, hints=When.NEVER, solutions=solutions)
        return replace(opening, attempts=None, guesses=None, draws=1)

    def eases(self, old: Self) -> bool:
        """Whether these rules give more time or attempts than the old ones."""
        return _any_eased(self._limits(), old._limits())

    def _limits(self) -> tuple[Any, ...]:
        times = self.due_at, self.closes_at or self.due_at, self.minutes
        return *times, self.attempts, self.guesses, self.draws

    def validate(self) -> None:
        if self.closes_at and not self.due_at:
            raise InputError("Late work needs a due time to be late for.")
        if self.closes_at and self.due_at and self.closes_at < self.due_at:
            raise InputError("Late work cannot end before the due time.")
        if self.opens_at and self.due_at and self.due_at <= self.opens_at:
            raise InputError("The assignment must open before it is due.")
        if self.feedback == When.CLOSED and not self.due_at:
            raise InputError("Feedback after closing needs a due time.")
        if self.feedback == When.CLOSED and self.solutions not in (When.CLOSED, When.NEVER):
            raise InputError("Solutions cannot open before the feedback does.")
        if self.is_exam and not self.due_at:
            raise InputError("An exam needs a due time, at which its window ends.")
        if self.is_exam and self.closes_at not in (None, self.due_at):
            raise InputError("An exam takes no late work. You can give a student another window.")
        if self.minutes is not None and not 0 < self.minutes <= MAX_MINUTES:
            raise InputError(f"A time limit runs from 1 to {MAX_MINUTES} minutes.")
        if self.manual_release and not (self.due_at and self.feedback == When.CLOSED):
            raise InputError("To release the marks yourself, set the feedback to “After closing”.")


@dataclass(frozen=True, slots=True)
class Extension:
    """All that one student has been granted on one assignment."""

    due_at: datetime | None = None
    closes_at: datetime | None = None
    extra_attempts: int = 0
    created_at: datetime | None = None

    def __bool__(self) -> bool:
        return bool(self.due_at or self.extra_attempts)


NO_EXTENSION = Extension()
RULES = [assignments.c[field.name] for field in fields(Rules)]
EXTENSION = [
    extensions.c[field.name].label(f"extended_{field.name}") for field in fields(Extension)
]

_later = extensions.alias()
IN_FORCE = ~exists().where(
    _later.c.enrolment_id == extensions.c.enrolment_id,
    _later.c.assignment_id == extensions.c.assignment_id,
    _later.c.id > extensions.c.id,
)


@dataclass(frozen=True, slots=True)
class Terms:
    """The rules as they apply to one student, whose extension can only ease them."""

    rules: Rules
    extension: Extension
    due_at: datetime | None
    closes_at: datetime | None

    @classmethod
    def of(cls, rules: Rules, extension: Extension = NO_EXTENSION) -> Self:
        due_at = rules.due_at and _latest(rules.due_at, extension.due_at)
        closes_at = due_at and _latest(due_at, rules.closes_at, extension.closes_at)
        return cls(rules, extension, due_at, closes_at)

    @property
    def deadline(self) -> Deadline:
        return Deadline(late_from(self.due_at), self.rules.late_percent)

    def eases(self, old: Self) -> bool:
        """Whether these terms give more time or attempts than the old ones."""
        return _any_eased(self._limits(), old._limits())

    def _limits(self) -> tuple[Any, ...]:
        return self.due_at, self.closes_at, self.attempts(guessable=True)

    def has_opened(self, at: datetime) -> bool:
        return self.rules.opens_at is None or at >= self.rules.opens_at

    def is_late(self, at: datetime) -> bool:
        return has_passed(self.due_at, at)

    def is_closed(self, at: datetime) -> bool:
        return has_passed(self.closes_at, at)

    def withholds_marks(self, at: datetime) -> bool:
        return self.rules.feedback == When.CLOSED and not self.is_closed(at)

    def attempts(self, *, guessable: bool) -> int | None:
        limit = self.rules.guesses if guessable else self.rules.attempts
        return limit and limit + self.extension.extra_attempts


def late_from(due_at: datetime | None) -> float:
    return end_of(due_at).timestamp() if due_at else inf


def _latest(first: datetime, *others: datetime | None) -> datetime:
    return max([first, *filter(None, others)])


def _any_eased(new: tuple[Any, ...], old: tuple[Any, ...]) -> bool:
    return any(was and (now is None or now > was) for now, was in zip(new, old, strict=True))
