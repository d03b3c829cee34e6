"""Decides which shapes of a view make up each figure, by trying to solve them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from tangram_jax.geometry.pieces import PieceSet
from tangram_jax.geometry.silhouette import Silhouette, leg_of, tidied
from tangram_jax.pipeline.results import is_solved
from tangram_jax.solver.solution import Solution
from tangram_jax.vision import layout
from tangram_jax.vision.layout import is_loose_pieces, joined
from tangram_jax.vision.marks import is_convex, shapes_in
from tangram_jax.vision.views import View

FAR = 1.5  # legs: a part any farther from the rest is not tried with it on a sheet
APART = 0.05  # legs: a narrower gap is a seam, and never lies between two figures
STRAY_PIECE = 0.4  # of a figure's area: a smaller shape like a piece is one, and no figure
SMALLEST_FIGURE = 0.08  # of the usual figure's area
MOST_FIGURES = 400  # on one sheet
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
        *halves, gap = layout.split(parts)
        sides = [joined(half) for half in halves]
        if gap < APART * leg_of(group) or any(is_loose_pieces(s, self.piece_set) for s in sides):
            return [whole]
        figures = [figure for side in sides for figure in self.crowded(side)]
        is_borne_out = all(is_solved(figure.solution) for figure in figures)
        return figures if is_borne_out and not all(map(is_convex, sides)) else [whole]

    def scattered(self, groups: list[Silhouette]) -> list[Figure]:
        """Figures from groups that may each be only part of one."""
        if len(groups) == 1:
            is_loose = self.is_stray(groups[0], self.usual_area)
            if is_loose or groups[0].area < SMALLEST_FIGURE * self.usual_area:
                return []
            return self.crowded(groups[0])
        region, (first, second, gap) = joined(groups), layout.split(groups)
        parts = shapely.get_num_geometries(tidied(region, self.piece_set))
        if gap < FAR * leg_of(region) and parts <= len(self.piece_set):
            whole = Figure(region, self.solve(region))
            small, large = sorted((joined(first), joined(second)), key=lambda side: side.area)
            is_set = parts > 2 and is_loose_pieces(region, self.piece_set)
            if whole.solution.status != "no_solution" or is_set or self.is_stray(small, large.area):
                return [whole]
        return self.scattered(first) + self.scattered(second)


def _on_sheet(groups: list[Silhouette], solve: Solve, piece_set: PieceSet) -> list[Figure]:
    areas = shapely.area(groups)
    usual_area = layout.usual(areas, areas)
    share = ONE_OF_MANY if len(groups) > 1 else 1.0
    sorter = _Sorter(lambda region: solve(region, share), piece_set, usual_area)
    figures, doubtful = [], []
    for group in groups:
        is_small = group.area < SMALLEST_FIGURE * usual_area
        is_simple = is_convex(group) or is_loose_pieces(group, piece_set)
        own = [] if is_small or is_simple else sorter.crowded(group)
        if own and all(figure.solution.status != "no_solution" for figure in own):
            figures += own
        else:
            doubtful.append(group)
    return figures + (sorter.scattered(doubtful) if doubtful else [])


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
    groups = sorted(groups, key=lambda group: -group.area)[:MOST_FIGURES]
    if view.is_photo and len(groups) > 1:
        groups = [group for group in groups if layout.is_angular(group, piece_set)]
    return [tidied(group, piece_set) for group in groups]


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
