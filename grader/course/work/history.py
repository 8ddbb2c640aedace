"""The stored history of problems: their submissions, and the marks now in force."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, update

from grader.scoring.marks import StaffMark
from grader.scoring.standing import Entry, Standing, Submission
from grader.scoring.stored import to_columns
from grader.storage.schema import later_marks, staff_marks, standings, submissions

_all = later_marks.alias()
_LATEST = select(func.max(_all.c.id)).where(_all.c.submission_id == submissions.c.id)
_SUBMISSIONS = (
    select(*submissions.c["problem_id", "id", "received_at", "answers", "refused", "score"])
    .add_columns(*submissions.c["withheld", "unmarked"], later_marks.c.regrade_id)
    .add_columns(func.coalesce(later_marks.c.marks, submissions.c.marks))
    .select_from(submissions)
    .outerjoin(later_marks, later_marks.c.id == _LATEST.correlate(submissions).scalar_subquery())
    .where(submissions.c.problem_id.in_(bindparam("problems")))
    .order_by(submissions.c.problem_id, submissions.c.id)
)
_BY_STAFF = (
    select(*staff_marks.c["submission_id", "part", "score", "comment", "lines", "is_ceiling"])
    .join(submissions)
    .where(submissions.c.problem_id.in_(bindparam("problems")))
    .order_by(staff_marks.c.id)
)
_SAVE = update(standings).where(
    standings.c.problem_id == bindparam("problem"), standings.c.revision == bindparam("read_at")
)


def of_problems(db: Connection, ids: Collection[int]) -> dict[int, list[Submission]]:
    """Oldest first."""
    found: dict[int, list[Submission]] = defaultdict(list)
    for row in db.execute(_SUBMISSIONS, {"problems": list(ids)}).all():
        problem_id, id, at, answers, refused, score, withheld, unmarked, regrade_id, marks = row
        flags = withheld, unmarked, score, regrade_id is not None
        found[problem_id].append(Submission(at.timestamp(), answers, marks, refused, *flags, id))
    if given := _by_staff(db, ids):
        found |= {id: _with_staff_marks(sent, given) for id, sent in found.items()}
    return found


def _by_staff(db: Connection, ids: Collection[int]) -> dict[int, dict[str, StaffMark]]:
    """The marks in force, by submission and part."""
    given: dict[int, dict[str, StaffMark]] = defaultdict(dict)
    for row in db.execute(_BY_STAFF, {"problems": list(ids)}).all():
        marks = given[row.submission_id]
        rubric = [f"{text} ({share:+.0%})" if share else text for _, text, share in row.lines]
        marks.pop(row.part, None)
        if row.score is not None:
            marks[row.part] = StaffMark(row.score, row.comment, rubric, row.is_ceiling)
    return given


def _with_staff_marks(
    sent: Sequence[Submission], given: dict[int, dict[str, StaffMark]]
) -> list[Submission]:
    """A ceiling reaches back, or the best of the earlier answers would undo a lowered mark."""
    found, ceilings = [], dict[str, StaffMark]()
    for each in reversed(sent):
        own = given.get(each.id, {})
        found.append(replace(each, by_staff=own, ceilings=ceilings.copy()))
        for part, mark in own.items():
            if mark.is_ceiling and mark.score < ceilings.get(part, StaffMark(1)).score:
                ceilings[part] = mark
    return found[::-1]


def read(like: Standing, sent: Iterable[Submission]) -> tuple[Standing, list[Entry]]:
    """Work a standing out anew, for the same parts, with what became of each submission."""
    standing = Standing.start(like.weights, like.guessable, like.given)
    return standing, [standing.take(each) for each in sent]


def save(db: Connection, problem_id: int, revision: int, standing: Standing, **more: Any) -> bool:
    """Cache a standing, unless someone else has written it since `revision`."""
    keys = {"problem": problem_id, "read_at": revision, "revision": revision + 1}
    return bool(db.execute(_SAVE, to_columns(standing) | more | keys).rowcount)
