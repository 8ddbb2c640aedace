"""Chooses an order for variable elimination, from the factors' scopes alone.

Finding the best order is NP-hard, so this is greedy: it always sums out the variable that looks
cheapest now. A variable's neighbourhood is the scope of the product of the factors that mention it.
Summing a variable out leaves one factor over its neighbours, so they join each other's
neighbourhoods.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from heapq import heappop, heappush
from math import inf

from reference.elimination import Scope, Step, Variable

Neighbourhoods = Mapping[Variable, Scope]
Rank = Callable[[Variable, Neighbourhoods], float]  # the variable with the lowest goes next
Cells = Callable[[Scope], int]  # the size of a table over a scope
FEW_STATES = 4  # with no more states each, the number of variables is a fair guide to a size
VAST = 64  # no product of more variables is ever built, so a rank need not measure it


def heuristics(cells: Cells, most_states: int, roots_first: Sequence[Variable]) -> Iterator[Rank]:
    """The ranks that are worth trying, with the quickest to work out first."""
    if most_states <= FEW_STATES:
        yield count_neighbours
    yield partial(product_size, cells)
    yield new_links  # suits pedigrees
    place = {variable: k for k, variable in enumerate(roots_first)}
    yield lambda variable, _: place[variable]  # suits grids


def count_neighbours(variable: Variable, neighbourhoods: Neighbourhoods) -> int:
    """The min-degree rank: how many variables the product would have."""
    return len(neighbourhoods[variable])


def product_size(cells: Cells, variable: Variable, neighbourhoods: Neighbourhoods) -> float:
    """The min-weight rank: how many cells the product would have."""
    scope = neighbourhoods[variable]
    return cells(scope) if len(scope) <= VAST else inf


def new_links(variable: Variable, neighbourhoods: Neighbourhoods) -> int:
    """The min-fill rank: how many pairs would share a factor for the first time."""
    scope = neighbourhoods[variable]
    if len(scope) > VAST:
        return len(scope) ** 2
    return sum(len(scope - neighbourhoods.get(other, scope)) for other in scope)


def choose_steps(
    scopes: Sequence[Scope], query: Scope, rank: Rank, cells: Cells, small: int
) -> Iterator[Step]:
    """Steps that sum out every variable but those of the query.

    A step has a fixed cost, so variables share one while its product has at most `small` cells.

    >>> chain = [{0}, {0, 1}, {1, 2}]
    >>> steps = choose_steps(chain, {2}, new_links, lambda scope: 2 ** len(scope), small=0)
    >>> [(sorted(step.hidden), step.kept) for step in steps]
    [([0], [1]), ([1], [2])]
    """
    left: set[Variable] = set().union(*scopes)
    for step in _greedy_steps(_neighbourhoods(scopes, left - query), rank, cells, small):
        if len(step.scope) == len(left):
            break
        yield step
        left -= step.hidden
        if last := small_step(left, query, cells, small):
            yield last
            return
    yield Step(left, left - query, sorted(query), cells(left))


def small_step(left: Scope, query: Scope, cells: Cells, small: int) -> Step | None:
    """One step that sums out all that is left, if its product has at most `small` cells."""
    if len(left) < small.bit_length() and (size := cells(left)) <= small:
        return Step(left, left - query, sorted(query), size)
    return None


def _greedy_steps(
    neighbourhoods: dict[Variable, set[Variable]], rank: Rank, cells: Cells, small: int
) -> Iterator[Step]:
    ranks = {variable: rank(variable, neighbourhoods) for variable in neighbourhoods}
    queue = sorted(zip(ranks.values(), ranks, strict=True))
    while queue:
        lowest, first = heappop(queue)
        if ranks.get(first) != lowest:
            continue  # this entry is from before the variable's neighbourhood changed
        step = _step_around(neighbourhoods[first], neighbourhoods, cells, small)
        yield step
        for variable in step.hidden:
            del neighbourhoods[variable], ranks[variable]
        neighbours = ranks.keys() & step.kept
        for variable in neighbours:
            neighbourhoods[variable] |= step.scope
            neighbourhoods[variable] -= step.hidden
        for variable in neighbours:
            ranks[variable] = rank(variable, neighbourhoods)
            heappush(queue, (ranks[variable], variable))


def _neighbourhoods(scopes: Sequence[Scope], hidden: Scope) -> dict[Variable, set[Variable]]:
    found: dict[Variable, set[Variable]] = {variable: set() for variable in hidden}
    for scope in scopes:
        for variable in scope:
            if variable in found:
                found[variable] |= scope
    return found


def _step_around(scope: Scope, neighbourhoods: Neighbourhoods, cells: Cells, small: int) -> Step:
    """Sums out every variable whose factors fit in this scope, which may grow while it is small."""
    hidden, waiting, size = set(), list(scope), cells(scope)
    for variable in waiting:
        if (needed := neighbourhoods.get(variable)) is None:
            continue  # a variable of the query
        if not needed <= scope:
            if 2 * size > small or len(needed) > VAST:
                continue
            if (larger := size * cells(extra := needed - scope)) > small:
                continue
            waiting += extra
            scope, size = scope | extra, larger
        hidden.add(variable)
    return Step(scope, hidden, sorted(scope - hidden), size)
