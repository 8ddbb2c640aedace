"""Evaluates expressions such as Σ_B P(B | A) P(C | B) on a random distribution, exactly.

The value of an expression is a table, with a cell for each combination of the variables that no
sum binds. If two expressions give the same table on a random distribution that factors by a graph,
they almost surely do so on all of them: their difference is a ratio of polynomials in the
network's parameters, and a polynomial other than 0 is 0 at hardly any point.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import pairwise, product
from math import prod
from random import Random
from typing import NamedTuple

from quicktions import Fraction

from reference.calculator import MAX_BITS, SHARES, DivisionByZero, Undefined, bits, cost
from reference.dag import DAG
from reference.errors import TooLarge
from reference.expressions import Event, Expression, Numeral, Operation, Summation, Term, Variable

NORMALISE = "α"  # the operator that makes its operand sum to 1
MAX_WORK = 60_000  # for one evaluator, in operations on short fractions
_ROW_TOTAL = 2**32  # a random table's entries are whole numbers of these parts
_TOO_MUCH = "This takes too much arithmetic to work out."


@dataclass(frozen=True)
class Model:
    """Variables, and what may be assumed about them."""

    names: tuple[str, ...]
    sizes: tuple[int, ...]  # how many states each has
    edges: tuple[tuple[str, str], ...] | None = None  # None if no independence may be assumed
    query: tuple[str, ...] = ()  # the variables over which α normalises

    def size(self, name: str) -> int:
        return self.sizes[self.names.index(name)]

    @property
    def dag(self) -> DAG:
        return _dag(self)


@lru_cache(maxsize=64)
def _dag(model: Model) -> DAG:
    """Without a graph, every variable is a parent of all later ones, which assumes nothing."""
    complete = [(a, b) for i, b in enumerate(model.names) for a in model.names[:i]]
    return DAG(complete if model.edges is None else model.edges, model.names)


class Table(NamedTuple):
    variables: tuple[Variable, ...]
    cells: Sequence[Fraction]  # the last variable changes fastest


class Joint:
    """A random distribution that factors by a model's graph. No outcome has probability 0."""

    def __init__(self, model: Model, seed: str) -> None:
        self.model, random = model, Random(seed)
        self.outcomes = list(product(*map(range, model.sizes)))
        self.weights = [1] * len(self.outcomes)  # whole numbers, which are quicker than fractions
        for name, size in zip(model.names, model.sizes, strict=True):
            parents = model.dag.parents(name)
            table = {
                (*row, state): weight
                for row in product(*(range(model.size(parent)) for parent in parents))
                for state, weight in enumerate(_random_row(random, size))
            }
            entries = map(table.__getitem__, self._states_of([*parents, name]))
            self.weights = list(map(operator.mul, self.weights, entries))

    def marginal(self, names: Sequence[str]) -> dict[tuple[int, ...], int]:
        """The weight of each combination of states of some variables."""
        totals: dict[tuple[int, ...], int] = defaultdict(int)
        for states, weight in zip(self._states_of(names), self.weights, strict=True):
            totals[states] += weight
        return totals

    def _states_of(self, names: Sequence[str]) -> Iterable[tuple[int, ...]]:
        places = map(self.model.names.index, names)
        columns = [map(operator.itemgetter(place), self.outcomes) for place in places]
        return zip(*columns, strict=True) if columns else [()] * len(self.outcomes)


def _random_row(random: Random, size: int) -> list[int]:
    cuts: set[int] = set()
    while len(cuts) < size - 1:
        cuts.add(random.randrange(1, _ROW_TOTAL))
    return [high - low for low, high in pairwise([0, *sorted(cuts), _ROW_TOTAL])]


