"""What all kinds of answer share: the steps from typed text to a verdict."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, ClassVar, Generic, TypeVar

from grader.marking.keys import AnyOf, Satisfying, alternatives, converted, example
from grader.marking.marks import BadPart, Mark, Unreadable, Verdict
from grader.marking.reading.text import MAX_LENGTH, is_blank, is_too_long
from grader.marking.tolerance import Tolerance

Value = TypeVar("Value")
NO_CREDIT, FULL_CREDIT = Fraction(0), Fraction(1)


class Kind(ABC, Generic[Value]):
    """One part's way of answering. Instances never change, so threads may share them.

    `options` are the labels of a choice (in the order shown), the outcomes of a distribution, or
    the names in a set, ordering, graph or factorization. `tolerance` is for a probability, number
    or distribution. A kind that has no use for one of them raises `BadPart`.

    Keys and answers that have been read are the same plain values:

    probability, number   Fraction
    count                 int
    boolean               bool
    choice                the option's label
    set                   frozenset of names
    distribution          tuple of Fractions (a key may also map outcomes to probabilities)
    ordering              tuple of names
    graph                 frozenset of (parent, child) pairs
    factorization         tuple of (name, frozenset of parents); a key may also be a graph

    A graph's key may also map each name to its parents. The key of a set, ordering, graph or
    factorization may also be text, as a student would type it.
    """

    name: ClassVar[str]
    guessable: ClassVar[bool] = False
    has_options: ClassVar[bool] = False
    has_tolerance: ClassVar[bool] = False

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        self.options = [str(option) for option in options]
        self.tolerance = tolerance or _USUAL
        if self.has_options != bool(self.options):
            verb = "needs" if self.has_options else "takes no"
            raise BadPart(f"a part of kind {self.name} {verb} options")
        if len(set(self.options)) < len(self.options):
            twice = max(self.options, key=self.options.count)
            raise BadPart(f"the option {twice!r} is listed twice")
        if tolerance and not self.has_tolerance:
            raise BadPart(f"a part of kind {self.name} is exact, and takes no tolerance")

    # What each kind defines.

    @property
    @abstractmethod
    def rule(self) -> str:
        """One plain sentence for under the box: what to type, and the precision in force."""

    @abstractmethod
    def convert(self, value: Any) -> Value:
        """One answer that a spec computed, as this kind's value. Raises `BadPart`."""

    @abstractmethod
    def parse(self, text: str) -> tuple[Value, str]:
        """The value of some text, and how it was read. Raises `Unreadable`."""

    @abstractmethod
    def spell(self, value: Value) -> str:
        """A value as a student would type it."""

    # What a kind may refine.

    @property
    def advice(self) -> str:
        """A form that works, to follow the cause in a message. It cannot depend on the key."""
        return self.rule

    def convert_mistake(self, value: Any) -> Value:
        """Like `convert`, for the result of a wrong method, which may break a key's rules."""
        return self.convert(value)

    def equal(self, value: Value, key: Value) -> bool:
        return value == key

    def overlap(self, one: Value, other: Value) -> bool:
        """Whether some answer equals both of two keys."""
        return one == other

    def distance(self, value: Value, key: Value) -> Fraction:
        """Decides between several keys that an answer equals."""
        return Fraction(0)

    def shortfall(self, value: Value, key: Value) -> tuple[Fraction, str]:
        """The partial credit and the feedback for a wrong answer."""
        return NO_CREDIT, ""

    def is_near(self, value: Value, key: Value) -> bool:
        """Whether a wrong answer may only need more digits."""
        return False

    def is_trivial(self, key: Value) -> bool:
        """Whether a recomputed key is one that could be hit with no work, such as 0 or 1."""
        return False

    def carries(self, value: Value, key: Value, printed: Container[Fraction]) -> bool:
        """Whether later parts may be worked from this wrong answer."""
        return True

    def roughest(self, key: Value) -> Value:
        """The key with as few digits as are accepted."""
        return key

    def as_inputs(self, value: Value) -> list[Value]:
        """The ways in which a student may have used their answer in later parts."""
        return [value]

    # The same for all kinds. A `key` argument is what the method `key` returned.

    def key(self, value: Any) -> Any:
        """Checks and converts what a spec computed, which may be `AnyOf` or `Satisfying`."""
        key = converted(value, self.convert)
        if isinstance(key, Satisfying) and not key.accepts(key.example):
            raise BadPart(f"the example {self.write(key)} fails the test for a right answer")
        return key

    def mistake(self, value: Any) -> Any:
        """Like `key`, for a named mistake: a slice that is not renormalised need not sum to 1."""
        return converted(value, self.convert_mistake)

    def read(self, text: str) -> Value:
        """The value of a student's text. Raises `Unreadable`."""
        return self.reading(text)[0]

    def reading(self, text: str) -> tuple[Value, str]:
        """The value of a student's text, and how it was read. Raises `Unreadable`."""
        try:
            if is_too_long(text):
                raise Unreadable(f"An answer can have at most {MAX_LENGTH} characters.")
            return self.parse(text)
        except Unreadable as error:
            raise Unreadable(f"{error} {self.advice}") from None

    def write(self, key: Any) -> str:
        """The model answer, as a student would type it."""
        return self.spell(example(key))

    def matches(self, value: Value, key: Any) -> bool:
        if isinstance(key, AnyOf):
            return any(self.equal(value, answer) for answer in key.answers)
        if isinstance(key, Satisfying):
            return self.equal(value, key.example) or key.accepts(value)
        return self.equal(value, key)

    def could_pass(self, mistake: Any, key: Any) -> bool:
        """Whether a wrong method's result could be marked correct, at any accepted rounding.

        `mistake` is as the spec computed it. One that cannot be typed, such as a probability
        above 1, never passes.
        """
        return any(
            self.overlap(wrong, right) or self.matches(wrong, key) or self.matches(right, method)
            for _, method in self._typable([("", mistake)])
            for wrong, right in product(alternatives(method), alternatives(key))
        )

    def mark(self, text: str, key: Any, mistakes: Mapping[str, Any] | None = None) -> Mark:
        """Marks an answer on its own. The key and the mistakes are as a spec computes them."""
        key = self.key(key)
        reading = self.read_or_mark(text)
        if isinstance(reading, Mark):
            return reading
        value, read_as = reading
        if self.matches(value, key):
            return Mark(Verdict.CORRECT, FULL_CREDIT, read_as)
        mistake = self.closest_mistake(value, mistakes.items()) if mistakes else None
        return self.mark_wrong(value, read_as, key, mistake)

    def read_or_mark(self, text: str) -> tuple[Value, str] | Mark:
        """Like `reading`, but text that has no value gets its mark."""
        if is_blank(text):
            return Mark(Verdict.BLANK, NO_CREDIT)
        try:
            return self.reading(text)
        except Unreadable as error:
            return Mark(Verdict.UNREADABLE, NO_CREDIT, feedback=str(error))

    def closest_mistake(self, value: Value, mistakes: Iterable[tuple[str, Any]]) -> str | None:
        """The id of the closest mistake that the value matches; the first, if they tie."""
        found = [
            (min(self.distance(value, wrong) for wrong in alternatives(key)), name)
            for name, key in self._typable(mistakes)
            if self.matches(value, key)
        ]
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def mark_wrong(
        self, value: Value, read_as: str, key: Any, mistake: str | None, others: Iterable[Any] = ()
    ) -> Mark:
        """Marks a value that matches no key. Recomputed keys, `others`, can earn partial credit."""
        if mistake is None and any(self.is_near(value, k) for k in alternatives(key)):
            feedback = "Keep more digits, in your working and in your answer."
            return Mark(Verdict.IMPRECISE, NO_CREDIT, read_as, feedback)
        shortfalls = [self.shortfall(value, k) for one in (key, *others) for k in alternatives(one)]
        score, feedback = max(shortfalls)
        return Mark(Verdict.INCORRECT, score, read_as, feedback, mistake)

    def _typable(self, mistakes: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
        for name, value in mistakes:
            try:
                yield name, self.mistake(value)
            except BadPart:
                continue


_USUAL = Tolerance()
