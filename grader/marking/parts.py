"""Marks all the parts of a problem, carrying a student's errors from one to the next."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product
from typing import Any, NamedTuple

from quicktions import Fraction

from grader.errors import InputError
from grader.lazy import lazy
from grader.marking.decimals import exact
from grader.marking.keys import AnyOf, Satisfying, alternatives, example
from grader.marking.kind import FULL_CREDIT, Kind
from grader.marking.marks import Mark, Verdict

Values = Mapping[str, Any]
Formula = Callable[[Values], Any]
Named = tuple[str, Any]  # a mistake's id, and the result that it gives
Printed = Callable[[], Collection[Fraction]]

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
    None stands for all, which only costs time. `standalone` holds the mistakes that read none. On
    the true values, an error that a formula raises is passed on. On a student's values, it means
    that nothing is carried.
    """

    kind: Kind[Any]
    key: Formula
    mistakes: Mapping[str, Formula] = field(default_factory=dict)
    uses: Collection[str] | None = None
    standalone: Collection[str] = ()

    def reads(self, earlier: str) -> bool:
        return self.uses is None or earlier in self.uses


class Marking:
    """Marks answers to the questions of one problem, which are in the problem's order.

    `printed` are the numbers in the statement, 5% being 1/20. They are read only after a wrong
    answer that a later part uses, so a generator can put off finding them.

    A part's mark follows from the answers up to it, and a student's submissions often begin alike.
    So all marks are remembered: keep a `Marking` only for as long as the submissions themselves.

    >>> from grader.marking import KINDS
    >>> probability = KINDS["probability"]()
    >>> questions = {
    ...     "positive": Question(probability, lambda _: 0.0585),
    ...     "posterior": Question(probability, lambda parts: 0.009 / parts["positive"]),
    ... }
    >>> marks = Marking(questions).mark({"positive": "0.09", "posterior": "0.1"})
    >>> [mark.verdict.value for mark in marks.values()]
    ['incorrect', 'carried']
    """

    def __init__(
        self, questions: Mapping[str, Question], printed: Iterable[Fraction | float] = ()
    ) -> None:
        self.questions, self._printed = questions, printed
        self._steps: dict[tuple[str, ...], _Step] = {}  # by the answers before the part
        self._marked: dict[tuple[str, ...], tuple[Mark, _Earlier]] = {}  # by those up to it

    @lazy
    def printed(self) -> set[Fraction]:
        return {exact(number) for number in self._printed}

    def mark(self, answers: Mapping[str, str]) -> dict[str, Mark]:
        marks, earlier, typed = {}, _Earlier({}, {}, {}, []), tuple[str, ...]()
        for part in self.questions:
            before, typed = typed, (*typed, answers.get(part, ""))
            if before not in self._steps:
                self._steps[before] = _Step(self.questions, part, earlier)
            if typed not in self._marked:
                self._marked[typed] = self._steps[before].mark(typed[-1], lambda: self.printed)
            marks[part], earlier = self._marked[typed]
        return marks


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
    earlier = _Earlier({}, {}, {}, [])
    for part, question in questions.items():
        kind, step = question.kind, _Step(questions, part, earlier)
        true = step.true
        keys = [key for key in step.accepted if key != true]
        for key in () if kind.has_few_answers else keys:
            for name, result in step.true_mistakes:
                if kind.could_pass(result, key):
                    return part, name
        earlier.true[part] = true
        if step.is_used:
            typed = (kind.roughest(example(key)) for key in (true, *keys))
            earlier.accepted[part] = dict.fromkeys([*chain(*map(kind.as_inputs, typed)), true])
    return None


class _Earlier(NamedTuple):
    """What a student's answers to the earlier parts mean for the later ones."""

    true: dict[str, Any]  # each part's key
    accepted: dict[str, Iterable[Any]]  # a right answer, as later parts may use it
    wrong: dict[str, Iterable[Any]]  # a wrong answer, as later parts may use it
    slips: list[tuple[Any, Any]]  # wrong answers with no name, and their keys

    def copy(self) -> "_Earlier":
        return _Earlier({**self.true}, {**self.accepted}, {**self.wrong}, [*self.slips])


