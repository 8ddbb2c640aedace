"""Test a spec over many seeds, for what would go wrong in a class."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from time import thread_time

from quicktions import Fraction

from grader.marking import Mark, Verdict
from grader.problems.drawing import draw, why_ruled_out
from grader.problems.errors import Place, SpecError
from grader.problems.exercise import Exercise
from grader.problems.explorer_links import check_link
from grader.problems.lost_digits import lost_digits
from grader.problems.part import Part
from grader.problems.problem import Problem
from grader.problems.restoring import restore
from grader.problems.sampling import FULLY_TRIED, Sample, samples
from grader.problems.variety import ENOUGH_SEEDS, Variety, is_fixed
from grader.quoting import shorten
from grader.sandbox.python.errors import Unconfined

LEAST_ACCEPTED = Fraction(1, 20)  # of the candidates that are drawn
SLOWEST = 0.1  # seconds to issue a problem, on average
FULLY_MARKED = 3  # seeds on which model answers also get the slow marking of a job
PATIENCE = 0.3  # seconds spent on seeds that fail, or beyond SLOWEST, before giving up

_LOST_PICTURE = re.compile(r'<a class="fig-picture" href="([^"]*)"')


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
    advice: list[Finding] = field(default_factory=list)  # on a lack of variety
    notes: list[Finding] = field(default_factory=list)  # what may be meant, so fails nothing
    passed: bool = True

    def add(self, error: SpecError) -> None:
        """A fault is reported once, with the first seed that shows it."""
        if all((old.field, old.line) != (error.field, error.line) for old in self.findings):
            self.findings.append(Finding.of(error))
        self.passed = False


def check(
    exercise: Exercise,
    seeds: int = 1000,
    progress: Callable[[], None] | None = None,
    *,
    strict: bool = False,
    processes: int = 1,
) -> Report:
    """Tries the seeds from 0 up, calling `progress` after each. `strict` makes advice a finding.

    It stops early on a slow spec, and on one that draws nothing. `processes` may be forked to
    share the work, so a program that has threads must leave it at 1.
    """
    report, survey, wasted = Report(notes=_never_shown(exercise)), _Survey(exercise), 0.0
    wanted = seeds if exercise.drawn else min(seeds, FULLY_MARKED)
    with samples(exercise, wanted, processes) as drawn:
        for sample in drawn:
            started = thread_time()
            try:
                survey.examine(sample)
            except SpecError as error:
                report.add(error)
                wasted += sample.seconds + thread_time() - started
            report.seeds += 1
            if progress:
                progress()
            if wasted > PATIENCE or survey.is_slow(margin=2 * PATIENCE):
                break
    is_complete = report.passed and report.seeds == wanted
    for fault in survey.patterns():
        report.add(fault)
    if is_complete:
        _conclude(report, survey, strict)
    report.distinct = survey.variety.distinct
    if survey.not_run:
        report.notes.append(Finding.of(exercise.place.error(survey.not_run)))
    return report


def _conclude(report: Report, survey: "_Survey", strict: bool) -> None:
    """What can be judged only once every seed has passed."""
    for idle in survey.idle_mistakes():
        # On fixed numbers two wrong methods may give one answer, which the author cannot help.
        if is_fixed(survey.exercise) and not (strict or survey.exercise.runs_code):
            report.notes.append(Finding.of(idle))
        else:
            report.add(idle)
    for advice in survey.variety.advice():
        if strict:
            report.add(advice)
        else:
            report.advice.append(Finding.of(advice))


def _never_shown(exercise: Exercise) -> list[Finding]:
    """A requirement may tie a hidden param to those that are shown, so such a one is let be."""
    in_keys = exercise.behind(part.answer for part in exercise.parts.values())
    hidden = in_keys - exercise.behind([*exercise.visible, *exercise.require])
    return [
        Finding.of(param.place.error("a key depends on this, but the student is never shown it"))
        for name, param in exercise.params.items()
        if param.is_random and name in hidden
    ]


class _Survey:
    """Examines problems one by one, and then what they have in common."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.variety = exercise, Variety(exercise)
        self.seconds: dict[int, float] = {}
        self.total_seconds = 0.0
        self.rejections: Counter[Place] = Counter()
        self.words: set[str] = set()
        self.undiagnosed = {
            (id, name)
            for id, part in exercise.parts.items()
            for name, mistake in part.mistakes.items()
            if not mistake.is_from_family
        }
        self.not_run = ""

    def examine(self, sample: Sample) -> None:
        """Typesetting and marking depend on the form of a value, and hardly on its digits."""
        seed = sample.seed
        self.rejections.update(sample.rejections)
        if sample.error:
            raise sample.error
        self.seconds[seed] = sample.seconds
        self.total_seconds += sample.seconds
        self.variety.add(seed, sample.traits)
        is_new = seed < FULLY_TRIED or not sample.words <= self.words
        self.words |= sample.words
        if is_new or self.undiagnosed:
            problem = sample.problem or draw(self.exercise, seed)
            with problem.working():
                self.diagnose(problem)
            if is_new:
                self.try_fully(problem, seed)

    def try_fully(self, problem: Problem, seed: int) -> None:
        started = thread_time()
        _ = problem.sheet(), problem.stored
        self.total_seconds += thread_time() - started
        with problem.working():
            _typeset(problem)
            restored = restore(self.exercise, json.loads(json.dumps(problem.stored)))
            _mark_model_answers(problem, restored.mark)
            lost_digits(problem)
            for part in restored.parts.values():
                _check_diagnosed(restored, part, seed)
            if self.exercise.explore and problem.explore:
                check_link(self.exercise.explore, problem.explore, draw_page=seed < FULLY_MARKED)
        if seed < FULLY_MARKED:
            self.mark_slowly(problem, restored, seed)

    def mark_slowly(self, problem: Problem, restored: Problem, seed: int) -> None:
        try:
            _mark_model_answers(problem, partial(restored.mark_fully, seed=seed))
        except Unconfined as error:  # a spec may come from anyone, and its model answer is code
            self.not_run = f"the model answer was not run. {error}"
        for id, part in problem.parts.items():
            self.undiagnosed -= {(id, mistake) for mistake in part.exposed_mistakes(seed)}

    def diagnose(self, problem: Problem) -> None:
        for id in {id for id, _ in self.undiagnosed}:
            for mistake, typed in problem.parts[id].mistaken_answers().items():
                if (id, mistake) in self.undiagnosed:
                    self.undiagnosed.discard((id, problem.mark({id: typed})[id].mistake or ""))

    def is_slow(self, margin: float) -> bool:
        """The margin is for the first problem, which pays for imports and for parsing the text."""
        return self.total_seconds > SLOWEST * len(self.seconds) + margin

    def patterns(self) -> Iterator[SpecError]:
        exercise, count = self.exercise, len(self.seconds)
        if self.is_slow(margin=PATIENCE):
            usual = f"{1000 * self.total_seconds / count:,.0f} ms, not {1000 * SLOWEST:.0f} or less"
            slowest = max(self.seconds, key=self.seconds.__getitem__)
            yield exercise.place.error(f"too slow to serve: a problem takes {usual}", slowest)
        tries = self.rejections.total() + count
        if count >= 5 and count < LEAST_ACCEPTED * tries:
            ((place, ruled_out),) = self.rejections.most_common(1)
            yield place.error(f"{why_ruled_out(place)} ({ruled_out:,} of {tries:,} tries)", 0)

    def idle_mistakes(self) -> Iterator[SpecError]:
        why = (
            "this mistake is never recognised: it never applies, cannot be typed as this kind of"
            " answer, or cannot be told from the key or from another mistake"
        )
        if len(self.seconds) >= ENOUGH_SEEDS or not self.exercise.drawn:
            for id, name in sorted(self.undiagnosed):
                yield self.exercise.parts[id].mistakes[name].answer.place.error(why, 0)


