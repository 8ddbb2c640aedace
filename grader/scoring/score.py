"""The score: one student's points for one exercise, and how they arose."""

from collections.abc import Sequence
from enum import StrEnum
from math import inf
from typing import Any, NamedTuple

from msgspec import Struct

from grader.scoring.standing import StaffAnswer, Step

NOISE = 1e-9  # shares that differ by less are equal


class Progress(Struct, frozen=True, gc=False):
    """How far a student has got with one set of numbers.

    This and `Score` are structs, which are far quicker to make: an export makes 100,000 of each.
    Neither can be part of a cycle, so the garbage collector need not look at them.
    """

    number: int
    timeline: Sequence[Step]
    answered: int = 0  # parts
    asked: int = 0
    is_waiting: bool = False  # for a mark
    submitted_at: float | None = None  # the latest time
    staff_answers: Sequence[Sequence[Any]] = ()  # each a `StaffAnswer`, or its stored values
    efforts: str = ""  # as they are stored; read only for insight

    def for_staff(self, late_from: float) -> list[StaffAnswer]:
        """The answers that count, and that wait for a mark or have one from staff."""
        answers = (StaffAnswer(*each) for each in self.staff_answers)
        return [each for each in answers if each.counts(late_from)]

    def waits(self, late_from: float) -> bool:
        if self.is_waiting or not self.staff_answers:
            return self.is_waiting
        return any(each.score is None for each in self.for_staff(late_from))

    @property
    def score(self) -> float | None:
        return self.timeline[-1][1] if self.timeline else None

    def score_before(self, time: float) -> float:
        for at, score, _ in reversed(self.timeline):
            if at < time:
                return score
        return 0.0


class Deadline(NamedTuple):
    late_from: float = inf  # a timestamp
    late_percent: int = 100


class Grant(NamedTuple):
    """More time or attempts, given when work was late from `late_from`."""

    at: float
    late_from: float


class Reason(StrEnum):
    """Why a score is other than the marks give."""

    GRANT = "grant"  # it was this high before more time or attempts were granted
    REGRADE = "regrade"  # it was this high before a regrade that let no score fall
    GIVEN = "given"  # everyone was given a part
    UPGRADE = "upgrade"  # the rules of an earlier release gave it


class Kept(NamedTuple):
    """A score that is kept as a minimum.

    One with `instead_of` is held in place of that higher score, until the student works on.
    """

    share: float
    reason: str
    at: float
    instead_of: float | None = None


class Override(NamedTuple):
    points: float
    out_of: float  # what the exercise was worth at the time


class Score(Struct, frozen=True, gc=False):
    """Shares run from 0 to 1. Where a share or points are None, nothing is submitted."""

    points: float | None
    out_of: float
    share: float | None  # what counts, unless there is an override
    earned: float  # by the marks and the deadline alone
    on_time: float  # the best at the due time
    best: float  # the best in the end
    counting: Progress | None  # the set of numbers that gave it
    sets: Sequence[Progress]
    deadline: Deadline
    kept: Kept | None  # if it decides the share
    is_overridden: bool
    is_waiting: bool  # for a mark

    @property
    def is_late(self) -> bool:
        return self.best > self.on_time

    @property
    def marked_points(self) -> float | None:
        return None if self.share is None else self.share * self.out_of


ANY_TIME = Deadline()


def score(
    sets: Sequence[Progress],
    out_of: float,
    deadline: Deadline = ANY_TIME,
    grants: Sequence[Grant] = (),
    kept: Kept | None = None,
    override: Override | None = None,
) -> Score:
    """The best score at the due time, plus the late rate on what was gained after it.

    >>> sets = [Progress(1, [(10, 0.5, 0.5)]), Progress(2, [(30, 1, 1)])]
    >>> score(sets, out_of=10, deadline=Deadline(late_from=20, late_percent=50)).points
    7.5
    """
    late_from, late_percent = deadline
    on_time = best = 0.0
    in_time = in_the_end = None  # the first sets that had those scores
    is_waiting = False
    for each in sets:
        is_waiting = is_waiting or each.waits(late_from)
        if each.timeline:
            at, last, _ = each.timeline[-1]
            when_due = last if at < late_from else each.score_before(late_from)
            if when_due > on_time or in_time is None:
                on_time, in_time = when_due, each
            if last > best or in_the_end is None:
                best, in_the_end = last, each
    earned = _credit(on_time, best, late_percent)
    if kept or grants:
        kept = _deciding(sets, earned, kept, [_before(grant, sets, deadline) for grant in grants])
    counting = in_the_end if best > on_time else in_time
    share = kept.share if kept else earned if counting else None
    points = None if share is None else share * out_of
    if override:
        points, is_waiting = _scaled(override, out_of), False
    return Score(
        points,
        out_of,
        share,
        earned,
        on_time,
        best,
        counting,
        sets,
        deadline,
        kept,
        override is not None,
        is_waiting,
    )


def _credit(on_time: float, best: float, late_percent: int) -> float:
    if best <= on_time:
        return on_time
    return max(on_time, best - (best - on_time) * (100 - late_percent) / 100)


def _before(grant: Grant, sets: Sequence[Progress], deadline: Deadline) -> Kept:
    """The score just before a grant, by the marks now in force. Time taken back is not kept."""
    on_time = _best(sets, min(grant.at, grant.late_from, deadline.late_from))
    share = _credit(on_time, _best(sets, grant.at), deadline.late_percent)
    return Kept(share, Reason.GRANT, grant.at)


def _best(sets: Sequence[Progress], before: float) -> float:
    return max([each.score_before(before) for each in sets], default=0.0)


def _deciding(
    sets: Sequence[Progress], earned: float, kept: Kept | None, minimums: list[Kept]
) -> Kept | None:
    if kept and kept.instead_of is not None:
        has_worked_on = any((each.submitted_at or 0) > kept.at for each in sets)
        if abs(earned - kept.instead_of) < NOISE and not has_worked_on:
            return kept
    elif kept:
        minimums.append(kept)
    return max((each for each in minimums if each.share > earned + NOISE), default=None)


def _scaled(override: Override, out_of: float) -> float:
    """Like a marked score, an override keeps its share when the exercise's points change."""
    return override.points * (out_of / override.out_of) if override.out_of else override.points
