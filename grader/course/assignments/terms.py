"""The terms on which a student works on an assignment."""

from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Self

from grader.clock import has_passed
from grader.errors import InputError
from grader.storage.schema import Record, assignments, extensions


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
    guesses: int = 1  # per yes-or-no or choice part
    draws: int | None = 3  # problems per exercise: the first, and new numbers after it
    feedback: str = When.ALWAYS
    hints: str = When.ALWAYS
    solutions: str = When.CLOSED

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


RULES = [assignments.c[field.name] for field in fields(Rules)]

# The columns that `Terms.of` reads, from assignments outer-joined to one student's extension.
TERMS = [
    *RULES,
    extensions.c.due_at.label("extended_due_at"),
    extensions.c.closes_at.label("extended_closes_at"),
    extensions.c.extra_attempts,
    extensions.c.created_at.label("extended_at"),
]


@dataclass(frozen=True, slots=True)
class Terms:
    """The rules as they apply to one student, whose extension can only ease them."""

    rules: Rules
    due_at: datetime | None
    closes_at: datetime | None
    extra_attempts: int
    extended_at: datetime | None

    @classmethod
    def of(cls, row: Record) -> Self:
        """From a row that starts with the columns `TERMS`."""
        *settings, due_at, closes_at, extra_attempts, extended_at = row[: len(TERMS)]
        rules = Rules(*settings)
        due_at = rules.due_at and _latest(rules.due_at, due_at)
        closes_at = due_at and _latest(due_at, rules.closes_at, closes_at)
        return cls(rules, due_at, closes_at, extra_attempts or 0, extended_at)

    def has_opened(self, at: datetime) -> bool:
        return self.rules.opens_at is None or at >= self.rules.opens_at

    def is_late(self, at: datetime) -> bool:
        return has_passed(self.due_at, at)

    def is_closed(self, at: datetime) -> bool:
        return has_passed(self.closes_at, at)

    def is_blind(self, at: datetime) -> bool:
        """Whether marks and scores are still hidden from the student."""
        return self.rules.feedback == When.CLOSED and not self.is_closed(at)

    def attempts(self, *, guessable: bool) -> int | None:
        limit = self.rules.guesses if guessable else self.rules.attempts
        return limit and limit + self.extra_attempts

    def credit(self, score: float, on_time: float, kept: float) -> float:
        """The share of an exercise's points that a problem earns.

        The score at the due time counts in full, and what was gained later at the late rate.
        `kept` is what a regrade that let no score fall has promised.
        """
        lost = max(0.0, score - on_time) * (100 - self.rules.late_percent) / 100
        return max(kept, on_time, score - lost)


def _latest(first: datetime, *others: datetime | None) -> datetime:
    return max([first, *filter(None, others)])
