"""The quick part of a check, which every seed gets: draw the problem and work out its texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from time import thread_time

from grader.parallel import mapping
from grader.problems.drawing import draw
from grader.problems.errors import Place, SpecError
from grader.problems.exercise import Exercise
from grader.problems.expressions import Expression, Prose
from grader.problems.language.writing import watching_roundings
from grader.problems.lost_digits import changed_by, lost_digits
from grader.problems.memory import Memory
from grader.problems.problem import Problem
from grader.problems.variety import Traits, traits_of

FULLY_TRIED = 20  # seeds; a later problem is typeset and marked only if it has a new word or form

_DIGITS = re.compile(r"[1-9]\d*")
_WORD = re.compile(r"\[\]|[\w.\\]+|\S")


@dataclass
class Sample:
    seed: int
    seconds: float = 0.0  # to draw the problem, or to fail
    rejections: Counter[Place] = field(default_factory=Counter)
    error: SpecError | None = None
    problem: Problem | None = None
    traits: Traits = field(default_factory=Traits)
    # The words and signs in its new values, and the forms of their numbers: 0.0585 is 0.01.
    words: set[str] = field(default_factory=set)


class Sampler:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        # Holes are grouped by what they depend on, so that none is worked out twice on the same.
        self._holes: dict[tuple[bool, tuple[str, ...]], list[Prose]] = defaultdict(list)
        visible = set(map(id, exercise.visible))
        for hole in (hole for text in exercise.texts for hole in text.holes):
            group = id(hole) in visible, self._drawn_behind(hole)
            self._holes[group].append(Prose(hole.place, ["", ""], [hole]))
        self._worked_out: set[object] = set()
        self._values_seen: set[int] = set()
        self._has_rounded = False
        self._memory = Memory()

    def __reduce__(self) -> tuple[type["Sampler"], tuple[Exercise]]:
        return Sampler, (self.exercise,)

    def _drawn_behind(self, hole: Expression) -> tuple[str, ...]:
        names = self.exercise.behind([hole])
        uses_a_key = not names.isdisjoint(self.exercise.parts)
        return tuple(name for name in self.exercise.drawn if uses_a_key or name in names)

    def sample(self, seed: int) -> Sample:
        sample, started = Sample(seed), thread_time()
        # A server draws without a memory, so the first seeds do too, and show a slow spec.
        memory = self._memory if seed >= FULLY_TRIED else None
        try:
            with watching_roundings() as roundings:
                problem = draw(self.exercise, seed, sample.rejections, memory)
                sample.seconds = thread_time() - started
                with problem.working():
                    drawn = {name: repr(problem.names[name]) for name in self.exercise.drawn}
                    values = [*drawn.values(), *self._values(problem, drawn, are_visible=True)]
            with problem.working():
                values += self._values(problem, drawn, are_visible=False)
                values += [part.answer for part in problem.parts.values()]
                self._has_rounded = self._has_rounded or bool(changed_by(roundings))
                if roundings and self._has_rounded:
                    lost_digits(problem)
                sample.traits = traits_of(problem)
        except SpecError as error:
            return replace(sample, seconds=thread_time() - started, error=error)
        new = [value for value in values if hash(value) not in self._values_seen]
        self._values_seen.update(map(hash, new))
        sample.problem, sample.words = problem, set(_WORD.findall(_DIGITS.sub("1", " ".join(new))))
        return sample

    def sample_to_send(self, seed: int) -> Sample:
        sample = self.sample(seed)
        sample.problem = None
        return sample

    def _values(self, problem: Problem, drawn: dict[str, str], are_visible: bool) -> Iterator[str]:
        for group, holes in self._holes.items():
            is_visible, behind = group
            if is_visible != are_visible:
                continue
            if (inputs := hash((group, *map(drawn.get, behind)))) not in self._worked_out:
                self._worked_out.add(inputs)
                values = (value for hole in holes for value in hole.values(problem.names))
                yield from (value for value in values if isinstance(value, str))


@contextmanager
def samples(exercise: Exercise, seeds: int, processes: int = 1) -> Iterator[Iterator[Sample]]:
    """In the order of their seeds. A sample from another process comes without its problem."""
    sampler = Sampler(exercise)
    here = map(sampler.sample, range(min(seeds, FULLY_TRIED)))
    first = list(islice(here, 1))
    if any(sample.error for sample in first):  # the check is likely to end soon
        processes = 1
    sample = sampler.sample if processes < 2 else sampler.sample_to_send
    with mapping(sample, range(FULLY_TRIED, seeds), processes, seconds_each=0.002) as later:
        yield chain(first, here, later)
