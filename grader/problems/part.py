"""One part of one problem."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache, partial
from random import Random
from typing import Any, Protocol

from grader.lazy import lazy
from grader.marking import (
    AnyOf,
    BadPart,
    Kind,
    Labels,
    Mark,
    Marker,
    Question,
    Satisfying,
    Syntax,
    example,
)
from grader.problems.errors import Fault, Place, SpecError
from grader.problems.exercise import Exercise, Inputs, Mistake, PartSpec
from grader.problems.expressions import Expression, Prose
from grader.problems.helpers.chance import drawing_with
from grader.problems.language.budget import Job
from grader.problems.language.scopes import Names, Overlay
from grader.problems.language.values import Set, admit, describe
from grader.problems.language.writing import write
from grader.problems.schema import MAX_LISTED
from grader.rendering import RenderError, Text
from grader.rendering.tex import formula_html
from grader.rendering.written import written_html
from reference import ModelError

NOT_APPLICABLE = AnyOf(())
_BLOCK_MARKER = re.compile(r"(?=>|(?:[-+*]|#+)(?: |$)|-+$)|\d+(?=[.)](?: |$))")


class Whole(Protocol):
    """What a part needs of the problem that it belongs to."""

    @property
    def exercise(self) -> Exercise: ...
    @property
    def names(self) -> Names: ...
    @property
    def parts(self) -> Mapping[str, "Part"]: ...
    def working(self, place: Place | None = None) -> Job: ...
    def fill(self, prose: Prose) -> Text: ...
    def arrange(self, part: "Part", ids: Collection[Any]) -> list[Any]: ...


class Part:
    def __init__(self, problem: Whole, spec: PartSpec) -> None:
        self.problem, self.spec = problem, spec
        self.id, self.weight = spec.id, spec.weight
        self.results: dict[str, Any] = {}  # of the mistakes, as far as they are worked out

    @lazy
    def ask(self) -> Text:
        return self.problem.fill(self.spec.ask)

    @lazy
    def hints(self) -> list[Text]:
        return [self.problem.fill(hint) for hint in self.spec.hints]

    def say(self, mistake: str) -> Text:
        """The spec's explanation of a named mistake."""
        return self.problem.fill(self.spec.mistakes[mistake].say)

    @lazy
    def options(self) -> dict[Any, Text]:
        """Each option, outcome or name under its id, in the order shown."""
        if not self.spec.kind.has_options:
            return {}
        with self.problem.working(self.spec.place):
            texts = self._listed()
            if len(texts) > MAX_LISTED:
                raise Fault(f"a part may have {MAX_LISTED} options")
            return {id: self._label(texts[id]) for id in self.problem.arrange(self, texts)}

    def _label(self, prose: Prose) -> Text:
        """An option or a heading such as "+" or "> 5" does not start a list or a quotation."""
        first, *rest = prose.pieces
        if (marker := _BLOCK_MARKER.match(first)) and "\n" not in "".join(prose.pieces).strip():
            first = f"{first[: marker.end()]}\\{first[marker.end() :]}"
            prose = Prose(prose.place, [first, *rest], prose.holes)
        return self.problem.fill(prose)

    def _listed(self) -> Mapping[Any, Prose]:
        source = self.spec.options
        if source is None:  # a distribution whose outcomes are those of its key
            key = example(self.spec.answer(self.problem.names))
            listed: Any = list(key) if isinstance(key, dict) else range(1, len(_listing(key)) + 1)
        elif isinstance(source, Expression):
            listed = _listing(source(self.problem.names))
        else:
            return source
        labels = listed if isinstance(listed, dict) else {id: id for id in listed}
        if len(labels) < len(listed):
            raise Fault("an option is listed twice")
        return {id: _prose(self.spec.place, write(label)) for id, label in labels.items()}

    @lazy
    def _labels(self) -> Labels:
        return Labels({id: text.plain for id, text in self.options.items()}, write)

    @lazy
    def kind(self) -> Kind[Any]:
        spec = self.spec
        if spec.fixed_kind:
            return spec.fixed_kind
        needed = {name: self._needed(name) for name in spec.kind.needs}
        with self.problem.working(spec.place):
            fields = self._evaluated(dict(spec.fields))
            try:
                return spec.kind(self._labels.by_id.values(), spec.tolerance, **fields, **needed)
            except BadPart as fault:
                raise spec.field_places.get(fault.field, spec.place).blame(fault) from fault

    def _needed(self, name: str) -> Any:
        match name:
            case "key":
                return example(self._computed)
            case "input_names":
                return list(self.spec.fields["inputs"])
            case "accept":
                return self.spec.accept and partial(self._accepts_on_case, self.spec.accept)
        return self.spec.wording

    def _evaluated(self, compiled: Any) -> Any:
        """The value of the kind's own fields."""
        match compiled:
            case Inputs():
                return partial(self._draw_case, compiled)
            case Expression():
                return compiled(self.problem.names)
            case Prose():
                return self._label(compiled)
            case dict():
                return {name: self._evaluated(item) for name, item in compiled.items()}
            case list():
                return [self._evaluated(item) for item in compiled]
        return compiled

    def _draw_case(self, inputs: Mapping[str, Expression], random: Random) -> dict[str, Any]:
        case = Overlay(self.problem.names)
        with self.problem.working(self.spec.place), drawing_with(random):
            for name, expression in inputs.items():
                case[name] = expression(case)
        return dict(case)

    def _on_case(self, answer: Expression, when: Expression | None, case: Names) -> Any:
        names = Overlay(self.problem.names, **case)
        with self.problem.working(answer.place):
            return answer(names) if when is None or holds(when, names) else None

    def _accepts_on_case(self, test: Expression, case: Names, result: Any) -> bool:
        try:
            with self.problem.working(test.place):
                return holds(test, Overlay(self.problem.names, **case, answer=admit(result)))
        except SpecError:  # a function may return anything, which a test need not allow for
            return False

    @lazy
    def _computed(self) -> Any:
        if self.spec.has_inputs:
            return partial(self._on_case, self.spec.answer, None)
        with self.problem.working(self.spec.answer.place):
            return self.spec.answer(self.problem.names)

    @lazy
    def key(self) -> Any:
        """The key in the form that `kind` works with."""
        with self.problem.working(self.spec.answer.place):
            return self.kind.key(self._with_test(self._computed, self.problem.names))

    @property
    def answer(self) -> str:
        """The key as a student would type it."""
        with self.problem.working(self.spec.answer.place):
            return self.kind.write(self.key)

    @property
    def answer_html(self) -> str:
        """The key typeset. Empty if `answer` has to do."""
        with self.problem.working(self.spec.answer.place):
            if self.kind.marked_by is Marker.STAFF:
                return f'<div class="written">{written_html(self.answer)}</div>'
            return _html(self.kind.tex(example(self.key)))

    @property
    def value(self) -> Any:
        """What this part's id stands for in expressions."""
        if self.spec.has_inputs:
            return self.answer
        key, computed = example(self.key), example(self._computed)
        return admit(self.kind.key_to_spec(key, computed, self._labels))

    def in_expressions(self, value: Any) -> Any:
        """A key or a student's answer, in the shape in which the spec gave the key."""
        return admit(self.kind.to_spec(value, example(self._computed), self._labels))

    def _for_kind(self, value: Any) -> Any:
        if isinstance(value, AnyOf):
            return AnyOf(tuple(map(self._for_kind, value.answers)))
        return self.kind.from_spec(value, self._labels)

    def _with_test(self, computed: Any, names: Names) -> Any:
        key = self._for_kind(computed)
        if self.spec.accept is None or self.spec.has_inputs:
            return key
        return Satisfying(partial(self._accepts, self.spec.accept, names), example(key))

    def _accepts(self, test: Expression, names: Names, value: Any) -> bool:
        try:
            return holds(test, Overlay(names, answer=self.in_expressions(value)))
        except SpecError as error:
            # Such as a separator that holds one of its two ends: the answer's fault.
            if error.is_caused_by(ModelError):
                return False
            raise

    def _mistaken(self, mistake: Mistake, names: Names) -> Any:
        if self.spec.has_inputs:
            return partial(self._on_case, mistake.answer, mistake.when)
        if mistake.when and not holds(mistake.when, names):
            return NOT_APPLICABLE
        value = mistake.answer(names)
        try:
            return NOT_APPLICABLE if value is None else self._for_kind(value)
        except BadPart as fault:
            raise mistake.answer.place.blame(fault) from fault

    def result_of(self, mistake: str) -> Any:
        """What a wrong method gives on this problem."""
        if mistake not in self.results:
            self.results[mistake] = self._mistaken(self.spec.mistakes[mistake], self.problem.names)
        return self.results[mistake]

    def could_pass(self, mistake: str) -> bool:
        with self.problem.working(self.spec.place):
            return self.kind.could_pass(self.result_of(mistake), self.key)

    def mistaken_answers(self) -> dict[str, str]:
        """What a student who makes each mistake would type, for those that apply here."""
        answers = {}
        for id in self.spec.mistakes:
            if not self.could_pass(id) and (wrong := self.result_of(id)) != NOT_APPLICABLE:
                try:
                    answers[id] = self.kind.write(self.kind.mistake(wrong))
                except BadPart as fault:  # a probability above 1 cannot be typed, and is no fault
                    if self.kind.answer_syntax is Syntax.TEXT:
                        raise self.spec.mistakes[id].answer.place.blame(fault) from fault
        return answers

    def typeset(self, mark: Mark) -> str:
        """How an answer was read, as HTML. Empty if `mark.read_as` has to do."""
        return _html(mark.tex)

    def mark_slowly(self, text: str, seed: int) -> Mark:
        """The mark for an answer that `Problem.mark` left pending for a job."""
        try:
            return self.kind.mark_slowly(text, self.key, self._methods(), seed)
        except BadPart as fault:
            raise self.spec.place.blame(fault) from fault

    def exposed_mistakes(self, seed: int) -> list[str]:
        """The mistakes that a job would tell from the key."""
        return self.kind.exposed(self._methods(), seed)

    def _methods(self) -> dict[str, Any]:
        return {id: self.result_of(id) for id in self.spec.mistakes}

    @lazy
    def question(self) -> Question:
        """This part for `Marking`, which gives the earlier parts a student's values."""
        mistakes = {id: partial(self._result_after, id) for id in self.spec.mistakes}
        return Question(self.kind, self._key_after, mistakes, self.spec.uses, self.spec.standalone)

    def _key_after(self, earlier: Names) -> Any:
        if (names := self._names_after(earlier)) is None:
            return self.key
        return self._with_test(self.spec.answer(names), names)

    def _result_after(self, mistake: str, earlier: Names) -> Any:
        if mistake in self.spec.standalone or (names := self._names_after(earlier)) is None:
            return self.result_of(mistake)
        return self._mistaken(self.spec.mistakes[mistake], names)

    def _names_after(self, earlier: Names) -> Names | None:
        """The names with these values for the earlier parts. None if they are just the keys."""
        used = [self.problem.parts[id] for id in self.spec.uses]
        if [earlier[part.id] for part in used] == [example(part.key) for part in used]:
            return None
        values = {part.id: part.in_expressions(earlier[part.id]) for part in used}
        return Overlay(self.problem.names, **values)


def holds(condition: Expression, names: Names) -> bool:
    value = condition(names)
    if not isinstance(value, bool):
        raise condition.place.error(f"expected a condition, not {describe(value)}")
    return value


@lru_cache(maxsize=1024)
def _prose(place: Place, label: str) -> Prose:
    """The same labels come in many problems, and a `Prose` without holes is rendered only once."""
    return Prose(place, [label], [])


def _html(tex: str) -> str:
    try:
        return formula_html(tex) if tex else ""
    except RenderError:  # such as a formula that is too long
        return ""


def _listing(value: Any) -> Any:
    if not isinstance(value, list | tuple | Set | dict):
        raise Fault(f"expected a list or a dict, not {describe(value)}")
    return value
