"""Variable elimination: multiply the tables that mention a variable, sum it out, and repeat.

The whole plan is made from the tables' scopes before any table is built, so that a query that
would be too large is refused first. Variables are numbers, and a scope is a set of bits.
"""

from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple, TypeVar

from reference.dag import members

T = TypeVar("T")


class Step(NamedTuple):
    """Multiply some tables and sum down to `keep`. The result is the next table in the list."""

    tables: list[int]
    keep: int
    cells: int


def plan(scopes: list[int], keep: int, size: Callable[[int], int]) -> list[Step]:
    """Steps that sum out everything but `keep`, always taking the smallest product next."""
    scopes = list(scopes)
    mentions: dict[int, set[int]] = {}
    around: dict[int, int] = {}
    for table, scope in enumerate(scopes):
        for v in members(scope & ~keep):
            mentions.setdefault(v, set()).add(table)
            around[v] = around.get(v, 0) | scope
    queue = [(size(scope), v, scope) for v, scope in around.items()]
    heapify(queue)
    unused, steps = set(range(len(scopes))), []
    while queue:
        cells, v, scope = heappop(queue)
        if around.get(v) != scope:
            continue
        tables, rest = mentions.pop(v), scope ^ 1 << v
        del around[v]
        for u in members(rest & ~keep):
            mentions[u] -= tables
            mentions[u].add(len(scopes))
            around[u] = (around[u] | rest) & ~(1 << v)
            heappush(queue, (size(around[u]), u, around[u]))
        unused -= tables
        unused.add(len(scopes))
        scopes.append(rest)
        steps.append(Step(sorted(tables), rest, cells))
    return [*steps, Step(sorted(unused), keep, size(keep))]


def eliminate(
    tables: list[T], steps: Sequence[Step], sum_product: Callable[[list[T], int], T]
) -> T:
    """Carry out a plan on any kind of table."""
    live = dict(enumerate(tables))
    for result, step in enumerate(steps, start=len(tables)):
        live[result] = sum_product([live.pop(table) for table in step.tables], step.keep)
    return live[result]
