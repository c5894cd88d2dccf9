"""The parts of itertools that arrange items in groups."""

from collections.abc import Iterator
from typing import Any

from ..registry import ABSENT, defer, implements


@implements("itertools.groupby")
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    """Takes `(iterable, key=None)`."""
    return _groups(iter(iterable), key)


def _groups(items: Any, key: Any) -> Iterator[Any]:
    """The groups and this loop draw from `items` by turns, and one item may be waiting."""
    waiting: Any
    its_key: Any
    is_waiting, turn = False, 0

    def draw() -> bool:
        nonlocal waiting, its_key, is_waiting
        for item in items:
            waiting, its_key, is_waiting = item, item if key is None else key(item), True
            if its_key != its_key:  # a NaN equals only the very same object
                defer()
            return True
        return False

    def group(own_turn: int, own_key: Any) -> Iterator[Any]:
        nonlocal is_waiting
        while True:
            if turn != own_turn or not (is_waiting or draw()) or own_key != its_key:
                return
            is_waiting = False
            yield waiting

    last_key: Any
    started = False
    while True:
        turn += 1
        while True:
            if not (is_waiting or draw()):
                return
            if not started or last_key != its_key:  # noqa: F821
                break
            is_waiting = False
        started, last_key = True, its_key
        yield last_key, group(turn, last_key)


@implements("itertools.permutations")
def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    """Takes `(iterable, r=None)`."""
    pool = list(iterable)
    size = len(pool) if r is None else r
    if not isinstance(size, int) or size < 0:
        defer()
    return _permutations(pool, size)


def _permutations(pool: list[Any], size: int) -> Iterator[Any]:
    """Counts upwards; each digit says which of the items that are left comes next."""
    total = 1
    for position in range(size):
        total *= max(len(pool) - position, 0)
    for number in range(total):
        left, weight, chosen = pool[:], total, []
        for _ in range(size):
            weight //= len(left)
            chosen.append(left.pop(number // weight % len(left)))
        yield tuple(chosen)


@implements("itertools.product")
def product(a: Any, b: Any, c: Any = ABSENT, /) -> Iterator[Any]:
    """Takes `(*iterables)`, of two or three."""
    xs, ys = list(a), list(b)
    if c is ABSENT:
        return ((x, y) for x in xs for y in ys)
    zs = list(c)
    return ((x, y, z) for x in xs for y in ys for z in zs)


@implements("itertools.combinations")
def combinations(iterable: Any, r: Any) -> Iterator[Any]:
    """Takes `(iterable, r)`."""
    if not isinstance(r, int) or r < 0:
        defer()
    return _combinations(list(iterable), r)


def _combinations(pool: list[Any], size: int) -> Iterator[Any]:
    slack, chosen = len(pool) - size, list(range(size))
    while slack >= 0:
        yield tuple([pool[index] for index in chosen])
        last = size - 1
        while last >= 0 and chosen[last] == last + slack:
            last -= 1
        if last < 0:
            return
        first = chosen[last] + 1 - last
        for position in range(last, size):
            chosen[position] = first + position