class _Step:
    """One part, after given answers to the earlier ones. Each formula runs at most once."""

    def __init__(self, questions: Mapping[str, Question], part: str, earlier: _Earlier) -> None:
        self.part, self.earlier = part, earlier
        self.question = questions[part]
        self.kind = self.question.kind
        self.key = self.kind.key(self.question.key(earlier.true))
        self.true = example(self.key)
        later = questions.keys() - {part, *earlier.true}
        self.is_used = any(questions[id].reads(part) for id in later)

    def _workings(self, ways: Mapping[str, Iterable[Any]]) -> list[Values]:
        read = [part for part in ways if self.question.reads(part)]
        chosen = islice(product(*map(ways.__getitem__, read)), MAX_WORKINGS)
        return [self.earlier.true | dict(zip(read, values, strict=True)) for values in chosen]

    @lazy
    def rounded(self) -> list[Values]:
        """The workings that use only accepted answers."""
        if not any(map(self.question.reads, self.earlier.accepted)):
            return []
        return [it for it in self._workings(self.earlier.accepted) if it != self.earlier.true]

    @lazy
    def mistaken(self) -> list[Values]:
        """The workings that use a wrong answer."""
        if not any(map(self.question.reads, self.earlier.wrong)):
            return []
        return self._workings(self.earlier.accepted | self.earlier.wrong)

    @lazy
    def accepted(self) -> list[Any]:
        """The keys that the rounded workings give."""
        return list(_keys(self.question, self.rounded))

    @lazy
    def carried(self) -> list[Any]:
        """The further keys that the mistaken workings give."""
        return [key for key in _keys(self.question, self.mistaken) if key not in self.accepted]

    @lazy
    def true_mistakes(self) -> list[Named]:
        true = self.earlier.true
        return [(name, formula(true)) for name, formula in self.question.mistakes.items()]

    @lazy
    def mistakes(self) -> list[Named]:
        """What each wrong method gives on the true values and on the rounded workings."""
        return [*self.true_mistakes, *_mistakes(self.question, self.rounded)]

    @lazy
    def carried_mistakes(self) -> list[Named]:
        """What else they give on the mistaken workings."""
        return [it for it in _mistakes(self.question, self.mistaken) if it not in self.mistakes]

    def mark(self, text: str, printed: Printed) -> tuple[Mark, _Earlier]:
        """The answer's mark, and what the later parts then go on from."""
        kind, then = self.kind, self.earlier.copy()
        then.true[self.part] = self.true
        reading = kind.read_or_mark(text)
        if isinstance(reading, Mark):
            return reading, then
        mark, matched = self.judge(*reading)
        if self.is_used:
            self.record(then, reading[0], mark, matched, printed)
        return kind.typeset(mark, reading[0]), then

    def judge(self, value: Any, read_as: str) -> tuple[Mark, Any]:
        """The mark, and the key that the value matches, if any: the true or a recomputed one."""
        kind, key = self.kind, self.key
        if kind.matches(value, key):
            return Mark(Verdict.CORRECT, FULL_CREDIT, read_as), key
        may_carry = not self.is_copy(value)
        mistake = kind.closest_mistake(value, self.mistakes)
        accepted, carried = self.accepted, self.carried if may_carry else []
        others = carried if mistake else accepted + carried
        for other in others:
            if _matches(kind, value, other):
                verdict, note = (Verdict.CORRECT, "") if other in accepted else _CARRIED
                return Mark(verdict, FULL_CREDIT, read_as, note), other
        if mistake and any(_matches(kind, value, other) for other in accepted):
            wrong = kind.mark_wrong(value, read_as, key, mistake, others)
            return replace(wrong, feedback=f"{wrong.feedback} {_OR_ROUNDED}".strip()), None
        if may_carry and self.carried_mistakes:
            found = [each for each in self.mistakes if each[0] == mistake]
            mistake = kind.closest_mistake(value, found + self.carried_mistakes)
        return kind.mark_wrong(value, read_as, key, mistake, others), None

    def record(
        self, then: _Earlier, value: Any, mark: Mark, matched: Any, printed: Printed
    ) -> None:
        """Notes the values that later parts may use for this one."""
        kind, part, true = self.kind, self.part, self.true
        ways = kind.as_inputs(value)
        if matched is not None:  # the student may have gone on with all the digits of their working
            ways += [other for other in map(example, self.accepted) if kind.equal(value, other)]
            ways.append(next((k for k in alternatives(matched) if kind.equal(value, k)), value))
        if mark.verdict is Verdict.CORRECT:
            if isinstance(self.key, AnyOf | Satisfying):  # later parts are about their choice
                then.true[part] = true = ways[-1]
            then.accepted[part] = dict.fromkeys([*ways, true])
        elif self.carries(value, mark, printed()):
            then.wrong[part] = dict.fromkeys(ways)
            if not (mark.mistake or kind.has_few_answers):
                then.slips.append((value, true))

    def carries(self, value: Any, mark: Mark, printed: Collection[Fraction]) -> bool:
        """Whether later parts may be worked from a wrong answer: only if it shows honest work."""
        kind, key = self.kind, self.true
        if kind.is_effortless(value, key, printed):
            return False
        is_explained = mark.mistake is not None or mark.verdict is Verdict.CARRIED
        return is_explained or (kind.is_slip(value, key, printed) and not self.is_copy(value))

    def is_copy(self, value: Any) -> bool:
        """Whether an answer only repeats an earlier wrong one, as 0.5 in every box does."""
        return any(value == typed and self.true != true for typed, true in self.earlier.slips)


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


def _mistakes(question: Question, workings: Iterable[Values]) -> Iterator[Named]:
    """A standalone mistake is left out: on every working, it gives what it does on the keys."""
    for values, (name, formula) in product(workings, question.mistakes.items()):
        if name not in question.standalone:
            with suppress(*IMPOSSIBLE):
                yield name, formula(values)