class Evaluator:
    """Evaluates expressions on one distribution, with a limit on the total work.

    >>> a, b = (Event(Variable(name)) for name in "AB")
    >>> total = Summation((a.variable,), Operation("*", Term((a,)), Term((b,), given=(a,))))
    >>> evaluator = Evaluator(Joint(Model(("A", "B"), (2, 3)), "seed"))
    >>> evaluator.equal(total, Term((b,))), evaluator.equal(Term((b,), given=(a,)), Term((b,)))
    (True, False)
    """

    def __init__(self, joint: Joint) -> None:
        self.joint, self.model = joint, joint.model
        self.work_left = MAX_WORK
        self._known: dict[Expression, Table] = {}

    def table(self, expression: Expression) -> Table:
        """Raises `Undefined` or `TooLarge`."""
        if expression not in self._known:
            try:
                self._known[expression] = self._evaluate(expression)
            except ZeroDivisionError:
                raise DivisionByZero from None
        return self._known[expression]

    def cells(self, expression: Expression) -> tuple[Fraction, ...]:
        """The expression's value at every outcome of the model's variables."""
        return tuple(self._spread(self.table(expression), [*map(Variable, self.model.names)]))

    def equal(self, one: Expression, other: Expression) -> bool:
        _, left, right = self._aligned(self.table(one), self.table(other))
        return left == right

    def equal_when_swapped(self, one: Expression, other: Expression, name: str) -> bool:
        """Whether they would be equal if one had the other value of a two-state variable."""
        variables, *both = self._aligned(self.table(one), self.table(other))
        left, right = (self._slices(Table(variables, cells), Variable(name))[1] for cells in both)
        return len(left) == 2 and left == right[::-1]

    def depends_on(self, expression: Expression) -> set[str]:
        """The variables whose values change the expression's."""
        table = self.table(expression)
        slices = {variable: self._slices(table, variable)[1] for variable in table.variables}
        return {v.name for v, (first, *rest) in slices.items() if any(s != first for s in rest)}

    def _evaluate(self, expression: Expression) -> Table:
        match expression:
            case Term():
                return self._term(expression)
            case Numeral(value):
                return Table((), [value])
            case Summation(over, body):
                return reduce(self._sum_out, over, self.table(body))
            case Operation(name, operands):
                return self._apply(name, [*map(self.table, operands)])
        raise Undefined("A symbol has no value here.")

    def _apply(self, name: str, tables: list[Table]) -> Table:
        if name in ("+", "*"):
            combine = operator.add if name == "+" else operator.mul
            return reduce(lambda one, other: self._combine(combine, one, other), tables)
        if name == "-":
            return self._combine(operator.sub, _constant(0), *tables)
        if name == "/":
            return self._combine(operator.truediv, _constant(1), *tables)
        if name in SHARES:
            return self._combine(operator.truediv, tables[0], _constant(SHARES[name]))
        if name == "^":
            return self._power(*tables)
        if name == NORMALISE:
            total = reduce(self._sum_out, map(Variable, self.model.query), tables[0])
            return self._combine(operator.truediv, tables[0], total)
        raise Undefined(f"A derivation takes +, -, *, / and whole powers, but not “{name}”.")

    def _term(self, term: Term) -> Table:
        events = (*term.given, *term.events)
        names = [event.variable.name for event in events]
        variables = tuple(event.variable for event in events if event.state is None)
        self._spend(len(self.joint.outcomes) // 4 + self._count(variables))
        both, given = self.joint.marginal(names), self.joint.marginal(names[: len(term.given)])
        outcomes = product(*map(self._states, events))
        return Table(variables, [Fraction(both[o], given[o[: len(term.given)]]) for o in outcomes])

    def _states(self, event: Event) -> Sequence[int]:
        """The state that an event names, for each value of its variable in turn."""
        if event.state is not None:
            return [event.state]
        states = range(self.model.size(event.variable.name))
        return states[::-1] if event.negated else states

    def _power(self, base: Table, exponent: Table) -> Table:
        if exponent.variables or exponent.cells[0].denominator != 1:
            raise Undefined("In a derivation, a power must be a whole number.")
        power = exponent.cells[0].numerator
        self._afford(len(base.cells), abs(power) * _size(base))
        return Table(base.variables, [cell**power for cell in base.cells])

    def _combine(
        self, function: Callable[[Fraction, Fraction], Fraction], one: Table, other: Table
    ) -> Table:
        variables, left, right = self._aligned(one, other)
        self._afford(len(left), _size(one) + _size(other))
        return Table(variables, list(map(function, left, right)))

    def _sum_out(self, table: Table, variable: Variable) -> Table:
        rest, slices = self._slices(table, variable)
        terms = (Table(rest, cells) for cells in slices)
        return reduce(lambda one, other: self._combine(operator.add, one, other), terms)

    def _slices(
        self, table: Table, variable: Variable
    ) -> tuple[tuple[Variable, ...], list[Sequence[Fraction]]]:
        """The other variables, and their cells at each value of this one."""
        rest = tuple(other for other in table.variables if other != variable)
        cells, size = self._spread(table, [*rest, variable]), self.model.size(variable.name)
        return rest, [cells[state::size] for state in range(size)]

    def _aligned(
        self, one: Table, other: Table
    ) -> tuple[tuple[Variable, ...], Sequence[Fraction], Sequence[Fraction]]:
        variables = tuple(dict.fromkeys(one.variables + other.variables))
        return variables, self._spread(one, variables), self._spread(other, variables)

    def _spread(self, table: Table, variables: Sequence[Variable]) -> Sequence[Fraction]:
        """A table's cells laid out by these variables, repeated along those that it lacks."""
        if table.variables == tuple(variables):
            return table.cells
        self._spend(self._count(variables) // 16)
        strides = {v: self._count(table.variables[i + 1 :]) for i, v in enumerate(table.variables)}
        places = [0]
        for variable in variables:
            steps = [k * strides.get(variable, 0) for k in range(self.model.size(variable.name))]
            places = [place + step for place in places for step in steps]
        return [table.cells[place] for place in places]

    def _count(self, variables: Iterable[Variable]) -> int:
        return prod(self.model.size(variable.name) for variable in variables)

    def _afford(self, operations: int, size: int) -> None:
        if size > MAX_BITS:
            raise TooLarge(_TOO_MUCH)
        self._spend(operations * cost(size // 4))

    def _spend(self, work: int) -> None:
        self.work_left -= work + 1
        if self.work_left < 0:
            raise TooLarge(_TOO_MUCH)


def _constant(value: int) -> Table:
    return Table((), [Fraction(value)])


def _size(table: Table) -> int:
    return max(map(bits, table.cells))
