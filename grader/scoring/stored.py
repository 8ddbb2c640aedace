"""A standing as the columns that cache it."""

from typing import Any

from msgspec import Struct, json

from grader.marking import Verdict
from grader.scoring.standing import Entry, Line, StaffAnswer, Standing, Step

COLUMNS = ("state", "timeline", "submitted", "staff_answers")  # what `from_columns` takes


class Effort(Struct, array_like=True, gc=False):
    """One student's work on one part."""

    attempts: int
    solved_at: int | None  # the attempts used when it first had full marks
    used: int  # the attempts that count towards the limit
    is_guessable: bool
    mistakes: tuple[str, ...]


read_efforts = json.Decoder(dict[str, Effort]).decode  # by part, from the column's text


def to_columns(standing: Standing) -> dict[str, Any]:
    """`state` serves the problem's page. The gradebook and insight read only the small ones."""
    parts = standing.parts
    marked = [id for id, part in parts.items() if part["mark"]["verdict"] != Verdict.PENDING]
    return {
        "state": {
            "weights": standing.weights,
            "guessable": standing.guessable,
            "given": standing.given,
            "parts": parts,
            "rejected": standing.rejected,
            "recent": standing.recent,
        },
        "timeline": standing.timeline,
        "score": standing.score,
        "efforts": {id: _effort(standing, id) for id in marked if id not in standing.given},
        "submitted": standing.submitted,
        "submitted_at": standing.submitted_at,
        "answered": len(parts),
        "asked": len(standing.weights),
        "is_waiting": standing.is_waiting,
        "staff_answers": standing.staff_answers,
    }


def _effort(standing: Standing, id: str) -> list[Any]:
    part, is_guessable = standing.parts[id], id in standing.guessable
    used = standing.attempts_used(id)
    return [part["attempts"], part["solved_at"], used, is_guessable, part["mistakes"]]


def from_columns(
    state: dict[str, Any], timeline: list[Step], submitted: int, staff_answers: list[list[Any]]
) -> Standing:
    recent = [
        Entry(at, share, regraded_from, [Line(*line) for line in lines])
        for at, share, regraded_from, lines in state["recent"]
    ]
    for_staff = [StaffAnswer(*each) for each in staff_answers]
    typed: dict[str, Any] = state | {"recent": recent, "staff_answers": for_staff}
    return Standing(**typed, timeline=timeline, submitted=submitted)
