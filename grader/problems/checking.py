"""Test a spec over many seeds, for what would go wrong in a class."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from time import thread_time
from typing import Any

from grader.marking import Kind, Mark, Verdict, example
from grader.problems.drawing import draw, restore, why_ruled_out
from grader.problems.errors import Place, SpecError
from grader.problems.exercise import Exercise
from grader.problems.lost_digits import lost_digits
from grader.problems.problem import Problem
from grader.quoting import shorten
from grader.rendering.numbers import to_places
from grader.sandbox.python.errors import Unconfined

LEAST_ACCEPTED = Fraction(1, 20)  # of the candidates that are drawn
LEAST_DISTINCT = 50
MOST_GUESSED = Fraction(1, 5)
SLOWEST = 0.1  # seconds to issue a problem, on average
FULLY_RENDERED = 100  # seeds; on the rest, solutions and hints are computed but not typeset
FULLY_MARKED = 3  # seeds on which model answers also get the slow marking of a job
ENOUGH_SEEDS = 100  # to judge shares by
PATIENCE = 0.3  # seconds spent on seeds that fail, or beyond SLOWEST, before giving up


@dataclass(frozen=True)
class Finding:
    message: str
    field: str
    line: int | None
    seed: int | None

    @classmethod
    def of(cls, error: SpecError) -> "Finding":
        return cls(error.message, error.field, error.line, error.seed)


@dataclass
class Report:
    seeds: int = 0  # how many were tried
    distinct: int = 0
    findings: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)  # what may be meant, so fails nothing
    passed: bool = True

    def add(self, finding: Finding) -> None:
        """A fault is reported once, with the first seed that shows it."""
        if all((old.field, old.line) != (finding.field, finding.line) for old in self.findings):
            self.findings.append(finding)
        self.passed = False


def check(
    exercise: Exercise, seeds: int = 1000, progress: Callable[[], None] | None = None
) -> Report:
    """Tries the seeds from 0 up, calling `progress` after each. It stops early on a slow spec."""
    report, survey, wasted = Report(notes=_never_shown(exercise)), _Survey(exercise), 0.0
    for seed in range(seeds):
        started = thread_time()
        try:
            survey.examine(seed)
        except SpecError as error:
            report.add(Finding.of(error))
            wasted += thread_time() - started
        report.seeds += 1
        if progress:
            progress()
        if seed + 1 == FULLY_MARKED and _is_one_question(exercise):
            seeds = report.seeds
            break
        if wasted > PATIENCE or survey.is_slow(margin=2 * PATIENCE):
            break
    report.distinct = len(survey.looks)
    if survey.not_run:
        report.notes.append(Finding.of(exercise.place.error(survey.not_run)))
    for place, message, seed in survey.patterns(complete=report.passed and report.seeds == seeds):
        report.add(Finding(message, place.field, place.line, seed))
    return report


def _is_one_question(exercise: Exercise) -> bool:
    """Whether everyone is asked the same, and only the hidden cases differ."""
    is_drawn = exercise.stories or any(param.is_random for param in exercise.params.values())
    return not is_drawn and all(part.has_inputs for part in exercise.parts.values())


def _never_shown(exercise: Exercise) -> list[Finding]:
    """A requirement may tie a hidden param to those that are shown, so such a one is let be."""
    in_keys = exercise.behind(part.answer for part in exercise.parts.values())
    hidden = in_keys - exercise.behind([*exercise.visible, *exercise.require])
    return [
        Finding.of(param.place.error("a key depends on this, but the student is never shown it"))
        for name, param in exercise.params.items()
        if param.is_random and name in hidden
    ]


Pattern = tuple[Place, str, int]


class _Survey:
    """Examines problems one by one, and then what they have in common."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.seconds: dict[int, float] = {}
        self.total_seconds = 0.0
        self.looks: set[int] = set()
        self.rejections: Counter[Place] = Counter()
        self.keys: dict[str, list[tuple[Fraction, int]]] = defaultdict(list)
        self.kinds: dict[str, Kind[Any]] = {}
        self.diagnosed: set[tuple[str, str | None]] = set()
        self.not_run = ""

    def examine(self, seed: int) -> None:
        started = thread_time()
        problem = draw(self.exercise, seed, self.rejections)
        sheet, stored = problem.sheet(), problem.stored
        self.seconds[seed] = thread_time() - started
        self.total_seconds += self.seconds[seed]
        with problem.working():
            look = [(part["ask"], sorted(part["options"])) for part in sheet["parts"]]
            keys = [example(part.key) for part in problem.parts.values()]
            self.looks.add(hash((sheet["statement"], repr(look), *keys)))
            _render(problem, fully=seed < FULLY_RENDERED)
            restored = restore(self.exercise, json.loads(json.dumps(stored)))
            _mark_model_answers(problem, restored.mark)
            self.diagnose(problem)
            lost_digits(problem)
        if seed < FULLY_MARKED:
            self.mark_slowly(problem, restored, seed)
        for id, part in problem.parts.items():
            if isinstance(key := example(part.key), Fraction | int) and not part.kind.guessable:
                self.keys[id].append((Fraction(key), seed))
                self.kinds[id] = part.kind

    def mark_slowly(self, problem: Problem, restored: Problem, seed: int) -> None:
        try:
            _mark_model_answers(problem, partial(restored.mark_fully, seed=seed))
        except Unconfined as error:  # a spec may come from anyone, and its model answer is code
            self.not_run = f"the model answer was not run. {error}"
        for id, part in problem.parts.items():
            self.diagnosed.update((id, mistake) for mistake in part.exposed_mistakes(seed))

    def diagnose(self, problem: Problem) -> None:
        for id, part in problem.parts.items():
            if any((id, mistake) not in self.diagnosed for mistake in part.spec.mistakes):
                for mistake, typed in part.mistaken_answers().items():
                    if (id, mistake) not in self.diagnosed:
                        self.diagnosed.add((id, problem.mark({id: typed})[id].mistake))

    def is_slow(self, margin: float) -> bool:
        """The margin is for the first problem, which pays for imports and for parsing the text."""
        return self.total_seconds > SLOWEST * len(self.seconds) + margin

    def patterns(self, complete: bool) -> Iterator[Pattern]:
        """Shares are judged only on a complete run that is long enough."""
        exercise, count = self.exercise, len(self.seconds)
        params = next((param.place for param in exercise.params.values()), exercise.place)
        whole = Place(params.file, params.line, "params")
        if self.is_slow(margin=PATIENCE):
            usual = f"{1000 * self.total_seconds / count:,.0f} ms, not {1000 * SLOWEST:.0f} or less"
            slowest = max(self.seconds, key=self.seconds.__getitem__)
            yield exercise.place, f"too slow to serve: a problem takes {usual}", slowest
        tries = self.rejections.total() + count
        if count >= 5 and count < LEAST_ACCEPTED * tries:
            ((place, ruled_out),) = self.rejections.most_common(1)
            yield place, f"{why_ruled_out(place)} ({ruled_out:,} of {tries:,} tries)", 0
        draws_cases = all(part.has_inputs for part in exercise.parts.values())
        if complete and not draws_cases and len(self.looks) < min(LEAST_DISTINCT, count // 2):
            found = f"{len(self.looks)} in {count:,} seeds, where {LEAST_DISTINCT} are needed"
            yield whole, f"too few distinct problems: {found}", 0
        if complete and (count >= ENOUGH_SEEDS or draws_cases):
            yield from self.guesses()
            yield from self.idle_mistakes()

    def guesses(self) -> Iterator[Pattern]:
        for id, keys in self.keys.items():
            kind = self.kinds[id]
            guess, seeds = _best_guess(kind, sorted(keys))
            if len(seeds) > MOST_GUESSED * len(keys):
                share = f"{len(seeds) / len(keys):.0%} of problems; vary the numbers more"
                message = f"the constant guess {kind.write(guess)} passes in {share}"
                yield self.exercise.parts[id].answer.place, message, min(seeds)

    def idle_mistakes(self) -> Iterator[Pattern]:
        why = (
            "this mistake is never recognised: it never applies, cannot be typed as this kind of"
            " answer, or cannot be told from the key or from another mistake"
        )
        for id, part in self.exercise.parts.items():
            for name, mistake in part.mistakes.items():
                if (id, name) not in self.diagnosed:
                    yield mistake.answer.place, why, 0


def _render(problem: Problem, fully: bool) -> None:
    texts = [problem.statement, problem.solution]
    for part in problem.parts.values():
        texts += [part.ask, *part.hints, *map(part.say, part.spec.mistakes)]
    _ = problem.explore
    if fully:
        _ = problem.params, [(text.html, text.plain) for text in texts if text]


def _mark_model_answers(
    problem: Problem, marks: Callable[[dict[str, str]], dict[str, Mark]]
) -> None:
    answers = {id: part.answer for id, part in problem.parts.items()}
    for id, mark in marks(answers).items():
        if mark.verdict not in (Verdict.CORRECT, Verdict.PENDING):
            raise problem.parts[id].spec.answer.place.error(
                f"the model answer {shorten(answers[id])!r} is marked {mark.verdict}. {mark.feedback}"
            )


def _best_guess(kind: Kind[Any], keys: list[tuple[Fraction, int]]) -> tuple[Any, list[int]]:
    """The one answer that passes most often, with the seeds on which it does.

    It can pass too often only where the sorted keys crowd together, so only there is it sought.
    """
    span = int(MOST_GUESSED * len(keys))
    ends = dict.fromkeys(
        (low, high) for (low, _), (high, _) in zip(keys, keys[span:], strict=False)
    )
    crowded = sorted((pair for pair in ends if kind.overlap(*pair)), key=lambda p: p[1] - p[0])
    guesses = [
        guess
        for low, high in crowded[:5]
        for middle in [(low + high) / 2]
        for guess in (*(to_places(middle, places) for places in range(4)), low, high, middle)
        if kind.equal(guess, low) and kind.equal(guess, high)
    ]
    tried = [
        (g, [seed for key, seed in keys if kind.equal(g, key)]) for g in dict.fromkeys(guesses)
    ]
    return max(tried, key=lambda pair: len(pair[1]), default=(None, []))
