"""Variable elimination: multiply the tables that mention a variable, sum it out, and repeat.

The whole plan is made from the tables' scopes before any table is built, so that a query that
would be too large is refused first. Variables are numbers, and a scope is a set of bits.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import or_
from typing import TypeVar

from reference.dag import gather, members

T = TypeVar("T")
# Which tables to multiply, the scope of their product, and the scope to sum it down to.
# Each step's result is numbered after all the tables before it.
Step = tuple[Sequence[int], int, int]
# How soon to sum out a variable, lowest first, given the scope of the product around each one.
Rank = Callable[[int, Mapping[int, int]], int]


def plan(
    scopes: Sequence[int], keep: int, cells: Callable[[int], int], small: int, rank: Rank
) -> Iterator[Step]:
    """Steps that sum out everything but `keep`, in order of rank.

    A step has a fixed cost, so variables share one while their product has at most `small` cells.

    >>> a, b, c = 0b001, 0b010, 0b100
    >>> list(plan([a, a | b, b | c], c, lambda s: 2 ** s.bit_count(), small=0, rank=new_links))
    [((0, 1), 3, 2), ((2, 3), 6, 4)]
    """
    left = reduce(or_, scopes)
    unused, result = (1 << len(scopes)) - 1, 1 << len(scopes)
    if cells(left) > small:
        mentions, around = _index(scopes, keep)
        for scope, gone, staying in _groups(around, left, keep, cells, small, rank):
            used = gather(mentions, gone) & unused
            yield members(used), scope, scope ^ gone
            for v in staying:
                mentions[v] |= result
            unused ^= used | result
            left ^= gone
            result <<= 1
    yield members(unused), left, keep


def new_links(v: int, around: Mapping[int, int]) -> int:
    """The min-fill rank: how many pairs would share a table for the first time if v went next."""
    scope = around[v]
    if scope.bit_count() > 64:  # no such product is ever built, so spare the count
        return scope.bit_count() ** 2
    return sum((scope & ~around.get(u, scope)).bit_count() for u in members(scope))


def eliminate(
    tables: list[T], steps: Sequence[Step], sum_product: Callable[[list[T], int, int], T]
) -> T:
    """Carry out a plan on any kind of table, letting go of each table once it is used."""
    live = dict(enumerate(tables))
    for result, (used, scope, keep) in enumerate(steps, start=len(tables)):
        live[result] = sum_product(list(map(live.pop, used)), scope, keep)
    return live[result]


def _index(scopes: Sequence[int], keep: int) -> tuple[dict[int, int], dict[int, int]]:
    """For each variable to sum out: the tables that mention it, and the scope of their product."""
    mentions: dict[int, int] = {}
    around: dict[int, int] = {}
    for table, scope in enumerate(scopes):
        for v in members(scope & ~keep):
            mentions[v] = mentions.get(v, 0) | 1 << table
            around[v] = around.get(v, 0) | scope
    return mentions, around


def _groups(
    around: dict[int, int],
    left: int,
    keep: int,
    cells: Callable[[int], int],
    small: int,
    rank: Rank,
) -> Iterator[tuple[int, int, list[int]]]:
    """The scope of each product, what is summed out of it, and what stays to be summed later.

    It ends when all that is left can be done in one step.
    """
    queue = [(rank(v, around), v, scope) for v, scope in around.items()]
    heapify(queue)
    while queue:
        _, first, scope = heappop(queue)
        if around.get(first) != scope:
            continue  # an entry from before this variable's neighbours changed
        if scope == left:
            return
        gone, staying, waiting = 0, [], list(members(scope & ~keep))
        for v in waiting:
            if wider := around[v] & ~scope:
                if cells(scope | wider) > small:
                    staying.append(v)
                    continue
                scope |= wider
                waiting += members(wider & ~keep)
            gone |= 1 << v
            del around[v]
        yield scope, gone, staying
        left ^= gone
        if cells(left) <= small:
            return
        for v in staying:
            around[v] = (around[v] | scope) ^ gone
        for v in staying:
            heappush(queue, (rank(v, around), v, around[v]))
