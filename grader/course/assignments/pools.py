"""Pools, such as "2 of these 5": which of an assignment's exercises a student gets."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple, Protocol, TypeVar

from grader.errors import InputError


class Pool(NamedTuple):
    names: Sequence[str]  # of its exercises
    take: int  # how many of them each student gets


class Member(Protocol):
    """An exercise in an assignment. Outside a pool, `pool` and `take` are None."""

    @property
    def id(self) -> int: ...
    @property
    def pool(self) -> int | None: ...
    @property
    def take(self) -> int | None: ...


M = TypeVar("M", bound=Member)


def validate(pools: Sequence[Pool], points: Mapping[str, float]) -> None:
    pooled = [name for pool in pools for name in pool.names]
    if strays := [name for name in pooled if name not in points or pooled.count(name) > 1]:
        raise InputError(f"{strays[0]} must be in the assignment, and in only one pool.")
    for names, take in pools:
        listed = ", ".join(names)
        if len(names) < 2:
            raise InputError(f"A pool needs at least two exercises, but one has only: {listed}.")
        if not 0 < take <= len(names):
            raise InputError(f"A student can get from 1 to {len(names)} of the pool of {listed}.")
        if len({points[name] for name in names}) > 1:
            raise InputError(
                f"Give the same points to {listed}. They are one pool, "
                "and the assignment must be worth the same to every student."
            )


def groups(items: Iterable[M]) -> list[tuple[list[M], int]]:
    """Each pool's exercises, and how many of them count. Any other exercise is a group of one."""
    found: dict[Hashable, list[M]] = {}
    for item in items:
        found.setdefault(item.pool or -item.id, []).append(item)
    return [(members, members[0].take or 1) for members in found.values()]


def deal(
    items: Sequence[M], student: int, had: Collection[int], *, shuffled: bool = False
) -> list[M]:
    """The student's exercises, in their order. Nothing is stored, and it is the same each time.

    They keep the exercises that they have `had`: those that they opened, or have a score for.
    So a merged enrolment may have more of a pool than it takes, and then the best count.
    """
    theirs = {item.id for item in items if not item.pool or item.id in had}
    for members, take in groups(item for item in items if item.pool):
        members.sort(key=lambda item: (item.id not in had, _lot("pool", student, item.id)))
        theirs.update(item.id for item in members[:take])
    dealt = [item for item in items if item.id in theirs]
    return sorted(dealt, key=lambda item: _lot("order", student, item.id)) if shuffled else dealt


def _lot(purpose: str, student: int, item_id: int) -> bytes:
    return sha256(f"{purpose} {student} {item_id}".encode()).digest()
