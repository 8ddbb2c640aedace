"""The quick part of a check, which every seed gets: draw the problem and work out its texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from time import thread_time

from grader.problems.drawing import draw
from grader.problems.errors import Place, SpecError
from grader.problems.exercise import Exercise
from grader.problems.expressions import Expression, Prose
from grader.problems.language.writing import watching_roundings
from grader.problems.lost_digits import lost_digits
from grader.problems.problem import Problem
from grader.problems.variety import Traits, traits_of

SEEDS_ALONE = 20  # a spec that is slow or broken shows it before other processes are started
SEEDS_AT_A_TIME = 20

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
    # The words and signs in its values, and the forms of their numbers: 0.0585 counts as 0.01.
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

    def _drawn_behind(self, hole: Expression) -> tuple[str, ...]:
        names = self.exercise.behind([hole])
        uses_a_key = not names.isdisjoint(self.exercise.parts)
        return tuple(name for name in self.exercise.drawn if uses_a_key or name in names)

    def sample(self, seed: int) -> Sample:
        sample, started = Sample(seed), thread_time()
        try:
            with watching_roundings() as roundings:
                problem = draw(self.exercise, seed, sample.rejections)
                sample.seconds = thread_time() - started
                with problem.working():
                    drawn = {name: repr(problem.names[name]) for name in self.exercise.drawn}
                    values = [*drawn.values(), *self._values(problem, drawn, are_visible=True)]
            with problem.working():
                values += self._values(problem, drawn, are_visible=False)
                values += [part.answer for part in problem.parts.values()]
                if roundings:
                    lost_digits(problem)
                sample.traits = traits_of(problem)
        except SpecError as error:
            return replace(sample, seconds=thread_time() - started, error=error)
        words = set(_WORD.findall(_DIGITS.sub("1", " ".join(values))))
        return replace(sample, problem=problem, words=words)

    def _values(self, problem: Problem, drawn: dict[str, str], are_visible: bool) -> Iterator[str]:
        for group, holes in self._holes.items():
            inputs = hash((group, *(drawn[name] for name in group[1])))
            if group[0] == are_visible and inputs not in self._worked_out:
                self._worked_out.add(inputs)
                values = (value for hole in holes for value in hole.values(problem.names))
                yield from (value for value in values if isinstance(value, str))


def samples(exercise: Exercise, seeds: int, processes: int = 1) -> Generator[Sample, None, None]:
    """In the order of their seeds. A sample from another process comes without its problem."""
    sampler = Sampler(exercise)
    alone = seeds if processes < 2 or seeds < 10 * SEEDS_ALONE else SEEDS_ALONE
    yield from map(sampler.sample, range(alone))
    if alone < seeds:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # An exercise holds closures, which only a forked process can be given.
        pool = ProcessPoolExecutor(processes, get_context("fork"), _inherited.append, (sampler,))
        try:
            yield from pool.map(_sample_elsewhere, range(alone, seeds), chunksize=SEEDS_AT_A_TIME)
        finally:
            pool.shutdown(cancel_futures=True)


_inherited: list[Sampler] = []


def _sample_elsewhere(seed: int) -> Sample:
    return replace(_inherited[0].sample(seed), problem=None)