def _typeset(problem: Problem) -> None:
    _ = problem.params
    for prose in problem.exercise.texts:
        text = problem.fill(prose)
        if lost := _LOST_PICTURE.search(text.html):
            raise prose.place.error(f"there is no picture {shorten(lost[1])} beside the spec")
        _ = text.plain


def _mark_model_answers(
    problem: Problem, marks: Callable[[dict[str, str]], dict[str, Mark]]
) -> None:
    answers = {id: part.answer for id, part in problem.parts.items()}
    for id, mark in marks(answers).items():
        if mark.verdict not in (Verdict.CORRECT, Verdict.PENDING):
            raise problem.parts[id].spec.answer.place.error(
                f"the model answer {shorten(answers[id])!r} is marked {mark.verdict}."
                f" {mark.feedback}"
            )


def _check_diagnosed(problem: Problem, part: Part, seed: int) -> None:
    """A family of mistakes is built on the wrong numbers unless its right answer is the key."""
    if (diagnosed := part.spec.diagnosed) is not None:
        other = Part(problem, replace(part.spec, answer=diagnosed, accept=None))
        if not part.kind.could_pass(other.key, part.key):
            message = (
                f"this gives {other.answer}, but the key is {part.answer}; check its arguments"
            )
            raise diagnosed.place.error(message, seed)
