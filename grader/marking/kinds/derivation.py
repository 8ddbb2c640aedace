"""A probability rewritten in given terms, perhaps with working, and marked by its meaning."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from math import prod
from typing import Any

from quicktions import Fraction

from grader.marking import spelling
from grader.marking.decimals import describe
from grader.marking.derivation_feedback import first_fault, restates
from grader.marking.fields import Field, Syntax
from grader.marking.kind import NO_CREDIT, Kind
from grader.marking.marks import BadPart, Unreadable, in_field
from grader.marking.named import items
from grader.marking.reading.derivations import Step, read_derivation
from grader.marking.reading.names import Names
from grader.marking.reading.text import split_outside_brackets
from grader.marking.reading.working import PROPORTIONAL
from grader.marking.tolerance import Tolerance
from reference import ModelError
from reference.derivations import NORMALISE, Evaluator, Joint, Model
from reference.expressions import Event, Expression, Operation, Term, Variable, walk

TABLES = "tables"  # in `using`: each variable given its parents
MAX_VARIABLES = 10
MAX_OUTCOMES = 3**8  # of all the variables together
_MAX_TEX = 3000  # characters of working that are typeset; past them, only the last step is


@dataclass(frozen=True, slots=True)
class Task:
    """What a part asks. It is the same in many problems, so work on it can be kept."""

    model: Model
    of: Expression
    using: tuple[Term, ...]  # if empty, every term is allowed but `of` itself
    allowed: str  # the same in words
    may_normalise: bool


@dataclass(frozen=True, slots=True)
class Working:
    steps: tuple[Step, ...]
    cells: tuple[Fraction, ...]  # the last step's values on the task's first distribution

    @property
    def last(self) -> Expression:
        return self.steps[-1].meaning


class Derivation(Kind[Working]):
    name = "derivation"
    max_length = 4000
    max_seconds = 2
    has_options = True
    answer_syntax = Syntax.TEXT
    fields = {  # noqa: RUF012
        "of": Field(
            Syntax.TEXT, required=True, shown=True, help="The probability to be rewritten."
        ),
        "using": Field(
            Syntax.TEXT, shown=True, help="`tables`, or a list of the terms that are allowed."
        ),
        "graph": Field(Syntax.EXPRESSION, help="The arrows; without them no independence holds."),
        "states": Field(Syntax.EXPRESSION, help="How many states the variables have."),
        "normalise": Field(Syntax.EXPRESSION, help="`no` forbids α and ∝."),
    }

    def __init__(
        self,
        options: Iterable[object] = (),
        tolerance: Tolerance | None = None,
        of: Any = None,
        using: Any = (),
        graph: Any = None,
        states: Any = 2,
        normalise: Any = True,
    ) -> None:
        super().__init__(options, tolerance)
        if not isinstance(normalise, bool):
            raise BadPart(f"normalise must be yes or no, not {describe(normalise)}")
        if isinstance(using, str):
            using = list(filter(None, split_outside_brackets(r"[,;\n]", using)))
        allowed = tuple(items(using, "terms"))
        if not all(isinstance(text, str) for text in (of, *allowed)):
            raise BadPart("of, and each line of using, must be text such as P(A | B)")
        self.task = _task(_model(self.options, graph, states), of, allowed, normalise)

    @property
    def rule(self) -> str:
        if not self.task.using:
            return (
                f"Show working if you like. End with any other terms in {', '.join(self.options)}."
            )
        return f"Show working if you like. End with only {self.task.allowed}, at any values."

    @property
    def advice(self) -> str:
        return f"The variables are {', '.join(self.options)}."

    @property
    def details(self) -> str:
        normalising = (
            "α or alpha at the start of an expression, or ∝ in place of =, makes it sum to 1."
            if self.task.may_normalise
            else "α and ∝ are not allowed here."
        )
        return (
            "Join steps with =, on one line or many; the last one decides the mark. Type sum_X for "
            f"a sum over all the factors to its right, and ~X for not X. {normalising} "
            "TeX works too."
        )

    def parse(self, text: str) -> tuple[Working, str]:
        working = _read(text, self.task)
        return working, self.spell(working)

    def convert(self, value: Any) -> Working:
        key = self.convert_mistake(value)
        if key.cells != _target(self.task):
            raise BadPart(f"the answer is wrong. {self._fault(key)}")
        return key

    def convert_mistake(self, value: Any) -> Working:
        if isinstance(value, Working):
            return value
        try:
            return _read_once(str(value), self.task)
        except Unreadable as error:
            raise BadPart(f"{describe(value)} is not a derivation. {error}") from None

    def spell(self, value: Working) -> str:
        return _written(value.steps, spelling.typed, {"": "; ", "=": " = ", "∝": " ∝ "})

    def tex(self, value: Working) -> str:
        signs = {"": r";\quad ", "=": " = ", "∝": r" \propto "}
        whole = _written(value.steps, spelling.tex, signs)
        if len(whole) <= _MAX_TEX or len(value.steps) == 1:
            return whole
        return rf"\dots{signs[value.steps[-1].relation]}{spelling.tex(value.steps[-1].typed)}"

    def equal(self, value: Working, key: Working) -> bool:
        """The second distribution follows from the answer, so no answer can be fitted to it."""
        if value.cells != key.cells or value.last == key.last:
            return value.cells == key.cells
        joint = Joint(self.task.model, repr(value.last))
        try:
            return Evaluator(joint).cells(value.last) == Evaluator(joint).cells(key.last)
        except ModelError:
            return False

    def shortfall(self, value: Working, key: Working) -> tuple[Fraction, str]:
        return NO_CREDIT, self._fault(value)

    def _fault(self, value: Working) -> str:
        return first_fault(value.steps, self.task.of, _evaluator(self.task.model))


def _written(
    steps: tuple[Step, ...], write: Callable[[Expression], str], signs: Mapping[str, str]
) -> str:
    first, *rest = steps
    start = signs[PROPORTIONAL].lstrip() if first.relation == PROPORTIONAL else ""
    return start + write(first.typed) + "".join(signs[s.relation] + write(s.typed) for s in rest)


def _model(names: list[str], graph: Any, states: Any) -> Model:
    if len(names) > MAX_VARIABLES:
        raise BadPart(f"a derivation may have {MAX_VARIABLES} variables")

    with in_field("states"):
        sizes = _sizes(names, states)
    with in_field("graph"):
        return Model(tuple(names), sizes, None if graph is None else _edges(names, graph))


def _variable(names: list[str], id: object) -> str:
    if (name := id if id in names else Names(names).find(str(id))) is None:
        raise BadPart(f"{describe(id)} is not one of the names: {', '.join(names)}")
    return str(name)


def _sizes(names: list[str], states: Any) -> tuple[int, ...]:
    sizes = [states] * len(names)
    if isinstance(states, Mapping):
        given = {_variable(names, id): n for id, n in states.items()}
        sizes = [given.get(name, 2) for name in names]
    if any(size not in range(2, 11) for size in sizes):
        raise BadPart("states must be a whole number from 2 to 10, or a dict of them by name")
    if prod(sizes) > MAX_OUTCOMES:
        raise BadPart(f"the variables may have {MAX_OUTCOMES:,} combinations of states")
    return tuple(map(int, sizes))


def _edges(names: list[str], graph: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(graph := getattr(graph, "edges", graph), Mapping):
        graph = [(one, child) for child, many in graph.items() for one in items(many, "parents")]
    pairs = [items(pair, "a parent and a child") for pair in items(graph, "arrows")]
    if any(len(pair) != 2 for pair in pairs):
        raise BadPart("each arrow of the graph is a pair (parent, child)")
    return tuple(sorted((_variable(names, one), _variable(names, other)) for one, other in pairs))


@lru_cache(maxsize=256)
def _task(model: Model, of: str, using: tuple[str, ...], normalise: bool) -> Task:
    with in_field("of"):
        target = _only_expression(of, model)
    with in_field("graph"):
        try:
            _ = model.dag
        except ModelError as error:  # a cycle
            raise BadPart(str(error)) from None
    with in_field("using"):
        lines = {line.strip(): _allowed(line, model) for line in using}
    left = target.events if isinstance(target, Term) else ()
    query = tuple(event.variable.name for event in left if event.state is None)
    model = Model(model.names, model.sizes, model.edges, query)
    # The tables are not listed, since finding them in the graph is a part of the question.
    allowed = ", ".join(
        "the network's tables" if line == TABLES else spelling.typed(terms[0])
        for line, terms in lines.items()
    )
    return Task(model, target, tuple(chain(*lines.values())), allowed, normalise and bool(query))


def _only_expression(text: str, model: Model) -> Expression:
    try:
        (step,) = read_derivation(text, model)
    except (Unreadable, ValueError) as error:
        raise BadPart(f"{describe(text)} is not one expression. {error}") from None
    return step.typed


def _allowed(line: str, model: Model) -> list[Term]:
    if line.strip() != TABLES:
        term = _only_expression(line, model)
        if not isinstance(term, Term):
            raise BadPart("using is the word tables, or a list with one term on each line")
        return [term]
    if model.edges is None:
        raise BadPart("using: tables needs a graph")
    events = {name: Event(Variable(name)) for name in model.names}
    return [
        Term((events[name],), tuple(events[parent] for parent in model.dag.parents(name)))
        for name in model.names
    ]


@lru_cache(maxsize=32)
def _first_joint(model: Model) -> Joint:
    return Joint(model, "first")


def _evaluator(model: Model) -> Evaluator:
    return Evaluator(_first_joint(model))


@lru_cache(maxsize=32)
def _target(task: Task) -> tuple[Fraction, ...]:
    try:
        return _evaluator(task.model).cells(task.of)
    except ModelError as error:
        raise BadPart(f"of has no value. {error}") from None


def _read(text: str, task: Task) -> Working:
    steps = read_derivation(text, task.model)
    if not task.may_normalise and any(_is_normalised(step.meaning) for step in steps):
        raise Unreadable("α and ∝ are not allowed here. Write out what you divide by.")
    _require_conclusion(steps, task)
    last, evaluator = steps[-1].meaning, _evaluator(task.model)
    terms = [part for part in walk(last) if isinstance(part, Term)]
    _require_allowed(terms, task)
    try:
        cells = evaluator.cells(last)
    except ModelError as error:
        raise Unreadable(str(error)) from None
    _require_general(terms, evaluator.table(steps[-1].typed).variables, cells, task)
    return Working(steps, cells)


_read_once = lru_cache(maxsize=128)(_read)  # keys and mistakes come again with every submission


def _is_normalised(expression: Expression) -> bool:
    return isinstance(expression, Operation) and expression.operator == NORMALISE


def _require_conclusion(steps: tuple[Step, ...], task: Task) -> None:
    """A denominator that is worked out after the result is not the student's answer."""
    start = max((i for i, step in enumerate(steps) if not step.relation), default=0)
    left = steps[start].meaning
    if start and isinstance(left, Term) and not restates(left, task.of):
        raise Unreadable(
            f"The last expression decides the mark, and yours is for {spelling.typed(left)}. "
            f"End with one for {spelling.typed(task.of)}."
        )


