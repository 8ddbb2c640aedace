"""A problem: an exercise with its numbers. Nothing is worked out until it is asked for."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any
from urllib.parse import urlencode

from grader.lazy import lazy
from grader.marking import Mark, Marker, Marking, Question, Verdict
from grader.problems.errors import Fault, Place
from grader.problems.exercise import Exercise
from grader.problems.expressions import Prose
from grader.problems.language.budget import Job, add_seconds
from grader.problems.language.writing import write
from grader.problems.part import Part
from grader.problems.printed import numerals_in, value_of
from grader.problems.storage import FORMAT, Unstorable, as_json, encode
from grader.rendering import Figure, Text


class Scope(dict[str, Any]):
    """The values of params and parts. Those that were not drawn are computed on first use."""

    def __init__(self, problem: "Problem") -> None:
        self.problem = problem

    def __missing__(self, name: str) -> Any:
        param = self.problem.exercise.params.get(name)
        value = self[name] = param(self) if param else self.problem.parts[name].value
        return value


class Problem:
    """Made by `draw` or `restore`."""

    def __init__(self, exercise: Exercise, seed: int | None, random: Random | None = None) -> None:
        self.exercise, self.seed, self._random = exercise, seed, random
        self.names = Scope(self)
        self.parts: Mapping[str, Part] = {id: Part(self, s) for id, s in exercise.parts.items()}
        self.orders: dict[str, list[Any]] = {}  # each part's options, as the student saw them
        # As (part, mistake): those of a family that cannot be told from the key on these numbers.
        self.ignored: set[tuple[str, str]] = set()
        self._holes: dict[Prose, list[str | Figure]] = {}

    def working(self, place: Place | None = None) -> Job:
        """Work within a budget, and report any fault with this problem's seed."""
        return Job(place or self.exercise.place, self.seed)

    def _values(self, prose: Prose) -> list[str | Figure]:
        if prose not in self._holes:
            with self.working(prose.place):
                self._holes[prose] = prose.values(self.names)
        return self._holes[prose]

    def fill(self, prose: Prose) -> Text:
        return prose.text(self._values(prose) if prose.holes else [], self.seed)

    def arrange(self, part: Part, ids: Collection[Any]) -> list[Any]:
        """The order in which a part's options are shown."""
        if self._random is not None:
            self.orders[part.id] = list(ids)
            if part.spec.shuffle:
                self._random.shuffle(self.orders[part.id])
        elif set(self.orders.get(part.id, ())) != set(ids):
            raise Fault("the options differ from those of a problem that was already issued")
        return self.orders[part.id]

    @lazy
    def statement(self) -> Text:
        return self.fill(self.exercise.statement)

    @lazy
    def solution(self) -> Text | None:
        return self.fill(self.exercise.solution) if self.exercise.solution else None

    @lazy
    def params(self) -> dict[str, Any]:
        """Plain JSON, in which a fraction is the nearest float."""
        names = ["story"] * bool(self.exercise.stories) + list(self.exercise.params)
        with self.working():
            return {name: as_json(self.names[name]) for name in names}

    @lazy
    def explore(self) -> str | None:
        """The address of an explorer, preloaded with this problem's numbers."""
        if (link := self.exercise.explore) is None:
            return None
        query = {}
        for name, expression in link.fields.items():
            with self.working(expression.place):
                query[name] = _form_field(expression(self.names))
        return f"/explore/{link.page}" + "?" * bool(query) + urlencode(query)

    @lazy
    def wording(self) -> str:
        """The statement and the questions, before rendering."""
        texts = [self.exercise.statement, *(part.ask for part in self.exercise.parts.values())]
        with self.working():
            return "\n".join(prose.as_written(self._values(prose)) for prose in texts)

    @lazy
    def numerals(self) -> list[str]:
        return numerals_in(self.wording)

    @lazy
    def stored(self) -> dict[str, Any]:
        """What `restore` needs: all that was drawn, and all that the student saw."""
        exercise, params = self.exercise, {}
        seen = exercise.behind(exercise.visible)
        with self.working():
            if exercise.stories:
                params["story"] = encode(self.names["story"])
            for name, param in exercise.params.items():
                if param.is_random:
                    with self.working(param.place):
                        params[name] = encode(self.names[name])
                elif name in seen:
                    with suppress(Unstorable):  # a figure, whose own params are stored
                        params[name] = encode(self.names[name])
            parts = {id: [encode(one) for one in part.options] for id, part in self.parts.items()}
        stored = {"format": FORMAT, "spec": exercise.version, "params": params, "parts": parts}
        ignored = {"ignored": sorted(map(list, self.ignored))} if self.ignored else {}
        return stored | {"saw": self.numerals} | ignored

    def mark(self, answers: Mapping[str, str], marking: Marking | None = None) -> dict[str, Mark]:
        """A mark for every part; one that has no answer is blank. Raises `SpecError`.

        Several submissions are marked more quickly with one `marking`.
        """
        with self.working():
            # A heavy answer must not make the spec look too slow.
            add_seconds(sum(part.spec.kind.max_seconds for part in self.parts.values()))
            return (marking or self.marking()).mark(answers)

    def marking(self) -> Marking:
        with self.working():
            return Marking(self.questions(), self._printed())

    def mark_fully(self, answers: Mapping[str, str], seed: int = 0) -> dict[str, Mark]:
        """Like `mark`, but it also does the slow marking that a server leaves to a job."""
        marks = self.mark(answers)
        for id, part in self.parts.items():
            if marks[id].verdict is Verdict.PENDING and part.kind.marked_by is Marker.JOB:
                marks[id] = part.mark_slowly(answers[id], seed)
        return marks

    def questions(self) -> dict[str, Question]:
        questions = {id: part.question for id, part in self.parts.items()}
        for id, ignored in self.ignored:
            if id in questions:
                kept = {name: m for name, m in questions[id].mistakes.items() if name != ignored}
                questions[id] = replace(questions[id], mistakes=kept)
        return questions

    def _printed(self) -> Iterator[Any]:
        yield from map(value_of, self.numerals)

    def sheet(self) -> dict[str, Any]:
        """What a student sees before answering, as JSON. It holds no key and no seed."""
        with self.working():
            return {
                "title": self.exercise.title,
                "statement": str(self.statement.html),
                "parts": [_sheet_part(part) for part in self.parts.values()],
            }


def _sheet_part(part: Part) -> dict[str, Any]:
    kind = part.kind
    return {
        "id": part.id,
        "kind": kind.name,
        "ask": str(part.ask.inline),
        "options": [str(option.inline) for option in part.options.values()],
        "rule": kind.rule,
        "details": kind.details,
        "guessable": kind.guessable,
        "weight": part.weight,
        "hints": [str(hint.html) for hint in part.hints],
    } | kind.widget()


def _form_field(value: Any) -> str:
    """
    >>> _form_field([[1, 2], [3, 40000]])
    '1, 2; 3, 40000'
    """
    if isinstance(value, list | tuple | frozenset):
        rows = any(isinstance(item, list | tuple) for item in value)
        return ("; " if rows else ", ").join(map(_form_field, value))
    return value if isinstance(value, str) else write(value).replace(",", "")
