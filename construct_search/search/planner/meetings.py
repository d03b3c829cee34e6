"""Where a library's cheapest curves cross, and which of those points are worth keeping."""

import itertools
from collections.abc import Iterator

import numpy as np
from jaxtyping import Bool

from construct_search.geometry.crossings import chord
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.search.planner.candidates import (
    CIRCLE,
    RAY,
    Candidates,
    Costs,
    Places,
    bits_in,
)
from construct_search.search.planner.keys import Indices, cheapest_of_each, folded, quantised
from construct_search.search.planner.library import REACH, Library, Uses

Block = tuple[Places, Uses, Costs]  # crossings, the two curves of each, and their ranks


def _must_meet(f: Candidates, g: Candidates, points: Places) -> Bool[np.ndarray, "f g"]:
    """Which pairs meet in every figure: through a common point, or through each other's centres."""
    f_on, g_on = ((rows.offsets(points) < SAME_PLACE).astype(np.float32) for rows in (f, g))
    f_halves_g = (f.offsets(g.a).T < SAME_PLACE) | (g.kind != CIRCLE)
    g_halves_f = (g.offsets(f.a) < SAME_PLACE) | (f.kind != CIRCLE)[:, None]
    return (f_on.T @ g_on > 0) | (f_halves_g & g_halves_f)


def _blocks(library: Library, first: Indices, second: Indices) -> Iterator[Block]:
    """Where some curves of one kind meet some others of one kind."""
    f, g, settings = library.all.take(first[:, None]), library.all.take(second), library.settings
    with np.errstate(all="ignore"):
        middle, half, margin = chord(
            *(rows.circles if rows.kind.flat[0] == CIRCLE else rows.lines for rows in (f, g))
        )
    is_real = (margin > 0) & (np.abs(middle) < REACH)
    ranks = settings.thrift * bits_in(f.needs | g.needs) + library.appeal(f) + library.appeal(g)
    if settings.risk and np.ndim(half):
        in_focus = library.all.a[library.focus]
        ranks += np.where(_must_meet(library.all.take(first), g, in_focus), 0, settings.risk)
        is_real &= np.isfinite(ranks)
    for at in map(np.asarray, (middle + half, middle - half) if np.ndim(half) else (middle,)):
        is_kept = is_real & (first[:, None] != second)
        for curves in (f, g):
            if curves.kind.max() >= RAY:
                is_kept &= curves.reaches(at)
        rows, columns = np.nonzero(is_kept)
        yield at[is_kept], np.stack([first[rows], second[columns]], 1), ranks[is_kept]


def _by_kind(library: Library, count: int) -> list[Indices]:
    curves = library.curves[:count]
    is_round = library.all.kind[curves] == CIRCLE
    return [some for some in (curves[is_round], curves[~is_round]) if len(some)]


def crossings(library: Library, must_need: bool = False) -> Candidates:
    """The most promising crossings; with `must_need`, of those that rest on a planned curve."""
    blocks: list[Block] = [(np.empty(0, complex), np.empty((0, 2), int), np.empty(0))]
    for kinds in itertools.product(*(_by_kind(library, n) for n in library.settings.crossed)):
        blocks += _blocks(library, *kinds)
    at, pairs, ranks = map(np.concatenate, zip(*blocks, strict=True))
    if must_need:
        is_needy = bits_in(library.all.needs) > 0
        is_kept = is_needy[pairs[:, 0]] | is_needy[pairs[:, 1]]
        at, pairs, ranks = at[is_kept], pairs[is_kept], ranks[is_kept]
    best, ways = cheapest_of_each(quantised(folded(at)), ranks)
    # A point that many pairs of curves agree on is more often a useful one.
    ranks = ranks[best] - np.log(ways) + library.settings.noise * library.rng.random(len(best))
    if len(best) > (count := library.settings.points):
        kept = np.argpartition(ranks, count)[:count]
        best, ranks = best[kept], ranks[kept]
    best = best[np.argsort(ranks)]
    return library.crossing(pairs[best], at[best])
