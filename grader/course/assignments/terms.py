"""The terms on which a student works on an assignment."""

from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from enum import StrEnum
from math import ceil, inf
from typing import Any, NamedTuple, Self

from sqlalchemy import exists

from grader.clock import end_of, has_passed
from grader.errors import InputError
from grader.scoring.score import ANY_TIME, Deadline
from grader.storage.schema import assignments, extensions

MAX_MINUTES = 7 * 24 * 60
USUAL_PERCENT = 100  # of a time limit, for a student with no accommodation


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
    opens_at: datetime | None = None  # with `due_at`, their own window for an exam
    extra_minutes: int = 0  # in an exam
    created_at: datetime | None = None

    def __bool__(self) -> bool:
        return bool(self.due_at or self.extra_attempts or self.extra_minutes)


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


class ExamState(NamedTuple):
    """What bears on one student's terms in an exam, besides its rules and their extension."""

    is_released: bool = False
    added_minutes: int = 0  # for the whole class
    time_percent: int = USUAL_PERCENT  # their accommodation
    started_at: datetime | None = None
    finished_at: datetime | None = None
    seen_at: datetime | None = None


UNSTARTED = ExamState()


@dataclass(frozen=True, slots=True)
class Terms:
    """The rules as they apply to one student.

    An extension can only ease them, except that a window of their own replaces an exam's.
    """

    rules: Rules
    extension: Extension
    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None
    ends_at: datetime | None  # the first instant at which they can no longer work
    exam: ExamState = UNSTARTED
    minutes: int | None = None  # their time limit
    runs_out_at: datetime | None = None  # when their exam ends, unless they finish early

    @classmethod
    def of(
        cls, rules: Rules, extension: Extension = NO_EXTENSION, exam: ExamState = UNSTARTED
    ) -> Self:
        due_at = rules.due_at and _latest(rules.due_at, extension.due_at)
        if due_at and rules.is_exam:
            return cls._of_exam(rules, extension, exam, due_at)
        closes_at = due_at and _latest(due_at, rules.closes_at, extension.closes_at)
        ends_at = closes_at and end_of(closes_at)
        return cls(rules, extension, rules.opens_at, due_at, closes_at, ends_at, exam)

    @classmethod
    def _of_exam(cls, rules: Rules, extension: Extension, exam: ExamState, due: datetime) -> Self:
        """Extra time lengthens the window too, or one as long as the limit would cut it off.

        Without a limit, the window is the time that an accommodation multiplies.
        """
        opens_at = rules.opens_at
        if extension.opens_at and extension.due_at:
            opens_at, due = extension.opens_at, extension.due_at
        usual = rules.minutes or (due - (opens_at or due)) // timedelta(minutes=1)
        accommodated = ceil((usual + exam.added_minutes) * exam.time_percent / USUAL_PERCENT)
        allowed = accommodated + extension.extra_minutes
        due += timedelta(minutes=allowed - usual)
        minutes, runs_out_at = rules.minutes and allowed, end_of(due)
        if minutes and exam.started_at:
            runs_out_at = min(runs_out_at, exam.started_at + timedelta(minutes=minutes))
        ends_at = min(runs_out_at, exam.finished_at or runs_out_at)
        return cls(rules, extension, opens_at, due, due, ends_at, exam, minutes, runs_out_at)

    @property
    def deadline(self) -> Deadline:
        """Whatever an exam has taken was in time."""
        if self.rules.is_exam:
            return ANY_TIME
        return Deadline(late_from(self.due_at), self.rules.late_percent)

    def eases(self, old: Self) -> bool:
        """Whether these terms give more time or attempts than the old ones."""
        return _any_eased(self._limits(), old._limits())

    def _limits(self) -> tuple[Any, ...]:
        attempts = (self.attempts(guessable=each) for each in (True, False))
        return self.due_at, self.closes_at, *attempts

    def has_opened(self, at: datetime) -> bool:
        return self.opens_at is None or at >= self.opens_at or bool(self.exam.started_at)

    @property
    def awaits_start(self) -> bool:
        return self.rules.is_exam and not self.exam.started_at

    def is_sitting(self, at: datetime) -> bool:
        return self.rules.is_exam and bool(self.exam.started_at) and not self.is_closed(at)

    def seconds_left(self, at: datetime) -> float:
        return max(0.0, (self.ends_at - at).total_seconds()) if self.ends_at else inf

    @property
    def last_moment(self) -> datetime | None:
        """For pages, which show it to the minute, as they do a due time."""
        return self.ends_at and self.ends_at - timedelta(microseconds=1)

    def is_late(self, at: datetime) -> bool:
        return has_passed(self.due_at, at) and not self.rules.is_exam

    def is_closed(self, at: datetime) -> bool:
        return self.ends_at is not None and at >= self.ends_at

    def why_closed(self, at: datetime) -> str | None:
        if not self.is_closed(at):
            return None
        if not (self.rules.is_exam and self.exam.started_at):
            return "This assignment has closed."
        return "You have finished this exam." if self.exam.finished_at else "Your time is up."

    def is_over(self, at: datetime) -> bool:
        """Whether the marks, hints and solutions that open after closing are open."""
        return self.is_closed(at) and (self.exam.is_released or not self.rules.needs_release)

    def withholds_marks(self, at: datetime) -> bool:
        return self.rules.feedback == When.CLOSED and not self.is_over(at)

    def attempts(self, *, guessable: bool) -> int | None:
        limit = self.rules.guesses if guessable else self.rules.attempts
        return limit and limit + self.extension.extra_attempts


def late_from(due_at: datetime | None) -> float:
    return end_of(due_at).timestamp() if due_at else inf


def _latest(first: datetime, *others: datetime | None) -> datetime:
    return max([first, *filter(None, others)])


def _any_eased(new: tuple[Any, ...], old: tuple[Any, ...]) -> bool:
    return any(was and (now is None or now > was) for now, was in zip(new, old, strict=True))
