"""The cheapest curves through each of some aims, and the pairs of them that cross there."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from construct_search.geometry.shapes import cross, unit
from construct_search.search.planner.candidates import CIRCLE, Candidates, Places, bits_in
from construct_search.search.planner.keys import APART, Indices, cheapest_of_each
from construct_search.search.planner.library import Library, subsets
from construct_search.search.planner.routes import Router

# The more curves are tested, the closer some come to an aim by chance.
ON_TARGET = 1e-10  # for the thousands in a library
ON_TARGET_OF_MANY = 6e-13  # for the millions beyond it; about what their rounding needs
GRAZING = 0.01  # the sine of an angle at which a crossing loses too many digits
ROUTES = 6  # curves that are kept for each aim


class Ways(NamedTuple):
    """Each row is cheapest first, and is filled up with -1 at an infinite cost."""

    curves: Int[np.ndarray, "aims routes"]
    curve_costs: Float[np.ndarray, "aims routes"]
    pairs: Int[np.ndarray, "aims pairs 2"]
    pair_costs: Float[np.ndarray, "aims pairs"]

    @property
    def is_reached(self) -> Bool[np.ndarray, "aims"]:
        return np.isfinite(self.pair_costs[:, 0])


def _paired(rows: Candidates, aims: Places, table: Int[np.ndarray, "aims routes"]) -> Ways:
    pairs = table[:, subsets(np.arange(ROUTES), 2)]
    both = rows.take(pairs)
    tangents = np.where(both.kind == CIRCLE, 1j * (aims[:, None, None] - both.a), both.b - both.a)
    sines = np.abs(cross(unit(tangents[..., 0]), unit(tangents[..., 1])))
    is_touch = (sines < ON_TARGET) & (both.kind == CIRCLE).any(2)  # which is found exactly
    costs = bits_in(both.needs[:, :, 0] | both.needs[:, :, 1]) + both.extra.sum(2)
    costs = np.where((pairs >= 0).all(2) & ((sines > GRAZING) | is_touch), costs, np.inf)
    order = np.argsort(costs, axis=1, kind="stable")[..., None]
    curve_costs = np.where(table < 0, np.inf, rows.take(table).cost)
    return Ways(table, curve_costs, np.take_along_axis(pairs, order, 1), np.sort(costs, axis=1))


def _ways(library: Library, aims: Places, owners: Indices, curves: Indices) -> Ways:
    """Keeps the cheapest few of the distinct curves that each aim owns."""
    rows = library.all.take(curves)
    costs = rows.cost
    best, _ = cheapest_of_each(rows.keys() - rows.kind + owners * APART, costs)
    best = best[np.lexsort((costs[best], owners[best]))]
    ranks = np.arange(len(best)) - np.searchsorted(owners[best], owners[best])
    table, kept = np.full((len(aims), ROUTES), -1), best[ranks < ROUTES]
    table[owners[kept], ranks[ranks < ROUTES]] = curves[kept]
    return _paired(library.all, aims, table)


def _drawn_through(library: Library, aims: Places) -> tuple[Indices, Indices]:
    owners, which = np.nonzero(library.all.take(library.curves).offsets(aims) < ON_TARGET)
    is_within = library.all.take(library.curves[which]).reaches(aims[owners])
    return owners[is_within], library.curves[which[is_within]]


def ways_to(router: Router, aims: Places, most: int | None = None) -> Ways:
    """The curves that are found join the library.

    With `most`, only so many aims are searched beyond it, of those that it does not reach.
    """
    library = router.library
    owners, curves = _drawn_through(library, aims)
    searched = np.arange(len(aims))
    if most is not None:
        searched = np.flatnonzero(np.bincount(owners, minlength=len(aims)) < 2)[:most]
    new_owners, new = router.curves_through(aims[searched])
    at = aims[new_owners := searched[new_owners]]
    misses = np.where(new.kind == CIRCLE, new.circles.offset(at), new.lines.offset(at))  # type: ignore[arg-type]
    is_hit = np.abs(misses) < ON_TARGET_OF_MANY
    added = library.add(new.take(is_hit))
    return _ways(library, aims, np.r_[owners, new_owners[is_hit]], np.r_[curves, added])


def add_reached(library: Library, aims: Places, ways: Ways) -> Indices:
    """Makes library points of the aims that two curves reach."""
    reached = library.crossing(ways.pairs[ways.is_reached, 0], aims[ways.is_reached])
    return library.add_points(reached)
