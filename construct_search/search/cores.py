"""Spreads calls that release the GIL over the cores."""

import functools
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from puzzle_io.machine import core_count

PARTS = 8  # work is split so on any machine, so that the answer doesn't depend on its cores


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(core_count(), PARTS), "search")


def spread[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterable[Result]:
    """`map`, with each item on whichever core is free."""
    return _pool().map(work, items)
