"""What all kinds of answer share: the steps from typed text to a verdict."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, ClassVar, Generic, TypeVar

from quicktions import Fraction

from grader.marking.fields import Field, Syntax
from grader.marking.keys import AnyOf, Satisfying, alternatives, converted, example
from grader.marking.labels import Labels
from grader.marking.marks import BadPart, Mark, Marker, Unreadable, Verdict
from grader.marking.reading.text import MAX_LENGTH, is_blank, is_too_long
from grader.marking.tolerance import Tolerance

Value = TypeVar("Value")
NO_CREDIT, FULL_CREDIT = Fraction(0), Fraction(1)


class Kind(ABC, Generic[Value]):
    """One part's way of answering. Instances never change, so threads may share them.

    `options` are the labels of a choice (in the order shown), the outcomes of a distribution, or
    the names in a set, ordering, graph or factorization. `tolerance` is for a probability, number
    or distribution. A kind that has no use for one of them raises `BadPart`. The values of a
    kind's own `fields` follow, as keyword arguments.

    Keys and answers that have been read are the same plain values:

    probability, number   Fraction
    count                 int
    boolean               bool
    choice                the option's label
    set, selection        frozenset of the options' labels
    table                 tuple of Fractions, for the cells that are not given
    distribution          tuple of Fractions (a key may also map outcomes to probabilities)
    ordering              tuple of names
    graph                 frozenset of (parent, child) pairs
    factorization         tuple of (name, frozenset of parents); a key may also be a graph

    A graph's key may also map each name to its parents. The key of a set, ordering, graph or
    factorization may also be text, as a student would type it.
    """

    name: ClassVar[str]
    marked_by: ClassVar[Marker] = Marker.AT_ONCE
    guessable: ClassVar[bool] = False  # whether trying again and again would find the key
    has_few_answers: ClassVar[bool] = False  # so few that a wrong method is sometimes right
    max_length: ClassVar[int] = MAX_LENGTH  # of an answer, in characters
    max_seconds: ClassVar[float] = 0  # to mark the heaviest answer, if that is not negligible

    # What a spec may say about a part of this kind.
    answer_syntax: ClassVar[Syntax] = Syntax.EXPRESSION  # of the key and of each mistake
    fields: ClassVar[Mapping[str, Field]] = {}
    has_tolerance: ClassVar[bool] = False
    usual_tolerance: ClassVar[Tolerance] = Tolerance()
    has_options: ClassVar[bool] = False
    options_field: ClassVar[str | None] = "names"  # None if they can be taken from the key
    # Further arguments that it is built with: "key", as the spec computed it, or the text of "ask".
    # With inputs, also "input_names", and "accept": a test of a case and a result, or None.
    needs: ClassVar[tuple[str, ...]] = ()
    shuffles: ClassVar[bool] = False  # whether each problem has its own order of options

    # What a spreadsheet can do to an answer.
    is_numeric: ClassVar[bool] = False  # 2/13 may have become a date
    needs_every_digit: ClassVar[bool] = False  # 1.27E+30 has lost some
    takes_decimals: ClassVar[bool] = False  # 1,024 may have a decimal comma

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        self.options = [str(option) for option in options]
        self.tolerance = tolerance or self.usual_tolerance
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
        """A few words for under the box: what to type, and how precisely."""

    @abstractmethod
    def convert(self, value: Any) -> Value:
        """One answer that a spec computed, as this kind's value. Raises `BadPart`.

        It must also take a value that it returned.
        """

    @abstractmethod
    def parse(self, text: str) -> tuple[Value, str]:
        """The value of some text, and how it was read. Raises `Unreadable`."""

    @abstractmethod
    def spell(self, value: Value) -> str:
        """A value as a student would type it."""

    # How a kind is shown. Its template in grader/web/templates/kinds has the page and paper forms.

    @property
    def details(self) -> str:
        """The rest of the rule, for a student who asks."""
        return ""

    @property
    def listing(self) -> list[str]:
        """The lines that follow the question in a terminal."""
        return [f"Names: {', '.join(self.options)}"] if self.options else []

    def widget(self) -> dict[str, Any]:
        """What the template needs besides the question, as JSON. It must not reveal the key."""
        return {}

    def tex(self, value: Value) -> str:
        """How an answer was read, as TeX, if that is clearer than text."""
        return ""

    def preview_tex(self, value: Value, read_as: str) -> str:
        """Like `tex`, for a student who is still typing. It may take longer than marking does."""
        return self.tex(value)

    @classmethod
    def join(cls, values: list[str]) -> str:
        """The text of an answer that came in several fields of a form."""
        return "; ".join(values)

    @classmethod
    def split(cls, text: str) -> list[str]:
        """The reverse of `join`."""
        return [text]

    # Between a spec's values and this kind's. `computed` is the key as the spec gave it.

    @classmethod
    def fill_hole(cls, written: str, before: str) -> str:
        """What a {{ hole }} adds to the text `before` it, in a key or a mistake given as text."""
        return written

    def from_spec(self, value: Any, labels: Labels) -> Any:
        """One answer that a spec computed, ready for `convert`."""
        return value

    def to_spec(self, value: Value, computed: Any, labels: Labels) -> Any:
        """What an answer stands for in the expressions of later parts."""
        return value if self.answer_syntax is Syntax.EXPRESSION else self.spell(value)

    def key_to_spec(self, key: Value, computed: Any, labels: Labels) -> Any:
        """What the key stands for in expressions. A float stays one, since it is not exact."""
        return computed if isinstance(computed, float) else self.to_spec(key, computed, labels)

    # How a kind is marked, where it differs from the usual.

    def mark_slowly(self, text: str, key: Any, mistakes: Mapping[str, Any], seed: int) -> Mark:
        """The mark that replaces a pending one, if `marked_by` is a job. `seed` picks the cases."""
        raise NotImplementedError

    def run_examples(self, text: str) -> str:
        """How an answer that a job marks does on the visible examples. It is not a mark."""
        raise NotImplementedError

    def exposed(self, mistakes: Mapping[str, Any], seed: int) -> list[str]:
        """The mistakes that a job's cases tell from the key."""
        return []

    @property
    def advice(self) -> str:
        """What to do instead, after an unreadable answer. It must suit a form and a terminal."""
        return self.rule

    def convert_mistake(self, value: Any) -> Value:
        """Like `convert`, for the result of a wrong method, which may break a key's rules."""
        return self.convert(value)

    def equal(self, value: Value, key: Value) -> bool:
        return value == key

    def overlap(self, one: Value, other: Value) -> bool:
        """Whether some answer equals both of two keys."""
        return self.equal(one, other) or self.equal(other, one)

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

    def is_effortless(self, value: Value, key: Value, printed: Collection[Fraction]) -> bool:
        """Whether a wrong answer takes no work, as 0 does, or a number that is `printed`."""
        return False

    def is_slip(self, value: Value, key: Value, printed: Collection[Fraction]) -> bool:
        """Whether a wrong answer is close enough to the key to come from honest work."""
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
            if is_too_long(text, self.max_length):
                raise Unreadable(f"An answer can have at most {self.max_length:,} characters.")
            return self.parse(text)
        except Unreadable as error:
            raise Unreadable(f"{error} {self.advice}".strip()) from None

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
            self.overlap(wrong, right) or (isinstance(key, Satisfying) and key.accepts(wrong))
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
            return self.typeset(Mark(Verdict.CORRECT, FULL_CREDIT, read_as), value)
        mistake = self.closest_mistake(value, mistakes.items()) if mistakes else None
        return self.typeset(self.mark_wrong(value, read_as, key, mistake), value)

    def typeset(self, mark: Mark, value: Value) -> Mark:
        return replace(mark, tex=tex) if (tex := self.tex(value)) else mark

    def read_or_mark(self, text: str) -> tuple[Value, str] | Mark:
        """Like `reading`, but text that has no value, or is not marked at once, gets its mark."""
        if is_blank(text):
            return Mark(Verdict.BLANK, NO_CREDIT)
        try:
            value, read_as = self.reading(text)
        except Unreadable as error:
            return Mark(Verdict.UNREADABLE, NO_CREDIT, feedback=str(error))
        if self.marked_by is Marker.AT_ONCE:
            return value, read_as
        return Mark(Verdict.PENDING, NO_CREDIT, read_as)

    def closest_mistake(self, value: Value, mistakes: Iterable[tuple[str, Any]]) -> str | None:
        """The id of the closest mistake that the value matches; the first, if they tie."""
        found = [(name, key) for name, key in self._typable(mistakes) if self.matches(value, key)]
        if len(found) > 1:
            found.sort(key=lambda it: min(self.distance(value, one) for one in alternatives(it[1])))
        return found[0][0] if found else None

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
