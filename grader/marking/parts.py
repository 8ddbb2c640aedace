"""Marks all the parts of a problem, carrying a student's errors from one to the next."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, islice, product
from typing import Any

from grader.errors import InputError
from grader.lazy import lazy
from grader.marking.decimals import exact
from grader.marking.keys import AnyOf, Satisfying, alternatives, example
from grader.marking.kind import FULL_CREDIT, Kind
from grader.marking.marks import Mark, Verdict

Values = Mapping[str, Any]
Formula = Callable[[Values], Any]

# A working is one choice of a value for each earlier part. A student may go on from each answer
# rounded or unrounded, so the number of workings multiplies.
MAX_WORKINGS = 32
# What a formula may raise when it is given a student's values.
IMPOSSIBLE = (InputError, ArithmeticError, ValueError, LookupError, TypeError)
_CARRIED = Verdict.CARRIED, "This follows from an earlier answer of yours that is not right yet."
_OR_ROUNDED = "Working on from a rounded answer gives this too. If you did, keep more digits."


@dataclass(frozen=True, slots=True)
class Question:
    """What marking needs to know of a part.

    `key` and each of `mistakes` are called with a value for every earlier part, by id, and return
    what the spec computes from them. `uses` holds the ids of the earlier parts that they read;
    None stands for all, which only costs time. On the true values, an error that they raise is
    passed on. On a student's values, it means that nothing is carried.
    """

    kind: Kind[Any]
    key: Formula
    mistakes: Mapping[str, Formula] = field(default_factory=dict)
    uses: Collection[str] | None = None

    def reads(self, earlier: str) -> bool:
        return self.uses is None or earlier in self.uses


def mark_parts(
    questions: Mapping[str, Question],
    answers: Mapping[str, str],
    printed: Iterable[Fraction | float] = (),
) -> dict[str, Mark]:
    """A mark for each of the questions, which are in the problem's order.

    `printed` are the numbers in the statement, 5% being 1/20. They are read only after a wrong
    answer that a later part uses, so a generator can put off finding them.

    >>> from grader.marking import KINDS
    >>> probability = KINDS["probability"]()
    >>> questions = {
    ...     "positive": Question(probability, lambda _: 0.0585),
    ...     "posterior": Question(probability, lambda parts: 0.009 / parts["positive"]),
    ... }
    >>> marks = mark_parts(questions, {"positive": "0.09", "posterior": "0.1"})
    >>> [mark.verdict.value for mark in marks.values()]
    ['incorrect', 'carried']
    """
    work = _Work(questions, printed)
    return {part: work.mark(part, answers.get(part, "")) for part in questions}


def rounding_trap(questions: Mapping[str, Question]) -> tuple[str, str] | None:
    """A part and a named mistake that a right method could be taken for, after accepted rounding.

    >>> from grader.marking import KINDS
    >>> number = KINDS["number"]()
    >>> questions = {
    ...     "first": Question(number, lambda _: 1.04),
    ...     "second": Question(number, lambda parts: 5 * parts["first"], {"five": lambda _: 5}),
    ... }
    >>> rounding_trap(questions)
    ('second', 'five')
    """
    work = _Work(questions, ())
    for part, question in questions.items():
        kind = question.kind
        true = example(kind.key(question.key(work.true)))
        keys = [key for key in _keys(question, work.workings(question)[0]) if key != true]
        for key, (name, formula) in product(keys, question.mistakes.items()):
            if not kind.has_few_answers and kind.could_pass(formula(work.true), key):
                return part, name
        work.true[part] = true
        if work.is_used(part):
            typed = (kind.roughest(example(key)) for key in (true, *keys))
            work.accepted[part] = dict.fromkeys([*chain(*map(kind.as_inputs, typed)), true])
    return None


class _Work:
    """One student's answers to a problem, as far as they have been marked."""

    def __init__(self, questions: Mapping[str, Question], printed: Iterable[Fraction | float]):
        self.questions = questions
        self._printed = printed
        self.true: dict[str, Any] = {}  # each part's key
        self.accepted: dict[str, Iterable[Any]] = {}  # a right answer, as later parts may use it
        self.wrong: dict[str, Iterable[Any]] = {}  # a wrong answer, as later parts may use it
        self.slips: list[tuple[Any, Any]] = []  # wrong answers with no name, and their keys

    @lazy
    def printed(self) -> set[Fraction]:
        return {exact(number) for number in self._printed}

    def mark(self, part: str, text: str) -> Mark:
        question = self.questions[part]
        kind = question.kind
        key = kind.key(question.key(self.true))
        reading = kind.read_or_mark(text)
        if isinstance(reading, Mark):
            self.true[part] = example(key)
            return reading
        mark, matched = self.judge(question, key, *reading)
        self.record(part, key, reading[0], mark, matched)
        return kind.typeset(mark, reading[0])

    def judge(self, question: Question, key: Any, value: Any, read_as: str) -> tuple[Mark, Any]:
        """The mark, and the key that the value matches, if any: the true or a recomputed one."""
        kind = question.kind
        if kind.matches(value, key):
            return Mark(Verdict.CORRECT, FULL_CREDIT, read_as), key
        rounded, mistaken = self.workings(question)
        if self.is_copy(value, example(key)):
            mistaken = []
        mistakes = [(name, formula(self.true)) for name, formula in question.mistakes.items()]
        mistakes += _mistakes(question, rounded)
        mistake = kind.closest_mistake(value, mistakes)
        accepted = list(_keys(question, rounded))
        carried = [other for other in _keys(question, mistaken) if other not in accepted]
        others = carried if mistake else accepted + carried
        for other in others:
            if _matches(kind, value, other):
                verdict, note = (Verdict.CORRECT, "") if other in accepted else _CARRIED
                return Mark(verdict, FULL_CREDIT, read_as, note), other
        if mistake and any(_matches(kind, value, other) for other in accepted):
            wrong = kind.mark_wrong(value, read_as, key, mistake, others)
            return replace(wrong, feedback=f"{wrong.feedback} {_OR_ROUNDED}".strip()), None
        if further := [each for each in _mistakes(question, mistaken) if each not in mistakes]:
            found = [each for each in mistakes if each[0] == mistake]
            mistake = kind.closest_mistake(value, found + further)
        return kind.mark_wrong(value, read_as, key, mistake, others), None

    def workings(self, question: Question) -> tuple[list[Values], list[Values]]:
        """The workings that use only accepted answers, and those that use a wrong one."""
        right = {part: ways for part, ways in self.accepted.items() if question.reads(part)}
        wrong = {part: ways for part, ways in self.wrong.items() if question.reads(part)}
        rounded = [values for values in self.combine(right) if values != self.true] if right else []
        return rounded, self.combine(right | wrong) if wrong else []

    def combine(self, ways: Mapping[str, Iterable[Any]]) -> list[Values]:
        chosen = islice(product(*ways.values()), MAX_WORKINGS)
        return [self.true | dict(zip(ways, values, strict=True)) for values in chosen]

    def is_used(self, part: str) -> bool:
        """Whether a later part uses this one, which must be the last that was marked."""
        later = islice(self.questions.values(), len(self.true), None)
        return any(question.reads(part) for question in later)

    def record(self, part: str, key: Any, value: Any, mark: Mark, matched: Any) -> None:
        """Notes the values that later parts may use for this one."""
        question = self.questions[part]
        kind = question.kind
        self.true[part] = true = example(key)
        if not self.is_used(part):
            return
        ways = kind.as_inputs(value)
        if matched is not None:  # the student may have gone on with all the digits of their working
            worked = map(example, _keys(question, self.workings(question)[0]))
            ways += [other for other in worked if kind.equal(value, other)]
            ways.append(next((k for k in alternatives(matched) if kind.equal(value, k)), value))
        if mark.verdict is Verdict.CORRECT:
            if isinstance(key, AnyOf | Satisfying):  # later parts are about the student's choice
                self.true[part] = true = ways[-1]
            self.accepted[part] = dict.fromkeys([*ways, true])
        elif self.carries(kind, value, true, mark):
            self.wrong[part] = dict.fromkeys(ways)
            if not (mark.mistake or kind.has_few_answers):
                self.slips.append((value, true))

    def carries(self, kind: Kind[Any], value: Any, key: Any, mark: Mark) -> bool:
        """Whether later parts may be worked from a wrong answer: only if it shows honest work."""
        if kind.is_effortless(value, key, self.printed):
            return False
        is_explained = mark.mistake is not None or mark.verdict is Verdict.CARRIED
        return is_explained or (
            kind.is_slip(value, key, self.printed) and not self.is_copy(value, key)
        )

    def is_copy(self, value: Any, key: Any) -> bool:
        """Whether an answer only repeats an earlier wrong one, as 0.5 in every box does."""
        return any(value == typed and key != true for typed, true in self.slips)


def _matches(kind: Kind[Any], value: Any, key: Any) -> bool:
    with suppress(*IMPOSSIBLE):  # a recomputed key may hold a test that fails
        return kind.matches(value, key)
    return False


def _keys(question: Question, workings: Iterable[Values]) -> Iterator[Any]:
    """The key that each working gives, unless it cannot be computed or is trivial, like 0."""
    for values in workings:
        with suppress(*IMPOSSIBLE):
            key = question.kind.key(question.key(values))
            if not question.kind.is_trivial(example(key)):
                yield key


def _mistakes(question: Question, workings: Iterable[Values]) -> Iterator[tuple[str, Any]]:
    for values, (name, formula) in product(workings, question.mistakes.items()):
        try:
            yield name, formula(values)
        except IMPOSSIBLE:
            continue
