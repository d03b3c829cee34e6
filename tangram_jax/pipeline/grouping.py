"""Decides which shapes of a view make up each figure, by trying to solve them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely

from puzzle_io import InputError
from tangram_jax.geometry.pieces import PieceSet
from tangram_jax.geometry.silhouette import Silhouette, leg_of, tidied
from tangram_jax.pipeline.results import is_solved
from tangram_jax.solver.solution import SMALLEST_LEG, Solution
from tangram_jax.vision import layout
from tangram_jax.vision.layout import Cluster, is_loose_pieces, joined
from tangram_jax.vision.marks import is_convex, shapes_in
from tangram_jax.vision.views import View

FAR = 1.5  # legs: a part any farther from the rest is not tried with it on a sheet
APART = 0.05  # legs: a narrower gap is a seam, and never lies between two figures
STRAY_PIECE = 0.4  # of a figure's area: a smaller shape like a piece is one, and no figure
SMALLEST_FIGURE = 0.08  # of the usual figure's area
MOST_FIGURES = 400  # on one sheet
FEW_FIGURES = 12  # among more, a blot is no figure; and if so many fail first, none is
SMALLEST_LEG_IN_PHOTO = 11  # pixels; below that, any blot may pass for a figure
ONE_OF_MANY = 0.5  # of the time that is left, so that a hard figure doesn't spoil the others
ALL_AS_ONE = 0.8

Solve = Callable[[Silhouette, float], Solution]  # a region, and its share of the time


class Figure(NamedTuple):
    region: Silhouette  # in the view
    solution: Solution


class _Sorter(NamedTuple):
    solve: Callable[[Silhouette], Solution]
    piece_set: PieceSet
    usual_area: float

    def is_stray(self, region: Silhouette, beside: float) -> bool:
        """Whether it is only a piece or two, beside a figure of that area."""
        return region.area < STRAY_PIECE * beside and is_loose_pieces(region, self.piece_set)

    def crowded(self, group: Silhouette) -> list[Figure]:
        """One figure, or else several that stand unusually close and are all solved."""
        whole = Figure(group, self.solve(group))
        parts = list(shapely.get_parts(tidied(group, self.piece_set)))
        if whole.solution.status != "no_solution" or len(parts) < 2:
            return [whole]
        _, halves, gap = layout.clustered(parts)
        sides = [joined(half.regions) for half in halves]
        if gap < APART * leg_of(group) or any(is_loose_pieces(s, self.piece_set) for s in sides):
            return [whole]
        figures = [figure for side in sides for figure in self.crowded(side)]
        is_borne_out = all(is_solved(figure.solution) for figure in figures)
        return figures if is_borne_out and not all(map(is_convex, sides)) else [whole]

    def scattered(self, cluster: Cluster) -> Iterator[Figure]:
        """Figures from groups that may each be only part of one."""
        if not cluster.halves:
            (group,) = cluster.regions
            is_small = group.area < SMALLEST_FIGURE * self.usual_area
            if not (is_small or self.is_stray(group, self.usual_area)):
                yield from self.crowded(group)
        elif whole := self.as_one(cluster):
            yield whole
        else:
            for half in cluster.halves:
                yield from self.scattered(half)

    def as_one(self, cluster: Cluster) -> Figure | None:
        """A cluster as one figure, if it is solved so, or if some of it is just loose pieces."""
        if len(cluster.regions) > 2 * len(self.piece_set):
            return None
        region = tidied(joined(cluster.regions), self.piece_set)
        if cluster.gap > FAR * leg_of(region) or len(region.geoms) > len(self.piece_set):
            return None
        solution = self.solve(region)
        small, large = sorted((joined(half.regions) for half in cluster.halves), key=shapely.area)
        is_set = len(region.geoms) > 2 and is_loose_pieces(region, self.piece_set)
        is_one = solution.status != "no_solution" or is_set or self.is_stray(small, large.area)
        return Figure(region, solution) if is_one else None


def _on_sheet(groups: list[Silhouette], solve: Solve, piece_set: PieceSet) -> list[Figure]:
    areas = shapely.area(groups)
    usual_area = layout.usual(areas, areas)
    share = ONE_OF_MANY if len(groups) > 1 else 1.0
    sorter = _Sorter(lambda region: solve(region, share), piece_set, usual_area)
    figures: list[Figure] = []
    failed: list[Figure] = []
    doubtful = []
    for group in groups:
        is_small = group.area < SMALLEST_FIGURE * usual_area
        if is_small or is_convex(group) or is_loose_pieces(group, piece_set):
            doubtful.append(group)
        elif (own := sorter.crowded(group))[0].solution.status != "no_solution":
            figures += own
        else:
            failed += own
        if len(failed) > FEW_FIGURES and not figures:
            return failed
    doubtful += [figure.region for figure in failed]
    return [*figures, *(sorter.scattered(layout.clustered(doubtful)) if doubtful else ())]


def _remembering(solve: Solve) -> Solve:
    """Groupings differ, but many of their regions are the same."""
    known: dict[tuple[float, ...], Solution] = {}

    def solve_once(region: Silhouette, share: float) -> Solution:
        key = (round(region.area), *region.bounds)
        if key not in known:
            known[key] = solve(region, share)
        return known[key]

    return solve_once


def _groups(view: View, shapes: np.ndarray, piece_set: PieceSet) -> list[Silhouette]:
    groups = list(shapes) if len(shapes) < 2 else layout.groups_of(shapes, piece_set)
    if len(groups) > (1 if view.is_photo else FEW_FIGURES):
        leg = SMALLEST_LEG_IN_PHOTO if view.is_photo else SMALLEST_LEG
        groups = [group for group in groups if layout.is_angular(group, piece_set, leg)]
    if len(groups) > MOST_FIGURES and not view.is_photo:
        raise InputError(f"{len(groups)} shapes are past the limit of {MOST_FIGURES} figures")
    largest = sorted(groups, key=lambda group: -group.area)[:MOST_FIGURES]
    return [tidied(group, piece_set) for group in largest]


def _figures(
    view: View, solve: Solve, piece_set: PieceSet, is_wanted: Callable[[Silhouette], bool]
) -> list[Figure]:
    shapes = shapes_in(view.ink.marks, piece_set)
    whole = tidied(joined(shapes) if len(shapes) else view.ink.marks, piece_set)
    is_whole_wanted = not whole.is_empty and is_wanted(whole)
    as_one = []
    # In a drawing, a figure's parts may lie anywhere.
    if is_whole_wanted and not view.is_photo and len(whole.geoms) <= len(piece_set):
        as_one = [Figure(whole, solve(whole, ALL_AS_ONE if len(whole.geoms) > 1 else 1.0))]
        if is_solved(as_one[0].solution):
            return as_one
    groups = [g for g in _groups(view, shapes, piece_set) if not g.is_empty and is_wanted(g)]
    if not groups:
        return [Figure(whole, solve(whole, 1.0))] if is_whole_wanted else []
    apart = _on_sheet(groups, solve, piece_set)
    return apart if any(is_solved(figure.solution) for figure in apart) else as_one or apart


def figures_in(
    view: View, solve: Solve, piece_set: PieceSet, is_wanted: Callable[[Silhouette], bool]
) -> list[Figure]:
    """Each wanted figure of a view, solved or not."""
    figures = _figures(view, _remembering(solve), piece_set, is_wanted)
    if view.ink.is_doubtful:
        return [f for f in figures if not (is_solved(f.solution) and is_convex(f.region))]
    return figures
