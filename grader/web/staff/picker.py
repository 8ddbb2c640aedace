"""The exercises of the assignment form: which are chosen, with their points, order and pools."""

from dataclasses import dataclass

from flask import request

from grader import points
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.pools import Pool
from grader.course.exercises.versions import Entry
from grader.errors import InputError
from grader.problems import Exercise, Outline, advice, is_fixed
from grader.problems.practice import has_fixed_answer
from grader.sandbox.python.running import why_unconfined
from grader.web.forms import Form
from grader.web.posts import stale
from grader.web.staff.forms import read_points

USUAL_POINTS = "10"
POOLS = [str(number) for number in range(1, 21)]

ONE_SET = "A fixed problem: it has one set of numbers, whatever “Sets of numbers” allows."
PUBLISHED = (
    "Part of its answer is the same for everyone, and is published with this program's source. "
    "For an exam, change a copy of it."
)


def stored(assignment: Assignment | None) -> tuple[stale.Values, dict[str, str]]:
    """The inputs' stored values and labels, as a `Form` takes them."""
    labels = {"exercises": "Exercises"}
    if assignment is None:
        return {}, labels
    values: dict[str, stale.Value] = {"exercises": frozenset(it.name for it in assignment.items)}
    for item in assignment.items:
        labels |= {f"{box}-{item.name}": f"{box.title()} for {item.title}" for box in _BOXES}
        labels[f"take-{item.pool}"] = f"Taken from pool {item.pool}"
    return values | _boxes(assignment), labels


_BOXES = ("points", "order", "pool")


def _boxes(assignment: Assignment | None) -> dict[str, str]:
    boxes: dict[str, str] = {}
    for order, item in enumerate(assignment.items if assignment else (), 1):
        texts = points.show(item.points), str(order), str(item.pool or "")
        boxes |= {f"{box}-{item.name}": text for box, text in zip(_BOXES, texts, strict=True)}
        if item.pool:
            boxes[f"take-{item.pool}"] = str(item.take)
    return boxes


@dataclass(frozen=True)
class Choice:
    """What the form holds, as text."""

    ticked: list[str]  # as the page listed them
    boxes: dict[str, str]

    @classmethod
    def of(cls, form: Form, assignment: Assignment | None) -> "Choice":
        """An exercise that a colleague has added meanwhile has their points, order and pool."""
        boxes = _boxes(assignment)
        if request.method != "POST":
            return cls([item.name for item in assignment.items] if assignment else [], boxes)
        mine, merged = request.form.getlist("exercises"), form.posted.getlist("exercises")
        theirs = {f"{box}-{name}" for name in merged if name not in mine for box in _BOXES}
        boxes |= {name: text.strip() for name, text in form.posted.items() if name not in theirs}
        ticked = [name for name in dict.fromkeys([*mine, *merged]) if name in merged]
        return cls(ticked, boxes)

    def box(self, box: str, name: str) -> str:
        return self.boxes.get(f"{box}-{name}", USUAL_POINTS if box == "points" else "")

    @property
    def names(self) -> list[str]:
        """By the numbers typed. Of two with one number, the one that was moved there gets it."""

        def place(listed: tuple[int, str]) -> tuple[float, float]:
            was, typed = listed[0], _whole(self.box("order", listed[1]))
            return (float("inf"), 0) if typed is None else (typed, typed - was)

        return [name for _, name in sorted(enumerate(self.ticked, 1), key=place)]

    def members(self, pool: str) -> list[str]:
        return [name for name in self.names if self.box("pool", name) == pool]

    def points(self) -> dict[str, float]:
        """In their order."""
        if empty := [name for name in self.names if not self.box("points", name)]:
            raise InputError(f"Type the points for {', '.join(empty)}, such as 10 or 2.5.")
        for typed in (self.box("order", name) for name in self.names):
            if typed and _whole(typed) is None:
                raise InputError(f"“{typed}” is not a place in the order, such as 1 or 2.")
        return {name: read_points(self.box("points", name)) for name in self.names}

    def pools(self) -> list[Pool]:
        used = {self.box("pool", name) for name in self.ticked} - {""}
        if unknown := sorted(used.difference(POOLS)):
            raise InputError(f"“{unknown[0]}” is not a pool. Number them from 1 to {POOLS[-1]}.")
        return [Pool(self.members(pool), self._take(pool)) for pool in POOLS if pool in used]

    def _take(self, pool: str) -> int:
        if (take := _whole(self.box("take", pool))) is None:
            raise InputError(f"Say how many exercises of pool {pool} each student gets.")
        return take

    def summary(self) -> str:
        """What each student gets. picker.js keeps it up to date."""
        try:
            worth, pools = self.points(), self.pools()
        except InputError:
            return ""
        spare = {name for names, take in pools for name in list(names)[take:]}
        worth = {name: it for name, it in worth.items() if name not in spare}
        if not worth:
            return "Nothing is chosen yet."
        count = f"{len(worth)} exercise{'s' * (len(worth) != 1)}"
        return f"Each student gets {count}, worth {points.show(sum(worth.values()))} points."


def _whole(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 5 else None


def cannot_mark(exercise: Outline) -> str | None:
    """Why this server cannot mark the exercise's programs, if it asks for any."""
    return why_unconfined() if exercise.runs_code else None


def notes(exercise: Exercise, own: Entry | None) -> list[str]:
    """What to know before setting an exercise. `own` is its version, unless it is a built-in."""
    # Advice takes half a second to find, and the built-ins' own tests see that they need none.
    said = list(own.advice or advice(exercise)) if own else []
    if is_fixed(exercise):
        said.append(ONE_SET)
    if not own and has_fixed_answer(exercise):
        said.append(PUBLISHED)
    if reason := cannot_mark(exercise):
        said.append(f"{reason} Programs will be kept, but not marked.")
    return said
