"""How a score arose, in sentences that suit both the student and staff."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from grader import clock
from grader.course.assignments.terms import Terms, When
from grader.points import percent, rounded, show
from grader.scoring.score import Reason, Score

_KEPT: dict[str, str] = {
    Reason.GRANT: (
        "Before more time or attempts were granted on {when}, the score was {points}. "
        "That stays as a minimum."
    ),
    Reason.REGRADE: "Before the regrade of {when}, it was {points}. That stays as a minimum.",
    Reason.GIVEN: "On {when} everyone was given a part of this exercise, which makes {points}.",
    Reason.UPGRADE: (
        "Under the rules in force until {when}, the score was {points}. "
        "That stands until the exercise is regraded or worked on again."
    ),
}


def explain(score: Score, terms: Terms, zone: ZoneInfo) -> list[str]:
    return list(_sentences(score, terms, zone))


def _sentences(score: Score, terms: Terms, zone: ZoneInfo) -> Iterator[str]:
    if score.counting is None:
        yield "Nothing is submitted."
    elif score.is_waiting and not score.points:
        yield "An answer is still waiting to be marked, so there is no score yet."
        return
    else:
        yield from _by_marks(score, terms, zone)
        yield from _by_staff(score)
    if score.kept:
        when = clock.show(clock.from_timestamp(score.kept.at), zone)
        yield _KEPT[score.kept.reason].format(when=when, points=show(score.marked_points))
    if score.is_overridden:
        yield f"An instructor has set the score to {show(score.points)} instead."
    if score.is_waiting:
        yield "An answer is still waiting to be marked, and may add to this."


def _by_staff(score: Score) -> Iterator[str]:
    for each in score.sets:
        where = f" of set {each.number}" if len(score.sets) > 1 else ""
        for answer in each.for_staff(score.deadline.late_from):
            if answer.score is None:
                continue
            part, given = f"part {answer.number}{where}", percent(answer.score)
            part += " as it stood at the due time" * (answer.until is not None)
            if answer.automatic is None:
                yield f"Staff gave {part} {given}."
            else:
                yield f"Staff re-marked {part} from {percent(answer.automatic)} to {given}."


def _by_marks(score: Score, terms: Terms, zone: ZoneInfo) -> Iterator[str]:
    assert score.counting
    on_time, best, earned = (score.out_of * s for s in (score.on_time, score.best, score.earned))
    where = f" on set {score.counting.number} of the numbers" if len(score.sets) > 1 else ""
    of_all = f"of {show(score.out_of)} points"
    if not (score.is_late and terms.due_at):
        is_latest = terms.rules.feedback == When.CLOSED
        which = "The latest answers came to" if is_latest else "The best result was"
        if score.best < score.on_time:
            which = "At the due time the answers came to"
        yield f"{which} {percent(score.on_time)}{where}: {show(on_time)} {of_all}."
        return
    # The printed terms are differences of printed numbers, so that the sum adds up as it is read.
    gain, counted = rounded(best) - rounded(on_time), rounded(earned) - rounded(on_time)
    yield f"At the due time, {clock.show(terms.due_at, zone)}, the score was {show(on_time)}."
    yield f"Late work{where} raised it to {show(best)}."
    yield (
        f"The gain of {show(gain)} counts at {score.deadline.late_percent}%, which gives "
        f"{show(on_time)} + {show(counted)} = {show(earned)} {of_all}."
    )