def _require_allowed(terms: list[Term], task: Task) -> None:
    allowed = {term.variables for term in task.using}
    for term in terms:
        if not task.using:
            if isinstance(task.of, Term) and term.variables == task.of.variables:
                raise Unreadable(f"Rewrite {spelling.typed(term)} in other terms.")
        elif term.variables not in allowed:
            raise Unreadable(
                f"{spelling.typed(term)} is not allowed in the last expression, which may use only "
                f"{task.allowed}."
            )


def _fixed(parts: Iterable[Expression]) -> dict[Variable, Event]:
    terms = (part for part in parts if isinstance(part, Term))
    events = (event for term in terms for event in (*term.events, *term.given))
    return {event.variable: event for event in events if event.state is not None}


def _require_general(
    terms: list[Term], free: tuple[Variable, ...], cells: tuple[Fraction, ...], task: Task
) -> None:
    """An answer about H = 1 alone is not a wrong method, so it is sent back, not marked.

    So is one that writes both H and H = 1, and is right where every variable is true.
    """
    fixed, in_question = _fixed(terms), _fixed(walk(task.of))
    if not (fixed or in_question):
        return
    asked, target = _evaluator(task.model).table(task.of).variables, _target(task)
    is_right_if_true = cells != target and cells[-1] == target[-1]
    for variable, event in in_question.items():
        if is_right_if_true and variable in free:
            raise Unreadable(
                f"The question is about {variable.name} = {event.state}. Write that value too."
            )
    for variable in fixed:
        if is_right_if_true if variable in free else variable in asked:
            name = variable.name
            raise Unreadable(
                f"The answer must hold for every value of {name}. Write {name} for its value, "
                f"and not a fixed one such as {name} = 1."
            )
